-- One row for each finding that a version says nothing on a claim, retracted or not.
CREATE OR REPLACE VIEW absences AS
SELECT
    a.id,
    a.claim_id,
    claims.claim,
    a.url,
    a.snapshot_id,
    a.judge,
    a.reason,
    a.counts,                           -- False once it is retracted or rejected, or another judge has looked.
    a.assurance,                        -- asserted, judged or reviewed.
    a.approved,                         -- NULL until reviewed; false if any reviewer rejects it.
    a.retracted,                        -- Whether it was retracted.
    l.actor,
    l.recorded_at
FROM resolver.absences(resolver.position_at(NULL)) AS a
JOIN record.claims AS claims ON claims.id = a.claim_id
JOIN record.ledger AS l ON l.seq = a.seq;

-- The cell of every recorded claim that is held to an issuer, a site or a source, as those of a
-- saved matrix are: claim_id, claim, subject, answer, verdict, url, version, quote, assurance and
-- announced_for. The answer is yes, no, mixed, not_stated or unknown.
CREATE OR REPLACE MACRO cells(as_of := NULL, known_at := NULL) AS TABLE
WITH known AS MATERIALIZED (SELECT resolver.position_at(known_at) AS up_to),
questions AS MATERIALIZED (
    SELECT
        id AS claim_id, claim, statement, scope_names, true AS has_leads, seq,
        [pair FOR pair IN scope_names IF resolver.is_hold(pair)][1] AS hold,
        coalesce(resolver.instant(as_of), resolver.instant(known_at), now()) AS as_of
    FROM record.claims
    WHERE seq <= (FROM known) AND hold IS NOT NULL
),
their_documents AS MATERIALIZED (FROM resolver.documents('questions', (FROM known)))
SELECT
    claim_id, q.claim, q.hold[strpos(q.hold, '=') + 1:] AS subject,
    c.answer, c.verdict, c.url, c.version, c.quote, c.assurance, c.announced_for
FROM resolver.cells('questions', 'their_documents', (FROM known)) AS c
JOIN questions AS q USING (claim_id)
ORDER BY q.seq;
