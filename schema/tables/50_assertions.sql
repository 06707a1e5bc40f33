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
