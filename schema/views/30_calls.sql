-- The latest parse of each call that is not retracted.
CREATE OR REPLACE MACRO resolver.parses(up_to) AS TABLE
SELECT * FROM record.parses
WHERE seq <= up_to AND call_id NOT IN (FROM resolver.retracted(up_to))
QUALIFY seq = max(seq) OVER (PARTITION BY call_id);

-- One row for each exchange with a provider.
CREATE OR REPLACE VIEW calls AS
SELECT
    c.id,
    coalesce(p.provider, c.provider) AS provider,       -- The provider, named or recognised.
    coalesce(p.operation, c.operation) AS operation,    -- The operation, such as search.
    c.account,
    p.request_id,
    p.query,
    c.http_status,
    p.outcome,
    c.retrieved_at,
    p.reported_cost_usd AS cost_usd,    -- The cost. NULL when unknown, never zero.
    CASE WHEN p.reported_cost_usd IS NULL THEN 'unknown' ELSE 'provider_reported' END
        AS cost_basis,                  -- Where the cost comes from.
    c.request,
    c.payload,
    c.payload_sha256,
    p.adapter,
    c.masked,
    l.actor,
    l.recorded_at
FROM record.calls AS c
JOIN resolver.parses(resolver.position_at(NULL)) AS p ON p.call_id = c.id
JOIN record.ledger AS l ON l.seq = c.seq;

-- One row for each result of a call, with its fullest text. A lead can back no claim.
CREATE OR REPLACE VIEW leads AS
WITH fullest AS (
    SELECT seq, lead AS n, view, text, truncated FROM record.lead_texts
    QUALIFY row_number() OVER (PARTITION BY seq, lead ORDER BY lead_texts.n) = 1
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
    t.text,
    t.truncated,
    r.raw_url,
    r.result_id,
    r.document_id,
    r.published_raw,
    r.crawled
FROM record.leads AS r
JOIN resolver.parses(resolver.position_at(NULL)) AS p USING (seq)
LEFT JOIN fullest AS t USING (seq, n);
