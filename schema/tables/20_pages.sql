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
    via VARCHAR NOT NULL,               -- How it was obtained: fetch, render, archive, supplied, warc, har or file.
    error VARCHAR,                      -- Why no whole body arrived.
    filename VARCHAR,                   -- The name of a saved page's file.
    warc_digest VARCHAR,                -- The payload digest in its WARC record.
    revisit_of VARCHAR,                 -- For a 304 or a WARC revisit: the snapshot whose body it confirms.
    masked BOOLEAN NOT NULL,            -- Whether a credential was taken out of a URL.
    memento_url VARCHAR,                -- For a web archive's copy: its address there.
    tool VARCHAR,                       -- The browser that rendered it, or what its supplier says made it.
    raw_sha256 VARCHAR,                 -- If the body was made from other bytes, such as the server's: their file in objects/.
    screenshot_sha256 VARCHAR           -- For a rendered page: its picture's file in objects/.
);

-- Whether a snapshot holds the page. The latest by a person holds, or else the extractor's latest.
CREATE TABLE record.qualities (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The record's id.
    snapshot_id VARCHAR NOT NULL,       -- The snapshot.
    quality VARCHAR NOT NULL,           -- content, blocked, error, empty, gone, unreachable or doubtful.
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
    effective_dates TIMESTAMPTZ[] NOT NULL, -- The start of every effective date on the page.
    rebases BOOLEAN                     -- True from `reextract`: this is now the snapshot's base text, in place of its first.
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
    visibility VARCHAR NOT NULL,        -- visible, hidden, struck or uncertain.
    sentence_keys UINTEGER[] NOT NULL,  -- Short hashes of its sentences, to find quoted claims.
    reference_marks VARCHAR[]           -- What in its text only points to a note, such as [2].
);

-- Whether the texts of two consecutive snapshots are one version. The latest for a pair holds.
CREATE TABLE record.comparisons (
    seq BIGINT NOT NULL,
    before_text_id VARCHAR NOT NULL,    -- The earlier snapshot's base text.
    after_text_id VARCHAR NOT NULL,     -- The later snapshot's base text.
    extractor VARCHAR NOT NULL,         -- The one extractor version that read both for the comparison.
    same BOOLEAN NOT NULL,              -- Whether their main wording is the same.
    shifted_to TIMESTAMPTZ,             -- If all that differs is date lines, by one day: the latest day that they name.
    unrelated BOOLEAN                   -- True when the later one seems to be another page altogether.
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
