-- Pricing calls, and reconciling invoices.

CREATE SCHEMA IF NOT EXISTS billing;

-- The day of an instant in UTC, whatever the client's zone.
CREATE OR REPLACE MACRO billing.utc_day(instant) AS make_timestamp(epoch_us(instant))::DATE;

-- The days for which each rate card holds: from its date to the next card's, and the first for
-- all earlier days too. Any card of the user's replaces the bundled ones.
CREATE OR REPLACE MACRO billing.rate_cards(up_to) AS TABLE
WITH standing_cards AS (
    SELECT seq, billing.utc_day(dated) AS day
    FROM record.rate_cards
    WHERE seq <= up_to AND id NOT IN (FROM resolver.retracted(up_to))
    QUALIFY bundled = min(bundled) OVER () AND seq = max(seq) OVER (PARTITION BY bundled, dated)
)

SELECT
    seq,
    day AS dated,
    CASE WHEN day = min(day) OVER () THEN '-infinity'::DATE ELSE day END AS first_day,
    coalesce(lead(day) OVER (ORDER BY day) - 1, 'infinity'::DATE) AS last_day
FROM standing_cards;

-- What a thousand calls with so many tokens cost. Unknown if tokens have a price and no count.
CREATE OR REPLACE MACRO billing.per_1000(per_million, tokens) AS
CASE
    WHEN coalesce(per_million, 0) = 0 THEN 0
    ELSE (per_million::DECIMAL(20, 9) * tokens::DECIMAL(12, 0) * 0.001)::DECIMAL(30, 9)
END;

-- Each call with its reported cost and its estimate. A failed call has no estimate: whether it
-- was billed is unknown. Every poll of a run repeats the cost so far, so the run is charged to
-- the one that knows most. So is a response that was saved twice, in other bytes.
CREATE OR REPLACE MACRO billing.priced_calls(up_to) AS TABLE
WITH timed AS MATERIALIZED (
    SELECT
        p.seq, p.call_id, p.provider, p.operation, p.request_id, p.outcome, p.billed, p.cost_key,
        p.results, p.dataset, p.reported_cost_usd AS reported_usd, c.account,
        coalesce(p.tier, CASE WHEN p.constraints IS NOT NULL THEN 'default' END) AS tier,
        billing.utc_day(coalesce(c.retrieved_at, c.sent_at)) AS day,
        p.request_id || concat_ws(
            ' ', p.provider, p.operation, epoch_us(c.retrieved_at),
            md5(regexp_replace(c.request, '\s', '', 'g'))
        ) AS response_key
    FROM resolver.parses(up_to) AS p JOIN record.calls AS c ON c.id = p.call_id
),

prices AS (
    SELECT r.*, unnest(r.operations) AS operation, k.dated, k.first_day, k.last_day
    FROM record.rates AS r JOIN billing.rate_cards(up_to) AS k USING (seq)
),

tokens AS (
    SELECT
        seq,
        max(quantity) FILTER (name IN ('input_tokens', 'prompt_tokens')) AS input,
        max(quantity) FILTER (name IN ('output_tokens', 'completion_tokens')) AS output
    FROM record.usage
    WHERE EXISTS (FROM prices WHERE coalesce(per_million_input_tokens, per_million_output_tokens) > 0)
    GROUP BY seq
),

estimates AS (
    SELECT
        t.call_id,
        arg_min_null(
            r.per_1000_calls::DECIMAL(30, 9)
                + r.per_1000_results::DECIMAL(30, 9) * greatest(0, t.results - r.included_results)
                + billing.per_1000(r.per_million_input_tokens, tokens.input)
                + billing.per_1000(r.per_million_output_tokens, tokens.output),
            r.n
        ) * 0.001 AS usd,
        min(r.dated) AS rate_card_date
    FROM timed AS t JOIN prices AS r USING (provider, operation)
    LEFT JOIN tokens ON tokens.seq = t.seq
    WHERE t.outcome NOT IN ('error', 'uncertain', 'unparsed')
        AND coalesce(t.day, 'infinity'::DATE) BETWEEN r.first_day AND r.last_day
        AND (len(r.tiers) = 0 OR list_contains(r.tiers, t.tier))
        AND (r.dataset IS NULL OR r.dataset = t.dataset)
    GROUP BY t.call_id
)

SELECT
    t.call_id, t.provider, t.operation, t.account, t.request_id, t.cost_key, t.day, t.billed,
    t.reported_usd, e.usd::DECIMAL(27, 9) AS estimated_usd, e.rate_card_date,
    first_value(t.call_id) OVER (
        PARTITION BY coalesce(t.cost_key, t.response_key, t.call_id)
        ORDER BY t.reported_usd DESC NULLS LAST, e.usd DESC NULLS LAST, t.day NULLS LAST, t.call_id
    ) AS charged_to
FROM timed AS t LEFT JOIN estimates AS e USING (call_id);

-- What invoices charge for one request, or for one provider, period and operation.
CREATE OR REPLACE MACRO billing.invoice_items(up_to) AS TABLE
SELECT
    i.seq, i.id AS invoice_id, l.provider, l.request_id, trim(l.operation, '/') AS operation,
    l.first_day::DATE AS first_day, l.last_day::DATE AS last_day,
    min(l.line) AS line, sum(l.amount_usd) AS invoiced_usd
FROM record.invoices AS i JOIN record.invoice_lines AS l USING (seq)
WHERE i.seq <= up_to AND i.id NOT IN (FROM resolver.retracted(up_to))
GROUP BY ALL;

-- Each item with the calls that it is for. A period leaves out the calls that its invoice names.
CREATE OR REPLACE MACRO billing.invoiced_calls(priced_table, items_table) AS TABLE
WITH request_names AS (
    SELECT provider, request_id, charged_to FROM query_table(priced_table)
    UNION
    SELECT provider, regexp_replace(cost_key, '^[^:]*:', ''), charged_to
    FROM query_table(priced_table)
    WHERE cost_key IS NOT NULL
),

by_name AS MATERIALIZED (
    SELECT i.seq, i.line, min(r.charged_to) AS call_id
    FROM query_table(items_table) AS i JOIN request_names AS r USING (provider, request_id)
    GROUP BY ALL
)

FROM by_name
UNION ALL
SELECT i.seq, i.line, p.call_id
FROM query_table(items_table) AS i
JOIN query_table(priced_table) AS p USING (provider)
ANTI JOIN by_name ON by_name.seq = i.seq AND by_name.call_id = p.call_id
WHERE i.request_id IS NULL AND p.call_id = p.charged_to AND p.billed IS NOT false
    AND (i.first_day IS NULL OR p.day BETWEEN i.first_day AND i.last_day)
    AND (i.operation IS NULL OR i.operation = p.operation);

-- Each item beside what its calls were recorded to cost. A total agrees to the cent, and the
-- charge for one request to the last digit.
CREATE OR REPLACE MACRO billing.reconciled(priced_table, items_table, invoiced_table) AS TABLE
WITH sums AS (
    SELECT
        seq,
        line,
        count(*) AS calls,
        count(*) - count(coalesce(reported_usd, estimated_usd)) AS unknown_calls,
        sum(reported_usd) AS reported_usd,
        sum(estimated_usd) AS estimated_usd,
        sum(coalesce(reported_usd, estimated_usd)) AS recorded_usd
    FROM query_table(invoiced_table) JOIN query_table(priced_table) USING (call_id)
    GROUP BY ALL
)

SELECT
    i.*,
    coalesce(s.calls, 0) AS calls,
    coalesce(s.unknown_calls, 0) AS unknown_calls,
    s.reported_usd,
    s.estimated_usd,
    s.recorded_usd,
    i.invoiced_usd - s.recorded_usd AS difference_usd,
    CASE
        WHEN s.calls IS NULL THEN 'no_calls'
        WHEN s.unknown_calls > 0 THEN 'incomplete'
        WHEN difference_usd = 0 OR i.request_id IS NULL AND abs(difference_usd) <= 0.005
            THEN 'agrees'
        ELSE 'differs'
    END AS finding
FROM query_table(items_table) AS i LEFT JOIN sums AS s USING (seq, line);

-- What each call cost, and on what basis.
CREATE OR REPLACE MACRO billing.costs(up_to) AS TABLE
WITH priced_calls AS MATERIALIZED (FROM billing.priced_calls(up_to)),
invoice_items AS MATERIALIZED (FROM billing.invoice_items(up_to)),
invoiced_calls AS MATERIALIZED (FROM billing.invoiced_calls('priced_calls', 'invoice_items')),

confirmed AS (
    SELECT call_id, sum(invoiced_usd) FILTER (request_id IS NOT NULL) AS invoiced_usd
    FROM billing.reconciled('priced_calls', 'invoice_items', 'invoiced_calls')
    JOIN invoiced_calls USING (seq, line)
    WHERE request_id IS NOT NULL OR finding = 'agrees'
    GROUP BY call_id, seq
    QUALIFY row_number() OVER (
        PARTITION BY call_id ORDER BY count(request_id) = 0, seq DESC
    ) = 1
)

SELECT
    p.*,
    v.invoiced_usd,
    CASE
        WHEN p.billed IS false OR p.charged_to <> p.call_id THEN 'not_incurred'
        WHEN v.call_id IS NOT NULL THEN 'invoice_verified'
        WHEN p.reported_usd IS NOT NULL THEN 'provider_reported'
        WHEN p.estimated_usd IS NOT NULL THEN 'list_price_estimate'
        ELSE 'unknown'
    END AS basis,
    CASE basis
        WHEN 'not_incurred' THEN 0
        ELSE coalesce(v.invoiced_usd, p.reported_usd, p.estimated_usd)
    END::DECIMAL(27, 9) AS usd
FROM priced_calls AS p LEFT JOIN confirmed AS v ON v.call_id = p.call_id;

-- An amount as people write it: to the cent, and further only where it has more digits.
CREATE OR REPLACE MACRO billing.dollars(usd) AS
'$' || regexp_replace(usd::DECIMAL(27, 9)::VARCHAR, '0{1,7}$', '');
