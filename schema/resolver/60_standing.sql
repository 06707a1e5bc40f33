-- Step 2: where each source stands at each date that is asked about. `here` is the snapshot of the
-- governing version that speaks for it, and `rival` the one whose wording may already have
-- replaced it unseen.
CREATE OR REPLACE MACRO resolver.standing(bearings_table, course_table) AS TABLE
WITH placed AS (
    SELECT
        *,
        fetched_at <= as_of AS is_past,
        version = max(version) FILTER (governs AND starts_at <= as_of)
            OVER (PARTITION BY source, as_of) AS in_force,
        {
            'n': n, 'id': id, 'fetched_at': fetched_at, 'date_basis': date_basis,
            'previous_last_seen': previous_last_seen, 'governs_from': governs_from
        } AS snapshot
    FROM (SELECT DISTINCT source, as_of FROM query_table(bearings_table)) AS asked
    JOIN query_table(course_table) USING (source)
),

summed AS (
    SELECT
        source,
        as_of,
        min(first_seen) AS first_sighting,
        min(snapshot) FILTER (governs) AS first_governing,
        min(snapshot) FILTER (governs AND starts_at > as_of) AS upcoming,
        max(snapshot) FILTER (in_force AND is_past) AS seen_before,
        min(snapshot) FILTER (in_force AND NOT is_past) AS seen_after,
        -- A failed fetch displaces nothing. Only a 404 or a 410 does.
        max({
            'fetched_at': fetched_at, 'is_content': quality = 'content', 'id': id,
            'quality': quality, 'reason': reason
        }) FILTER (is_past) AS last_fetch,
        max(fetched_at) FILTER (quality = 'content' AND is_past) AS last_content,
        max(fetched_at) FILTER (quality = 'gone' AND is_past) AS last_gone,
        min({'fetched_at': fetched_at, 'id': id, 'quality': quality})
            FILTER (quality IN ('content', 'gone') AND NOT is_past) AS next_fetch
    FROM placed
    GROUP BY source, as_of
)

SELECT
    source,
    as_of,
    coalesce(seen_before.n, seen_after.n) AS here,
    CASE
        -- Within a version only boilerplate differs, but a passage can lie in boilerplate.
        WHEN seen_before.fetched_at < as_of AND seen_after IS NOT NULL THEN seen_after
        WHEN here IS NOT NULL
            AND upcoming.date_basis = 'observed'
            AND as_of > upcoming.previous_last_seen THEN upcoming
    END AS rival,
    here IS NULL AND as_of < first_sighting AND first_governing.date_basis <> 'asserted'
        AS unsighted,
    CASE WHEN last_gone > last_content THEN last_gone END AS gone_at,
    coalesce(next_fetch.quality = 'gone' AND as_of > last_content, false) AS gone_next,
    CASE WHEN last_fetch.quality NOT IN ('content', 'gone') THEN last_fetch END AS failed_fetch,
    CASE
        WHEN upcoming.date_basis <> 'observed' AND upcoming.fetched_at <= as_of
            THEN upcoming.governs_from
    END AS announced_for
FROM summed;
