-- Every absence, and whether it counts. A judge's lasts until its text is examined again.
CREATE OR REPLACE MACRO resolver.absences(up_to) AS TABLE
SELECT
    a.*,
    approved,
    withdrawn.id IS NOT NULL AS retracted,
    NOT retracted AND coalesce(
        approved, a.judge IS NULL OR resolver.recency(a.seq) >= coalesce(latest, 0)
    ) AS counts,
    CASE WHEN approved THEN 'reviewed' WHEN a.judge IS NULL THEN 'asserted' ELSE 'judged' END
        AS assurance
FROM record.absences AS a
LEFT JOIN resolver.examined(up_to) AS examined USING (claim_id, url, text_id)
LEFT JOIN resolver.reviews(up_to) USING (id)
LEFT JOIN resolver.retracted(up_to) AS withdrawn ON withdrawn.id = a.id
WHERE a.seq <= up_to;

-- The documents of each claim that is held to some sources: claim_id and source.
CREATE OR REPLACE MACRO resolver.documents(claims_table, up_to) AS TABLE
WITH pages AS MATERIALIZED (
    SELECT DISTINCT url AS source, final_url
    FROM record.snapshots
    WHERE seq <= up_to AND id NOT IN (FROM resolver.retracted(up_to)) AND id IN (
        SELECT snapshot_id FROM record.qualities WHERE seq <= up_to AND quality = 'content'
    )
),
names AS (SELECT unnest([source, final_url]) AS url FROM pages),
rated AS MATERIALIZED (FROM resolver.authority('names', up_to)),
held AS MATERIALIZED (
    SELECT DISTINCT claim_id, [pair FOR pair IN scope_names IF resolver.is_hold(pair)] AS holds
    FROM query_table(claims_table)
),
admitted AS (
    SELECT DISTINCT holds, source
    FROM pages
    JOIN rated AS named ON named.url = source
    JOIN rated AS served ON served.url = final_url
    JOIN (SELECT DISTINCT holds FROM held WHERE len(holds) > 0)
        ON resolver.admits(holds, [source, final_url], final_url, served.issuer, served.prefix)
    WHERE 'excluded' NOT IN (named.tier, served.tier)
)

SELECT claim_id, source FROM held JOIN admitted USING (holds);

-- For each question, which of its documents may be in force, and which of those have no absence.
-- It is `silent` if there are some, and an absence stands for them all. `unread_from` is the start
-- of the first announced version or successor for which none stands.
CREATE OR REPLACE MACRO resolver.silences(questions_table, documents_table, up_to) AS TABLE
WITH read_fetches AS MATERIALIZED (FROM resolver.fetches(documents_table, up_to)),
read_timeline AS MATERIALIZED (FROM resolver.timeline('read_fetches', up_to)),
read_course AS MATERIALIZED (FROM resolver.course('read_fetches', 'read_timeline', up_to)),
to_read AS MATERIALIZED (
    SELECT DISTINCT claim_id, as_of, source, scope_names
    FROM query_table(documents_table) JOIN query_table(questions_table) USING (claim_id)
),
servers AS (SELECT final_url AS url FROM read_timeline),

found AS MATERIALIZED (
    SELECT
        q.claim_id, t.source, t.version,
        arg_max(
            {'id': a.id, 'assurance': a.assurance, 'snapshot_id': a.snapshot_id},
            (resolver.assurance_rank(a.assurance), a.seq)
        ) FILTER (a.counts) AS absence
    FROM resolver.spellings(questions_table, up_to) AS q
    JOIN resolver.absences(up_to) AS a USING (statement)
    JOIN read_timeline AS own ON own.id = a.snapshot_id
    -- A text that comes back is as silent as it was.
    JOIN read_timeline AS t ON t.source = own.source AND t.text_id = own.text_id
    WHERE list_has_all(q.scope_names, resolver.about(a.scope_names))
    GROUP BY ALL
    -- Finding it again undoes no review.
    HAVING bool_and(a.approved IS NOT false OR a.retracted) OR bool_or(a.counts AND a.approved)
),

replaced AS (
    SELECT old_url AS source, arg_max(effective_from, seq) AS since
    FROM record.supersessions
    WHERE seq <= up_to AND id NOT IN (FROM resolver.retracted(up_to))
    GROUP BY old_url, new_url
),

announced AS (FROM read_course WHERE governs AND n = first_n AND date_basis <> 'observed'),

in_force AS (
    SELECT
        d.claim_id, d.as_of, d.source, t.version, ours.absence,
        -- The next version may have begun unseen.
        ours.absence IS NOT NULL AND (rival.version IS NULL OR theirs.absence IS NOT NULL)
            AS is_silent,
        [caveat FOR caveat IN [
            CASE WHEN t.via = 'supplied' THEN 'supplied' END, resolver.fetch_caveat(s.failed_fetch)
        ] IF caveat IS NOT NULL] AS caveats,
        least(
            (
                SELECT min(starts_at) FROM announced AS coming
                WHERE coming.source = d.source AND starts_at >= s.announced_for
                    AND coming.fetched_at <= d.as_of AND NOT EXISTS (
                        FROM found
                        WHERE absence IS NOT NULL
                            AND (claim_id, source, version) = (d.claim_id, d.source, coming.version)
                    )
            ),
            (SELECT min(since) FROM replaced WHERE source IN (d.source, t.final_url))
        ) AS unread_from
    FROM to_read AS d
    JOIN resolver.standing('to_read', 'read_course') AS s USING (source, as_of)
    LEFT JOIN read_timeline AS t ON t.source = d.source AND t.n = s.here
    LEFT JOIN read_timeline AS rival ON rival.source = d.source AND rival.n = s.rival.n
    LEFT JOIN found AS ours
        ON (ours.claim_id, ours.source, ours.version) = (d.claim_id, d.source, t.version)
    LEFT JOIN found AS theirs
        ON (theirs.claim_id, theirs.source, theirs.version) = (d.claim_id, d.source, rival.version)
    LEFT JOIN resolver.authority('servers', up_to) AS served ON served.url = t.final_url
    ANTI JOIN replaced ON replaced.source IN (d.source, t.final_url) AND replaced.since <= d.as_of
    -- A document that now redirects to someone else's page is theirs.
    WHERE s.gone_at IS NULL AND (s.unsighted OR s.here IS NOT NULL AND resolver.admits(
        d.scope_names, [t.source, t.url, t.final_url], t.final_url, served.issuer, served.prefix
    ))
)

SELECT
    claim_id,
    as_of,
    bool_and(is_silent) AS silent,
    list(
        {
            'url': source, 'version': version, 'caveats': caveats,
            'absence': CASE WHEN is_silent THEN absence END
        }
        ORDER BY source
    ) AS documents,
    arg_min(absence.assurance, resolver.assurance_rank(absence.assurance)) AS silence_assurance,
    min(unread_from) AS unread_from
FROM in_force
GROUP BY claim_id, as_of;

-- What a matrix's cell says. `caveats` are the verdict's.
CREATE OR REPLACE MACRO resolver.cell(verdict, caveats, silent) AS
CASE
    WHEN verdict = 'verified' THEN 'yes'
    WHEN verdict = 'contradicted' THEN 'no'
    WHEN verdict = 'disputed' THEN 'mixed'
    WHEN silent AND verdict <> 'undetermined' AND NOT list_contains(caveats, 'erased')
        THEN 'not_stated'
    ELSE 'unknown'
END;

-- The cell for each question, with what it rests on.
CREATE OR REPLACE MACRO resolver.cells(questions_table, documents_table, up_to) AS TABLE
SELECT
    claim_id,
    as_of,
    resolver.cell(v.verdict, v.caveats, s.silent) AS answer,
    v.verdict,
    CASE answer WHEN 'not_stated' THEN s.documents[1].url ELSE v.source END AS url,
    CASE answer WHEN 'not_stated' THEN s.documents[1].version ELSE v.version END AS version,
    v.snapshot_id,
    CASE WHEN answer NOT IN ('not_stated', 'unknown') THEN v.exhibit.wording END AS quote,
    CASE answer WHEN 'not_stated' THEN s.silence_assurance WHEN 'unknown' THEN NULL ELSE v.assurance END
        AS assurance,
    CASE WHEN answer IN ('not_stated', 'unknown') THEN s.unread_from ELSE least(
        v.announced_for, CASE WHEN v.successor.since > as_of THEN v.successor.since END
    ) END AS announced_for,
    coalesce(s.documents, []) AS documents
FROM resolver.verdicts(questions_table, up_to, NULL, NULL, NULL, NULL, false) AS v
LEFT JOIN resolver.silences(questions_table, documents_table, up_to) AS s USING (claim_id, as_of)
WHERE coalesce(v.place, 1) = 1;
