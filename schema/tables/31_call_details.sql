-- What the provider counted for a parse's call.
CREATE TABLE record.usage (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    name VARCHAR NOT NULL,              -- The provider's name for what it counted.
    quantity DECIMAL(27, 9) NOT NULL    -- How many.
);

-- The answer that a provider's model wrote in a parse's call. It can back no claim.
CREATE TABLE record.generated_answers (
    seq BIGINT NOT NULL,
    text VARCHAR NOT NULL               -- The answer, as Markdown.
);

-- The pages that a generated answer leans on.
CREATE TABLE record.generated_references (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    url VARCHAR NOT NULL,               -- The page.
    number BIGINT,                      -- The n of the answer's [n] marks.
    title VARCHAR,                      -- Its title.
    quotes VARCHAR[] NOT NULL,          -- What the provider says that the page says.
    field VARCHAR                       -- The part of a structured answer that it is offered for.
);

-- The tools that an MCP server listed in a parse's call.
CREATE TABLE record.tool_schemas (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    name VARCHAR NOT NULL,              -- The tool.
    description VARCHAR,                -- The server's description of it.
    input_schema VARCHAR,               -- The JSON Schema of its arguments.
    output_schema VARCHAR               -- The JSON Schema of its output.
);

-- What a parse's call shows of each tool. What it does not show is NULL.
CREATE TABLE record.tool_uses (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    name VARCHAR NOT NULL,              -- The tool.
    offered BOOLEAN,                    -- Whether the model could use it.
    by_default BOOLEAN NOT NULL,        -- Whether a preset offered it, and not the request.
    invocations BIGINT,                 -- How often it was used.
    outputs BIGINT,                     -- How many uses left a result in the response.
    failures BIGINT NOT NULL,           -- How many uses failed.
    max_invocations BIGINT              -- How many uses the request allowed.
);

-- What a parse's call says of runs and monitors.
CREATE TABLE record.job_events (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    kind VARCHAR NOT NULL,              -- run, monitor or monitor_run.
    job_id VARCHAR NOT NULL,            -- The provider's id for the job.
    parent_id VARCHAR,                  -- Its monitor or group.
    status VARCHAR,                     -- Its status, in the provider's spelling.
    terminal BOOLEAN,                   -- Whether the status is final. NULL for one that the adapter does not know.
    signal VARCHAR NOT NULL,            -- How it became known: submitted, stop_accepted, read_back, webhook or unknown.
    stop_reason VARCHAR,                -- Why it stopped, in the provider's words.
    stated_at TIMESTAMPTZ,              -- The latest time that the provider states for the job.
    confirms_end BOOLEAN NOT NULL       -- Whether it shows that the job ended. An accepted stop does not.
);

-- The leads of one call, each held against one text of its page.
CREATE TABLE record.lead_checks (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    call_id VARCHAR NOT NULL,           -- The call.
    parse_seq BIGINT NOT NULL,          -- The ledger entry of the parse that has the lead.
    lead INTEGER NOT NULL,              -- The n of the lead.
    snapshot_id VARCHAR NOT NULL,       -- The snapshot that was read.
    text_id VARCHAR NOT NULL,           -- Its first text.
    sentences INTEGER NOT NULL,         -- How many sentences of the lead were looked for.
    found INTEGER NOT NULL,             -- How many of them are on the page.
    near BOOLEAN NOT NULL,              -- Whether most are, and none of the rest has another value or negation there.
    missing VARCHAR                     -- A sentence of the lead that is not on the page.
);
