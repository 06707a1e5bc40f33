-- One row for each recorded claim.
CREATE OR REPLACE VIEW claims AS
SELECT
    c.id,
    c.claim,
    c.scope::JSON AS scope,
    l.actor,
    l.recorded_at
FROM record.claims AS c JOIN record.ledger AS l USING (seq);

-- One row for each citation, retracted or not.
CREATE OR REPLACE VIEW citations AS
SELECT
    c.id,
    c.claim_id,
    claims.claim,
    claims.scope::JSON AS scope,
    c.url,
    c.quote,
    c.stance,
    c.passage_id,                       -- The passage. NULL while the citation waits for its page.
    c.counts,                           -- Whether it bears on verdicts.
    c.mismatches::JSON AS mismatches,   -- Named differences between the claim and the passage.
    c.confirmation,
    c.approved,                         -- NULL until reviewed; false if any reviewer rejects it.
    c.retracted,                        -- Whether it was retracted.
    l.actor,
    l.recorded_at,
    CASE WHEN c.counts THEN c.assurance END AS assurance,   -- asserted, judged or reviewed. NULL unless it counts.
    c.judgement.id AS judgement_id      -- Its current judgement.
FROM resolver.citations(resolver.position_at(NULL)) AS c
JOIN record.claims AS claims ON claims.id = c.claim_id
JOIN record.ledger AS l ON l.seq = c.seq;

-- One row for each judgement: of a citation, or of a passage that the store found for a claim.
CREATE OR REPLACE VIEW judgements AS
SELECT
    j.id,
    j.claim_id,
    claims.claim,
    j.citation_id,
    j.url,
    j.passage_id,
    j.judge,
    j.judge_version,
    j.stance,
    j.score,
    j.mismatches::JSON AS mismatches,
    j.accepted,
    j.is_current,                       -- False once it was judged again, by another judge or version.
    j.approved,                         -- NULL until reviewed; false if any reviewer rejects it.
    j.retracted,                        -- Whether it was retracted.
    l.actor,
    l.recorded_at
FROM resolver.judgements(resolver.position_at(NULL)) AS j
JOIN record.claims AS claims ON claims.id = j.claim_id
JOIN record.ledger AS l ON l.seq = j.seq;

-- One row for each pointer into a text, as W3C text quote and text position selectors.
CREATE OR REPLACE VIEW passages AS
SELECT
    p.id,
    s.url,                              -- The source in which it was first found.
    p.snapshot_id,
    p.text_id,
    p.parts[1][1] AS start,             -- Its offset in the text, in code points from 0.
    p.parts[1][2] AS "end",             -- The offset after its last character.
    p.exact,
    p.prefix,
    p.suffix,
    p.parts
FROM record.passages AS p JOIN record.snapshots AS s ON s.id = p.snapshot_id;

-- The authority rule in force for each prefix.
CREATE OR REPLACE VIEW authorities AS
SELECT
    a.id,
    a.prefix,
    a.tier,
    a.issuer,
    a.reason,
    l.actor,
    l.recorded_at
FROM record.authorities AS a JOIN record.ledger AS l USING (seq)
WHERE a.id NOT IN (FROM resolver.retracted(resolver.position_at(NULL)))
QUALIFY seq = max(seq) OVER (PARTITION BY prefix);

-- One row for every recorded claim: its verdict at `as_of`, by what was recorded at `known_at`,
-- with the source, version and date that govern. A bare date means the end of that day, UTC.
CREATE OR REPLACE MACRO governing(
    as_of := NULL, known_at := NULL, max_age := NULL, min_authority := NULL, require_review := false,
    min_assurance := NULL
) AS TABLE
WITH known AS MATERIALIZED (SELECT resolver.position_at(known_at) AS up_to),
questions AS MATERIALIZED (
    -- A claim is recorded by a citation, and a citation that does not count is still a lead.
    SELECT
        id AS claim_id, claim, scope, statement, scope_names, true AS has_leads, seq,
        coalesce(resolver.instant(as_of), resolver.instant(known_at), now()) AS as_of
    FROM record.claims
    WHERE seq <= (FROM known)
)
SELECT
    claim_id,
    q.claim,
    v.verdict,
    v.source AS url,
    v.version,
    v.governs_from,
    v.date_basis,
    v.last_seen,
    v.age_days,
    v.exhibit.wording AS quote,
    v.caveats,
    q.scope::JSON AS scope,
    v.tier AS authority,
    v.issuer,
    v.exhibit.basis AS basis,
    v.exhibit.current_wording AS current_wording,
    v.first_seen,
    v.snapshot_id,
    v.sha256,
    (FROM known) AS ledger_position,
    resolver.version() AS resolver_version,
    v.assurance,
    v.exhibit.judgement.judge AS judge,
    v.exhibit.judgement.score AS score,
    v.via,
    v.memento_url
FROM resolver.verdicts(
    'questions', (FROM known), NULL, max_age, min_authority,
    CASE
        WHEN min_assurance IS NULL OR resolver.assurance_rank(min_assurance) > 0 THEN min_assurance
        ELSE error('min_assurance is one of: asserted, judged, quoted, reviewed.')
    END,
    require_review
) AS v
JOIN questions AS q USING (claim_id)
WHERE coalesce(v.place, 1) = 1
ORDER BY q.seq;

-- The same as governing(), now, as a plain view. It also works through an ATTACH alias.
CREATE OR REPLACE VIEW verdicts AS
SELECT
    claim_id,                           -- The claim.
    claim,                              -- Its words.
    verdict,                            -- Its verdict now.
    url,                                -- The source that governs.
    version,                            -- The version that governs.
    governs_from,                       -- When that version started to govern.
    date_basis,                         -- Why then: asserted, stated or observed.
    last_seen,                          -- When that version was last seen.
    age_days,                           -- Whole days since then.
    quote,                              -- The passage.
    caveats,                            -- The codes of the answer's caveats.
    assurance                           -- What the verdict rests on: asserted, judged, quoted or reviewed.
FROM governing();
