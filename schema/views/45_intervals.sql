-- Each recorded claim's verdicts through time, as governing() would give them: claim_id, claim,
-- scope, valid_from, valid_to, verdict, url, version, governs_from, date_basis, quote and
-- assurance. Both ends are inclusive, and a claim's rows cover the years 1 to 9999 without a gap.
-- `claim_ids` limits it to a list of claims. With `merged`, neighbours that differ only in their
-- version are one row, which names the first of those versions.
CREATE OR REPLACE MACRO verdict_intervals(known_at := NULL, claim_ids := NULL, merged := false)
AS TABLE
WITH known AS MATERIALIZED (SELECT resolver.position_at(known_at) AS up_to),

recorded AS MATERIALIZED (
    SELECT
        id AS claim_id, claim, scope, statement, scope_names, seq,
        TIMESTAMPTZ '0001-01-01 00:00:00+00' AS as_of
    FROM record.claims
    WHERE seq <= (FROM known)
        AND (claim_ids IS NULL OR id IN (SELECT unnest(claim_ids::VARCHAR[])))
),

spelled AS (FROM resolver.spellings('recorded', (FROM known))),
used AS MATERIALIZED (
    SELECT DISTINCT claim_id, source FROM resolver.bearings('spelled', (FROM known))
),
used_fetches AS MATERIALIZED (FROM resolver.fetches('used', (FROM known))),
used_timeline AS MATERIALIZED (FROM resolver.timeline('used_fetches', (FROM known))),
used_course AS MATERIALIZED (
    SELECT *, (quality, base_text_id, url, final_url) AS state
    FROM resolver.course('used_fetches', 'used_timeline', (FROM known))
),

-- A verdict can change only at these instants, or right after them.
events AS (
    SELECT source, unnest([fetched_at, starts_at, replaced_at]) AS instant
    FROM (
        FROM used_course
        WINDOW by_time AS (PARTITION BY source ORDER BY fetched_at, id)
        QUALIFY state IS DISTINCT FROM lag(state) OVER by_time
            OR state IS DISTINCT FROM lead(state) OVER by_time
            OR sha256(source) IN (SELECT source_key FROM record.gaps)
    )
    UNION
    SELECT source, unnest([g.fetched_at, g.since, g.until])
    FROM record.gaps AS g JOIN used ON sha256(source) = g.source_key
    UNION
    SELECT source, effective_from
    FROM record.supersessions, (
        SELECT source FROM (SELECT source, unnest([source, url, final_url]) AS name FROM used_course)
        WHERE name IN (SELECT old_url FROM record.supersessions) GROUP BY source
    )
),

moments AS (
    SELECT claim_id, as_of FROM recorded
    UNION
    SELECT claim_id, make_timestamptz(epoch_us(instant) + later)
    FROM used JOIN events USING (source), (VALUES (0), (1)) AS steps (later)
    WHERE instant IS NOT NULL
),

questions AS MATERIALIZED (
    SELECT claim_id, statement, scope_names, true AS has_leads, m.as_of
    FROM moments AS m JOIN recorded USING (claim_id)
),

verdict_changes AS (
    SELECT
        claim_id,
        as_of AS valid_from,
        {
            'verdict': v.verdict, 'url': v.source, 'version': v.version,
            'governs_from': v.governs_from, 'date_basis': v.date_basis, 'quote': v.exhibit.wording,
            'assurance': v.assurance
        } AS answer,
        (v.verdict, v.source, v.exhibit.wording, v.assurance, CASE WHEN NOT merged THEN answer END)
            AS compared
    FROM resolver.verdicts('questions', (FROM known), NULL, NULL, NULL, NULL, false) AS v
    WHERE coalesce(v.place, 1) = 1
    QUALIFY compared IS DISTINCT FROM lag(compared) OVER (PARTITION BY claim_id ORDER BY as_of)
)

SELECT
    claim_id,
    r.claim,
    r.scope::JSON AS scope,
    valid_from,
    coalesce(
        make_timestamptz(
            epoch_us(lead(valid_from) OVER (PARTITION BY claim_id ORDER BY valid_from)) - 1
        ),
        TIMESTAMPTZ '9999-12-31 23:59:59.999999+00'
    ) AS valid_to,
    answer.*
FROM verdict_changes JOIN recorded AS r USING (claim_id)
ORDER BY r.seq, valid_from;
