-- What a judge made of a passage for a claim: one that was cited, or one found by an examination.
CREATE TABLE record.judgements (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The judgement's id.
    claim_id VARCHAR NOT NULL,          -- The claim.
    statement VARCHAR NOT NULL,         -- The claim's statement.
    scope_names VARCHAR[] NOT NULL,     -- The claim's scope.
    citation_id VARCHAR,                -- The citation that was judged. NULL for a passage that the store found.
    url VARCHAR NOT NULL,               -- The source.
    text_id VARCHAR NOT NULL,           -- The text that the passage is in.
    passage_id VARCHAR NOT NULL,        -- The passage.
    judge VARCHAR NOT NULL,             -- The judge's name.
    judge_version VARCHAR NOT NULL,     -- Its model's revision, its thresholds and its prompt.
    rules INTEGER NOT NULL,             -- The version of the rules that ran beside it.
    stance VARCHAR NOT NULL,            -- supports, contradicts or neutral.
    score DOUBLE,                       -- How sure the judge is of that stance, from 0 to 1, if it says.
    mismatches VARCHAR NOT NULL,        -- Why the rules veto it as a support, as JSON.
    accepted BOOLEAN NOT NULL,          -- Whether the judge took a side, and the rules let that stand.
    relies_on VARCHAR[] NOT NULL        -- The claim's values that the passage and its context must keep.
);

-- One search of a text for a claim, with a judge. The judgements that follow it replace those of
-- an earlier search.
CREATE TABLE record.examinations (
    seq BIGINT NOT NULL,
    claim_id VARCHAR NOT NULL,          -- The claim.
    statement VARCHAR NOT NULL,         -- The claim's statement.
    scope_names VARCHAR[] NOT NULL,     -- The claim's scope.
    url VARCHAR NOT NULL,               -- The source.
    text_id VARCHAR NOT NULL,           -- The text that was searched.
    judge VARCHAR NOT NULL,             -- The judge's name.
    judge_version VARCHAR NOT NULL,     -- Its model's revision, its thresholds and its prompt.
    rules INTEGER NOT NULL              -- The version of the rules that ran beside it.
);

-- All that a judge said, also of passages that came to nothing, so that it is not asked again.
CREATE TABLE record.opinions (
    seq BIGINT NOT NULL,
    n INTEGER NOT NULL,
    claim_id VARCHAR NOT NULL,          -- The claim.
    text_id VARCHAR NOT NULL,           -- The text that the passage is in.
    pair VARCHAR NOT NULL,              -- A hash of the judge, its version, and what it was shown.
    stance VARCHAR NOT NULL,            -- supports, contradicts or neutral.
    score DOUBLE                        -- How sure the judge is of that stance, if it says.
);
