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
    ok BOOLEAN NOT NULL,                -- Whether it passed.
    min_assurance VARCHAR,              -- The --min-assurance that it was checked under.
    matrix_by VARCHAR                   -- For a matrix: issuer or source. Its text is its statements.
);

-- The claims of an answer, with their verdicts when it was checked.
CREATE TABLE record.answer_claims (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    claim_id VARCHAR NOT NULL,          -- The claim.
    cited_urls VARCHAR[] NOT NULL,      -- The sources that the answer gives for it.
    verdict VARCHAR NOT NULL,           -- Its verdict then.
    snapshot_id VARCHAR,                -- The snapshot that governed then.
    assurance VARCHAR,                  -- What that verdict rested on: asserted, judged, quoted or reviewed.
    as_of TIMESTAMPTZ,                  -- The claim's own date, where it is not the answer's.
    problems VARCHAR[],                 -- Why it failed the answer whatever its verdict, such as wrong_link.
    line INTEGER,                       -- For a matrix's cell: its statement's line in the text, from 0.
    cell VARCHAR                        -- For a matrix's cell: its answer then, such as yes or not_stated.
);
