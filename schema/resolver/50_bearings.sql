-- Each claim that is asked about, once for every statement that has its words, with Markdown marks or without.
CREATE OR REPLACE MACRO resolver.spellings(questions_table, up_to) AS TABLE
WITH marked AS MATERIALIZED (
    SELECT DISTINCT statement AS formatted, plain FROM record.restatements WHERE seq <= up_to
),

unmarked AS MATERIALIZED (
    SELECT DISTINCT claim_id, scope_names, coalesce(plain, statement) AS statement
    FROM query_table(questions_table) LEFT JOIN marked ON formatted = statement
)

FROM unmarked
UNION ALL
SELECT claim_id, scope_names, formatted FROM unmarked JOIN marked ON plain = statement;

-- Step 1: the passages that bear on each claim, given as its `spellings`. `unmet_scope` is the
-- part of the claim's scope that the passage's context must name, because no actor has vouched
-- for it. A `rejected` bearing backs nothing, but keeps a judge from finding the passage again.
CREATE OR REPLACE MACRO resolver.bearings(spellings_table, up_to) AS TABLE
WITH cited AS (
    SELECT
        statement,
        url,
        passage_id,
        relies_on,
        'cited' AS basis,
        c.id AS bearing_id,
        stance = 'supports' AS supports,
        assurance,
        judgement,
        NOT counts AS rejected,
        accepted,
        counts AND (approved OR confirmation IS NOT NULL) AS by_person,
        scope_names AS vouched_scope
    FROM resolver.citations(up_to) AS c JOIN record.claims AS claims ON claims.id = c.claim_id
    WHERE counts OR NOT approved AND NOT retracted AND passage_id IS NOT NULL
),

judged AS (
    SELECT
        statement,
        url,
        passage_id,
        relies_on,
        'judged' AS basis,
        id AS bearing_id,
        stance = 'supports' AS supports,
        CASE WHEN approved THEN 'reviewed' ELSE 'judged' END AS assurance,
        judgement,
        retracted OR approved IS false AS rejected,
        approved AND NOT retracted AS by_person,
        -- A general exception holds for a scope that it does not name. A support must name it.
        CASE WHEN NOT supports THEN scope_names END AS vouched_scope
    FROM resolver.judgements(up_to)
    WHERE bears
),

quoted AS (
    SELECT
        statement, url, passage_id, relies_on, 'quoted' AS basis, passage_id AS bearing_id,
        true AS supports, 'quoted' AS assurance, false AS rejected
    FROM resolver.quotations(up_to)
),

offered AS (
    SELECT * REPLACE (resolver.about(coalesce(vouched_scope, [])) AS vouched_scope)
    FROM (FROM cited UNION ALL BY NAME FROM judged UNION ALL BY NAME FROM quoted)
)

SELECT
    q.claim_id,
    url AS source,
    offered.* EXCLUDE (statement, url),
    [pair FOR pair IN resolver.about(q.scope_names) IF NOT list_contains(vouched_scope, pair)]
        AS unmet_scope
FROM query_table(spellings_table) AS q JOIN offered USING (statement)
-- A citation made for one operation says nothing of another, whatever its context names.
WHERE NOT list_has_any(
    [split_part(pair, '=', 1) FOR pair IN unmet_scope],
    [split_part(pair, '=', 1) FOR pair IN vouched_scope]
);
