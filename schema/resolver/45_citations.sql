-- A level's place in the order of assurance, 1 being the least.
CREATE OR REPLACE MACRO resolver.assurance_rank(assurance) AS
list_position(['asserted', 'judged', 'quoted', 'reviewed'], assurance);

-- The records that were reviewed. One rejection outweighs any approvals.
CREATE OR REPLACE MACRO resolver.reviews(up_to) AS TABLE
SELECT target_id AS id, bool_and(approved) AS approved
FROM (
    SELECT target_id, arg_max(approved, seq) AS approved
    FROM record.signoffs
    WHERE seq <= up_to AND id NOT IN (FROM resolver.retracted(up_to))
    GROUP BY target_id, reviewer
)
GROUP BY target_id;

-- When a judge last searched each text for each claim. That replaces what it found before.
CREATE OR REPLACE MACRO resolver.examined(up_to) AS TABLE
SELECT claim_id, url, text_id, max(resolver.recency(seq)) AS latest
FROM record.examinations
WHERE seq <= up_to
GROUP BY claim_id, url, text_id;

-- Every judgement. It is current until its citation is judged again, or its text examined again.
-- One that `bears` counts for its claim by itself or, if it is rejected or retracted, keeps another
-- judge from finding the passage again. A citation's own bears only if it says the opposite.
CREATE OR REPLACE MACRO resolver.judgements(up_to) AS TABLE
SELECT
    j.*,
    {
        'id': j.id, 'judge': j.judge, 'version': judge_version, 'stance': j.stance, 'score': score
    } AS judgement,
    approved,
    withdrawn.id IS NOT NULL AS retracted,
    resolver.recency(j.seq) >= CASE
        WHEN citation_id IS NULL THEN coalesce(examined.latest, 0)
        ELSE max(resolver.recency(j.seq)) OVER (PARTITION BY citation_id)
    END AS is_current,
    j.stance = cited.stance AS agrees,
    accepted AND (is_current OR retracted OR approved IS NOT NULL) AND (
        citation_id IS NULL OR j.stance = 'contradicts' AND NOT agrees
            AND citation_id NOT IN (FROM resolver.retracted(up_to))
    ) AS bears
FROM record.judgements AS j
LEFT JOIN resolver.examined(up_to) AS examined USING (claim_id, url, text_id)
LEFT JOIN resolver.reviews(up_to) USING (id)
LEFT JOIN resolver.retracted(up_to) AS withdrawn ON withdrawn.id = j.id
LEFT JOIN record.citations AS cited ON cited.id = citation_id
WHERE j.seq <= up_to;

-- Every citation, with its passage, its judgement, and whether it counts. It is `accepted` if it
-- would count but for a retraction or a rejection.
CREATE OR REPLACE MACRO resolver.citations(up_to) AS TABLE
WITH reviews AS MATERIALIZED (FROM resolver.reviews(up_to)),

anchors AS (
    FROM record.anchors WHERE seq <= up_to QUALIFY seq = max(seq) OVER (PARTITION BY citation_id)
),

-- Citing a rejected sentence again does not count, for as long as that rejection stands.
inherited AS (
    SELECT citation_id, min(id) AS rejected_as
    FROM (SELECT citation_id, unnest(rejected_as) AS id FROM anchors)
    JOIN reviews USING (id)
    WHERE NOT approved
    GROUP BY citation_id
),

of_citations AS MATERIALIZED (FROM resolver.judgements(up_to) WHERE citation_id IS NOT NULL),

judged AS (FROM of_citations WHERE is_current AND NOT retracted AND approved IS NOT false),

-- To review a judgement that agrees with a citation is to review the citation.
seconded AS (
    SELECT citation_id, bool_and(approved) AS approved FROM of_citations WHERE agrees GROUP BY ALL
),

weighed AS (
    SELECT
        c.*,
        a.passage_id,
        coalesce(j.mismatches, a.mismatches) AS mismatches,
        a.relies_on,
        a.rules,
        j.judgement,
        least(reviews.approved, seconded.approved) AS approved,
        inherited.rejected_as,
        c.id IN (FROM resolver.retracted(up_to)) AS retracted,
        coalesce(j.accepted AND j.agrees, false) AS judge_agrees,
        j.accepted AND NOT j.agrees AS judge_objects,
        a.accepted AS rules_accept
    FROM record.citations AS c
    LEFT JOIN anchors AS a ON a.citation_id = c.id
    LEFT JOIN judged AS j ON j.citation_id = c.id AND j.passage_id = a.passage_id
    LEFT JOIN reviews ON reviews.id = c.id
    LEFT JOIN seconded ON seconded.citation_id = c.id
    LEFT JOIN inherited ON inherited.citation_id = c.id
    WHERE c.seq <= up_to
)

SELECT
    * EXCLUDE (judge_objects, rules_accept),
    coalesce(CASE
        -- Format 1 kept an inherited rejection as a refusal by the rules.
        WHEN rules IS NULL AND NOT rules_accept AND contains(mismatches, '"kind":"rejected"')
            THEN false
        WHEN confirmation IS NOT NULL THEN rules_accept
        -- To drop an objection could verify a claim, so a judge must find the very opposite.
        WHEN stance = 'contradicts' THEN rules_accept AND (approved OR judge_objects IS NOT true)
        WHEN judgement IS NOT NULL THEN judge_agrees OR approved AND mismatches = '[]'
        WHEN judge IS NOT NULL THEN rules_accept AND approved
        ELSE rules_accept
    END, false) AS accepted,
    accepted AND approved IS NOT false AND rejected_as IS NULL AND NOT retracted AS counts,
    CASE WHEN approved THEN 'reviewed' WHEN judge_agrees THEN 'judged' ELSE 'asserted' END
        AS assurance
FROM weighed;

-- The places where a source says a claim word for word, by the latest rules that looked.
CREATE OR REPLACE MACRO resolver.quotations(up_to) AS TABLE
FROM record.quotations
WHERE seq <= up_to
QUALIFY seq = max(seq) OVER (PARTITION BY statement, url, passage_id) AND withdrawn IS NOT true;
