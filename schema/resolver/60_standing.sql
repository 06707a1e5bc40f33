-- Step 2: where each source stands at each date that is asked about. `here` is the snapshot of the
-- governing version that speaks for it, and `rival` the one whose wording may already have
-- replaced it unseen.
CREATE OR REPLACE MACRO resolver.standing(asked_table, course_table) AS TABLE
-- Fetches, starts of versions and questions go in one line, so that it is read once for all dates.
WITH events AS (
    SELECT
        source, first_seen, fetched_at AS as_of, quality,
        {
            'fetched_at': fetched_at, 'is_content': quality = 'content', 'id': id,
            'quality': quality, 'reason': reason, 'via': via
        } AS attempt,
        CASE WHEN quality = 'content' THEN {
            'n': n, 'id': id, 'fetched_at': fetched_at, 'date_basis': date_basis,
            'previous_last_seen': previous_last_seen, 'governs_from': governs_from
        } END AS content
    FROM query_table(course_table)
    UNION ALL BY NAME
    SELECT
        source, starts_at AS as_of, first_n, last_n,
        {
            'n': n, 'id': id, 'fetched_at': fetched_at, 'date_basis': date_basis,
            'previous_last_seen': previous_last_seen, 'governs_from': governs_from
        } AS start
    FROM query_table(course_table) WHERE governs AND n = first_n
    UNION ALL BY NAME
    SELECT DISTINCT source, as_of, true AS is_question FROM query_table(asked_table)
),

summed AS (
    SELECT
        source,
        as_of,
        min(first_seen) OVER ever AS first_sighting,
        first_value(start IGNORE NULLS) OVER ever AS first_governing,
        first_value(start IGNORE NULLS) OVER later AS upcoming,
        last_value(first_n IGNORE NULLS) OVER earlier AS first_in_force,
        last_value(last_n IGNORE NULLS) OVER earlier AS last_in_force,
        last_value(content IGNORE NULLS) OVER earlier AS last_content,
        first_value(content IGNORE NULLS) OVER later AS next_content,
        -- A failed fetch displaces nothing. Only a 404 or a 410 does.
        last_value(attempt IGNORE NULLS) OVER earlier AS last_fetch,
        last_value(CASE WHEN quality = 'gone' THEN as_of END IGNORE NULLS) OVER earlier AS last_gone,
        first_value(CASE WHEN quality IN ('content', 'gone') THEN quality END IGNORE NULLS)
            OVER later AS next_quality
    FROM events
    WINDOW
        by_time AS (
            PARTITION BY source
            ORDER BY as_of, is_question NULLS FIRST, first_n, attempt.is_content, attempt.id
        ),
        ever AS (by_time ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING),
        earlier AS (by_time ROWS UNBOUNDED PRECEDING),
        later AS (by_time ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)
    QUALIFY is_question
)

SELECT
    source,
    as_of,
    CASE WHEN first_in_force IS NOT NULL
        THEN least(greatest(last_content.n, first_in_force), last_in_force)
    END AS here,
    CASE
        -- Within a version only boilerplate differs, but a passage can lie in boilerplate.
        WHEN last_content.n = here AND here < last_in_force AND last_content.fetched_at < as_of
            THEN next_content
        WHEN here IS NOT NULL
            AND upcoming.date_basis = 'observed'
            AND as_of > upcoming.previous_last_seen THEN upcoming
    END AS rival,
    here IS NULL AND as_of < first_sighting AND first_governing.date_basis <> 'asserted'
        AS unsighted,
    CASE WHEN last_gone > last_content.fetched_at THEN last_gone END AS gone_at,
    coalesce(next_quality = 'gone' AND as_of > last_content.fetched_at, false) AS gone_next,
    CASE WHEN last_fetch.quality NOT IN ('content', 'gone') THEN last_fetch END AS failed_fetch,
    CASE
        WHEN upcoming.date_basis <> 'observed' AND upcoming.fetched_at <= as_of
            THEN upcoming.governs_from
    END AS announced_for
FROM summed;

-- The caveat for a `failed_fetch`, if there is one.
CREATE OR REPLACE MACRO resolver.fetch_caveat(failed) AS
CASE
    WHEN failed.via = 'supplied' AND failed.quality = 'doubtful' THEN 'supplied_differs'
    WHEN failed IS NOT NULL THEN 'latest_fetch_failed'
END;
