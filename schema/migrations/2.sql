ALTER TABLE record.snapshots ADD COLUMN memento_url VARCHAR;
ALTER TABLE record.snapshots ADD COLUMN tool VARCHAR;
ALTER TABLE record.snapshots ADD COLUMN raw_sha256 VARCHAR;
ALTER TABLE record.snapshots ADD COLUMN screenshot_sha256 VARCHAR;
ALTER TABLE record.readings ADD COLUMN rebases BOOLEAN;
ALTER TABLE record.blocks ADD COLUMN reference_marks VARCHAR[];
ALTER TABLE record.comparisons ADD COLUMN shifted_to TIMESTAMPTZ;
ALTER TABLE record.comparisons ADD COLUMN unrelated BOOLEAN;
ALTER TABLE record.rates ADD COLUMN per_million_input_tokens DECIMAL(18, 9);
ALTER TABLE record.rates ADD COLUMN per_million_output_tokens DECIMAL(18, 9);
ALTER TABLE record.citations ADD COLUMN quotes VARCHAR[];
ALTER TABLE record.citations ADD COLUMN judge VARCHAR;
ALTER TABLE record.anchors ADD COLUMN rejected_as VARCHAR[];
ALTER TABLE record.anchors ADD COLUMN rules INTEGER;
ALTER TABLE record.quotations ADD COLUMN withdrawn BOOLEAN;
ALTER TABLE record.quotations ADD COLUMN rules INTEGER;
ALTER TABLE record.sightings ADD COLUMN new_wording BOOLEAN;
ALTER TABLE record.sightings ADD COLUMN rules INTEGER;
ALTER TABLE record.answers ADD COLUMN min_assurance VARCHAR;
ALTER TABLE record.answers ADD COLUMN matrix_by VARCHAR;
ALTER TABLE record.answer_claims ADD COLUMN assurance VARCHAR;
ALTER TABLE record.answer_claims ADD COLUMN as_of TIMESTAMPTZ;
ALTER TABLE record.answer_claims ADD COLUMN problems VARCHAR[];
ALTER TABLE record.answer_claims ADD COLUMN line INTEGER;
ALTER TABLE record.answer_claims ADD COLUMN cell VARCHAR;

CREATE TABLE record.restatements (
    seq BIGINT NOT NULL, statement VARCHAR NOT NULL, plain VARCHAR NOT NULL
);

CREATE TABLE record.judgements (
    seq BIGINT NOT NULL, id VARCHAR NOT NULL, claim_id VARCHAR NOT NULL, statement VARCHAR NOT NULL,
    scope_names VARCHAR[] NOT NULL, citation_id VARCHAR, url VARCHAR NOT NULL,
    text_id VARCHAR NOT NULL, passage_id VARCHAR NOT NULL,
    judge VARCHAR NOT NULL, judge_version VARCHAR NOT NULL, rules INTEGER NOT NULL,
    stance VARCHAR NOT NULL, score DOUBLE, mismatches VARCHAR NOT NULL, accepted BOOLEAN NOT NULL,
    relies_on VARCHAR[] NOT NULL
);

CREATE TABLE record.examinations (
    seq BIGINT NOT NULL, claim_id VARCHAR NOT NULL, statement VARCHAR NOT NULL,
    scope_names VARCHAR[] NOT NULL, url VARCHAR NOT NULL, text_id VARCHAR NOT NULL,
    judge VARCHAR NOT NULL, judge_version VARCHAR NOT NULL, rules INTEGER NOT NULL
);

CREATE TABLE record.absences (
    seq BIGINT NOT NULL, id VARCHAR NOT NULL, claim_id VARCHAR NOT NULL, statement VARCHAR NOT NULL,
    scope_names VARCHAR[] NOT NULL, url VARCHAR NOT NULL, snapshot_id VARCHAR NOT NULL,
    text_id VARCHAR NOT NULL, judge VARCHAR, reason VARCHAR
);

CREATE TABLE record.opinions (
    seq BIGINT NOT NULL, n INTEGER NOT NULL, claim_id VARCHAR NOT NULL, text_id VARCHAR NOT NULL,
    pair VARCHAR NOT NULL, stance VARCHAR NOT NULL, score DOUBLE
);

CREATE TABLE record.seen (
    seq BIGINT NOT NULL, id VARCHAR NOT NULL, target_id VARCHAR NOT NULL, state VARCHAR NOT NULL,
    reason VARCHAR
);

CREATE TABLE record.watches (
    seq BIGINT NOT NULL, id VARCHAR NOT NULL, url VARCHAR NOT NULL, render BOOLEAN NOT NULL
);

CREATE TABLE record.ignore_rules (
    seq BIGINT NOT NULL, id VARCHAR NOT NULL, prefix VARCHAR NOT NULL, pattern VARCHAR NOT NULL,
    reason VARCHAR NOT NULL
);

CREATE TABLE record.recheck_starts (seq BIGINT NOT NULL, sources INTEGER NOT NULL);

CREATE TABLE record.notifications (
    seq BIGINT NOT NULL, target_key VARCHAR NOT NULL, news_from TIMESTAMPTZ,
    news_to TIMESTAMPTZ NOT NULL, has_news BOOLEAN NOT NULL, failed BOOLEAN NOT NULL
);
