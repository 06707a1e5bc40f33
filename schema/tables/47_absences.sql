-- A person's or a judge's finding that a version of a source says nothing on a claim.
CREATE TABLE record.absences (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The absence's id.
    claim_id VARCHAR NOT NULL,          -- The claim.
    statement VARCHAR NOT NULL,         -- The claim's statement.
    scope_names VARCHAR[] NOT NULL,     -- The claim's scope.
    url VARCHAR NOT NULL,               -- The source.
    snapshot_id VARCHAR NOT NULL,       -- The snapshot that was read. The finding lapses with its version.
    text_id VARCHAR NOT NULL,           -- Its text.
    judge VARCHAR,                      -- The judge that found it. NULL for a person.
    reason VARCHAR                      -- Why, in the person's words.
);
