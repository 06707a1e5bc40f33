-- Every citation, with its passage and whether it counts.
CREATE OR REPLACE MACRO resolver.citations(up_to) AS TABLE
WITH withdrawn AS MATERIALIZED (FROM resolver.retracted(up_to)),

opinions AS (
    SELECT target_id, arg_max(approved, seq) AS approved
    FROM record.signoffs
    WHERE seq <= up_to AND id NOT IN (FROM withdrawn)
    GROUP BY target_id, reviewer
),

reviews AS (SELECT target_id AS id, bool_and(approved) AS approved FROM opinions GROUP BY ALL)

SELECT
    c.*,
    a.passage_id,
    a.mismatches,
    a.relies_on,
    reviews.approved,
    withdrawn.id IS NOT NULL AS retracted,
    coalesce(a.accepted, false) AND coalesce(reviews.approved, true) AND NOT retracted AS counts
FROM record.citations AS c
LEFT JOIN record.anchors AS a ON a.citation_id = c.id AND a.seq <= up_to
LEFT JOIN reviews ON reviews.id = c.id
LEFT JOIN withdrawn ON withdrawn.id = c.id
WHERE c.seq <= up_to;

-- Step 1: the passages that bear on each question. `unmet_scope` is the part of the question's
-- scope that the passage's context must name, because no actor has vouched for it.
CREATE OR REPLACE MACRO resolver.bearings(questions_table, quotations_table, up_to) AS TABLE
SELECT
    q.claim_id,
    q.as_of,
    c.url AS source,
    c.passage_id,
    'cited' AS basis,
    c.id AS citation_id,
    c.stance = 'supports' AS supports,
    coalesce(c.approved, false) AS reviewed,
    c.relies_on,
    cited.scope_names AS vouched_scope,
    [pair FOR pair IN q.scope_names IF NOT list_contains(cited.scope_names, pair)] AS unmet_scope
FROM query_table(questions_table) AS q
JOIN record.claims AS cited USING (statement)
JOIN resolver.citations(up_to) AS c ON c.claim_id = cited.id
WHERE c.counts
    -- A citation made for one operation says nothing of another, whatever its context names.
    AND NOT list_has_any(
        [split_part(pair, '=', 1) FOR pair IN q.scope_names
            IF NOT list_contains(cited.scope_names, pair)],
        [split_part(pair, '=', 1) FOR pair IN cited.scope_names]
    )
UNION ALL
SELECT
    q.claim_id,
    q.as_of,
    quoted.url AS source,
    quoted.passage_id,
    'quoted' AS basis,
    NULL AS citation_id,
    true AS supports,
    false AS reviewed,
    quoted.relies_on,
    [] AS vouched_scope,
    q.scope_names AS unmet_scope
FROM query_table(questions_table) AS q
JOIN query_table(quotations_table) AS quoted USING (statement)
WHERE quoted.seq <= up_to;

-- Whether a passage's context names every value of a scope.
CREATE OR REPLACE MACRO resolver.names_all(context_names, scope) AS
len([pair FOR pair IN scope IF NOT contains(context_names, split_part(pair, '=', 2))]) = 0;

-- Whether a [start, end] span shares a character with any of the others.
CREATE OR REPLACE MACRO resolver.overlaps_any(span, spans) AS
coalesce(len([other FOR other IN spans IF other[1] < span[2] AND span[1] < other[2]]) > 0, false);

-- Each bearing in each snapshot of its source. It `stands` where its passage is present, in scope.
CREATE OR REPLACE MACRO resolver.appearances(bearings_table, course_table, sightings_table, up_to)
AS TABLE
WITH sighted AS MATERIALIZED (
    SELECT
        b.* EXCLUDE (relies_on, unmet_scope, vouched_scope),
        t.n,
        t.version,
        t.governs,
        t.governs_from,
        t.replaced_at,
        s.read_text_id,
        s.status,
        s.parts,
        s.wording,
        s.changes_value OR s.changes_negation AS changes_meaning,
        s.context_changed,
        s.status = 'present'
            AND list_has_all(s.context_values, b.relies_on)
            AND resolver.names_all(s.context_names, b.unmet_scope) AS in_place,
        len(b.vouched_scope) > 0 AS scoped,
        NOT resolver.names_all(s.context_names, b.vouched_scope) AS scope_vouched
    FROM query_table(bearings_table) AS b
    JOIN query_table(course_table) AS t USING (source)
    JOIN query_table(sightings_table) AS s
        ON s.passage_id = b.passage_id AND s.text_id = t.first_text_id AND s.seq <= up_to
),

crowded AS (
    SELECT
        *,
        list(parts[1]) FILTER (in_place AND NOT supports) OVER snapshot AS against,
        list(parts[1]) FILTER (in_place AND supports) OVER snapshot AS in_favour
    FROM sighted
    WINDOW snapshot AS (PARTITION BY claim_id, source, n)
),

standing AS (
    SELECT
        * EXCLUDE (in_place, against, in_favour, changes_meaning),
        -- The claim's own words do not support it where someone cited them against it.
        in_place AND NOT (basis = 'quoted' AND resolver.overlaps_any(parts[1], against)) AS stands,
        -- New wording that someone has cited for the claim again is no longer held against it.
        supports AND changes_meaning AND NOT resolver.overlaps_any(parts[1], in_favour) AS undermines
    FROM crowded
)

-- A passage that is out of scope in every version has nothing to say.
SELECT * FROM standing
QUALIFY bool_or(stands) OVER (PARTITION BY claim_id, source, passage_id, citation_id);
