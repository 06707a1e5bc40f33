-- What is in force of each source at each date that is asked about: the `version`, and the
-- snapshot that speaks for it. Without one, `lapse` says why: unseen, not_started, gone or replaced.
CREATE OR REPLACE MACRO resolver.in_force(dates_table, history_table, up_to) AS TABLE
WITH replacements AS (
    SELECT old_url, arg_max(effective_from, seq) AS since
    FROM record.supersessions
    WHERE seq <= up_to AND id NOT IN (FROM resolver.retracted(up_to))
    GROUP BY old_url, new_url
),

placed AS (
    SELECT
        s.source, s.as_of, c.id, c.version, c.governs_from,
        CASE
            WHEN EXISTS (
                FROM replacements WHERE old_url IN (s.source, c.url, c.final_url) AND since <= s.as_of
            ) THEN 'replaced'
            WHEN s.gone_at IS NOT NULL THEN 'gone'
            WHEN s.unsighted THEN 'unseen'
            WHEN s.here IS NULL THEN 'not_started'
        END AS lapse
    FROM resolver.standing(dates_table, history_table) AS s
    LEFT JOIN query_table(history_table) AS c ON c.source = s.source AND c.n = s.here
)

SELECT
    source, as_of, lapse,
    CASE WHEN lapse IS NULL THEN id END AS snapshot_id,
    CASE WHEN lapse IS NULL THEN version END AS version,
    CASE WHEN lapse IS NULL THEN governs_from END AS governs_from
FROM placed;
