-- A statement, with an optional scope.
CREATE TABLE record.claims (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The claim's id, from its statement and scope.
    claim VARCHAR NOT NULL,             -- Its words, as first recorded.
    statement VARCHAR NOT NULL,         -- Equal for claims with the same words, whatever their scope.
    scope VARCHAR NOT NULL,             -- What it is said of, as JSON, such as {"operation": "PutObject"}.
    scope_names VARCHAR[] NOT NULL,     -- The scope as key=value, spelled for matching.
    sentence_keys UINTEGER[] NOT NULL   -- The hashes under which a quote of it would be found.
);

-- A claim with Markdown marks says the same as one without.
CREATE TABLE record.restatements (
    seq BIGINT NOT NULL,
    statement VARCHAR NOT NULL,         -- The statement of a claim that has marks.
    plain VARCHAR NOT NULL              -- That of the same words without them.
);

-- An actor's word that a quote supports or contradicts a claim.
CREATE TABLE record.citations (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The citation's id.
    claim_id VARCHAR NOT NULL,          -- The claim.
    url VARCHAR NOT NULL,               -- The source.
    quote VARCHAR NOT NULL,             -- The quote as the actor gave it.
    hints VARCHAR NOT NULL,             -- Context that picks one place of a repeated quote, as JSON.
    as_of TIMESTAMPTZ,                  -- The time of the page that the actor meant, if stated.
    stance VARCHAR NOT NULL,            -- supports or contradicts.
    confirmation VARCHAR,               -- Why it should count in spite of its mismatches.
    quotes VARCHAR[],                   -- Each quote, where the citation joins several.
    judge VARCHAR                       -- The judge that the actor asked for, and that a support waits for.
);

-- Where a citation's quote was found, and what the rules make of it. The latest one holds. A
-- citation without one is waiting for its page.
CREATE TABLE record.anchors (
    seq BIGINT NOT NULL,
    citation_id VARCHAR NOT NULL,       -- The citation.
    passage_id VARCHAR NOT NULL,        -- The passage.
    mismatches VARCHAR NOT NULL,        -- Named differences between claim and passage, as JSON.
    accepted BOOLEAN NOT NULL,          -- Whether it has no mismatch, or was confirmed.
    relies_on VARCHAR[] NOT NULL,       -- The claim's values that the passage and its context must keep.
    rejected_as VARCHAR[],              -- The citations and judgements of the same sentence that stood rejected.
    rules INTEGER                       -- The version of the rules. NULL is 1.
);

-- A place where a source says a claim word for word. The store finds these by itself. The
-- latest one for a place holds.
CREATE TABLE record.quotations (
    seq BIGINT NOT NULL,
    statement VARCHAR NOT NULL,         -- The claim's statement.
    url VARCHAR NOT NULL,               -- The source.
    passage_id VARCHAR NOT NULL,        -- The passage.
    relies_on VARCHAR[] NOT NULL,       -- The claim's values that the passage must keep.
    withdrawn BOOLEAN,                  -- True when later rules no longer find the claim there.
    rules INTEGER                       -- The version of the rules. NULL is 1.
);

-- A pointer into a text. It never moves.
CREATE TABLE record.passages (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The passage's id, from its text and offsets.
    snapshot_id VARCHAR NOT NULL,       -- The snapshot in which it was first found.
    text_id VARCHAR NOT NULL,           -- The text that its offsets refer to.
    parts INTEGER[][] NOT NULL,         -- [start, end] in code points from 0; several for a spliced quote.
    exact VARCHAR NOT NULL,             -- The words of the first part.
    prefix VARCHAR NOT NULL,            -- The words before them.
    suffix VARCHAR NOT NULL             -- The words after them.
);

-- What became of a passage in one text of its source. The latest one for a text holds.
CREATE TABLE record.sightings (
    seq BIGINT NOT NULL,
    passage_id VARCHAR NOT NULL,        -- The passage.
    text_id VARCHAR NOT NULL,           -- The base text of the snapshots that this speaks for.
    read_text_id VARCHAR NOT NULL,      -- The text that was searched: the same, or a newer extractor's.
    status VARCHAR NOT NULL,            -- present, altered or absent.
    parts INTEGER[][] NOT NULL,         -- Where it, or its new wording, stands in the searched text.
    wording VARCHAR,                    -- The words there.
    changes_value BOOLEAN NOT NULL,     -- Whether a number, date, version or identifier was altered.
    changes_negation BOOLEAN NOT NULL,  -- Whether a negation came or went.
    context_changed BOOLEAN NOT NULL,   -- Whether a neighbouring sentence differs.
    context_names VARCHAR,              -- When present: the names in its context, to match a scope.
    context_values VARCHAR[],           -- When present: the values in its context.
    new_wording BOOLEAN,                -- When present: whether the main text has sentences that the passage's own text lacks.
    rules INTEGER                       -- The version of the rules. NULL is 1.
);

-- What became of a passage in the text that a provider gave for its source.
CREATE TABLE record.echoes (
    seq BIGINT NOT NULL,
    passage_id VARCHAR NOT NULL,        -- The passage.
    call_id VARCHAR NOT NULL,           -- The call that returned the text.
    retrieved_at TIMESTAMPTZ,           -- When it did, if known.
    url VARCHAR NOT NULL,               -- The source.
    status VARCHAR NOT NULL,            -- present, altered (in a value or negation) or absent.
    wording VARCHAR                     -- The provider's words.
);

-- A second actor's approval or rejection. Each reviewer's latest one holds.
CREATE TABLE record.signoffs (
    seq BIGINT NOT NULL,
    id VARCHAR NOT NULL,                -- The sign-off's id.
    target_id VARCHAR NOT NULL,         -- What was reviewed.
    reviewer VARCHAR NOT NULL,          -- The name that the reviewer stated.
    approved BOOLEAN NOT NULL,          -- False for a rejection.
    reason VARCHAR                      -- Why, in the reviewer's words.
);

-- Each run of `recheck`. The next one reports the verdicts that have changed since.
CREATE TABLE record.rechecks (
    seq BIGINT NOT NULL,
    checked_at TIMESTAMPTZ NOT NULL,    -- When the run took its verdicts.
    sources INTEGER NOT NULL            -- How many sources it tried to fetch.
);
