-- Whether a passage's context names every value of a scope.
CREATE OR REPLACE MACRO resolver.names_all(context_names, scope) AS
len([pair FOR pair IN scope IF NOT contains(context_names, split_part(pair, '=', 2))]) = 0;

-- Whether a [start, end] span of the one list shares a character with a span of the other.
CREATE OR REPLACE MACRO resolver.overlap(spans, others) AS
coalesce(list_bool_or([
    len([other FOR other IN others IF other[1] < span[2] AND span[1] < other[2]]) > 0
    FOR span IN spans
]), false);

-- Each bearing in each snapshot of its source. It `stands` where its passage is present and in
-- scope, and nothing outranks it.
CREATE OR REPLACE MACRO resolver.appearances(bearings_table, course_table, up_to) AS TABLE
WITH latest_sightings AS (
    FROM record.sightings
    WHERE seq <= up_to AND passage_id IN (SELECT passage_id FROM query_table(bearings_table))
    QUALIFY row_number() OVER (PARTITION BY passage_id, text_id ORDER BY seq DESC) = 1
),

sighted AS MATERIALIZED (
    SELECT
        b.* EXCLUDE (relies_on, unmet_scope, vouched_scope),
        t.id AS snapshot_id,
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
        s.new_wording,
        s.status = 'present'
            AND list_has_all(s.context_values, b.relies_on)
            AND resolver.names_all(s.context_names, b.unmet_scope) AS in_place,
        len(b.vouched_scope) > 0 AS scoped,
        NOT resolver.names_all(s.context_names, b.vouched_scope) AS scope_vouched
    FROM query_table(bearings_table) AS b
    JOIN query_table(course_table) AS t USING (source)
    JOIN latest_sightings AS s ON s.passage_id = b.passage_id AND s.text_id = t.base_text_id
),

-- What else is in place in the same snapshot, by whichever URL it was reached.
crowded AS (
    SELECT
        *,
        list({
            'parts': parts, 'basis': basis, 'supports': supports, 'rejected': rejected,
            'by_person': by_person, 'new_wording': new_wording
        }) FILTER (in_place) OVER (PARTITION BY claim_id, snapshot_id) AS crowd,
        [other FOR other IN crowd IF resolver.overlap(parts, other.parts)] AS same_words
    FROM sighted
),

weighed AS (
    SELECT
        * EXCLUDE (snapshot_id, crowd, same_words, changes_meaning, assurance),
        CASE
            -- The claim's own words do not support it where someone cited them against it.
            WHEN basis = 'quoted' THEN list_bool_or([
                o.basis = 'cited' AND NOT o.supports AND NOT o.rejected FOR o IN same_words
            ])
            -- A judge yields to a person who has ruled on these words, and to the claim's own words.
            WHEN basis = 'judged' AND by_person IS NOT true THEN list_bool_or([
                CASE
                    WHEN o.rejected THEN o.supports = supports
                    ELSE o.supports <> supports AND (o.by_person OR o.basis = 'quoted')
                END
                FOR o IN same_words
            ])
        END AS outranked,
        -- It also yields to a person who had these words on the page before them.
        basis = 'judged' AND by_person IS NOT true AND in_place AND list_bool_or([
            o.by_person AND o.supports <> supports AND NOT o.new_wording FOR o IN crowd
        ]) AS seen_by_person,
        -- New wording that backs the claim again is no longer held against it.
        supports AND changes_meaning
            AND list_bool_or([o.supports AND NOT o.rejected FOR o IN same_words]) IS NOT true
            AS undermines,
        CASE
            WHEN supports AND assurance <> 'reviewed'
                AND list_bool_or([o.basis = 'quoted' FOR o IN same_words]) THEN 'quoted'
            ELSE assurance
        END AS assurance
    FROM crowded
),

standing AS (
    SELECT
        * EXCLUDE (in_place, outranked, seen_by_person, new_wording),
        in_place AND NOT rejected AND outranked IS NOT true
            AND (bool_or(seen_by_person) OVER bearing) IS NOT true AS stands,
        in_place AND rejected AND supports AND accepted IS true AS stands_rejected,
        -- A citer has not seen later texts. A judge has seen none but the one that it examined.
        coalesce(new_wording AND CASE basis
            WHEN 'cited' THEN n > min(n) FILTER (NOT new_wording) OVER bearing
            ELSE basis = 'judged'
        END, false) AS new_wording
    FROM weighed
    WINDOW bearing AS (PARTITION BY claim_id, source, bearing_id)
)

-- A passage that is out of scope in every version has nothing to say.
SELECT * FROM standing
QUALIFY bool_or(stands OR stands_rejected) OVER (PARTITION BY claim_id, source, bearing_id);
