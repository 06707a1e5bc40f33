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
