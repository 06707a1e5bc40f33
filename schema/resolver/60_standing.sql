-- Step 2: where each source stands at `as_of`. `here` is the snapshot of the governing version
-- that speaks for it, and `rival` the snapshot whose wording may already have replaced it unseen.
CREATE OR REPLACE MACRO resolver.standing(fetches_table, timeline_table, versions_table, as_of)
AS TABLE
WITH in_force AS (
    SELECT
        source,
        min(first_seen) AS first_sighting,
        arg_min(date_basis, version) FILTER (governs) AS first_basis,
        max(version) FILTER (governs AND starts_at <= as_of) AS version,
        arg_min(v, version) FILTER (governs AND starts_at > as_of) AS upcoming
    FROM query_table(versions_table) AS v
    GROUP BY source
),

nearest AS (
    SELECT
        source,
        coalesce(max(n) FILTER (fetched_at <= as_of), min(n)) AS here,
        -- Within a version only boilerplate differs, but a passage can lie in boilerplate.
        CASE
            WHEN max(fetched_at) FILTER (fetched_at <= as_of) < as_of
                THEN min(n) FILTER (fetched_at > as_of)
        END AS next_in_version
    FROM query_table(timeline_table) JOIN in_force USING (source, version)
    GROUP BY source
),

-- A failed fetch displaces nothing. Only a 404 or a 410 does.
last_fetches AS (
    SELECT
        source,
        arg_max(
            {'quality': quality, 'reason': reason, 'fetched_at': fetched_at},
            (fetched_at, quality = 'content', id)
        ) FILTER (fetched_at <= as_of) AS last_fetch,
        max(fetched_at) FILTER (quality = 'content' AND fetched_at <= as_of) AS last_content,
        max(fetched_at) FILTER (quality = 'gone' AND fetched_at <= as_of) AS last_gone,
        arg_min(quality, (fetched_at, id))
            FILTER (quality IN ('content', 'gone') AND fetched_at > as_of) AS next_quality
    FROM query_table(fetches_table)
    GROUP BY source
)

SELECT
    source,
    version,
    here,
    coalesce(
        next_in_version,
        CASE
            WHEN here IS NOT NULL
                AND upcoming.date_basis = 'observed'
                AND as_of > upcoming.previous_last_seen
                THEN upcoming.first_n
        END
    ) AS rival,
    version IS NULL AND as_of < first_sighting AND first_basis <> 'asserted' AS unsighted,
    CASE WHEN last_gone > last_content THEN last_gone END AS gone_at,
    coalesce(next_quality = 'gone' AND as_of > last_content, false) AS gone_next,
    CASE WHEN last_fetch.quality NOT IN ('content', 'gone') THEN last_fetch END AS failed_fetch,
    CASE
        WHEN upcoming.date_basis <> 'observed' AND upcoming.first_seen <= as_of
            THEN upcoming.governs_from
    END AS announced_for
FROM in_force LEFT JOIN nearest USING (source) JOIN last_fetches USING (source);
