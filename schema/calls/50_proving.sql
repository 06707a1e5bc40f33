-- What each call did and did not prove.

CREATE SCHEMA IF NOT EXISTS proving;

-- The evidence layer: one proof for each lead that gives a page's wording, named by the finding.
CREATE OR REPLACE MACRO proving.evidence(parses_table, up_to) AS TABLE
SELECT
    call_id,
    'evidence' AS layer,
    rank AS n,
    finding AS name,
    CASE finding
        WHEN 'agrees' THEN 'pass'
        WHEN 'stale' THEN 'fail'
        WHEN 'not_on_page' THEN 'fail'
        WHEN 'no_text' THEN 'not_run'
        ELSE 'unknown'
    END AS result,
    format('Rank {}, {} ', rank, url) || CASE finding
        WHEN 'not_fetched' THEN 'is not fetched yet, or no fetch gave its content.'
        WHEN 'no_text' THEN 'came with no words to look for.'
        WHEN 'stale' THEN format(
            'is stale: it matches version {}, last seen {}. Version {}, first seen {}, lacks "{}"',
            stale_version, billing.utc_day(stale_last_seen),
            version, billing.utc_day(first_seen), missing
        )
        ELSE concat(
            format('has {} of {} sentences in ', found, sentences),
            coalesce('version ' || version, 'the saved copy'),
            ' of the page.',
            ' Not on the page: "' || missing || '"'
        )
    END AS detail,
    owner
FROM lead_text.lead_evidence(parses_table, up_to);

-- The lifecycle layer: each job that a call tells of, by all that is known of the job.
CREATE OR REPLACE MACRO proving.lifecycle(parses_table, up_to) AS TABLE
WITH known_events AS MATERIALIZED (FROM lifecycle.job_events(up_to)),

told AS (
    SELECT call_id, provider, kind, job_id FROM known_events
    UNION
    SELECT call_id, provider, kind, job_id
    FROM query_table(parses_table) JOIN record.job_events USING (seq)
)

SELECT
    call_id,
    'lifecycle' AS layer,
    0 AS n,
    'ended' AS name,
    CASE state WHEN 'ended' THEN 'pass' WHEN 'stop_ignored' THEN 'fail' ELSE 'unknown' END
        AS result,
    format(
        CASE state
            WHEN 'ended' THEN CASE signal
                WHEN 'webhook' THEN '{} ended as {}, by a signed delivery.'
                ELSE '{} ended, and was read back as {}.'
            END
            WHEN 'stop_ignored' THEN 'A stop of {} was accepted, yet it was read back as {}.'
            WHEN 'stop_accepted' THEN 'A stop of {} was accepted ({}), which is no end. Read it back.'
            WHEN 'end_unconfirmed' THEN
                '{} is said to be {}, with no endpoint or checked signature to show it. Read it back.'
            ELSE '{} is still open: it was last {}.'
        END,
        job_id,
        coalesce(status, 'without a status') || coalesce(' (' || stop_reason || ')', '')
    ) AS detail,
    CASE WHEN state = 'stop_ignored' THEN 'vendor' END AS owner
FROM told JOIN lifecycle.jobs('known_events') USING (provider, kind, job_id)
WHERE call_id IN (SELECT call_id FROM query_table(parses_table));

-- The cost layer. A poll answers with the basis of its run.
CREATE OR REPLACE MACRO proving.cost(parses_table, up_to) AS TABLE
WITH all_costs AS MATERIALIZED (FROM billing.costs(up_to))
SELECT
    c.call_id,
    'cost' AS layer,
    0 AS n,
    'basis' AS name,
    CASE m.basis WHEN 'unknown' THEN 'unknown' ELSE 'pass' END AS result,
    concat(
        CASE m.basis
            WHEN 'unknown' THEN 'The provider reported no cost, and no rate fits.'
            WHEN 'not_incurred' THEN 'No request reached the provider, so nothing was billed.'
            ELSE format('{}, {}.', billing.dollars(m.usd), m.basis)
        END,
        ' The rate card of ' || m.rate_card_date || ' gives ' || billing.dollars(m.estimated_usd)
            || '.',
        ' It is counted once, on ' || nullif(c.charged_to, c.call_id) || '.'
    ) AS detail
FROM all_costs AS c JOIN all_costs AS m ON m.call_id = c.charged_to
WHERE c.call_id IN (SELECT call_id FROM query_table(parses_table));

-- All six layers for some parses. A layer with nothing to check says so.
CREATE OR REPLACE MACRO proving.proofs(parses_table, up_to) AS TABLE
WITH stored_checks AS (
    SELECT call_id, unnest(list) AS c, generate_subscripts(list, 1) AS n
    FROM (SELECT call_id, from_json(checks, '[["VARCHAR"]]') AS list FROM query_table(parses_table))
),

later_checks AS MATERIALIZED (
    FROM proving.evidence(parses_table, up_to)
    UNION ALL BY NAME
    FROM proving.lifecycle(parses_table, up_to)
),

idle_layers AS (
    SELECT call_id, layer, 0 AS n, name, 'not_run' AS result, detail
    FROM query_table(parses_table)
    CROSS JOIN (
        VALUES
            ('evidence', 'no_text', 'No result gives the wording of a web page.'),
            ('lifecycle', 'ended', 'The call tells of no run or monitor.')
    ) AS idle (layer, name, detail)
    ANTI JOIN later_checks USING (call_id, layer)
)

SELECT call_id, c[1] AS layer, n, c[2] AS name, c[3] AS result, c[4] AS detail, c[5] AS owner
FROM stored_checks
UNION ALL BY NAME FROM later_checks
UNION ALL BY NAME FROM idle_layers
UNION ALL BY NAME FROM proving.cost(parses_table, up_to);
