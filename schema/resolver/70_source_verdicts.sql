-- Step 3: what each source says of each claim at each date. `exhibit` is the sighting that shows it.
CREATE OR REPLACE MACRO resolver.source_verdicts(appearances_table, asked_table, standing_table)
AS TABLE
-- A date needs only a few of a long history's appearances: those `here` and in the rival, the last
-- that stood before, the first and last of all, and those that never governed. The two sides meet
-- on a key: `here` for the first kinds, minus `n` for the rival, and 0 for what every date needs.
WITH neighboured AS (
    SELECT *, lag(n) OVER alike AS previous_n, lead(n) OVER alike AS next_n
    FROM query_table(appearances_table)
    WINDOW alike AS (
        PARTITION BY claim_id, source, bearing_id, stands, stands_rejected, governs ORDER BY n
    )
),

offered AS (
    SELECT *, unnest(CASE
        WHEN (stands OR stands_rejected) IS NOT true THEN [n, -n]
        WHEN NOT governs OR previous_n IS NULL OR next_n IS NULL THEN [0]
        ELSE range(n, next_n) || [-n]
    END) AS key
    FROM neighboured
),

wanted AS (
    SELECT *, unnest([here, -rival.n, 0]) AS key
    FROM query_table(asked_table) JOIN query_table(standing_table) USING (source, as_of)
),

placed AS (
    SELECT
        a.*,
        s.as_of,
        s.unsighted,
        s.rival IS NOT NULL AND s.gone_at IS NULL AS in_window,
        coalesce(a.n = s.here AND s.gone_at IS NULL, false) AS is_here,
        coalesce(a.n = s.rival.n, false) AS is_rival,
        -- A version that was withdrawn before its start is past once it has been replaced.
        coalesce(a.n <= s.here OR NOT a.governs AND a.replaced_at <= as_of, false) AS is_past
    FROM offered AS a JOIN wanted AS s USING (claim_id, source, key)
),

shown AS (
    SELECT
        *,
        {
            'n': n, 'version': version, 'basis': basis,
            'citation_id': CASE basis WHEN 'cited' THEN bearing_id END,
            'passage_id': passage_id, 'supports': supports, 'rejected': rejected,
            'assurance': assurance, 'judgement': judgement,
            'text_id': read_text_id, 'parts': parts, 'wording': wording,
            'context_changed': context_changed, 'new_wording': new_wording,
            'scoped': scoped, 'scope_vouched': scope_vouched,
            'governs': governs, 'governs_from': governs_from,
            'stands_here': bool_or(stands AND is_here) OVER bearing,
            'current_wording': max(wording) FILTER (is_here AND status = 'altered') OVER bearing
        } AS sighting,
        -- Of several passages, show the best assured, a cited one before a found one, and so on.
        (
            -resolver.assurance_rank(assurance), assurance = 'reviewed' AND new_wording,
            basis = 'judged', basis, new_wording,
            -coalesce(judgement.score, 0), parts, bearing_id
        ) AS preference,
        -- Beside its own source's support, an altered passage counts only if it once stood.
        bool_or(stands AND is_past) OVER bearing
            OR NOT bool_or(stands AND supports AND is_here)
                OVER (PARTITION BY claim_id, as_of, source) AS may_undermine,
        bool_or(is_here AND NOT stands_rejected) OVER bearing AS has_lapsed
    FROM placed
    WINDOW bearing AS (PARTITION BY claim_id, as_of, source, bearing_id)
),

weighed AS (
    SELECT
        claim_id,
        source,
        as_of,
        any_value(unsighted) AS unsighted,
        any_value(in_window) AND (
            bool_or(stands AND supports AND is_here) <> bool_or(stands AND supports AND is_rival)
            OR bool_or(stands AND NOT supports AND is_here)
                <> bool_or(stands AND NOT supports AND is_rival)
        ) AS unseen_change,
        arg_min(sighting, preference) FILTER (stands AND supports AND is_here) AS support,
        arg_min(sighting, preference) FILTER (stands AND NOT supports AND is_here) AS objection,
        arg_min(sighting, (NOT governs, -n, preference))
            FILTER (stands AND supports AND is_past) AS past,
        arg_min(sighting, (NOT governs, n, preference))
            FILTER (stands AND supports AND NOT is_past) AS future,
        arg_min(sighting, (-n, preference))
            FILTER (stands_rejected AND is_past AND has_lapsed) AS rejected_past,
        arg_min(sighting, (NOT is_here, NOT is_rival, n, preference)) FILTER (stands) AS nearest,
        arg_min(sighting, preference) FILTER (undermines AND is_here AND may_undermine) AS altered
    FROM shown
    GROUP BY claim_id, source, as_of
)

SELECT
    claim_id,
    source,
    as_of,
    CASE
        WHEN unsighted AND nearest IS NOT NULL OR unseen_change THEN 'undetermined'
        WHEN support IS NOT NULL AND objection IS NOT NULL THEN 'disputed'
        WHEN objection IS NOT NULL THEN 'contradicted'
        WHEN support IS NOT NULL THEN 'verified'
        -- Announced terms that were edited before their start are still to come.
        WHEN future IS NOT NULL AND past.governs IS NOT true THEN 'not_yet_effective'
        WHEN past IS NOT NULL OR rejected_past IS NOT NULL THEN 'superseded'
    END AS verdict,
    CASE verdict
        WHEN 'undetermined' THEN nearest
        WHEN 'not_yet_effective' THEN future
        ELSE coalesce(support, objection, past, rejected_past)
    END AS exhibit,
    CASE
        WHEN verdict = 'disputed' THEN objection
        WHEN verdict = 'verified' THEN altered
    END AS counter_exhibit,
    altered IS NOT NULL AND verdict <> 'undetermined' AS undermined
FROM weighed
WHERE verdict IS NOT NULL;

-- The same, after supersessions: a replaced source says `superseded`, or nothing where a
-- successor, however distant, has a verdict.
CREATE OR REPLACE MACRO resolver.succeeded(verdicts_table, up_to) AS TABLE
WITH RECURSIVE replacements AS MATERIALIZED (
    SELECT old_url, new_url, arg_max(effective_from, seq) AS since
    FROM record.supersessions
    WHERE seq <= up_to AND id NOT IN (FROM resolver.retracted(up_to))
    GROUP BY old_url, new_url
),

descendants AS (
    SELECT old_url, new_url, since, 0 AS is_distant FROM replacements
    UNION
    SELECT descendants.old_url, next.new_url, greatest(descendants.since, next.since), 1
    FROM descendants JOIN replacements AS next ON next.old_url = descendants.new_url
),

-- A page that was reached through a redirect goes by either URL.
named AS (
    SELECT claim_id, source, as_of, unnest(urls) AS url, urls,
        flatten(list(urls) OVER (PARTITION BY claim_id, as_of)) AS with_verdicts
    FROM query_table(verdicts_table)
),

successors AS (
    SELECT
        claim_id,
        source,
        as_of,
        min({'since': since, 'url': new_url}) FILTER (is_distant = 0) AS successor,
        bool_or(
            since <= as_of AND list_contains(with_verdicts, new_url)
                AND NOT list_contains(urls, new_url)
        ) AS yields
    FROM named JOIN descendants ON old_url = url
    GROUP BY claim_id, source, as_of
)

SELECT
    v.* EXCLUDE (verdict, undermined, unsighted),
    successor,
    coalesce(successor.since <= as_of, false) AS replaced,
    CASE WHEN replaced THEN 'superseded' ELSE v.verdict END AS verdict,
    v.undermined AND NOT replaced AS undermined,
    v.unsighted AND NOT replaced AS unsighted
FROM query_table(verdicts_table) AS v
LEFT JOIN successors USING (claim_id, source, as_of)
WHERE yields IS NOT true;
