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
    id VARCHAR,                         -- The id of a snapshot, call, claim, citation, judgement or answer.
    remains VARCHAR                     -- For an answer: its terms and verdicts, as JSON.
);

-- Where an erasure took a snapshot out of a source's history.
CREATE TABLE record.gaps (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    source_key VARCHAR NOT NULL,        -- SHA-256 of the source's URL.
    snapshot_id VARCHAR NOT NULL,       -- The snapshot.
    text_id VARCHAR NOT NULL,           -- Its base text.
    fetched_at TIMESTAMPTZ NOT NULL,    -- When it was fetched.
    since TIMESTAMPTZ,                  -- If it had an asserted date: the first time that this bore on.
    until TIMESTAMPTZ,                  -- If it had an asserted date: the last time that this bore on.
    first_entry BIGINT NOT NULL,        -- The first ledger position at which it counted.
    last_entry BIGINT                   -- The last, if it was retracted.
);

-- The citations, quotations and judgements that an erasure took from claims.
CREATE TABLE record.lost_bearings (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    statement VARCHAR NOT NULL,         -- The claim's statement.
    source_key VARCHAR NOT NULL,        -- SHA-256 of the source's URL.
    citation_id VARCHAR,                -- The citation or judgement. NULL for a quotation.
    passage_id VARCHAR,                 -- The passage.
    supports BOOLEAN NOT NULL,          -- False for a contradiction.
    overrules INTEGER,                  -- The highest tier, by its rank, whose `verified` it could have overruled.
    first_entry BIGINT NOT NULL,        -- The first ledger position at which it bore on the claim.
    last_entry BIGINT                   -- The last, if it was retracted or has moved to a snapshot that stays.
);
