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
    source VARCHAR,                     -- Where the price was read.
    per_million_input_tokens DECIMAL(18, 9),    -- US dollars for a million tokens sent to a model.
    per_million_output_tokens DECIMAL(18, 9)    -- US dollars for a million tokens that it writes.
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
