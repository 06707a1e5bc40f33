-- One exchange with a provider, uninterpreted.
CREATE TABLE record.calls (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The call's id, from its provider, request, payload and supplied time.
    provider VARCHAR,                   -- The provider, if the caller named it.
    operation VARCHAR,                  -- The operation, if the caller named it.
    endpoint VARCHAR,                   -- The method and URL.
    request VARCHAR,                    -- The request body as sent.
    http_status INTEGER,                -- The response's status.
    headers VARCHAR NOT NULL,           -- Response headers on the allow-list, as JSON.
    retrieved_at TIMESTAMPTZ,           -- When the response arrived, if known.
    account VARCHAR,                    -- A label for the account, never its key.
    connector VARCHAR,                  -- The client that made the call, with its version.
    error VARCHAR,                      -- Why no answer came, or why it broke off.
    masked VARCHAR[] NOT NULL,          -- The names of the secrets that were masked.
    payload BLOB USING COMPRESSION zstd,    -- The response body: its exact bytes, but for masked secrets.
    payload_sha256 VARCHAR,             -- SHA-256 of the payload.
    sent_at TIMESTAMPTZ,                -- When the request was about to be sent, if known.
    sent BOOLEAN,                       -- False when the request is known not to have left.
    attempt_id VARCHAR,                 -- The call that was recorded before sending, which this one completes.
    signature VARCHAR                   -- For a webhook delivery: how its signature was checked, as JSON.
);

-- What one version of an adapter made of a call. The latest one holds.
CREATE TABLE record.parses (
    seq BIGINT NOT NULL,
    call_id VARCHAR NOT NULL,           -- The call.
    adapter VARCHAR,                    -- The adapter and its version. NULL when none knew the shape.
    provider VARCHAR,                   -- The provider.
    operation VARCHAR,                  -- The operation, such as search.
    outcome VARCHAR NOT NULL,           -- ok, partial, no_results, unusable_results, error, uncertain or unparsed.
    request_id VARCHAR,                 -- The provider's id for the request.
    session_id VARCHAR,                 -- The provider's id for a series of calls.
    query VARCHAR,                      -- What was asked.
    reported_cost_usd DECIMAL(18, 9),   -- The cost that the provider reported.
    billed BOOLEAN,                     -- False when nothing can have been billed.
    tier VARCHAR,                       -- The model, processor, mode or effort: whatever selects the price.
    results INTEGER NOT NULL,           -- How many results it has, without their subpages.
    dataset VARCHAR,                    -- The provider's collection, if all results are from one.
    cost_key VARCHAR,                   -- Shared by all calls that repeat the cost of one run.
    delivery_id VARCHAR,                -- Shared by a webhook delivery and its retries.
    constraints VARCHAR,                -- What the request asked for, in no provider's words, as JSON.
    tool VARCHAR,                       -- The MCP tool that was called.
    listing_id VARCHAR,                 -- The tools/list call that it was checked against.
    checks VARCHAR NOT NULL             -- Its transport, contract and tool proofs, as JSON: [layer, name, result, detail, owner].
);

-- The results of a parse.
CREATE TABLE record.leads (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    rank INTEGER NOT NULL,              -- The result's place in the response, from 1.
    url VARCHAR,                        -- Its normalised URL. NULL when it names no web page.
    raw_url VARCHAR,                    -- The URL as the provider gave it.
    title VARCHAR,                      -- Its title.
    author VARCHAR,                     -- Its author, by the provider's word.
    source_type VARCHAR,                -- The provider's kind of source.
    result_id VARCHAR,                  -- The provider's id for the result.
    document_id VARCHAR,                -- The provider's id for the document.
    published VARCHAR,                  -- The provider's publication date: ISO 8601, cut to its precision.
    published_raw VARCHAR,              -- That date as the provider wrote it.
    crawled VARCHAR,                    -- When the provider says that it read the page.
    crawled_raw VARCHAR,                -- That date as the provider wrote it.
    score DOUBLE,                       -- The provider's own score. Never made from the rank.
    modified VARCHAR,                   -- When the provider says that the page was changed.
    modified_raw VARCHAR,               -- That date as the provider wrote it.
    parent_rank INTEGER,                -- For a subpage: the rank of the result that it came with.
    dataset VARCHAR,                    -- The provider's name for the collection that holds it.
    tool VARCHAR                        -- The model's tool that returned it.
);

-- The text that a provider gave for a result, in each view. It can back no claim.
CREATE TABLE record.lead_texts (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    lead INTEGER NOT NULL,              -- The n of its lead.
    view VARCHAR NOT NULL,              -- full_text, excerpt, highlight or generated.
    text VARCHAR NOT NULL USING COMPRESSION zstd,   -- The text.
    truncated VARCHAR NOT NULL          -- Whether it was cut: known, suspected or unknown.
);

-- The warnings and errors that a provider reported.
CREATE TABLE record.notices (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    level VARCHAR NOT NULL,             -- warning or error.
    code VARCHAR,                       -- The provider's code.
    message VARCHAR,                    -- The provider's words.
    url VARCHAR                         -- The URL that it is about, if only one.
);
