-- A source that `recheck` fetches, cited or not. The latest one for a URL holds, until it is retracted.
CREATE TABLE record.watches (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The watch's id.
    url VARCHAR NOT NULL,               -- The source.
    render BOOLEAN NOT NULL             -- Whether it is fetched with a browser.
);

-- Someone's word that some text of a page is noise. It changes no version and no verdict.
CREATE TABLE record.ignore_rules (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The rule's id.
    prefix VARCHAR NOT NULL,            -- A host with its subdomains or, with a slash, a URL prefix.
    pattern VARCHAR NOT NULL,           -- The noise, as a regular expression in RE2's syntax.
    reason VARCHAR NOT NULL             -- Why, in the actor's words.
);

-- Each start of `recheck`, so that the next run can report what an interrupted one brought in.
CREATE TABLE record.recheck_starts (
    seq BIGINT NOT NULL,
    sources INTEGER NOT NULL            -- How many sources were due.
);

-- What a run of `recheck` had for one `--notify` target. The message itself is never kept.
CREATE TABLE record.notifications (
    seq BIGINT NOT NULL,
    target_key VARCHAR NOT NULL,        -- A slow, salted hash of the target, which may hold secrets.
    news_from TIMESTAMPTZ,              -- The start of the period. NULL before the first run.
    news_to TIMESTAMPTZ NOT NULL,       -- Its end.
    has_news BOOLEAN NOT NULL,          -- Whether there was anything to say of this period.
    failed BOOLEAN NOT NULL             -- Whether the target still waits for this period or an earlier one.
);
