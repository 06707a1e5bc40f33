-- One row for each saved answer that is not retracted.
CREATE OR REPLACE VIEW answers AS
SELECT
    a.id,
    a.question,
    a.text,
    a.call_id,
    a.as_of,
    a.ledger_position,
    a.ok,
    l.actor,
    l.recorded_at,
    a.matrix_by
FROM record.answers AS a JOIN record.ledger AS l USING (seq)
WHERE a.id NOT IN (FROM resolver.retracted(resolver.position_at(NULL)));

-- One row for each claim of a saved answer. Join it with governing() to set then against now.
CREATE OR REPLACE VIEW answer_claims AS
SELECT
    a.id AS answer_id,                  -- The answer.
    c.n,                                -- The claim's place in the answer, from 0.
    c.claim_id,
    claims.claim,
    c.cited_urls,
    c.verdict,
    c.snapshot_id,
    c.assurance,
    c.as_of,
    c.problems,
    c.cell
FROM record.answer_claims AS c
JOIN record.answers AS a USING (seq)
LEFT JOIN record.claims ON claims.id = c.claim_id
WHERE a.id NOT IN (FROM resolver.retracted(resolver.position_at(NULL)));

-- Each reviewer's standing approval or rejection of a citation, a judgement or an answer.
CREATE OR REPLACE VIEW signoffs AS
SELECT
    s.id,
    s.target_id,
    s.reviewer,
    s.approved,
    s.reason,
    l.recorded_at
FROM record.signoffs AS s JOIN record.ledger AS l USING (seq)
WHERE s.id NOT IN (FROM resolver.retracted(resolver.position_at(NULL)))
QUALIFY seq = max(seq) OVER (PARTITION BY target_id, reviewer);
