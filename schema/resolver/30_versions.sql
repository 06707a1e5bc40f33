-- The dated content snapshots of each source, numbered from 1 as `n`, and their versions.
CREATE OR REPLACE MACRO resolver.timeline(fetches_table, up_to) AS TABLE
WITH ordered AS (
    SELECT
        *,
        row_number() OVER by_time AS n,
        lag(base_text_id) OVER by_time AS previous_text_id,
        lag(fetched_at) OVER by_time AS previous_fetched_at
    FROM query_table(fetches_table)
    WHERE quality = 'content' AND fetched_at IS NOT NULL AND NOT yields
    WINDOW by_time AS (PARTITION BY source ORDER BY fetched_at, id)
),

compared AS (
    SELECT
        before_text_id, after_text_id, max(seq) AS seq, arg_max(same, seq) AS same,
        arg_max_null(shifted_to, seq) AS shifted_to
    FROM record.comparisons
    WHERE seq <= up_to
    GROUP BY before_text_id, after_text_id
),

stepped AS (
    SELECT
        ordered.*,
        c.seq AS comparison_seq,
        -- A date line that moves by a day, when both days were over before the last copy was
        -- fetched, tells of the visitor's time zone and not of an edit.
        coalesce(
            previous_text_id = base_text_id OR c.same
                OR epoch_us(previous_fetched_at) - epoch_us(c.shifted_to) >= 2 * 86400000000,
            false
        ) AS unchanged
    FROM ordered LEFT JOIN compared AS c
        ON c.before_text_id = previous_text_id AND c.after_text_id = base_text_id
)

SELECT *, count(*) FILTER (NOT unchanged) OVER (PARTITION BY source ORDER BY n)::INTEGER AS version
FROM stepped;

-- The version of each dated content snapshot. One that yields has the wording of the one before it.
CREATE OR REPLACE MACRO resolver.numbered(fetches_table, timeline_table) AS TABLE
SELECT
    source, id,
    max(t.version) OVER (PARTITION BY source ORDER BY f.fetched_at, f.yields, t.n) AS version
FROM query_table(fetches_table) AS f LEFT JOIN query_table(timeline_table) AS t USING (source, id)
WHERE f.quality = 'content' AND f.fetched_at IS NOT NULL;

-- When each version starts to govern, on what basis, and whether it ever does.
CREATE OR REPLACE MACRO resolver.versions(timeline_table, up_to) AS TABLE
WITH assertions AS (
    SELECT snapshot_id AS id, arg_max(effective_from, seq) AS asserted, max(seq) AS asserted_seq
    FROM record.effective_dates
    WHERE seq <= up_to AND id NOT IN (FROM resolver.retracted(up_to))
    GROUP BY snapshot_id
),

runs AS (
    SELECT
        source,
        version,
        min(n) AS first_n,
        max(n) AS last_n,
        min(fetched_at) AS first_seen,
        max(fetched_at) AS last_seen,
        arg_min(sha256, n) AS sha256,
        arg_min_null(previous_fetched_at, n) AS previous_last_seen,
        arg_max(asserted, asserted_seq) AS asserted,
        -- A script may print the date in the visitor's time zone, and so a day off.
        CASE WHEN epoch_us(max(effective_from)) - epoch_us(min(effective_from)) <= 86400000000
            THEN max(effective_from)
        END AS stated,
        bool_and(effective_to_the_day) AS stated_to_the_day,
        list_distinct(flatten(list(effective_dates))) AS all_stated
    FROM query_table(timeline_table) LEFT JOIN assertions USING (id)
    GROUP BY source, version
),

based AS (
    SELECT
        *,
        CASE
            WHEN asserted IS NOT NULL THEN 'asserted'
            WHEN stated > first_seen THEN 'stated'
            -- Pages change their wording under an unchanged date line, so only a new date may
            -- reach back, and no further than the day on which the old wording was last seen.
            WHEN stated_to_the_day
                AND epoch_us(stated) // 86400000000 >= epoch_us(previous_last_seen) // 86400000000
                AND NOT list_contains(flatten(list(all_stated) OVER earlier), stated) THEN 'stated'
            ELSE 'observed'
        END AS date_basis
    FROM runs
    WINDOW earlier AS (
        PARTITION BY source ORDER BY version ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    )
),

started AS (
    SELECT
        *,
        CASE date_basis
            WHEN 'asserted' THEN asserted
            WHEN 'stated' THEN greatest(stated, previous_last_seen)
            ELSE first_seen
        END AS governs_from,
        -- At the very instant when the old wording was seen, the old wording governs.
        CASE
            WHEN date_basis = 'stated' AND stated <= previous_last_seen
                THEN least(first_seen, make_timestamptz(epoch_us(previous_last_seen) + 1))
            ELSE governs_from
        END AS starts_at
    FROM based
)

SELECT
    source,
    version,
    first_n,
    last_n,
    first_seen,
    last_seen,
    previous_last_seen,
    sha256,
    governs_from,
    starts_at,
    date_basis,
    len(all_stated) > 1 AS several_dates,
    min(least(first_seen, starts_at)) OVER later AS replaced_at,
    coalesce(starts_at < replaced_at, true) AS governs
FROM started
WINDOW later AS (
    PARTITION BY source ORDER BY version ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING
);

-- Every dated fetch of each source. Those with content also have their `n` and their version.
CREATE OR REPLACE MACRO resolver.course(fetches_table, timeline_table, up_to) AS TABLE
SELECT
    source, t.id, t.url, t.final_url, t.fetched_at, t.quality, t.sha256, t.base_text_id,
    t.via, t.memento_url, t.tool,
    t.reading_seq, t.n, version, v.first_n, v.last_n, v.first_seen, v.last_seen, v.previous_last_seen,
    v.governs_from, v.starts_at, v.date_basis, v.several_dates, v.replaced_at, v.governs
FROM query_table(timeline_table) AS t
JOIN resolver.versions(timeline_table, up_to) AS v USING (source, version)
UNION ALL BY NAME
SELECT source, id, url, final_url, fetched_at, quality, via, reason
FROM query_table(fetches_table)
WHERE quality <> 'content' AND fetched_at IS NOT NULL AND (NOT yields OR quality = 'doubtful');
