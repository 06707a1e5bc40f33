-- A verdict's place in the order that decides within one tier.
CREATE OR REPLACE MACRO resolver.verdict_rank(verdict) AS
list_position(
    ['disputed', 'contradicted', 'verified', 'undetermined', 'superseded', 'not_yet_effective'],
    verdict
);

-- Step 4: one row for each source that has a verdict on a claim. The row with `place` 1 governs.
CREATE OR REPLACE MACRO resolver.decide(
    findings_table, max_age, min_authority, min_assurance, require_review
) AS TABLE
-- Rejecting an outdated citation must not hand the claim to a lesser source. That is the only
-- say that such a citation has.
WITH heard AS (
    SELECT
        *,
        -- A supplied copy verifies nothing beside a source of its tier that the store has seen.
        via = 'supplied' AND verdict = 'verified'
            AND bool_or(via <> 'supplied' AND NOT unsighted) OVER (PARTITION BY claim_id, as_of, tier)
            AS gives_way
    FROM query_table(findings_table)
    QUALIFY NOT exhibit.rejected
        OR bool_or(verdict = 'verified') OVER (PARTITION BY claim_id, as_of)
),

tiered AS (
    SELECT
        *,
        -- A source that had not been seen yet decides only when no other does.
        rank() OVER (
            PARTITION BY claim_id, as_of ORDER BY unsighted, resolver.tier_rank(tier), gives_way
        ) = 1 AS decides,
        [requirement FOR requirement IN [
            CASE WHEN age_us > epoch_us(max_age::INTERVAL) THEN 'too_old' END,
            CASE
                WHEN resolver.tier_rank(tier) > resolver.tier_rank(min_authority)
                    THEN 'authority_too_low'
            END,
            CASE
                WHEN resolver.assurance_rank(exhibit.assurance)
                    < resolver.assurance_rank(min_assurance) THEN 'assurance_too_low'
            END,
            CASE WHEN require_review AND exhibit.assurance <> 'reviewed' THEN 'review_required' END
        ] IF requirement IS NOT NULL] AS unmet
    FROM heard
),

decided AS (
    SELECT
        *,
        CASE
            WHEN bool_or(decides AND verdict = 'verified') OVER claim
                AND bool_or(decides AND (verdict = 'contradicted' OR undermined)) OVER claim
                THEN 'disputed'
            ELSE arg_min(verdict, resolver.verdict_rank(verdict)) FILTER (decides) OVER claim
        END AS outcome
    FROM tiered
    WINDOW claim AS (PARTITION BY claim_id, as_of)
)

SELECT
    * EXCLUDE (verdict, unmet),
    verdict AS source_verdict,
    CASE WHEN outcome = 'verified' THEN unmet ELSE [] END AS unmet,
    row_number() OVER (
        PARTITION BY claim_id, as_of
        ORDER BY
            NOT decides, verdict <> outcome, resolver.tier_rank(tier), verdict <> 'verified',
            len(decided.unmet), -resolver.assurance_rank(exhibit.assurance), exhibit.basis,
            final_url <> source, source
    ) AS place
FROM decided;

-- The whole resolver. A question is a claim_id and an as_of, with the claim's statement,
-- scope_names and has_leads.
CREATE OR REPLACE MACRO resolver.verdicts(
    questions_table, up_to, only_sources, max_age, min_authority, min_assurance, require_review
) AS TABLE
WITH spellings AS MATERIALIZED (FROM resolver.spellings(questions_table, up_to)),
bearings AS MATERIALIZED (
    FROM resolver.bearings('spellings', up_to)
    WHERE only_sources IS NULL OR list_contains(only_sources::VARCHAR[], source)
),
fetches AS MATERIALIZED (FROM resolver.fetches('bearings', up_to)),
timeline AS MATERIALIZED (FROM resolver.timeline('fetches', up_to)),
course AS MATERIALIZED (FROM resolver.course('fetches', 'timeline', up_to)),
asked AS MATERIALIZED (
    SELECT DISTINCT claim_id, as_of, source
    FROM bearings JOIN query_table(questions_table) USING (claim_id)
),
source_standing AS MATERIALIZED (FROM resolver.standing('asked', 'course')),
appearances AS (FROM resolver.appearances('bearings', 'course', up_to)),

hosts AS (SELECT unnest([source, final_url]) AS url FROM timeline),
tiers AS MATERIALIZED (FROM resolver.authority('hosts', up_to)),

-- Authority belongs to whoever served the page, so a redirect cannot lend it to another site.
described AS MATERIALIZED (
    SELECT
        found.*,
        s.here, s.rival, s.unsighted, s.gone_at, s.gone_next, s.failed_fetch, s.announced_for,
        t.id AS snapshot_id,
        t.final_url, t.fetched_at, t.sha256, t.reading_seq, t.via, t.memento_url, t.tool,
        t.version, t.last_n, t.first_seen, t.last_seen, t.governs_from, t.date_basis,
        t.several_dates,
        list_distinct([t.source, t.url, t.final_url]) AS urls,
        greatest(0, epoch_us(found.as_of) - epoch_us(t.last_seen)) AS age_us,
        served.tier, served.issuer, served.rule_id
    FROM resolver.source_verdicts('appearances', 'asked', 'source_standing') AS found
    JOIN source_standing AS s USING (source, as_of)
    JOIN course AS t ON t.source = found.source AND t.n = coalesce(s.here, found.exhibit.n)
    JOIN tiers AS named ON named.url = found.source
    JOIN tiers AS served ON served.url = t.final_url
    JOIN (SELECT DISTINCT claim_id, scope_names FROM spellings) AS q USING (claim_id)
    WHERE 'excluded' NOT IN (named.tier, served.tier) AND resolver.admits(
        q.scope_names, [t.source, t.url, t.final_url], t.final_url, served.issuer, served.prefix
    )
),

findings AS (FROM resolver.succeeded('described', up_to)),
ranked AS MATERIALIZED (
    FROM resolver.decide('findings', max_age, min_authority, min_assurance, require_review)
),

-- A provider's text differs when it has altered what the page says, or kept what the page dropped.
differing_leads AS (
    SELECT claim_id, as_of, min({'call_id': e.call_id, 'wording': e.wording}) AS differing_lead
    FROM ranked AS r
    JOIN record.echoes AS e ON e.passage_id = r.exhibit.passage_id AND e.url = r.source
    WHERE r.place = 1 AND e.seq <= up_to AND r.here IS NOT NULL
        AND coalesce(e.retrieved_at <= as_of, true)
        AND e.call_id NOT IN (FROM resolver.retracted(up_to))
        AND e.status = CASE WHEN r.exhibit.stands_here THEN 'altered' ELSE 'present' END
    GROUP BY claim_id, as_of
),

-- The versions that a judge has searched for a claim.
examined AS (
    SELECT DISTINCT q.claim_id, t.source, t.version
    FROM spellings AS q
    JOIN record.examinations AS e USING (statement, scope_names)
    JOIN timeline AS t ON t.source = e.url AND t.text_id = e.text_id
    WHERE e.seq <= up_to
),

erased AS (
    FROM resolver.erased(
        questions_table, 'asked', 'spellings', 'bearings', 'timeline', 'source_standing', 'tiers',
        up_to, only_sources
    )
)

SELECT
    q.claim_id,
    q.as_of,
    CASE
        WHEN r.outcome IS NULL AND NOT q.has_leads AND erased.claim_id IS NULL THEN 'no_evidence'
        WHEN r.outcome IS NULL THEN 'unverified'
        WHEN r.outcome = 'verified' AND overrules <= resolver.tier_rank(r.tier) THEN 'undetermined'
        WHEN len(r.unmet) > 0 THEN 'unverified'
        ELSE r.outcome
    END AS verdict,
    r.* EXCLUDE (claim_id, as_of),
    r.exhibit.assurance AS assurance,
    (r.age_us // 86400000000)::INTEGER AS age_days,
    differing_lead,
    erased_citation,
    coalesce(r.unmet, []) || [caveat FOR caveat IN [
        CASE
            WHEN r.exhibit.rejected THEN 'rejected'
            WHEN r.exhibit.basis <> 'quoted' AND r.exhibit.assurance <> 'reviewed' THEN 'unreviewed'
        END,
        CASE WHEN r.tier = 'unrated' THEN 'authority_unrated' END,
        CASE
            WHEN r.as_of < r.first_seen OR r.gone_next OR r.rival.n > r.last_n THEN 'not_observed'
        END,
        CASE WHEN r.via = 'supplied' THEN 'supplied' END,
        resolver.fetch_caveat(r.failed_fetch),
        CASE WHEN r.gone_at IS NOT NULL THEN 'source_gone' END,
        CASE
            WHEN r.announced_for IS NOT NULL OR r.successor.since > r.as_of THEN 'change_announced'
        END,
        CASE WHEN r.several_dates THEN 'several_dates' END,
        CASE WHEN NOT r.exhibit.governs THEN 'never_governed' END,
        CASE
            WHEN r.exhibit.stands_here AND r.exhibit.basis <> 'quoted' AND r.exhibit.context_changed
                THEN 'context_changed'
        END,
        CASE
            -- A judge's reading of the new text does not extend a review to it, and misses an
            -- exception that only points back at the passage, as "This does not apply" does.
            WHEN r.source_verdict IN ('verified', 'contradicted') AND r.exhibit.new_wording
                AND (
                    examined.version IS NULL OR r.exhibit.assurance = 'reviewed'
                    OR r.exhibit.context_changed
                )
                THEN 'new_wording'
        END,
        CASE WHEN r.exhibit.scoped AND len(resolver.about(q.scope_names)) = 0 THEN 'scoped' END,
        CASE WHEN r.exhibit.scoped AND r.exhibit.scope_vouched THEN 'scope_vouched' END,
        CASE WHEN r.final_url <> r.source THEN 'redirected' END,
        CASE WHEN differing_lead IS NOT NULL THEN 'lead_differs' END,
        CASE WHEN erased.claim_id IS NOT NULL THEN 'erased' END
    ] IF caveat IS NOT NULL] AS caveats
FROM query_table(questions_table) AS q
LEFT JOIN ranked AS r USING (claim_id, as_of)
LEFT JOIN differing_leads USING (claim_id, as_of)
LEFT JOIN erased USING (claim_id, as_of)
LEFT JOIN examined USING (claim_id, source, version);
