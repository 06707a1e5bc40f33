-- A reviewer's note that they have seen something as it then stood. It changes no verdict.
CREATE TABLE record.seen (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The note's id.
    target_id VARCHAR NOT NULL,         -- The answer, claim, citation or snapshot.
    state VARCHAR NOT NULL,             -- A hash of how it stood, so that the next change is new again.
    reason VARCHAR                      -- Why it needs nothing more, in the reviewer's words.
);
