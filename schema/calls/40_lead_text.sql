-- A provider's text of a page, against the page.

CREATE SCHEMA IF NOT EXISTS lead_text;

-- The leads of some parses that give a page's wording, with the time of their call.
CREATE OR REPLACE MACRO lead_text.leads_with_text(parses_table) AS TABLE
SELECT p.call_id, p.provider, c.retrieved_at, l.seq AS parse_seq, l.n AS lead, l.rank, l.url
FROM query_table(parses_table) AS p
JOIN record.leads AS l USING (seq)
JOIN record.calls AS c ON c.id = p.call_id
SEMI JOIN record.lead_texts AS t ON t.seq = l.seq AND t.lead = l.n AND t.view <> 'generated'
WHERE l.url IS NOT NULL;

-- The versions of its page that each lead is held against: all up to the first that was seen
-- after the call. A version is `older` when the next one was seen before the call, or nearer to
-- it. A call with no time is held against the last version, and a saved page with no time serves
-- only where nothing dated is held.
CREATE OR REPLACE MACRO lead_text.lead_versions(leads_table, up_to) AS TABLE
WITH lead_sources AS (SELECT url AS source FROM query_table(leads_table)),
lead_fetches AS MATERIALIZED (FROM resolver.fetches('lead_sources', up_to)),

dated AS MATERIALIZED (
    SELECT
        source,
        version,
        arg_min(id, n) AS snapshot_id,
        arg_min(base_text_id, n) AS text_id,
        min(fetched_at) AS first_seen,
        max(fetched_at) AS last_seen,
        lag(max(fetched_at)) OVER by_version AS previous_last_seen,
        lead(min(fetched_at)) OVER by_version AS next_first_seen
    FROM resolver.timeline('lead_fetches', up_to)
    GROUP BY source, version
    WINDOW by_version AS (PARTITION BY source ORDER BY version)
),

wordings AS (
    FROM dated
    UNION ALL BY NAME
    SELECT source, base_text_id AS text_id, min(id) AS snapshot_id
    FROM lead_fetches
    WHERE quality = 'content' AND source NOT IN (SELECT source FROM dated)
    GROUP BY ALL
)

SELECT
    l.*,
    w.version, w.snapshot_id, w.text_id, w.first_seen, w.last_seen,
    w.next_first_seen IS NOT NULL AND coalesce(
        2 * epoch_us(l.retrieved_at) > epoch_us(w.last_seen) + epoch_us(w.next_first_seen), true
    ) AS older
FROM query_table(leads_table) AS l JOIN wordings AS w ON w.source = l.url
WHERE coalesce(w.previous_last_seen < l.retrieved_at, true);

-- How each lead's text stands to its page. The vendor is blamed only where a snapshot shows what
-- the page said at about the time of the call: otherwise our evidence may be what is out of date.
CREATE OR REPLACE MACRO lead_text.lead_evidence(parses_table, up_to) AS TABLE
WITH worded AS MATERIALIZED (FROM lead_text.leads_with_text(parses_table)),

best AS MATERIALIZED (
    SELECT v.*, k.sentences, k.found, k.near, k.missing
    FROM lead_text.lead_versions('worded', up_to) AS v
    JOIN record.lead_checks AS k USING (parse_seq, lead, text_id)
    WHERE k.seq <= up_to
    QUALIFY row_number() OVER (
        PARTITION BY parse_seq, lead, older ORDER BY k.found DESC, v.version DESC, text_id
    ) = 1
)

SELECT
    l.call_id, l.provider, l.retrieved_at, l.rank, l.url,
    CASE
        WHEN c.found IS NULL THEN 'not_fetched'
        WHEN c.sentences = 0 THEN 'no_text'
        WHEN o.near AND o.found > c.found THEN 'stale'
        WHEN c.found = c.sentences THEN 'agrees'
        WHEN c.near THEN 'mostly_agrees'
        ELSE 'not_on_page'
    END AS finding,
    c.snapshot_id, c.version, c.first_seen, c.sentences, c.found, c.missing,
    CASE WHEN finding = 'stale' THEN o.version END AS stale_version,
    CASE WHEN finding = 'stale' THEN o.last_seen END AS stale_last_seen,
    CASE
        WHEN finding NOT IN ('stale', 'not_on_page') THEN NULL
        WHEN epoch(c.first_seen) - epoch(l.retrieved_at) <= 86400
            AND (finding = 'stale' OR epoch(l.retrieved_at) - epoch(c.last_seen) <= 86400)
            THEN 'vendor'
        ELSE 'evidence'
    END AS owner
FROM worded AS l
LEFT JOIN (FROM best WHERE NOT older) AS c ON c.parse_seq = l.parse_seq AND c.lead = l.lead
LEFT JOIN (FROM best WHERE older) AS o ON o.parse_seq = l.parse_seq AND o.lead = l.lead;
