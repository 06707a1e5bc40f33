-- Whether a URL is a site's home page.
CREATE OR REPLACE MACRO resolver.is_home(url) AS regexp_matches(url, '^https?://[^/]+/(\?|$)');

-- Every snapshot of the wanted sources, with its quality and its texts. A source has the
-- snapshots that were asked of it, those that it served after a redirect, and, while it
-- redirects, those of the page that it redirects to. A supplied copy `yields`, and so takes no part
-- in versions, if the store has another kind of copy from no later.
CREATE OR REPLACE MACRO resolver.fetches(sources_table, up_to) AS TABLE
WITH withdrawn AS MATERIALIZED (FROM resolver.retracted(up_to)),

asked AS MATERIALIZED (SELECT DISTINCT source FROM query_table(sources_table)),

reached AS MATERIALIZED (
    SELECT source AS url FROM asked
    UNION
    SELECT final_url AS url FROM record.snapshots WHERE url IN (FROM asked)
),

held AS MATERIALIZED (
    SELECT id, url, final_url, fetched_at, http_status, sha256, via, memento_url, tool
    FROM record.snapshots
    WHERE seq <= up_to AND final_url IN (FROM reached) AND id NOT IN (FROM withdrawn)
),

-- A person's word on a snapshot holds, whatever a later extractor makes of it.
latest_qualities AS (
    SELECT
        snapshot_id AS id,
        arg_max(quality, (overruled, seq)) AS quality,
        arg_max_null(reason, (overruled, seq)) AS reason,
        bool_or(overruled) AS overruled
    FROM record.qualities
    WHERE seq <= up_to AND snapshot_id IN (SELECT id FROM held) AND id NOT IN (FROM withdrawn)
    GROUP BY snapshot_id
),

-- Versions and sightings hang on a snapshot's base text: its first, until `reextract` names another.
latest_readings AS (
    SELECT
        snapshot_id AS id,
        coalesce(arg_max(text_id, seq) FILTER (rebases), arg_min(text_id, seq)) AS base_text_id,
        arg_max(text_id, seq) AS text_id,
        max(seq) AS reading_seq,
        arg_max_null(effective_from, seq) AS effective_from,
        arg_max_null(effective_to_the_day, seq) AS effective_to_the_day,
        arg_max(effective_dates, seq) AS effective_dates
    FROM record.readings
    WHERE seq <= up_to AND snapshot_id IN (SELECT id FROM held)
    GROUP BY snapshot_id
),

judged AS MATERIALIZED (
    FROM held JOIN latest_qualities USING (id) JOIN latest_readings USING (id)
),

own AS MATERIALIZED (
    SELECT url AS source, * FROM judged
    UNION ALL
    SELECT final_url AS source, * FROM judged
    WHERE final_url <> url AND quality IN ('content', 'gone')
),

-- An archived redirect has no body to judge, so one that ends at a home page is not followed.
moves AS (
    SELECT
        source,
        final_url AS target,
        fetched_at AS since,
        lead(fetched_at) OVER (PARTITION BY source ORDER BY fetched_at, id) AS until
    FROM own
    WHERE (quality IN ('content', 'gone') OR final_url <> source) AND (via <> 'supplied' OR overruled)
    QUALIFY final_url <> source AND (
        quality IN ('content', 'gone')
        OR http_status BETWEEN 300 AND 399
        AND (resolver.is_home(source) OR NOT resolver.is_home(final_url))
    )
),

histories AS (
    SELECT * FROM own WHERE source IN (FROM asked)
    UNION ALL
    SELECT moves.source, judged.*
    FROM moves JOIN judged ON judged.final_url = moves.target
    WHERE moves.source IN (FROM asked)
        AND judged.url <> moves.source
        AND judged.quality IN ('content', 'gone')
        AND judged.fetched_at >= moves.since
        AND (moves.until IS NULL OR judged.fetched_at < moves.until)
)

SELECT *, via = 'supplied' AND NOT overruled AND coalesce(
    fetched_at >= min(fetched_at) FILTER (via <> 'supplied' AND quality = 'content')
        OVER (PARTITION BY source),
    false
) AS yields
FROM histories;
