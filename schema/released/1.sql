-- The `record` schema is the store itself. Rows are only ever appended, and each carries the `seq`
-- of the ledger entry that commits to it. Where a record has several rows in a table, `n` orders
-- them. There are no keys or indexes: the one writer at a time checks ids, and zone maps on `seq`
-- make lookups cheap.
--
-- In every file, the comment over a table, view or macro and the one beside a column become its
-- COMMENT in the database.

CREATE SCHEMA record;

-- One entry for every record, committing to its rows.
CREATE TABLE record.ledger (
    seq BIGINT NOT NULL,                -- The position in the ledger: 1, 2, 3, without gaps.
    recorded_at TIMESTAMPTZ NOT NULL,   -- When it was recorded. Strictly increasing.
    actor VARCHAR NOT NULL,             -- The name that the caller stated. It is not authenticated.
    kind VARCHAR NOT NULL,              -- What kind of record it is.
    write_end BIGINT NOT NULL,          -- The last entry of the same atomic write.
    id VARCHAR,                         -- The record's id, derived from its content. NULL once it is erased.
    salt VARCHAR,                       -- Random bytes, in hex, so that the digest gives nothing away. NULL once erased.
    digest VARCHAR NOT NULL             -- SHA-256 over the salt, this entry and the record's rows.
);

-- The store's identity and format. The highest version holds.
CREATE TABLE record.format (
    seq BIGINT NOT NULL,
    format_version INTEGER NOT NULL,    -- The version of the storage format.
    store_id VARCHAR NOT NULL           -- Random, and the same in every copy of the store.
);

-- Corrections. The latest one for a record says whether it stands.
CREATE TABLE record.retractions (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The retraction's id.
    target_id VARCHAR NOT NULL,         -- The record that no longer counts.
    restores BOOLEAN NOT NULL,          -- True when this takes back an earlier retraction.
    reason VARCHAR NOT NULL             -- Why, in the actor's words.
);

-- Erasure is the one exception to appending. It removes a record's rows, and its ledger entry's
-- salt and id. These tables say what it took, without any of the words, and without the URLs.

-- Orders that something must not be erased. Retracting one releases it.
CREATE TABLE record.holds (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The hold's id.
    target VARCHAR NOT NULL,            -- A source's URL, or a record's id.
    reason VARCHAR NOT NULL             -- Why, in the actor's words.
);

-- One run of `erase`.
CREATE TABLE record.erasures (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The erasure's id.
    target_key VARCHAR NOT NULL,        -- SHA-256 of the URL or the id that was named.
    reason VARCHAR NOT NULL             -- Why, in the actor's words.
);

-- The ledger entries whose records an erasure removed.
CREATE TABLE record.erased (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    entry BIGINT NOT NULL,              -- The entry's position.
    leaf VARCHAR NOT NULL,              -- Its Merkle leaf hash, which guards what is left of it.
    id VARCHAR,                         -- The id of a snapshot, call, claim, citation or answer.
    remains VARCHAR                     -- For an answer: its terms and verdicts, as JSON.
);

-- Where an erasure took a snapshot out of a source's history.
CREATE TABLE record.gaps (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    source_key VARCHAR NOT NULL,        -- SHA-256 of the source's URL.
    snapshot_id VARCHAR NOT NULL,       -- The snapshot.
    text_id VARCHAR NOT NULL,           -- Its first text.
    fetched_at TIMESTAMPTZ NOT NULL,    -- When it was fetched.
    since TIMESTAMPTZ,                  -- If it had an asserted date: the first time that this bore on.
    until TIMESTAMPTZ,                  -- If it had an asserted date: the last time that this bore on.
    first_entry BIGINT NOT NULL,        -- The first ledger position at which it counted.
    last_entry BIGINT                   -- The last, if it was retracted.
);

-- The citations and quotations that an erasure took from claims.
CREATE TABLE record.lost_bearings (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    statement VARCHAR NOT NULL,         -- The claim's statement.
    source_key VARCHAR NOT NULL,        -- SHA-256 of the source's URL.
    citation_id VARCHAR,                -- The citation. NULL for a quotation.
    passage_id VARCHAR,                 -- The passage.
    supports BOOLEAN NOT NULL,          -- False for a contradiction.
    overrules INTEGER,                  -- The highest tier, by its rank, whose `verified` it could have overruled.
    first_entry BIGINT NOT NULL,        -- The first ledger position at which it bore on the claim.
    last_entry BIGINT                   -- The last, if it was retracted or has moved to a snapshot that stays.
);

-- One fetch of a source, failed or not.
CREATE TABLE record.snapshots (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The snapshot's id, from its URL, time and body.
    url VARCHAR NOT NULL,               -- The normalised URL that was asked for.
    final_url VARCHAR NOT NULL,         -- Where its redirects led; otherwise the same as url.
    fetched_at TIMESTAMPTZ,             -- When the page was fetched or archived. NULL for a saved page with no time.
    http_status INTEGER,                -- The last response's status, if there was one.
    headers VARCHAR NOT NULL,           -- Response headers on the allow-list, as JSON. Never cookies.
    redirects VARCHAR NOT NULL,         -- Every redirect hop, as JSON.
    sha256 VARCHAR,                     -- SHA-256 of the body, which names its file in objects/.
    size BIGINT,                        -- The body's length in bytes.
    via VARCHAR NOT NULL,               -- How it was obtained: fetch, warc, har or file.
    error VARCHAR,                      -- Why no whole body arrived.
    filename VARCHAR,                   -- The name of a saved page's file.
    warc_digest VARCHAR,                -- The payload digest in its WARC record.
    revisit_of VARCHAR,                 -- For a 304 or a WARC revisit: the snapshot whose body it confirms.
    masked BOOLEAN NOT NULL             -- Whether a credential was taken out of a URL.
);

-- Whether a snapshot holds the page. The latest one that is not retracted holds.
CREATE TABLE record.qualities (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The judgement's id.
    snapshot_id VARCHAR NOT NULL,       -- The snapshot.
    quality VARCHAR NOT NULL,           -- content, blocked, error, empty, gone or unreachable.
    reason VARCHAR,                     -- Why it was judged so.
    overruled BOOLEAN NOT NULL          -- True when a person said so, false when the extractor did.
);

-- What one version of the extractor made of a snapshot's body.
CREATE TABLE record.readings (
    seq BIGINT NOT NULL,
    snapshot_id VARCHAR NOT NULL,       -- The snapshot.
    extractor VARCHAR NOT NULL,         -- The extractor's version.
    text_id VARCHAR NOT NULL,           -- The text that it found.
    media_type VARCHAR,                 -- What the body was read as.
    encoding VARCHAR,                   -- The character encoding that was used.
    encoding_basis VARCHAR,             -- What chose it: bom, header, meta or detected.
    effective_from TIMESTAMPTZ,         -- The start of the page's one effective date.
    effective_to_the_day BOOLEAN,       -- False when that date is only a month or a year.
    effective_dates TIMESTAMPTZ[] NOT NULL  -- The start of every effective date on the page.
);

-- Every date that a reading found.
CREATE TABLE record.dates (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    role VARCHAR NOT NULL,              -- published, modified or effective.
    value VARCHAR,                      -- ISO 8601, cut to its precision. NULL when ambiguous.
    "precision" VARCHAR,                -- year, month, day or instant.
    basis VARCHAR NOT NULL,             -- What kind of statement it is.
    raw VARCHAR NOT NULL,               -- The date as the page wrote it.
    place VARCHAR NOT NULL,             -- The line or metadata field that holds it.
    block INTEGER,                      -- The n of that line's block.
    chosen BOOLEAN NOT NULL             -- Whether it is the page's date for its role.
);

-- The text of a body. Bodies that differ only in markup share one.
CREATE TABLE record.texts (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The text's id, from its content.
    title VARCHAR,                      -- The page's title.
    language VARCHAR                    -- The language that the page declares.
);

-- The blocks of a text, in reading order.
CREATE TABLE record.blocks (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    start INTEGER,                      -- Its offset in the text, in code points from 0. NULL when struck out.
    kind VARCHAR NOT NULL,              -- heading, paragraph, list_item, row or code.
    text VARCHAR NOT NULL USING COMPRESSION zstd,   -- Its words.
    headings VARCHAR[] NOT NULL,        -- The headings above it, outermost first.
    lead_in VARCHAR,                    -- The words that introduce its list or table.
    table_header VARCHAR,               -- The header of its table.
    page INTEGER,                       -- Its page in a PDF, from 1.
    main BOOLEAN NOT NULL,              -- False for navigation and other boilerplate.
    visibility VARCHAR NOT NULL,        -- visible, hidden or struck.
    sentence_keys UINTEGER[] NOT NULL   -- Short hashes of its sentences, to find quoted claims.
);

-- Whether the texts of two consecutive snapshots are one version.
CREATE TABLE record.comparisons (
    seq BIGINT NOT NULL,
    before_text_id VARCHAR NOT NULL,    -- The earlier snapshot's first text.
    after_text_id VARCHAR NOT NULL,     -- The later snapshot's first text.
    extractor VARCHAR NOT NULL,         -- The one extractor version that read both for the comparison.
    same BOOLEAN NOT NULL               -- Whether their main wording is the same.
);

-- The blocks that a comparison found changed.
CREATE TABLE record.changes (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    kind VARCHAR NOT NULL,              -- added, removed, edited or moved.
    headings VARCHAR[] NOT NULL,        -- The headings above the block.
    before VARCHAR,                     -- The earlier wording. NULL when added.
    after VARCHAR,                      -- The later wording. NULL when removed.
    changes_value BOOLEAN NOT NULL,     -- Whether a number, date, version or identifier changed.
    changes_negation BOOLEAN NOT NULL,  -- Whether a negation came or went.
    cosmetic BOOLEAN NOT NULL           -- Whether only spelling, case or punctuation changed.
);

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

-- A dated list of prices.
CREATE TABLE record.rate_cards (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The card's id.
    sha256 VARCHAR NOT NULL,            -- SHA-256 of what it says, however the file was laid out.
    dated TIMESTAMPTZ NOT NULL,         -- The start of the day that it is dated, UTC.
    bundled BOOLEAN NOT NULL            -- True for the card that came with evidence-store.
);

-- The prices of a card. The first that fits a call prices it.
CREATE TABLE record.rates (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    provider VARCHAR NOT NULL,          -- The provider.
    operations VARCHAR[] NOT NULL,      -- The operations that it prices.
    tiers VARCHAR[] NOT NULL,           -- The tiers that it prices. Empty for all.
    dataset VARCHAR,                    -- If set, it holds only when every result is from this dataset.
    per_1000_calls DECIMAL(18, 9) NOT NULL,     -- US dollars for a thousand calls.
    per_1000_results DECIMAL(18, 9) NOT NULL,   -- US dollars for a thousand further results.
    included_results INTEGER NOT NULL,  -- How many results the price of a call covers.
    source VARCHAR                      -- Where the price was read.
);

-- A provider's bill.
CREATE TABLE record.invoices (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The invoice's id.
    sha256 VARCHAR NOT NULL,            -- SHA-256 of what it says, however the file was laid out.
    filename VARCHAR NOT NULL           -- The name of its file.
);

-- The charges of an invoice.
CREATE TABLE record.invoice_lines (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    line INTEGER NOT NULL,              -- Its line in the file, from 1.
    provider VARCHAR NOT NULL,          -- The provider.
    amount_usd DECIMAL(27, 9) NOT NULL, -- The amount. Negative for a credit.
    first_day VARCHAR,                  -- The first day that it covers, UTC, in ISO 8601.
    last_day VARCHAR,                   -- The last day that it covers.
    request_id VARCHAR,                 -- The one request or run that it is for.
    operation VARCHAR,                  -- The one operation that it is for.
    description VARCHAR                 -- The provider's words.
);

-- A statement, with an optional scope.
CREATE TABLE record.claims (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The claim's id, from its statement and scope.
    claim VARCHAR NOT NULL,             -- Its words, as first recorded.
    statement VARCHAR NOT NULL,         -- Equal for claims with the same words, whatever their scope.
    scope VARCHAR NOT NULL,             -- What it is said of, as JSON, such as {"operation": "PutObject"}.
    scope_names VARCHAR[] NOT NULL,     -- The scope as key=value, spelled for matching.
    sentence_keys UINTEGER[] NOT NULL   -- The hashes under which a quote of it would be found.
);

-- An actor's word that a quote supports or contradicts a claim.
CREATE TABLE record.citations (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The citation's id.
    claim_id VARCHAR NOT NULL,          -- The claim.
    url VARCHAR NOT NULL,               -- The source.
    quote VARCHAR NOT NULL,             -- The quote as the actor gave it.
    hints VARCHAR NOT NULL,             -- Context that picks one place of a repeated quote, as JSON.
    as_of TIMESTAMPTZ,                  -- The time of the page that the actor meant, if stated.
    stance VARCHAR NOT NULL,            -- supports or contradicts.
    confirmation VARCHAR                -- Why it should count in spite of its mismatches.
);

-- Where a citation's quote was found. A citation without one is waiting for its page.
CREATE TABLE record.anchors (
    seq BIGINT NOT NULL,
    citation_id VARCHAR NOT NULL,       -- The citation.
    passage_id VARCHAR NOT NULL,        -- The passage.
    mismatches VARCHAR NOT NULL,        -- Named differences between claim and passage, as JSON.
    accepted BOOLEAN NOT NULL,          -- Whether it has no mismatch, or was confirmed.
    relies_on VARCHAR[] NOT NULL        -- The claim's values that the passage and its context must keep.
);

-- A place where a source says a claim word for word. The store finds these by itself.
CREATE TABLE record.quotations (
    seq BIGINT NOT NULL,
    statement VARCHAR NOT NULL,         -- The claim's statement.
    url VARCHAR NOT NULL,               -- The source.
    passage_id VARCHAR NOT NULL,        -- The passage.
    relies_on VARCHAR[] NOT NULL        -- The claim's values that the passage must keep.
);

-- A pointer into a text. It never moves.
CREATE TABLE record.passages (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The passage's id, from its text and offsets.
    snapshot_id VARCHAR NOT NULL,       -- The snapshot in which it was first found.
    text_id VARCHAR NOT NULL,           -- The text that its offsets refer to.
    parts INTEGER[][] NOT NULL,         -- [start, end] in code points from 0; several for a spliced quote.
    exact VARCHAR NOT NULL,             -- The words of the first part.
    prefix VARCHAR NOT NULL,            -- The words before them.
    suffix VARCHAR NOT NULL             -- The words after them.
);

-- What became of a passage in one text of its source.
CREATE TABLE record.sightings (
    seq BIGINT NOT NULL,
    passage_id VARCHAR NOT NULL,        -- The passage.
    text_id VARCHAR NOT NULL,           -- The first text of the snapshots that this speaks for.
    read_text_id VARCHAR NOT NULL,      -- The text that was searched: the same, or a newer extractor's.
    status VARCHAR NOT NULL,            -- present, altered or absent.
    parts INTEGER[][] NOT NULL,         -- Where it, or its new wording, stands in the searched text.
    wording VARCHAR,                    -- The words there.
    changes_value BOOLEAN NOT NULL,     -- Whether a number, date, version or identifier was altered.
    changes_negation BOOLEAN NOT NULL,  -- Whether a negation came or went.
    context_changed BOOLEAN NOT NULL,   -- Whether a neighbouring sentence differs.
    context_names VARCHAR,              -- When present: the names in its context, to match a scope.
    context_values VARCHAR[]            -- When present: the values in its context.
);

-- What became of a passage in the text that a provider gave for its source.
CREATE TABLE record.echoes (
    seq BIGINT NOT NULL,
    passage_id VARCHAR NOT NULL,        -- The passage.
    call_id VARCHAR NOT NULL,           -- The call that returned the text.
    retrieved_at TIMESTAMPTZ,           -- When it did, if known.
    url VARCHAR NOT NULL,               -- The source.
    status VARCHAR NOT NULL,            -- present, altered (in a value or negation) or absent.
    wording VARCHAR                     -- The provider's words.
);

-- A second actor's approval or rejection. Each reviewer's latest one holds.
CREATE TABLE record.signoffs (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The sign-off's id.
    target_id VARCHAR NOT NULL,         -- What was reviewed.
    reviewer VARCHAR NOT NULL,          -- The name that the reviewer stated.
    approved BOOLEAN NOT NULL,          -- False for a rejection.
    reason VARCHAR                      -- Why, in the reviewer's words.
);

-- Each run of `recheck`. The next one reports the verdicts that have changed since.
CREATE TABLE record.rechecks (
    seq BIGINT NOT NULL,
    checked_at TIMESTAMPTZ NOT NULL,    -- When the run took its verdicts.
    sources INTEGER NOT NULL            -- How many sources it tried to fetch.
);

-- Who speaks with what authority. The latest rule for a prefix holds, and the longest match wins.
CREATE TABLE record.authorities (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The rule's id.
    prefix VARCHAR NOT NULL,            -- A host with its subdomains or, with a slash, a URL prefix.
    tier VARCHAR NOT NULL,              -- original, official, secondary, unrated or excluded.
    issuer VARCHAR,                     -- Who publishes there.
    reason VARCHAR                      -- Why, in the actor's words.
);

-- Someone's word on when a snapshot's version took effect. The latest one for a version holds.
CREATE TABLE record.effective_dates (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The assertion's id.
    snapshot_id VARCHAR NOT NULL,       -- A snapshot of the version.
    effective_from TIMESTAMPTZ NOT NULL,    -- When it took effect.
    reason VARCHAR NOT NULL             -- Why, in the actor's words.
);

-- Someone's word that one source replaces another. The latest one for a pair holds.
CREATE TABLE record.supersessions (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The assertion's id.
    old_url VARCHAR NOT NULL,           -- The source that was replaced.
    new_url VARCHAR NOT NULL,           -- Its successor.
    effective_from TIMESTAMPTZ NOT NULL,    -- From when.
    reason VARCHAR                      -- Why, in the actor's words.
);

-- A whole answer, as it was checked.
CREATE TABLE record.answers (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The answer's id.
    question VARCHAR,                   -- What it answers.
    text VARCHAR NOT NULL,              -- The answer, as Markdown.
    call_id VARCHAR,                    -- The call, if a provider wrote it.
    as_of TIMESTAMPTZ NOT NULL,         -- The date that its verdicts are about.
    ledger_position BIGINT NOT NULL,    -- The last entry that its verdicts rest on.
    max_age_seconds BIGINT,             -- The --max-age that it was checked under.
    min_authority VARCHAR,              -- The --min-authority that it was checked under.
    require_review BOOLEAN NOT NULL,    -- Whether it was checked under --require-review.
    ok BOOLEAN NOT NULL                 -- Whether it passed.
);

-- The claims of an answer, with their verdicts when it was checked.
CREATE TABLE record.answer_claims (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    claim_id VARCHAR NOT NULL,          -- The claim.
    cited_urls VARCHAR[] NOT NULL,      -- The sources that the answer gives for it.
    verdict VARCHAR NOT NULL,           -- Its verdict then.
    snapshot_id VARCHAR                 -- The snapshot that governed then.
);

-- The `resolver` schema holds the rules that decide every answer, for Python and for any stock
-- client alike. Two conventions run through it:
--
--   up_to     a ledger position. Everything recorded after it is hidden.
--   *_table   the name of a table or CTE in the caller's query, read with query_table().

CREATE SCHEMA IF NOT EXISTS resolver;

-- The version of these rules. Every answer carries it.
CREATE OR REPLACE MACRO resolver.version() AS 1;

-- A date or time as an instant, whatever the client's zone. A bare date is the end of that day,
-- and a time without a zone is UTC. A date such as 03/01/2026 is refused as ambiguous.
CREATE OR REPLACE MACRO resolver.instant(given) AS
CASE
    WHEN NOT contains(given::VARCHAR, ':') AND regexp_matches(given::VARCHAR, '\d{4}')
        THEN make_timestamptz(epoch_us(coalesce(
            try_strptime(
                trim(given::VARCHAR),
                ['%Y-%m-%d', '%Y/%m/%d', '%d %B %Y', '%d %b %Y', '%B %d, %Y', '%b %d, %Y']
            ),
            error('Write the date ' || given::VARCHAR || ' like 2026-03-01.')
        )) + 86399999999)
    WHEN NOT regexp_matches(given::VARCHAR, '^\s*\d{4}')
        THEN error('Write the date ' || given::VARCHAR || ' like 2026-03-01.')
    WHEN regexp_matches(trim(given::VARCHAR), ':\d\d(\.\d+)?\s*([A-Za-z]|[+-]\d)')
        THEN regexp_replace(trim(given::VARCHAR), '([T ]\d\d:\d\d)([Z+-])', '\1:00\2')::TIMESTAMPTZ
    ELSE make_timestamptz(epoch_us(given::VARCHAR::TIMESTAMP))
END;

-- The ledger position at a time, or now. A write is seen whole or not at all.
CREATE OR REPLACE MACRO resolver.position_at(known_at) AS (
    SELECT coalesce(max(write_end), 0) AS up_to
    FROM record.ledger
    WHERE known_at IS NULL OR recorded_at <= resolver.instant(known_at)
);

-- The ids of the records that stand retracted.
CREATE OR REPLACE MACRO resolver.retracted(up_to) AS TABLE
SELECT target_id AS id
FROM record.retractions
WHERE seq <= up_to
GROUP BY target_id
HAVING NOT arg_max(restores, seq);

-- The latest parse of each call that is not retracted. An attempt gives way to what came of it.
CREATE OR REPLACE MACRO resolver.parses(up_to) AS TABLE
SELECT * FROM record.parses
WHERE seq <= up_to
    AND call_id NOT IN (FROM resolver.retracted(up_to))
    AND call_id NOT IN (
        SELECT attempt_id FROM record.calls WHERE attempt_id IS NOT NULL AND seq <= up_to
    )
QUALIFY seq = max(seq) OVER (PARTITION BY call_id);

-- Whether a URL is a site's home page.
CREATE OR REPLACE MACRO resolver.is_home(url) AS regexp_matches(url, '^https?://[^/]+/(\?|$)');

-- Every snapshot of the wanted sources, with its quality and its texts. A source has the
-- snapshots that were asked of it, those that it served after a redirect, and, while it
-- redirects, those of the page that it redirects to.
CREATE OR REPLACE MACRO resolver.fetches(sources_table, up_to) AS TABLE
WITH withdrawn AS MATERIALIZED (FROM resolver.retracted(up_to)),

asked AS MATERIALIZED (SELECT DISTINCT source FROM query_table(sources_table)),

reached AS MATERIALIZED (
    SELECT source AS url FROM asked
    UNION
    SELECT final_url AS url FROM record.snapshots WHERE url IN (FROM asked)
),

held AS MATERIALIZED (
    SELECT id, url, final_url, fetched_at, http_status, sha256
    FROM record.snapshots
    WHERE seq <= up_to AND final_url IN (FROM reached) AND id NOT IN (FROM withdrawn)
),

judgements AS (
    SELECT snapshot_id AS id, arg_max(quality, seq) AS quality, arg_max_null(reason, seq) AS reason
    FROM record.qualities
    WHERE seq <= up_to AND snapshot_id IN (SELECT id FROM held) AND id NOT IN (FROM withdrawn)
    GROUP BY snapshot_id
),

-- Versions and sightings hang on a snapshot's first text, so a later reading moves neither.
latest_readings AS (
    SELECT
        snapshot_id AS id,
        arg_min(text_id, seq) AS first_text_id,
        arg_max(text_id, seq) AS text_id,
        max(seq) AS reading_seq,
        arg_max_null(effective_from, seq) AS effective_from,
        arg_max_null(effective_to_the_day, seq) AS effective_to_the_day,
        arg_max(effective_dates, seq) AS effective_dates
    FROM record.readings
    WHERE seq <= up_to AND snapshot_id IN (SELECT id FROM held)
    GROUP BY snapshot_id
),

judged AS MATERIALIZED (FROM held JOIN judgements USING (id) JOIN latest_readings USING (id)),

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
    WHERE quality IN ('content', 'gone') OR final_url <> source
    QUALIFY final_url <> source AND (
        quality IN ('content', 'gone')
        OR http_status BETWEEN 300 AND 399
        AND (resolver.is_home(source) OR NOT resolver.is_home(final_url))
    )
)

SELECT * FROM own WHERE source IN (FROM asked)
UNION ALL
SELECT moves.source, judged.*
FROM moves JOIN judged ON judged.final_url = moves.target
WHERE moves.source IN (FROM asked)
    AND judged.url <> moves.source
    AND judged.quality IN ('content', 'gone')
    AND judged.fetched_at >= moves.since
    AND (moves.until IS NULL OR judged.fetched_at < moves.until);

-- The dated content snapshots of each source, numbered from 1 as `n`, and their versions.
CREATE OR REPLACE MACRO resolver.timeline(fetches_table, up_to) AS TABLE
WITH ordered AS (
    SELECT
        *,
        row_number() OVER by_time AS n,
        lag(first_text_id) OVER by_time AS previous_text_id,
        lag(fetched_at) OVER by_time AS previous_fetched_at
    FROM query_table(fetches_table)
    WHERE quality = 'content' AND fetched_at IS NOT NULL
    WINDOW by_time AS (PARTITION BY source ORDER BY fetched_at, id)
)

SELECT
    ordered.*,
    c.seq AS comparison_seq,
    sum(CASE WHEN previous_text_id = first_text_id OR c.same THEN 0 ELSE 1 END)
        OVER (PARTITION BY source ORDER BY n)::INTEGER AS version
FROM ordered
LEFT JOIN record.comparisons AS c
    ON c.before_text_id = previous_text_id AND c.after_text_id = first_text_id AND c.seq <= up_to;

-- When each version starts to govern, on what basis, and whether it ever does.
CREATE OR REPLACE MACRO resolver.versions(timeline_table, up_to) AS TABLE
WITH assertions AS (
    SELECT snapshot_id AS id, arg_max(effective_from, seq) AS asserted, max(seq) AS asserted_seq
    FROM record.effective_dates
    WHERE seq <= up_to AND id NOT IN (FROM resolver.retracted(up_to))
    GROUP BY snapshot_id
),

runs AS (
    SELECT
        source,
        version,
        min(n) AS first_n,
        max(n) AS last_n,
        min(fetched_at) AS first_seen,
        max(fetched_at) AS last_seen,
        arg_min(sha256, n) AS sha256,
        arg_min_null(previous_fetched_at, n) AS previous_last_seen,
        arg_max(asserted, asserted_seq) AS asserted,
        CASE WHEN min(effective_from) = max(effective_from) THEN min(effective_from) END AS stated,
        bool_and(effective_to_the_day) AS stated_to_the_day,
        list_distinct(flatten(list(effective_dates))) AS all_stated
    FROM query_table(timeline_table) LEFT JOIN assertions USING (id)
    GROUP BY source, version
),

based AS (
    SELECT
        *,
        CASE
            WHEN asserted IS NOT NULL THEN 'asserted'
            WHEN stated > first_seen THEN 'stated'
            -- Pages change their wording under an unchanged date line, so only a new date may
            -- reach back, and no further than the day on which the old wording was last seen.
            WHEN stated_to_the_day
                AND epoch_us(stated) // 86400000000 >= epoch_us(previous_last_seen) // 86400000000
                AND NOT list_contains(flatten(list(all_stated) OVER earlier), stated) THEN 'stated'
            ELSE 'observed'
        END AS date_basis
    FROM runs
    WINDOW earlier AS (
        PARTITION BY source ORDER BY version ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    )
),

started AS (
    SELECT
        *,
        CASE date_basis
            WHEN 'asserted' THEN asserted
            WHEN 'stated' THEN greatest(stated, previous_last_seen)
            ELSE first_seen
        END AS governs_from,
        -- At the very instant when the old wording was seen, the old wording governs.
        CASE
            WHEN date_basis = 'stated' AND stated <= previous_last_seen
                THEN least(first_seen, make_timestamptz(epoch_us(previous_last_seen) + 1))
            ELSE governs_from
        END AS starts_at
    FROM based
)

SELECT
    source,
    version,
    first_n,
    last_n,
    first_seen,
    last_seen,
    previous_last_seen,
    sha256,
    governs_from,
    starts_at,
    date_basis,
    len(all_stated) > 1 AS several_dates,
    min(least(first_seen, starts_at)) OVER later AS replaced_at,
    coalesce(starts_at < replaced_at, true) AS governs
FROM started
WINDOW later AS (
    PARTITION BY source ORDER BY version ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING
);

-- Every dated fetch of each source. Those with content also have their `n` and their version.
CREATE OR REPLACE MACRO resolver.course(fetches_table, timeline_table, up_to) AS TABLE
SELECT
    source, t.id, t.url, t.final_url, t.fetched_at, t.quality, t.sha256, t.first_text_id,
    t.reading_seq, t.n, version, v.last_n, v.first_seen, v.last_seen, v.previous_last_seen,
    v.governs_from, v.starts_at, v.date_basis, v.several_dates, v.replaced_at, v.governs
FROM query_table(timeline_table) AS t
JOIN resolver.versions(timeline_table, up_to) AS v USING (source, version)
UNION ALL BY NAME
SELECT source, id, url, final_url, fetched_at, quality, reason
FROM query_table(fetches_table)
WHERE quality <> 'content' AND fetched_at IS NOT NULL;

-- A tier's place in the order, 1 being the highest. NULL for excluded.
CREATE OR REPLACE MACRO resolver.tier_rank(tier) AS
list_position(['original', 'official', 'secondary', 'unrated'], tier);

-- Whether an authority rule covers a URL: a host with its subdomains, or a URL prefix that ends
-- between two path segments, so that /acme does not cover /acme-fans.
CREATE OR REPLACE MACRO resolver.covers(prefix, url) AS
CASE
    WHEN NOT contains(prefix, '/')
        THEN ends_with('.' || regexp_extract(url, '://(\[[^/]*\]|[^/:]*)', 1), '.' || prefix)
    ELSE list_bool_or([
        starts_with(spelling || '/', rtrim(prefix, '/') || '/')
            OR starts_with(spelling, prefix || '?')
            OR starts_with(spelling, prefix || '&') AND contains(prefix, '?')
        FOR spelling IN [url, regexp_replace(url, '^https?://', '')]
    ])
END;

-- The authority of each URL, by the longest rule that covers it.
CREATE OR REPLACE MACRO resolver.authority(urls_table, up_to) AS TABLE
WITH rules AS (
    SELECT * FROM record.authorities
    WHERE seq <= up_to AND id NOT IN (FROM resolver.retracted(up_to))
)

SELECT url, coalesce(tier, 'unrated') AS tier, issuer, id AS rule_id
FROM (SELECT DISTINCT url FROM query_table(urls_table)) AS urls
LEFT JOIN rules ON resolver.covers(prefix, url)
QUALIFY row_number() OVER (
    PARTITION BY url ORDER BY length(regexp_replace(prefix, '^https?://', '')) DESC, seq DESC
) = 1;

-- Every citation, with its passage and whether it counts.
CREATE OR REPLACE MACRO resolver.citations(up_to) AS TABLE
WITH withdrawn AS MATERIALIZED (FROM resolver.retracted(up_to)),

opinions AS (
    SELECT target_id, arg_max(approved, seq) AS approved
    FROM record.signoffs
    WHERE seq <= up_to AND id NOT IN (FROM withdrawn)
    GROUP BY target_id, reviewer
),

reviews AS (SELECT target_id AS id, bool_and(approved) AS approved FROM opinions GROUP BY ALL)

SELECT
    c.*,
    a.passage_id,
    a.mismatches,
    a.relies_on,
    reviews.approved,
    withdrawn.id IS NOT NULL AS retracted,
    coalesce(a.accepted, false) AND coalesce(reviews.approved, true) AND NOT retracted AS counts
FROM record.citations AS c
LEFT JOIN record.anchors AS a ON a.citation_id = c.id AND a.seq <= up_to
LEFT JOIN reviews ON reviews.id = c.id
LEFT JOIN withdrawn ON withdrawn.id = c.id
WHERE c.seq <= up_to;

-- Step 1: the passages that bear on each question. `unmet_scope` is the part of the question's
-- scope that the passage's context must name, because no actor has vouched for it.
CREATE OR REPLACE MACRO resolver.bearings(questions_table, quotations_table, up_to) AS TABLE
SELECT
    q.claim_id,
    q.as_of,
    c.url AS source,
    c.passage_id,
    'cited' AS basis,
    c.id AS citation_id,
    c.stance = 'supports' AS supports,
    coalesce(c.approved, false) AS reviewed,
    c.relies_on,
    cited.scope_names AS vouched_scope,
    [pair FOR pair IN q.scope_names IF NOT list_contains(cited.scope_names, pair)] AS unmet_scope
FROM query_table(questions_table) AS q
JOIN record.claims AS cited USING (statement)
JOIN resolver.citations(up_to) AS c ON c.claim_id = cited.id
WHERE c.counts
    -- A citation made for one operation says nothing of another, whatever its context names.
    AND NOT list_has_any(
        [split_part(pair, '=', 1) FOR pair IN q.scope_names
            IF NOT list_contains(cited.scope_names, pair)],
        [split_part(pair, '=', 1) FOR pair IN cited.scope_names]
    )
UNION ALL
SELECT
    q.claim_id,
    q.as_of,
    quoted.url AS source,
    quoted.passage_id,
    'quoted' AS basis,
    NULL AS citation_id,
    true AS supports,
    false AS reviewed,
    quoted.relies_on,
    [] AS vouched_scope,
    q.scope_names AS unmet_scope
FROM query_table(questions_table) AS q
JOIN query_table(quotations_table) AS quoted USING (statement)
WHERE quoted.seq <= up_to;

-- Whether a passage's context names every value of a scope.
CREATE OR REPLACE MACRO resolver.names_all(context_names, scope) AS
len([pair FOR pair IN scope IF NOT contains(context_names, split_part(pair, '=', 2))]) = 0;

-- Whether a [start, end] span shares a character with any of the others.
CREATE OR REPLACE MACRO resolver.overlaps_any(span, spans) AS
coalesce(len([other FOR other IN spans IF other[1] < span[2] AND span[1] < other[2]]) > 0, false);

-- Each bearing in each snapshot of its source. It `stands` where its passage is present, in scope.
CREATE OR REPLACE MACRO resolver.appearances(bearings_table, course_table, sightings_table, up_to)
AS TABLE
WITH sighted AS MATERIALIZED (
    SELECT
        b.* EXCLUDE (relies_on, unmet_scope, vouched_scope),
        t.n,
        t.version,
        t.governs,
        t.governs_from,
        t.replaced_at,
        s.read_text_id,
        s.status,
        s.parts,
        s.wording,
        s.changes_value OR s.changes_negation AS changes_meaning,
        s.context_changed,
        s.status = 'present'
            AND list_has_all(s.context_values, b.relies_on)
            AND resolver.names_all(s.context_names, b.unmet_scope) AS in_place,
        len(b.vouched_scope) > 0 AS scoped,
        NOT resolver.names_all(s.context_names, b.vouched_scope) AS scope_vouched
    FROM query_table(bearings_table) AS b
    JOIN query_table(course_table) AS t USING (source)
    JOIN query_table(sightings_table) AS s
        ON s.passage_id = b.passage_id AND s.text_id = t.first_text_id AND s.seq <= up_to
),

crowded AS (
    SELECT
        *,
        list(parts[1]) FILTER (in_place AND NOT supports) OVER snapshot AS against,
        list(parts[1]) FILTER (in_place AND supports) OVER snapshot AS in_favour
    FROM sighted
    WINDOW snapshot AS (PARTITION BY claim_id, source, n)
),

standing AS (
    SELECT
        * EXCLUDE (in_place, against, in_favour, changes_meaning),
        -- The claim's own words do not support it where someone cited them against it.
        in_place AND NOT (basis = 'quoted' AND resolver.overlaps_any(parts[1], against)) AS stands,
        -- New wording that someone has cited for the claim again is no longer held against it.
        supports AND changes_meaning AND NOT resolver.overlaps_any(parts[1], in_favour) AS undermines
    FROM crowded
)

-- A passage that is out of scope in every version has nothing to say.
SELECT * FROM standing
QUALIFY bool_or(stands) OVER (PARTITION BY claim_id, source, passage_id, citation_id);

-- Step 2: where each source stands at each date that is asked about. `here` is the snapshot of the
-- governing version that speaks for it, and `rival` the one whose wording may already have
-- replaced it unseen.
CREATE OR REPLACE MACRO resolver.standing(bearings_table, course_table) AS TABLE
WITH placed AS (
    SELECT
        *,
        fetched_at <= as_of AS is_past,
        version = max(version) FILTER (governs AND starts_at <= as_of)
            OVER (PARTITION BY source, as_of) AS in_force,
        {
            'n': n, 'id': id, 'fetched_at': fetched_at, 'date_basis': date_basis,
            'previous_last_seen': previous_last_seen, 'governs_from': governs_from
        } AS snapshot
    FROM (SELECT DISTINCT source, as_of FROM query_table(bearings_table)) AS asked
    JOIN query_table(course_table) USING (source)
),

summed AS (
    SELECT
        source,
        as_of,
        min(first_seen) AS first_sighting,
        min(snapshot) FILTER (governs) AS first_governing,
        min(snapshot) FILTER (governs AND starts_at > as_of) AS upcoming,
        max(snapshot) FILTER (in_force AND is_past) AS seen_before,
        min(snapshot) FILTER (in_force AND NOT is_past) AS seen_after,
        -- A failed fetch displaces nothing. Only a 404 or a 410 does.
        max({
            'fetched_at': fetched_at, 'is_content': quality = 'content', 'id': id,
            'quality': quality, 'reason': reason
        }) FILTER (is_past) AS last_fetch,
        max(fetched_at) FILTER (quality = 'content' AND is_past) AS last_content,
        max(fetched_at) FILTER (quality = 'gone' AND is_past) AS last_gone,
        min({'fetched_at': fetched_at, 'id': id, 'quality': quality})
            FILTER (quality IN ('content', 'gone') AND NOT is_past) AS next_fetch
    FROM placed
    GROUP BY source, as_of
)

SELECT
    source,
    as_of,
    coalesce(seen_before.n, seen_after.n) AS here,
    CASE
        -- Within a version only boilerplate differs, but a passage can lie in boilerplate.
        WHEN seen_before.fetched_at < as_of AND seen_after IS NOT NULL THEN seen_after
        WHEN here IS NOT NULL
            AND upcoming.date_basis = 'observed'
            AND as_of > upcoming.previous_last_seen THEN upcoming
    END AS rival,
    here IS NULL AND as_of < first_sighting AND first_governing.date_basis <> 'asserted'
        AS unsighted,
    CASE WHEN last_gone > last_content THEN last_gone END AS gone_at,
    coalesce(next_fetch.quality = 'gone' AND as_of > last_content, false) AS gone_next,
    CASE WHEN last_fetch.quality NOT IN ('content', 'gone') THEN last_fetch END AS failed_fetch,
    CASE
        WHEN upcoming.date_basis <> 'observed' AND upcoming.fetched_at <= as_of
            THEN upcoming.governs_from
    END AS announced_for
FROM summed;

-- Step 3: what each source says of each claim. `exhibit` is the sighting that shows it.
CREATE OR REPLACE MACRO resolver.source_verdicts(appearances_table, standing_table) AS TABLE
WITH placed AS (
    SELECT
        a.*,
        s.unsighted,
        s.rival IS NOT NULL AND s.gone_at IS NULL AS in_window,
        coalesce(a.n = s.here AND s.gone_at IS NULL, false) AS is_here,
        coalesce(a.n = s.rival.n, false) AS is_rival,
        -- A version that was withdrawn before its start is past once it has been replaced.
        coalesce(a.n <= s.here OR NOT a.governs AND a.replaced_at <= as_of, false) AS is_past
    FROM query_table(appearances_table) AS a
    JOIN query_table(standing_table) AS s USING (source, as_of)
),

shown AS (
    SELECT
        *,
        {
            'n': n, 'version': version, 'basis': basis, 'citation_id': citation_id,
            'passage_id': passage_id, 'supports': supports, 'reviewed': reviewed,
            'text_id': read_text_id, 'parts': parts, 'wording': wording,
            'context_changed': context_changed, 'scoped': scoped, 'scope_vouched': scope_vouched,
            'governs': governs, 'governs_from': governs_from,
            'stands_here': bool_or(stands AND is_here) OVER bearing,
            'current_wording': max(wording) FILTER (is_here AND status = 'altered') OVER bearing
        } AS sighting,
        -- Of several passages, show a reviewed one, then a cited one, then the first on the page.
        (NOT reviewed, basis, parts, citation_id) AS preference,
        -- Beside its own source's support, an altered passage counts only if it once stood.
        bool_or(stands AND is_past) OVER bearing
            OR NOT bool_or(stands AND supports AND is_here) OVER (PARTITION BY claim_id, source)
            AS may_undermine
    FROM placed
    WINDOW bearing AS (PARTITION BY claim_id, source, passage_id, citation_id)
),

weighed AS (
    SELECT
        claim_id,
        source,
        as_of,
        any_value(unsighted) AS unsighted,
        any_value(in_window) AND (
            bool_or(stands AND supports AND is_here) <> bool_or(stands AND supports AND is_rival)
            OR bool_or(stands AND NOT supports AND is_here)
                <> bool_or(stands AND NOT supports AND is_rival)
        ) AS unseen_change,
        arg_min(sighting, preference) FILTER (stands AND supports AND is_here) AS support,
        arg_min(sighting, preference) FILTER (stands AND NOT supports AND is_here) AS objection,
        arg_min(sighting, (-n, preference)) FILTER (stands AND supports AND is_past) AS past,
        arg_min(sighting, (n, preference)) FILTER (stands AND supports AND NOT is_past) AS future,
        arg_min(sighting, (NOT is_here, NOT is_rival, n, preference)) FILTER (stands) AS nearest,
        arg_min(sighting, preference) FILTER (undermines AND is_here AND may_undermine) AS altered
    FROM shown
    GROUP BY claim_id, source, as_of
)

SELECT
    claim_id,
    source,
    as_of,
    CASE
        WHEN unsighted OR unseen_change THEN 'undetermined'
        WHEN support IS NOT NULL AND objection IS NOT NULL THEN 'disputed'
        WHEN objection IS NOT NULL THEN 'contradicted'
        WHEN support IS NOT NULL THEN 'verified'
        WHEN past IS NOT NULL THEN 'superseded'
        WHEN future IS NOT NULL THEN 'not_yet_effective'
    END AS verdict,
    CASE
        WHEN verdict = 'undetermined' THEN nearest
        ELSE coalesce(support, objection, past, future)
    END AS exhibit,
    CASE
        WHEN verdict = 'disputed' THEN objection
        WHEN verdict = 'verified' THEN altered
    END AS counter_exhibit,
    altered IS NOT NULL AND verdict <> 'undetermined' AS undermined
FROM weighed
WHERE verdict IS NOT NULL;

-- The same, after supersessions: a replaced source says `superseded`, or nothing where a
-- successor, however distant, has a verdict.
CREATE OR REPLACE MACRO resolver.succeeded(verdicts_table, up_to) AS TABLE
WITH RECURSIVE replacements AS MATERIALIZED (
    SELECT old_url, new_url, arg_max(effective_from, seq) AS since
    FROM record.supersessions
    WHERE seq <= up_to AND id NOT IN (FROM resolver.retracted(up_to))
    GROUP BY old_url, new_url
),

heirs AS (
    SELECT old_url, new_url, since, 0 AS is_distant FROM replacements
    UNION
    SELECT heirs.old_url, next.new_url, greatest(heirs.since, next.since), 1
    FROM heirs JOIN replacements AS next ON next.old_url = heirs.new_url
),

-- A page that was reached through a redirect goes by either URL.
named AS (
    SELECT claim_id, source, as_of, unnest(urls) AS url, urls,
        flatten(list(urls) OVER (PARTITION BY claim_id)) AS with_verdicts
    FROM query_table(verdicts_table)
),

successors AS (
    SELECT
        claim_id,
        source,
        min({'since': since, 'url': new_url}) FILTER (is_distant = 0) AS successor,
        bool_or(
            since <= as_of AND list_contains(with_verdicts, new_url)
                AND NOT list_contains(urls, new_url)
        ) AS yields
    FROM named JOIN heirs ON old_url = url
    GROUP BY claim_id, source
)

SELECT
    v.* EXCLUDE (verdict, undermined, unsighted),
    successor,
    coalesce(successor.since <= as_of, false) AS replaced,
    CASE WHEN replaced THEN 'superseded' ELSE v.verdict END AS verdict,
    v.undermined AND NOT replaced AS undermined,
    v.unsighted AND NOT replaced AS unsighted
FROM query_table(verdicts_table) AS v
LEFT JOIN successors USING (claim_id, source)
WHERE yields IS NOT true;

-- The claims that erased evidence bears on. What is left must not verify a claim that the whole
-- record might not have, so `overrules` is the rank of the highest tier that no longer can.
CREATE OR REPLACE MACRO resolver.erased(
    questions_table, bearings_table, timeline_table, standing_table, tiers_table,
    up_to, only_sources
) AS TABLE
WITH obscured AS (
    -- An erased snapshot may have governed, unless one that is left shows that it did not.
    SELECT source, as_of, list_append(list(t.final_url), source) AS urls
    FROM record.gaps AS g
    JOIN query_table(timeline_table) AS t ON sha256(t.source) = g.source_key
    JOIN query_table(standing_table) AS s USING (source)
    WHERE up_to BETWEEN g.first_entry AND coalesce(g.last_entry, up_to)
    GROUP BY source, as_of, g.seq, g.n
    HAVING count(*) FILTER (
        -- It was taken in again.
        t.id = g.snapshot_id AND g.since IS NULL
        -- The source was seen between the date asked and it.
        OR as_of <= t.fetched_at AND t.fetched_at < least(g.fetched_at, g.since)
        -- The snapshot that governs had been seen by the date asked, and is its equal or is later.
        OR t.n = s.here AND t.fetched_at <= as_of AND (
            t.first_text_id = g.text_id AND g.since IS NULL
            OR (t.fetched_at, t.id) >= (g.fetched_at, g.snapshot_id)
                AND as_of >= greatest(g.fetched_at, g.until)
        )
    ) = 0
),

losses AS (
    SELECT claim_id, resolver.tier_rank(tier) AS overrules, NULL AS citation_id
    FROM obscured
    JOIN query_table(bearings_table) USING (source, as_of)
    JOIN query_table(tiers_table) ON list_contains(urls, url)
    UNION ALL
    SELECT q.claim_id, lost.overrules, lost.citation_id
    FROM record.lost_bearings AS lost
    JOIN query_table(questions_table) AS q USING (statement)
    -- A passage that is back, with its page, speaks for itself.
    ANTI JOIN query_table(bearings_table) AS b
        ON (b.claim_id, sha256(b.source), b.passage_id, b.supports)
            = (q.claim_id, lost.source_key, lost.passage_id, lost.supports)
    ANTI JOIN resolver.retracted(up_to) AS withdrawn ON withdrawn.id = lost.citation_id
    WHERE up_to BETWEEN lost.first_entry AND coalesce(lost.last_entry, up_to)
        AND coalesce(list_contains([sha256(u) FOR u IN only_sources::VARCHAR[]], source_key), true)
)

SELECT claim_id, min(overrules) AS overrules, arg_min(citation_id, overrules) AS erased_citation
FROM losses
GROUP BY claim_id;

-- A verdict's place in the order that decides within one tier.
CREATE OR REPLACE MACRO resolver.verdict_rank(verdict) AS
list_position(
    ['disputed', 'contradicted', 'verified', 'undetermined', 'superseded', 'not_yet_effective'],
    verdict
);

-- Step 4: one row for each source that has a verdict on a claim. The row with `place` 1 governs.
CREATE OR REPLACE MACRO resolver.decide(findings_table, max_age, min_authority, require_review)
AS TABLE
WITH tiered AS (
    SELECT
        *,
        -- A source that had not been seen yet decides only when no other does.
        rank() OVER (PARTITION BY claim_id ORDER BY unsighted, resolver.tier_rank(tier)) = 1
            AS decides,
        [requirement FOR requirement IN [
            CASE WHEN age_us > epoch_us(max_age::INTERVAL) THEN 'too_old' END,
            CASE
                WHEN resolver.tier_rank(tier) > resolver.tier_rank(min_authority)
                    THEN 'authority_too_low'
            END,
            CASE WHEN require_review AND NOT exhibit.reviewed THEN 'review_required' END
        ] IF requirement IS NOT NULL] AS unmet
    FROM query_table(findings_table)
),

decided AS (
    SELECT
        *,
        CASE
            WHEN bool_or(decides AND verdict = 'verified') OVER claim
                AND bool_or(decides AND (verdict = 'contradicted' OR undermined)) OVER claim
                THEN 'disputed'
            ELSE arg_min(verdict, resolver.verdict_rank(verdict)) FILTER (decides) OVER claim
        END AS outcome
    FROM tiered
    WINDOW claim AS (PARTITION BY claim_id)
)

SELECT
    * EXCLUDE (verdict, unmet),
    verdict AS source_verdict,
    CASE WHEN outcome = 'verified' THEN unmet ELSE [] END AS unmet,
    row_number() OVER (
        PARTITION BY claim_id
        ORDER BY
            NOT decides, verdict <> outcome, resolver.tier_rank(tier), verdict <> 'verified',
            len(decided.unmet), NOT exhibit.reviewed, exhibit.basis, final_url <> source, source
    ) AS place
FROM decided;

-- The whole resolver. Questions have a unique claim_id, and statement, scope_names, has_leads and
-- as_of. The other three tables are the record's, or ones like them for a claim not recorded.
CREATE OR REPLACE MACRO resolver.verdicts(
    questions_table, quotations_table, sightings_table, echoes_table, up_to,
    only_sources, max_age, min_authority, require_review
) AS TABLE
WITH bearings AS MATERIALIZED (
    FROM resolver.bearings(questions_table, quotations_table, up_to)
    WHERE only_sources IS NULL OR list_contains(only_sources::VARCHAR[], source)
),
fetches AS MATERIALIZED (FROM resolver.fetches('bearings', up_to)),
timeline AS MATERIALIZED (FROM resolver.timeline('fetches', up_to)),
course AS MATERIALIZED (FROM resolver.course('fetches', 'timeline', up_to)),
source_standing AS MATERIALIZED (FROM resolver.standing('bearings', 'course')),
appearances AS (FROM resolver.appearances('bearings', 'course', sightings_table, up_to)),

hosts AS (SELECT unnest([source, final_url]) AS url FROM timeline),
tiers AS MATERIALIZED (FROM resolver.authority('hosts', up_to)),

-- Authority belongs to whoever served the page, so a redirect cannot lend it to another site.
described AS MATERIALIZED (
    SELECT
        found.*,
        s.here, s.rival, s.unsighted, s.gone_at, s.gone_next, s.failed_fetch, s.announced_for,
        t.id AS snapshot_id,
        t.final_url, t.fetched_at, t.sha256, t.reading_seq,
        t.version, t.last_n, t.first_seen, t.last_seen, t.governs_from, t.date_basis,
        t.several_dates,
        list_distinct([t.source, t.url, t.final_url]) AS urls,
        greatest(0, epoch_us(found.as_of) - epoch_us(t.last_seen)) AS age_us,
        served.tier, served.issuer, served.rule_id
    FROM resolver.source_verdicts('appearances', 'source_standing') AS found
    JOIN source_standing AS s USING (source, as_of)
    JOIN course AS t ON t.source = found.source AND t.n = coalesce(s.here, found.exhibit.n)
    JOIN tiers AS named ON named.url = found.source
    JOIN tiers AS served ON served.url = t.final_url
    WHERE 'excluded' NOT IN (named.tier, served.tier)
),

findings AS (FROM resolver.succeeded('described', up_to)),
ranked AS MATERIALIZED (
    FROM resolver.decide('findings', max_age, min_authority, require_review)
),

-- A provider's text differs when it has altered what the page says, or kept what the page dropped.
differing_leads AS (
    SELECT claim_id, min({'call_id': e.call_id, 'wording': e.wording}) AS differing_lead
    FROM ranked AS r
    JOIN query_table(echoes_table) AS e ON e.passage_id = r.exhibit.passage_id AND e.url = r.source
    WHERE r.place = 1 AND e.seq <= up_to AND r.here IS NOT NULL
        AND coalesce(e.retrieved_at <= as_of, true)
        AND e.call_id NOT IN (FROM resolver.retracted(up_to))
        AND e.status = CASE WHEN r.exhibit.stands_here THEN 'altered' ELSE 'present' END
    GROUP BY claim_id
),

erased AS (
    FROM resolver.erased(
        questions_table, 'bearings', 'timeline', 'source_standing', 'tiers',
        up_to, only_sources
    )
)

SELECT
    q.claim_id,
    CASE
        WHEN r.outcome IS NULL AND NOT q.has_leads AND erased.claim_id IS NULL THEN 'no_evidence'
        WHEN r.outcome IS NULL THEN 'unverified'
        WHEN r.outcome = 'verified' AND overrules <= resolver.tier_rank(r.tier) THEN 'undetermined'
        WHEN len(r.unmet) > 0 THEN 'unverified'
        ELSE r.outcome
    END AS verdict,
    r.* EXCLUDE (claim_id),
    (r.age_us // 86400000000)::INTEGER AS age_days,
    differing_lead,
    erased_citation,
    coalesce(r.unmet, []) || [caveat FOR caveat IN [
        CASE WHEN r.exhibit.basis = 'cited' AND NOT r.exhibit.reviewed THEN 'unreviewed' END,
        CASE WHEN r.tier = 'unrated' THEN 'authority_unrated' END,
        CASE
            WHEN r.as_of < r.first_seen OR r.gone_next OR r.rival.n > r.last_n THEN 'not_observed'
        END,
        CASE WHEN r.failed_fetch IS NOT NULL THEN 'latest_fetch_failed' END,
        CASE WHEN r.gone_at IS NOT NULL THEN 'source_gone' END,
        CASE
            WHEN r.announced_for IS NOT NULL OR r.successor.since > r.as_of THEN 'change_announced'
        END,
        CASE WHEN r.several_dates THEN 'several_dates' END,
        CASE WHEN NOT r.exhibit.governs THEN 'never_governed' END,
        CASE
            WHEN r.exhibit.stands_here AND r.exhibit.basis = 'cited' AND r.exhibit.context_changed
                THEN 'context_changed'
        END,
        CASE WHEN r.exhibit.scoped AND len(q.scope_names) = 0 THEN 'scoped' END,
        CASE WHEN r.exhibit.scoped AND r.exhibit.scope_vouched THEN 'scope_vouched' END,
        CASE WHEN r.final_url <> r.source THEN 'redirected' END,
        CASE WHEN differing_lead IS NOT NULL THEN 'lead_differs' END,
        CASE WHEN erased.claim_id IS NOT NULL THEN 'erased' END
    ] IF caveat IS NOT NULL] AS caveats
FROM query_table(questions_table) AS q
LEFT JOIN ranked AS r USING (claim_id)
LEFT JOIN differing_leads USING (claim_id)
LEFT JOIN erased USING (claim_id);

-- One entry for every record, in the order of recording.
CREATE OR REPLACE VIEW ledger AS
SELECT
    seq,                                -- The position in the ledger: 1, 2, 3, without gaps.
    recorded_at,                        -- When it was recorded. Strictly increasing.
    actor,                              -- The name that the caller stated. It is not authenticated.
    kind,                               -- What kind of record it is.
    id,                                 -- The record's id.
    digest                              -- A salted SHA-256 that commits to the record's rows.
FROM record.ledger;

-- Corrections. The latest one for a record says whether it stands.
CREATE OR REPLACE VIEW retractions AS
SELECT
    r.id,
    r.target_id,
    r.restores,
    r.reason,
    l.actor,
    l.recorded_at
FROM record.retractions AS r JOIN record.ledger AS l USING (seq);

-- One row for each erasure.
CREATE OR REPLACE VIEW erasures AS
SELECT
    e.id,
    e.reason,
    l.seq,                              -- Its position in the ledger.
    l.actor,
    l.recorded_at,
    (
        SELECT histogram(kind)
        FROM record.erased JOIN record.ledger ON ledger.seq = erased.entry
        WHERE erased.seq = e.seq
    ) AS records                        -- How many records of each kind it removed.
FROM record.erasures AS e JOIN record.ledger AS l USING (seq);

-- The holds that have not been released.
CREATE OR REPLACE VIEW holds AS
SELECT
    h.id,
    h.target,
    h.reason,
    l.actor,
    l.recorded_at
FROM record.holds AS h JOIN record.ledger AS l USING (seq)
WHERE h.id NOT IN (FROM resolver.retracted(resolver.position_at(NULL)));

-- The URL of every page that was asked for or served.
CREATE OR REPLACE VIEW resolver.sources AS
SELECT url AS source                    -- The normalised URL.
FROM record.snapshots
UNION
SELECT final_url AS source FROM record.snapshots;

-- The page's date for each role, by reading.
CREATE OR REPLACE VIEW resolver.chosen_dates AS
SELECT
    seq AS reading_seq,                 -- The reading's ledger entry.
    max(value) FILTER (role = 'published') AS published,    -- When the page says it was published.
    max(value) FILTER (role = 'modified') AS modified,      -- When the page says it was changed.
    max(value) FILTER (role = 'effective') AS effective     -- When the page says it takes effect.
FROM record.dates
WHERE chosen
GROUP BY seq;

-- One row for each fetch of a source, failed or not. Retracted snapshots are left out.
CREATE OR REPLACE VIEW snapshots AS
WITH fetches AS MATERIALIZED (
    FROM resolver.fetches('resolver.sources', resolver.position_at(NULL))
),
timeline AS (FROM resolver.timeline('fetches', resolver.position_at(NULL)))
SELECT
    s.id,
    s.url,
    s.final_url,
    s.fetched_at,
    s.http_status,
    s.sha256,
    s.size,
    f.quality,                          -- content, blocked, error, empty, gone or unreachable.
    f.reason,                           -- Why it was judged so.
    t.version,                          -- Its version of the source. NULL unless dated content.
    d.published,                        -- When the page says it was published: ISO 8601, cut to its precision.
    d.modified,                         -- When the page says it was changed.
    d.effective,                        -- When the page says it takes effect.
    f.text_id,                          -- Its latest text, to join with blocks.
    s.via,
    s.headers::JSON AS headers,
    s.redirects::JSON AS redirects,
    s.masked,
    l.actor,
    l.recorded_at
FROM record.snapshots AS s
JOIN fetches AS f ON f.id = s.id AND f.source = s.url
JOIN record.ledger AS l ON l.seq = s.seq
LEFT JOIN timeline AS t ON t.id = s.id AND t.source = s.url
LEFT JOIN resolver.chosen_dates AS d ON d.reading_seq = f.reading_seq;

-- One row for each run of snapshots with the same main wording. A, B, A is three versions.
CREATE OR REPLACE VIEW versions AS
WITH fetches AS (FROM resolver.fetches('resolver.sources', resolver.position_at(NULL))),
timeline AS (FROM resolver.timeline('fetches', resolver.position_at(NULL)))
SELECT
    source AS url,                      -- The source.
    version,                            -- Counts from 1. Adding older snapshots can renumber it.
    first_seen,                         -- Its first snapshot's time.
    last_seen,                          -- Its last snapshot's time.
    governs_from,                       -- When it starts to govern.
    date_basis,                         -- Why then: asserted, stated or observed.
    governs,                            -- False when it was replaced before its start.
    (last_n - first_n + 1)::INTEGER AS snapshots,   -- How many snapshots show it.
    sha256                              -- SHA-256 of its first snapshot's body.
FROM resolver.versions('timeline', resolver.position_at(NULL));

-- One row for each source that was fetched or is cited, also one that was never captured.
CREATE OR REPLACE VIEW sources AS
WITH wanted AS MATERIALIZED (
    SELECT source, source AS url FROM resolver.sources
    UNION
    SELECT url, url FROM resolver.citations(resolver.position_at(NULL)) WHERE NOT retracted
),
fetches AS MATERIALIZED (FROM resolver.fetches('wanted', resolver.position_at(NULL)))
SELECT
    a.url,                              -- The normalised URL.
    a.tier AS authority,                -- Its tier, by the longest rule that covers it.
    a.issuer,                           -- Who publishes there, by that rule.
    count(f.id)::INTEGER AS snapshots,  -- How many fetches are held, failed or not.
    coalesce(max(t.version), 0) AS versions,    -- How many versions. 0 if it was never captured with a time.
    min(t.fetched_at) AS first_seen,    -- Its first content snapshot's time.
    max(t.fetched_at) AS last_seen,     -- Its last content snapshot's time.
    arg_max(f.quality, (f.fetched_at, f.id)) FILTER (f.fetched_at IS NOT NULL) AS last_quality  -- The quality of its last fetch.
FROM resolver.authority('wanted', resolver.position_at(NULL)) AS a
LEFT JOIN fetches AS f ON f.source = a.url
LEFT JOIN resolver.timeline('fetches', resolver.position_at(NULL)) AS t USING (source, id)
GROUP BY ALL;

-- One row for each block of main text that differs from the version before.
CREATE OR REPLACE VIEW changes AS
WITH fetches AS (FROM resolver.fetches('resolver.sources', resolver.position_at(NULL)))
SELECT
    t.source AS url,                    -- The source.
    t.version,                          -- The version that has the change.
    t.previous_fetched_at AS after_time,    -- The last sighting of the old wording.
    t.fetched_at AS by_time,            -- The first sighting of the new wording.
    c.n,                                -- The change's place among those of its version.
    c.kind,
    c.headings,
    c.before,
    c.after,
    c.changes_value,
    c.changes_negation,
    c.cosmetic
FROM resolver.timeline('fetches', resolver.position_at(NULL)) AS t
JOIN record.comparisons AS compared ON compared.seq = t.comparison_seq AND NOT compared.same
JOIN record.changes AS c ON c.seq = t.comparison_seq;

-- The blocks of every text. Joined by line feeds, those with a start make the text.
CREATE OR REPLACE VIEW blocks AS
SELECT
    t.id AS text_id,                    -- The text.
    b.n,                                -- The block's place in its text, from 0.
    b.start,
    b.start + length(b.text)::INTEGER AS "end",     -- The offset after its last character.
    b.kind,
    b.text,
    b.headings,
    b.lead_in,
    b.table_header,
    b.page,
    b.main,
    b.visibility
FROM record.blocks AS b JOIN record.texts AS t USING (seq);

-- Every date that a page states, chosen or not, by each reading of its snapshot.
CREATE OR REPLACE VIEW dates AS
SELECT
    r.snapshot_id,
    r.extractor,
    d.role,
    d.value,
    d.precision,
    d.basis,
    d.raw,
    d.place,
    d.block,
    d.chosen
FROM record.dates AS d JOIN record.readings AS r USING (seq);

-- The text of every source as last seen by `as_of`: url, version, fetched_at, n, headings, text,
-- kind, lead_in, table_header, main and visibility. Struck-out text is left out.
CREATE OR REPLACE MACRO blocks_at(as_of := NULL, known_at := NULL) AS TABLE
WITH known AS MATERIALIZED (SELECT resolver.position_at(known_at) AS up_to),
fetches AS (FROM resolver.fetches('resolver.sources', (FROM known))),
last_seen AS (
    FROM resolver.timeline('fetches', (FROM known))
    WHERE fetched_at <= coalesce(resolver.instant(as_of), resolver.instant(known_at), now())
    QUALIFY n = max(n) OVER (PARTITION BY source)
)
SELECT
    s.source AS url, s.version, s.fetched_at,
    b.n, b.headings, b.text, b.kind, b.lead_in, b.table_header, b.main, b.visibility
FROM last_seen AS s JOIN blocks AS b USING (text_id)
WHERE b.start IS NOT NULL
ORDER BY url, b.n;

-- Bytes as JSON, or NULL where they are not JSON in UTF-8.
CREATE OR REPLACE MACRO resolver.as_json(bytes) AS
TRY_CAST(ltrim(TRY(decode(bytes)), chr(65279)) AS JSON);

-- The day of an instant in UTC, whatever the client's zone.
CREATE OR REPLACE MACRO resolver.utc_day(instant) AS make_timestamp(epoch_us(instant))::DATE;

-- Each webhook delivery that repeats an earlier one, and the first. A signed one comes first.
CREATE OR REPLACE MACRO resolver.redeliveries(up_to) AS TABLE
SELECT
    p.call_id,
    first_value(p.call_id) OVER (
        PARTITION BY p.delivery_id ORDER BY c.signature IS NULL, c.seq
    ) AS duplicate_of
FROM resolver.parses(up_to) AS p JOIN record.calls AS c ON c.id = p.call_id
WHERE p.delivery_id IS NOT NULL
QUALIFY duplicate_of <> p.call_id;

-- The days for which each rate card holds: from its date to the next card's, and the first for
-- all earlier days too. Any card of the user's replaces the bundled ones.
CREATE OR REPLACE MACRO resolver.cards(up_to) AS TABLE
WITH standing_cards AS (
    SELECT seq, resolver.utc_day(dated) AS day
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

-- Each call with its reported cost and its estimate. A failed call has no estimate: whether it
-- was billed is unknown. Every poll of a run repeats the cost so far, so the run is charged to
-- the one that knows most.
CREATE OR REPLACE MACRO resolver.priced(up_to) AS TABLE
WITH timed AS MATERIALIZED (
    SELECT
        p.seq, p.call_id, p.provider, p.operation, p.request_id, p.outcome, p.billed, p.cost_key,
        p.results, p.dataset, p.reported_cost_usd AS reported_usd, c.account,
        coalesce(p.tier, CASE WHEN p.constraints IS NOT NULL THEN 'default' END) AS tier,
        resolver.utc_day(coalesce(c.retrieved_at, c.sent_at)) AS day
    FROM resolver.parses(up_to) AS p JOIN record.calls AS c ON c.id = p.call_id
),

prices AS (
    SELECT r.*, unnest(r.operations) AS operation, k.dated, k.first_day, k.last_day
    FROM record.rates AS r JOIN resolver.cards(up_to) AS k USING (seq)
),

estimates AS (
    SELECT
        t.call_id,
        arg_min(
            r.per_1000_calls::DECIMAL(30, 9)
                + r.per_1000_results::DECIMAL(30, 9) * greatest(0, t.results - r.included_results),
            r.n
        ) * 0.001 AS usd,
        min(r.dated) AS rate_card_date
    FROM timed AS t JOIN prices AS r USING (provider, operation)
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
        PARTITION BY coalesce(t.cost_key, t.call_id)
        ORDER BY t.reported_usd DESC NULLS LAST, e.usd DESC NULLS LAST, t.day NULLS LAST, t.call_id
    ) AS charged_to
FROM timed AS t LEFT JOIN estimates AS e USING (call_id);

-- What invoices charge for one request, or for one provider, period and operation.
CREATE OR REPLACE MACRO resolver.items(up_to) AS TABLE
SELECT
    i.seq, i.id AS invoice_id, l.provider, l.request_id, trim(l.operation, '/') AS operation,
    l.first_day::DATE AS first_day, l.last_day::DATE AS last_day,
    min(l.line) AS line, sum(l.amount_usd) AS invoiced_usd
FROM record.invoices AS i JOIN record.invoice_lines AS l USING (seq)
WHERE i.seq <= up_to AND i.id NOT IN (FROM resolver.retracted(up_to))
GROUP BY ALL;

-- Each item with the calls that it is for. A period leaves out the calls that its invoice names.
CREATE OR REPLACE MACRO resolver.invoiced(priced_table, items_table) AS TABLE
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
CREATE OR REPLACE MACRO resolver.reconciled(priced_table, items_table, invoiced_table) AS TABLE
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
CREATE OR REPLACE MACRO resolver.costs(up_to) AS TABLE
WITH priced_calls AS MATERIALIZED (FROM resolver.priced(up_to)),
invoice_items AS MATERIALIZED (FROM resolver.items(up_to)),
invoiced_calls AS MATERIALIZED (FROM resolver.invoiced('priced_calls', 'invoice_items')),

confirmed AS (
    SELECT call_id, sum(invoiced_usd) FILTER (request_id IS NOT NULL) AS invoiced_usd
    FROM resolver.reconciled('priced_calls', 'invoice_items', 'invoiced_calls')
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

-- One row for each thing that can be billed: a call, or a run with all its polls.
CREATE OR REPLACE VIEW costs AS
SELECT
    call_id,                            -- The call, or the poll that knows most of the run's cost.
    provider,                           -- The provider.
    operation,                          -- The operation, such as search.
    account,                            -- A label for the account.
    day,                                -- The day of the call, UTC. NULL when unknown.
    usd,                                -- The cost. NULL when unknown, never zero.
    basis,                              -- provider_reported, list_price_estimate, invoice_verified, unknown or not_incurred.
    reported_usd,                       -- What the provider reported.
    estimated_usd,                      -- What the rate card gives.
    rate_card_date,                     -- The date of that card.
    invoiced_usd                        -- What an invoice charges for this very request.
FROM resolver.costs(resolver.position_at(NULL))
WHERE call_id = charged_to;

-- What invoices charge, beside what the same calls were recorded to cost.
CREATE OR REPLACE VIEW reconciliation AS
WITH priced_calls AS MATERIALIZED (FROM resolver.priced(resolver.position_at(NULL))),
invoice_items AS MATERIALIZED (FROM resolver.items(resolver.position_at(NULL))),
invoiced_calls AS (FROM resolver.invoiced('priced_calls', 'invoice_items'))
SELECT
    invoice_id,                         -- The invoice.
    line,                               -- The first of its lines for this request or period.
    provider,                           -- The provider.
    first_day,                          -- The first day that they cover, UTC.
    last_day,                           -- The last day that they cover.
    operation,                          -- The one operation that they are for.
    request_id,                         -- The one request or run that they are for.
    invoiced_usd,                       -- Their sum.
    calls,                              -- How many recorded calls they cover, a run counting once.
    unknown_calls,                      -- How many of those have neither a reported cost nor an estimate.
    reported_usd,                       -- The sum of the costs that the provider reported.
    estimated_usd,                      -- The sum of the estimates.
    recorded_usd,                       -- The sum of each call's reported cost, or else its estimate.
    difference_usd,                     -- Invoiced less recorded.
    finding                             -- agrees, differs, incomplete (some costs are unknown) or no_calls.
FROM resolver.reconciled('priced_calls', 'invoice_items', 'invoiced_calls');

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
    m.charged_to,                       -- The call that bears its cost: itself, or another poll of its run.
    p.tier,
    c.endpoint,
    c.request,
    resolver.as_json(encode(c.request)) AS request_json,    -- The request as JSON. NULL when it is not JSON.
    p.constraints::JSON AS constraints,
    c.headers::JSON AS headers,
    c.payload,
    resolver.as_json(c.payload) AS payload_json,    -- The payload as JSON. NULL for a stream, or whatever else is not JSON in UTF-8.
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
LEFT JOIN resolver.costs(resolver.position_at(NULL)) AS m ON m.call_id = c.id
LEFT JOIN resolver.redeliveries(resolver.position_at(NULL)) AS d ON d.call_id = c.id;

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

-- What is known of each job, numbered as `n` in the order of happening. A repeated delivery
-- counts once.
CREATE OR REPLACE MACRO resolver.job_events(up_to) AS TABLE
WITH job_calls AS MATERIALIZED (
    SELECT p.seq, p.call_id, p.provider, c.endpoint, c.http_status, c.retrieved_at
    FROM resolver.parses(up_to) AS p JOIN record.calls AS c ON c.id = p.call_id
    WHERE p.call_id NOT IN (SELECT call_id FROM resolver.redeliveries(up_to))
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
CREATE OR REPLACE MACRO resolver.jobs(events_table) AS TABLE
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

-- What each response and webhook delivery says of a run or a monitor.
CREATE OR REPLACE VIEW job_events AS
SELECT
    provider,                           -- The provider.
    e.kind,
    e.job_id,
    n,                                  -- The event's place among its job's, from 1.
    e.status,
    e.terminal,
    e.signal,
    e.confirms_end,
    e.stop_reason,
    e.stated_at,
    retrieved_at,                       -- When the response or delivery arrived, if known.
    call_id                             -- The response or delivery.
FROM resolver.job_events(resolver.position_at(NULL)) AS e;

-- One row for each run or monitor. Those that are `open` may still be costing money.
CREATE OR REPLACE VIEW jobs AS
WITH known_events AS (FROM resolver.job_events(resolver.position_at(NULL)))
SELECT
    provider,                           -- The provider.
    kind,                               -- run, monitor or monitor_run.
    job_id,                             -- The provider's id for the job.
    parent_id,                          -- Its monitor or group.
    NOT ended AS open,                  -- True until a final status was read back, or came in a signed delivery.
    state,                              -- open, stop_accepted, stop_ignored, end_unconfirmed or ended.
    status,                             -- Its last known status, in the provider's spelling.
    stop_reason,                        -- Why it stopped, in the provider's words.
    first_seen,                         -- When the first word of it arrived.
    last_seen,                          -- When the last word of it arrived.
    events                              -- How many responses and deliveries tell of it.
FROM resolver.jobs('known_events');

-- The leads of some parses that give a page's wording, with the time of their call.
CREATE OR REPLACE MACRO resolver.worded_leads(parses_table) AS TABLE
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
CREATE OR REPLACE MACRO resolver.lead_versions(leads_table, up_to) AS TABLE
WITH lead_sources AS (SELECT url AS source FROM query_table(leads_table)),
lead_fetches AS MATERIALIZED (FROM resolver.fetches('lead_sources', up_to)),

dated AS MATERIALIZED (
    SELECT
        source,
        version,
        arg_min(id, n) AS snapshot_id,
        arg_min(first_text_id, n) AS text_id,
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
    SELECT source, first_text_id AS text_id, min(id) AS snapshot_id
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
CREATE OR REPLACE MACRO resolver.lead_evidence(parses_table, up_to) AS TABLE
WITH worded AS MATERIALIZED (FROM resolver.worded_leads(parses_table)),

best AS MATERIALIZED (
    SELECT v.*, k.sentences, k.found, k.near, k.missing
    FROM resolver.lead_versions('worded', up_to) AS v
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

-- Each lead's text against our snapshots of its page. Generated text is left out.
CREATE OR REPLACE VIEW lead_evidence AS
WITH all_parses AS (FROM resolver.parses(resolver.position_at(NULL)))
SELECT
    call_id,                            -- The call.
    provider,                           -- The provider.
    retrieved_at,                       -- When the response arrived, if known.
    rank,                               -- The result's place in the response, from 1.
    url,                                -- The page.
    finding,                            -- agrees, mostly_agrees, stale, not_on_page, not_fetched or no_text.
    owner,                              -- Whose fault a stale or missing text likely is: vendor or evidence.
    version,                            -- The version of the page at about the time of the call.
    snapshot_id,                        -- That version's first snapshot.
    sentences,                          -- How many sentences of the lead were looked for.
    found,                              -- How many of them are in that version.
    missing,                            -- One that is not.
    stale_version,                      -- For a stale text: the older version that has it.
    stale_last_seen                     -- When that older version was last seen.
FROM resolver.lead_evidence('all_parses', resolver.position_at(NULL));

-- An amount as people write it: to the cent, and further only where it has more digits.
CREATE OR REPLACE MACRO resolver.dollars(usd) AS
'$' || regexp_replace(usd::DECIMAL(27, 9)::VARCHAR, '0{1,7}$', '');

-- The evidence layer: one proof for each lead that gives a page's wording, named by the finding.
CREATE OR REPLACE MACRO resolver.evidence_proofs(parses_table, up_to) AS TABLE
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
            stale_version, resolver.utc_day(stale_last_seen),
            version, resolver.utc_day(first_seen), missing
        )
        ELSE concat(
            format('has {} of {} sentences in ', found, sentences),
            coalesce('version ' || version, 'the saved copy'),
            ' of the page.',
            ' Not on the page: "' || missing || '"'
        )
    END AS detail,
    owner
FROM resolver.lead_evidence(parses_table, up_to);

-- The lifecycle layer: each job that a call tells of, by all that is known of the job.
CREATE OR REPLACE MACRO resolver.lifecycle_proofs(parses_table, up_to) AS TABLE
WITH known_events AS MATERIALIZED (FROM resolver.job_events(up_to)),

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
FROM told JOIN resolver.jobs('known_events') USING (provider, kind, job_id)
WHERE call_id IN (SELECT call_id FROM query_table(parses_table));

-- The cost layer. A poll answers with the basis of its run.
CREATE OR REPLACE MACRO resolver.cost_proofs(parses_table, up_to) AS TABLE
WITH all_costs AS MATERIALIZED (FROM resolver.costs(up_to))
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
            ELSE format('{}, {}.', resolver.dollars(m.usd), m.basis)
        END,
        ' The rate card of ' || m.rate_card_date || ' gives ' || resolver.dollars(m.estimated_usd)
            || '.',
        ' Its run is counted once, on ' || nullif(c.charged_to, c.call_id) || '.'
    ) AS detail
FROM all_costs AS c JOIN all_costs AS m ON m.call_id = c.charged_to
WHERE c.call_id IN (SELECT call_id FROM query_table(parses_table));

-- All six layers for some parses. A layer with nothing to check says so.
CREATE OR REPLACE MACRO resolver.proofs(parses_table, up_to) AS TABLE
WITH stored_checks AS (
    SELECT call_id, unnest(list) AS c, generate_subscripts(list, 1) AS n
    FROM (SELECT call_id, from_json(checks, '[["VARCHAR"]]') AS list FROM query_table(parses_table))
),

later_checks AS MATERIALIZED (
    FROM resolver.evidence_proofs(parses_table, up_to)
    UNION ALL BY NAME
    FROM resolver.lifecycle_proofs(parses_table, up_to)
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
UNION ALL BY NAME FROM resolver.cost_proofs(parses_table, up_to);

-- What each call did and did not prove, in six layers. There is no overall status.
CREATE OR REPLACE VIEW proofs AS
WITH all_parses AS MATERIALIZED (FROM resolver.parses(resolver.position_at(NULL)))
SELECT
    call_id,                            -- The call.
    layer,                              -- transport, contract, evidence, tool, lifecycle or cost.
    name,                               -- The check. In the evidence layer: what was found, such as stale.
    result,                             -- pass, fail, unknown (not settled) or not_run (nothing to check).
    detail,                             -- What was seen, in words.
    owner                               -- For a failure: vendor, adapter, model, evidence or test.
FROM resolver.proofs('all_parses', resolver.position_at(NULL));

-- One row for each recorded claim.
CREATE OR REPLACE VIEW claims AS
SELECT
    c.id,
    c.claim,
    c.scope::JSON AS scope,
    l.actor,
    l.recorded_at
FROM record.claims AS c JOIN record.ledger AS l USING (seq);

-- One row for each citation, retracted or not.
CREATE OR REPLACE VIEW citations AS
SELECT
    c.id,
    c.claim_id,
    claims.claim,
    claims.scope::JSON AS scope,
    c.url,
    c.quote,
    c.stance,
    c.passage_id,                       -- The passage. NULL while the citation waits for its page.
    c.counts,                           -- Whether it bears on verdicts.
    c.mismatches::JSON AS mismatches,   -- Named differences between the claim and the passage.
    c.confirmation,
    c.approved,                         -- NULL until reviewed; false if any reviewer rejects it.
    c.retracted,                        -- Whether it was retracted.
    l.actor,
    l.recorded_at
FROM resolver.citations(resolver.position_at(NULL)) AS c
JOIN record.claims AS claims ON claims.id = c.claim_id
JOIN record.ledger AS l ON l.seq = c.seq;

-- One row for each pointer into a text, as W3C text quote and text position selectors.
CREATE OR REPLACE VIEW passages AS
SELECT
    p.id,
    s.url,                              -- The source in which it was first found.
    p.snapshot_id,
    p.text_id,
    p.parts[1][1] AS start,             -- Its offset in the text, in code points from 0.
    p.parts[1][2] AS "end",             -- The offset after its last character.
    p.exact,
    p.prefix,
    p.suffix,
    p.parts
FROM record.passages AS p JOIN record.snapshots AS s ON s.id = p.snapshot_id;

-- The authority rule in force for each prefix.
CREATE OR REPLACE VIEW authorities AS
SELECT
    a.id,
    a.prefix,
    a.tier,
    a.issuer,
    a.reason,
    l.actor,
    l.recorded_at
FROM record.authorities AS a JOIN record.ledger AS l USING (seq)
WHERE a.id NOT IN (FROM resolver.retracted(resolver.position_at(NULL)))
QUALIFY seq = max(seq) OVER (PARTITION BY prefix);

-- One row for every recorded claim: its verdict at `as_of`, by what was recorded at `known_at`,
-- with the source, version and date that govern. A bare date means the end of that day, UTC.
CREATE OR REPLACE MACRO governing(
    as_of := NULL, known_at := NULL, max_age := NULL, min_authority := NULL, require_review := false
) AS TABLE
WITH known AS MATERIALIZED (SELECT resolver.position_at(known_at) AS up_to),
questions AS MATERIALIZED (
    -- A claim is recorded by a citation, and a citation that does not count is still a lead.
    SELECT
        id AS claim_id, claim, scope, statement, scope_names, true AS has_leads, seq,
        coalesce(resolver.instant(as_of), resolver.instant(known_at), now()) AS as_of
    FROM record.claims
    WHERE seq <= (FROM known)
)
SELECT
    claim_id,
    q.claim,
    v.verdict,
    v.source AS url,
    v.version,
    v.governs_from,
    v.date_basis,
    v.last_seen,
    v.age_days,
    v.exhibit.wording AS quote,
    v.caveats,
    q.scope::JSON AS scope,
    v.tier AS authority,
    v.issuer,
    v.exhibit.basis AS basis,
    v.exhibit.current_wording AS current_wording,
    v.first_seen,
    v.snapshot_id,
    v.sha256,
    (FROM known) AS ledger_position,
    resolver.version() AS resolver_version
FROM resolver.verdicts(
    'questions', 'record.quotations', 'record.sightings', 'record.echoes',
    (FROM known), NULL, max_age, min_authority, require_review
) AS v
JOIN questions AS q USING (claim_id)
WHERE coalesce(v.place, 1) = 1
ORDER BY q.seq;

-- The same as governing(), now, as a plain view. It also works through an ATTACH alias.
CREATE OR REPLACE VIEW verdicts AS
SELECT
    claim_id,                           -- The claim.
    claim,                              -- Its words.
    verdict,                            -- Its verdict now.
    url,                                -- The source that governs.
    version,                            -- The version that governs.
    governs_from,                       -- When that version started to govern.
    date_basis,                         -- Why then: asserted, stated or observed.
    last_seen,                          -- When that version was last seen.
    age_days,                           -- Whole days since then.
    quote,                              -- The passage.
    caveats                             -- The codes of the answer's caveats.
FROM governing();

-- Each recorded claim's verdicts through time, as governing() would give them: claim_id, claim,
-- scope, valid_from, valid_to, verdict, url, version, governs_from, date_basis and quote. Both
-- ends are inclusive, and a claim's rows cover the years 1 to 9999 without a gap. `claim_ids`
-- limits it to a list of claims.
CREATE OR REPLACE MACRO verdict_intervals(known_at := NULL, claim_ids := NULL) AS TABLE
WITH known AS MATERIALIZED (SELECT resolver.position_at(known_at) AS up_to),

recorded AS MATERIALIZED (
    SELECT
        id AS claim_id, claim, scope, statement, scope_names, seq,
        TIMESTAMPTZ '0001-01-01 00:00:00+00' AS as_of
    FROM record.claims
    WHERE seq <= (FROM known)
        AND (claim_ids IS NULL OR id IN (SELECT unnest(claim_ids::VARCHAR[])))
),

used AS MATERIALIZED (
    SELECT DISTINCT claim_id, source
    FROM resolver.bearings('recorded', 'record.quotations', (FROM known))
),
used_fetches AS MATERIALIZED (FROM resolver.fetches('used', (FROM known))),
used_timeline AS MATERIALIZED (FROM resolver.timeline('used_fetches', (FROM known))),
used_course AS MATERIALIZED (
    SELECT *, (quality, first_text_id, url, final_url) AS state
    FROM resolver.course('used_fetches', 'used_timeline', (FROM known))
),

-- A verdict can change only at these instants, or right after them.
events AS (
    SELECT source, unnest([fetched_at, starts_at, replaced_at]) AS instant
    FROM (
        FROM used_course
        WINDOW by_time AS (PARTITION BY source ORDER BY fetched_at, id)
        QUALIFY state IS DISTINCT FROM lag(state) OVER by_time
            OR state IS DISTINCT FROM lead(state) OVER by_time
            OR sha256(source) IN (SELECT source_key FROM record.gaps)
    )
    UNION
    SELECT source, unnest([g.fetched_at, g.since, g.until])
    FROM record.gaps AS g JOIN used ON sha256(source) = g.source_key
    UNION
    SELECT source, effective_from
    FROM record.supersessions, (
        SELECT source FROM (SELECT source, unnest([source, url, final_url]) AS name FROM used_course)
        WHERE name IN (SELECT old_url FROM record.supersessions) GROUP BY source
    )
),

moments AS (
    SELECT claim_id, as_of FROM recorded
    UNION
    SELECT claim_id, make_timestamptz(epoch_us(instant) + later)
    FROM used JOIN events USING (source), (VALUES (0), (1)) AS steps (later)
    WHERE instant IS NOT NULL
),

questions AS MATERIALIZED (
    SELECT
        r.claim_id || '@' || epoch_us(m.as_of) AS claim_id, r.claim_id AS id,
        statement, scope_names, true AS has_leads, m.as_of
    FROM moments AS m JOIN recorded AS r USING (claim_id)
),

turns AS (
    SELECT
        q.id AS claim_id,
        q.as_of AS valid_from,
        {
            'verdict': v.verdict, 'url': v.source, 'version': v.version,
            'governs_from': v.governs_from, 'date_basis': v.date_basis, 'quote': v.exhibit.wording
        } AS answer
    FROM resolver.verdicts(
        'questions', 'record.quotations', 'record.sightings', 'record.echoes',
        (FROM known), NULL, NULL, NULL, false
    ) AS v
    JOIN questions AS q USING (claim_id)
    WHERE coalesce(v.place, 1) = 1
    QUALIFY answer IS DISTINCT FROM lag(answer) OVER (PARTITION BY q.id ORDER BY q.as_of)
)

SELECT
    claim_id,
    r.claim,
    r.scope::JSON AS scope,
    valid_from,
    coalesce(
        make_timestamptz(
            epoch_us(lead(valid_from) OVER (PARTITION BY claim_id ORDER BY valid_from)) - 1
        ),
        TIMESTAMPTZ '9999-12-31 23:59:59.999999+00'
    ) AS valid_to,
    answer.*
FROM turns JOIN recorded AS r USING (claim_id)
ORDER BY r.seq, valid_from;

-- One row for each saved answer that is not retracted.
CREATE OR REPLACE VIEW answers AS
SELECT
    a.id,
    a.question,
    a.text,
    a.call_id,
    a.as_of,
    a.ledger_position,
    a.ok,
    l.actor,
    l.recorded_at
FROM record.answers AS a JOIN record.ledger AS l USING (seq)
WHERE a.id NOT IN (FROM resolver.retracted(resolver.position_at(NULL)));

-- One row for each claim of a saved answer. Join it with governing() to set then against now.
CREATE OR REPLACE VIEW answer_claims AS
SELECT
    a.id AS answer_id,                  -- The answer.
    c.n,                                -- The claim's place in the answer, from 0.
    c.claim_id,
    claims.claim,
    c.cited_urls,
    c.verdict,
    c.snapshot_id
FROM record.answer_claims AS c
JOIN record.answers AS a USING (seq)
LEFT JOIN record.claims ON claims.id = c.claim_id
WHERE a.id NOT IN (FROM resolver.retracted(resolver.position_at(NULL)));

-- Each reviewer's standing approval or rejection of a citation or an answer.
CREATE OR REPLACE VIEW signoffs AS
SELECT
    s.id,
    s.target_id,
    s.reviewer,
    s.approved,
    s.reason,
    l.recorded_at
FROM record.signoffs AS s JOIN record.ledger AS l USING (seq)
WHERE s.id NOT IN (FROM resolver.retracted(resolver.position_at(NULL)))
QUALIFY seq = max(seq) OVER (PARTITION BY target_id, reviewer);
