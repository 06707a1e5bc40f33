-- One row for each exchange with a provider.
CREATE OR REPLACE VIEW calls AS
SELECT
    c.id,
    coalesce(p.provider, c.provider) AS provider,       -- The provider, named or recognised.
    coalesce(p.operation, c.operation) AS operation,    -- The operation, such as search.
    c.account,
    p.request_id,
    p.session_id,
    p.query,
    c.http_status,
    p.outcome,
    c.error,
    c.sent_at,
    c.retrieved_at,
    m.usd AS cost_usd,                  -- The cost. NULL when unknown. A run's cost stands on only one of its polls.
    m.basis AS cost_basis,              -- provider_reported, list_price_estimate, invoice_verified, unknown or not_incurred.
    p.reported_cost_usd,
    m.estimated_usd AS estimated_cost_usd,  -- What the rate card gives.
    m.charged_to,                       -- The call that bears its cost: itself, another poll of its run, or another copy of its response.
    p.tier,
    c.endpoint,
    c.request,
    payloads.as_json(encode(c.request)) AS request_json,    -- The request as JSON. NULL when it is not JSON.
    p.constraints::JSON AS constraints,
    c.headers::JSON AS headers,
    c.payload,
    payloads.as_json(c.payload) AS payload_json,    -- The payload as JSON. NULL for a stream, or whatever else is not JSON in UTF-8.
    c.payload_sha256,
    p.results,
    c.connector,
    p.adapter,
    p.tool,
    p.listing_id,
    c.attempt_id,
    p.delivery_id,
    c.signature::JSON AS signature,
    d.duplicate_of,                     -- For a repeated webhook delivery: the first one.
    c.masked,
    l.actor,
    l.recorded_at
FROM record.calls AS c
JOIN resolver.parses(resolver.position_at(NULL)) AS p ON p.call_id = c.id
JOIN record.ledger AS l ON l.seq = c.seq
LEFT JOIN billing.costs(resolver.position_at(NULL)) AS m ON m.call_id = c.id
LEFT JOIN payloads.redeliveries(resolver.position_at(NULL)) AS d ON d.call_id = c.id;

-- One row for each result of a call, with its fullest text. A lead can back no claim.
CREATE OR REPLACE VIEW leads AS
WITH by_view AS (
    SELECT seq, lead, view, min(n) AS first_n, min(truncated) AS truncated,
        string_agg(text, e'\n\n' ORDER BY n) AS text
    FROM record.lead_texts
    GROUP BY seq, lead, view
    QUALIFY first_n = min(first_n) OVER (PARTITION BY seq, lead)
)
SELECT
    p.call_id,
    r.rank,
    r.url,
    r.title,
    r.author,
    r.source_type,
    r.published,
    r.score,
    t.view,
    t.text,                             -- Its fullest text. Separate passages are set apart by an empty line.
    t.truncated,
    (p.constraints->'views')::VARCHAR[] AS requested_views,     -- The views that the request asked for. NULL when it named none.
    p.provider,
    r.raw_url,
    r.result_id,
    r.document_id,
    r.published_raw,
    r.modified,
    r.modified_raw,
    r.crawled,
    r.crawled_raw,
    r.parent_rank,
    r.dataset,
    r.tool,
    r.seq
FROM record.leads AS r
JOIN resolver.parses(resolver.position_at(NULL)) AS p USING (seq)
LEFT JOIN by_view AS t ON t.seq = r.seq AND t.lead = r.n;

-- Every text that a provider gave for a result, one row for each passage of each view.
CREATE OR REPLACE VIEW lead_texts AS
SELECT
    p.call_id,
    r.rank,
    r.url,
    t.n,
    t.view,
    t.view = 'generated' AS generated,  -- True when a model wrote it, and it is not the page's wording.
    t.text,
    t.truncated,
    t.seq
FROM record.lead_texts AS t
JOIN record.leads AS r ON r.seq = t.seq AND r.n = t.lead
JOIN resolver.parses(resolver.position_at(NULL)) AS p ON p.seq = t.seq;

-- The warnings and errors of each call, those about single URLs included.
CREATE OR REPLACE VIEW notices AS
SELECT
    p.call_id,
    x.level,
    x.code,
    x.message,
    x.url
FROM record.notices AS x JOIN resolver.parses(resolver.position_at(NULL)) AS p USING (seq);

-- What the provider counted for each call, in its own units. Polls of a run repeat the run's.
CREATE OR REPLACE VIEW usage AS
SELECT
    p.call_id,
    u.name,
    u.quantity
FROM record.usage AS u JOIN resolver.parses(resolver.position_at(NULL)) AS p USING (seq);

-- The answers that providers' models wrote. They are things to audit, and can back no claim.
CREATE OR REPLACE VIEW generated_answers AS
SELECT
    p.call_id,
    p.provider,
    p.query,
    'generated' AS view,                -- Always generated, to set it apart in a union with lead texts.
    a.text
FROM record.generated_answers AS a
JOIN resolver.parses(resolver.position_at(NULL)) AS p USING (seq);

-- The pages that each generated answer leans on.
CREATE OR REPLACE VIEW generated_references AS
SELECT
    p.call_id,
    r.number,
    r.url,
    r.title,
    r.quotes,
    r.field
FROM record.generated_references AS r
JOIN resolver.parses(resolver.position_at(NULL)) AS p USING (seq);

-- The tools that MCP servers listed. A call's `listing_id` and `tool` name its row here.
CREATE OR REPLACE VIEW tool_schemas AS
SELECT
    p.call_id,
    c.endpoint,
    c.retrieved_at,
    t.name,
    t.description,
    TRY_CAST(t.input_schema AS JSON) AS input_schema,       -- The JSON Schema of its arguments.
    TRY_CAST(t.output_schema AS JSON) AS output_schema      -- The JSON Schema of its output.
FROM record.tool_schemas AS t
JOIN resolver.parses(resolver.position_at(NULL)) AS p USING (seq)
JOIN record.calls AS c ON c.id = p.call_id;

-- What each call shows of each tool. What it does not show is NULL.
CREATE OR REPLACE VIEW tool_uses AS
SELECT
    p.call_id,
    u.name,
    u.offered,
    u.by_default,
    u.invocations,
    u.outputs,
    u.failures,
    u.max_invocations
FROM record.tool_uses AS u JOIN resolver.parses(resolver.position_at(NULL)) AS p USING (seq);
