-- The claims that erased evidence bears on. What is left must not verify a claim that the whole
-- record might not have, so `overrules` is the rank of the highest tier that no longer can.
CREATE OR REPLACE MACRO resolver.erased(
    questions_table, asked_table, spellings_table, bearings_table, timeline_table, standing_table,
    tiers_table, up_to, only_sources
) AS TABLE
WITH obscured AS (
    -- An erased snapshot may have governed, unless one that is left shows that it did not.
    SELECT source, as_of, list_append(list(t.final_url), source) AS urls
    FROM record.gaps AS g
    JOIN query_table(timeline_table) AS t ON sha256(t.source) = g.source_key
    JOIN query_table(standing_table) AS s USING (source)
    WHERE up_to BETWEEN g.first_entry AND coalesce(g.last_entry, up_to)
    GROUP BY source, as_of, g.seq, g.n
    HAVING count(*) FILTER (
        -- It was taken in again.
        t.id = g.snapshot_id AND g.since IS NULL
        -- The source was seen between the date asked and it.
        OR as_of <= t.fetched_at AND t.fetched_at < least(g.fetched_at, g.since)
        -- The snapshot that governs had been seen by the date asked, and is its equal or is later.
        OR t.n = s.here AND t.fetched_at <= as_of AND (
            t.base_text_id = g.text_id AND g.since IS NULL
            OR (t.fetched_at, t.id) >= (g.fetched_at, g.snapshot_id)
                AND as_of >= greatest(g.fetched_at, g.until)
        )
    ) = 0
),

losses AS (
    SELECT claim_id, as_of, resolver.tier_rank(tier) AS overrules, NULL AS citation_id
    FROM obscured
    JOIN query_table(asked_table) USING (source, as_of)
    JOIN query_table(tiers_table) ON list_contains(urls, url)
    UNION ALL
    SELECT q.claim_id, dated.as_of, lost.overrules, lost.citation_id
    FROM record.lost_bearings AS lost
    JOIN query_table(spellings_table) AS q USING (statement)
    JOIN query_table(questions_table) AS dated USING (claim_id)
    -- A passage that is back, with its page, speaks for itself.
    ANTI JOIN query_table(bearings_table) AS b
        ON (b.claim_id, sha256(b.source), b.passage_id, b.supports)
            = (q.claim_id, lost.source_key, lost.passage_id, lost.supports)
    ANTI JOIN resolver.retracted(up_to) AS withdrawn ON withdrawn.id = lost.citation_id
    WHERE up_to BETWEEN lost.first_entry AND coalesce(lost.last_entry, up_to)
        AND coalesce(list_contains([sha256(u) FOR u IN only_sources::VARCHAR[]], source_key), true)
)

SELECT
    claim_id, as_of, min(overrules) AS overrules, arg_min(citation_id, overrules) AS erased_citation
FROM losses
GROUP BY claim_id, as_of;
