-- Runs and monitors.

CREATE SCHEMA IF NOT EXISTS lifecycle;

-- What is known of each job, numbered as `n` in the order of happening. A repeated delivery
-- counts once.
CREATE OR REPLACE MACRO lifecycle.job_events(up_to) AS TABLE
WITH job_calls AS MATERIALIZED (
    SELECT p.seq, p.call_id, p.provider, c.endpoint, c.http_status, c.retrieved_at
    FROM resolver.parses(up_to) AS p JOIN record.calls AS c ON c.id = p.call_id
    WHERE p.call_id NOT IN (SELECT call_id FROM payloads.redeliveries(up_to))
),

stated AS MATERIALIZED (
    SELECT
        c.call_id, c.provider, c.endpoint, c.retrieved_at, e.kind, e.job_id, e.parent_id, e.status,
        e.terminal, e.signal, e.stop_reason, e.stated_at, e.confirms_end
    FROM record.job_events AS e JOIN job_calls AS c USING (seq)
),

-- A deleted job has no status left to read. That it is no longer found is the reading back.
vanished AS (
    SELECT DISTINCT
        c.call_id, c.provider, c.retrieved_at, s.kind, s.job_id, s.parent_id,
        'not_found' AS status, true AS terminal, 'read_back' AS signal, true AS confirms_end
    FROM stated AS s JOIN job_calls AS c ON c.endpoint = 'GET ' || s.endpoint[8:]
    WHERE starts_with(s.endpoint, 'DELETE ') AND c.http_status IN (404, 410)
        AND coalesce(c.retrieved_at >= s.retrieved_at, true)
)

SELECT
    * EXCLUDE (endpoint),
    row_number() OVER (
        PARTITION BY provider, kind, job_id
        ORDER BY
            coalesce(retrieved_at, stated_at) NULLS FIRST, confirms_end, coalesce(terminal, false),
            signal <> 'submitted', signal = 'stop_accepted', call_id
    ) AS n
FROM (FROM stated UNION ALL BY NAME FROM vanished);

-- Each job as it was last known. Nothing that comes after a confirmed end reopens it.
CREATE OR REPLACE MACRO lifecycle.jobs(events_table) AS TABLE
WITH summed AS (
    SELECT
        provider,
        kind,
        job_id,
        max(parent_id) AS parent_id,
        arg_max_null(status, (confirms_end, n)) AS status,
        arg_max_null(terminal, (confirms_end, n)) AS terminal,
        arg_max(signal, (confirms_end, n)) AS signal,
        arg_max(stop_reason, (confirms_end, n)) AS stop_reason,
        bool_or(confirms_end) AS ended,
        bool_or(signal = 'stop_accepted') AS stop_accepted,
        min(retrieved_at) FILTER (signal = 'stop_accepted') AS stop_accepted_at,
        min(retrieved_at) AS first_seen,
        max(retrieved_at) AS last_seen,
        count(*) AS events
    FROM query_table(events_table)
    GROUP BY ALL
)

SELECT
    *,
    CASE
        WHEN ended THEN 'ended'
        WHEN signal = 'read_back' AND NOT terminal AND status <> 'cancelling'
            AND last_seen > stop_accepted_at THEN 'stop_ignored'
        WHEN stop_accepted THEN 'stop_accepted'
        WHEN terminal THEN 'end_unconfirmed'
        ELSE 'open'
    END AS state
FROM summed;
