-- The URL of every page that was asked for or served.
CREATE OR REPLACE VIEW resolver.sources AS
SELECT url AS source                    -- The normalised URL.
FROM record.snapshots
UNION
SELECT final_url AS source FROM record.snapshots;

-- The page's date for each role, by reading.
CREATE OR REPLACE VIEW resolver.chosen_dates AS
SELECT
    seq AS reading_seq,                 -- The reading's ledger entry.
    max(value) FILTER (role = 'published') AS published,    -- When the page says it was published.
    max(value) FILTER (role = 'modified') AS modified,      -- When the page says it was changed.
    max(value) FILTER (role = 'effective') AS effective     -- When the page says it takes effect.
FROM record.dates
WHERE chosen
GROUP BY seq;

-- One row for each fetch of a source, failed or not. Retracted snapshots are left out.
CREATE OR REPLACE VIEW snapshots AS
WITH fetches AS MATERIALIZED (
    FROM resolver.fetches('resolver.sources', resolver.position_at(NULL))
),
timeline AS (FROM resolver.timeline('fetches', resolver.position_at(NULL))),
numbered AS (FROM resolver.numbered('fetches', 'timeline'))
SELECT
    s.id,
    s.url,
    s.final_url,
    s.fetched_at,
    s.http_status,
    s.sha256,
    s.size,
    f.quality,                          -- content, blocked, error, empty, gone, unreachable or doubtful.
    f.reason,                           -- Why it was judged so.
    t.version,                          -- Its version of the source. NULL unless dated content.
    d.published,                        -- When the page says it was published: ISO 8601, cut to its precision.
    d.modified,                         -- When the page says it was changed.
    d.effective,                        -- When the page says it takes effect.
    f.text_id,                          -- Its latest text, to join with blocks.
    s.via,
    s.headers::JSON AS headers,
    s.redirects::JSON AS redirects,
    s.masked,
    l.actor,
    l.recorded_at,
    s.memento_url,
    s.tool,
    s.raw_sha256,
    s.screenshot_sha256
FROM record.snapshots AS s
JOIN fetches AS f ON f.id = s.id AND f.source = s.url
JOIN record.ledger AS l ON l.seq = s.seq
LEFT JOIN numbered AS t ON t.id = s.id AND t.source = s.url
LEFT JOIN resolver.chosen_dates AS d ON d.reading_seq = f.reading_seq;

-- One row for each run of snapshots with the same main wording. A, B, A is three versions.
CREATE OR REPLACE VIEW versions AS
WITH fetches AS (FROM resolver.fetches('resolver.sources', resolver.position_at(NULL))),
timeline AS (FROM resolver.timeline('fetches', resolver.position_at(NULL)))
SELECT
    source AS url,                      -- The source.
    version,                            -- Counts from 1. Adding older snapshots can renumber it.
    first_seen,                         -- Its first snapshot's time.
    last_seen,                          -- Its last snapshot's time.
    governs_from,                       -- When it starts to govern.
    date_basis,                         -- Why then: asserted, stated or observed.
    governs,                            -- False when it was replaced before its start.
    (last_n - first_n + 1)::INTEGER AS snapshots,   -- How many snapshots show it.
    sha256                              -- SHA-256 of its first snapshot's body.
FROM resolver.versions('timeline', resolver.position_at(NULL));

-- One row for each source that was fetched or is cited, also one that was never captured.
CREATE OR REPLACE VIEW sources AS
WITH wanted AS MATERIALIZED (
    SELECT source, source AS url FROM resolver.sources
    UNION
    SELECT url, url FROM resolver.citations(resolver.position_at(NULL)) WHERE NOT retracted
),
fetches AS MATERIALIZED (FROM resolver.fetches('wanted', resolver.position_at(NULL)))
SELECT
    a.url,                              -- The normalised URL.
    a.tier AS authority,                -- Its tier, by the longest rule that covers it.
    a.issuer,                           -- Who publishes there, by that rule.
    count(f.id)::INTEGER AS snapshots,  -- How many fetches are held, failed or not.
    coalesce(max(t.version), 0) AS versions,    -- How many versions. 0 if it was never captured with a time.
    min(t.fetched_at) AS first_seen,    -- Its first content snapshot's time.
    max(t.fetched_at) AS last_seen,     -- Its last content snapshot's time.
    arg_max(f.quality, (f.fetched_at, f.id)) FILTER (f.fetched_at IS NOT NULL) AS last_quality  -- The quality of its last fetch.
FROM resolver.authority('wanted', resolver.position_at(NULL)) AS a
LEFT JOIN fetches AS f ON f.source = a.url
LEFT JOIN resolver.timeline('fetches', resolver.position_at(NULL)) AS t USING (source, id)
GROUP BY ALL;

-- One row for each block of main text that differs from the version before.
CREATE OR REPLACE VIEW changes AS
SELECT
    c.url,                              -- The source.
    c.version,                          -- The version that has the change.
    c.after_time,                       -- The last sighting of the old wording.
    c.by_time,                          -- The first sighting of the new wording.
    c.n,                                -- The change's place among those of its version.
    c.kind,                             -- added, removed, edited or moved.
    c.headings,                         -- The headings above the block.
    c.before,                           -- The earlier wording. NULL when added.
    c.after,                            -- The later wording. NULL when removed.
    c.changes_value,                    -- Whether a number, date, version or identifier changed.
    c.changes_negation,                 -- Whether a negation came or went.
    c.cosmetic,                         -- Whether only spelling, case or punctuation changed.
    c.claim_ids,                        -- The claims with a passage in the block, or under it.
    c.ignored_by                        -- The rule by which it is noise, if any.
FROM resolver.version_changes('resolver.sources', resolver.position_at(NULL)) AS c;

-- The blocks of every text. Joined by line feeds, those with a start make the text.
CREATE OR REPLACE VIEW blocks AS
SELECT
    t.id AS text_id,                    -- The text.
    b.n,                                -- The block's place in its text, from 0.
    b.start,
    b.start + length(b.text)::INTEGER AS "end",     -- The offset after its last character.
    b.kind,
    b.text,
    b.headings,
    b.lead_in,
    b.table_header,
    b.page,
    b.main,
    b.visibility
FROM record.blocks AS b JOIN record.texts AS t USING (seq);

-- Every date that a page states, chosen or not, by each reading of its snapshot.
CREATE OR REPLACE VIEW dates AS
SELECT
    r.snapshot_id,
    r.extractor,
    d.role,
    d.value,
    d.precision,
    d.basis,
    d.raw,
    d.place,
    d.block,
    d.chosen
FROM record.dates AS d JOIN record.readings AS r USING (seq);

-- The text of every source as last seen by `as_of`: url, version, fetched_at, n, headings, text,
-- kind, lead_in, table_header, main and visibility. Struck-out text is left out.
CREATE OR REPLACE MACRO blocks_at(as_of := NULL, known_at := NULL) AS TABLE
WITH known AS MATERIALIZED (SELECT resolver.position_at(known_at) AS up_to),
fetches AS (FROM resolver.fetches('resolver.sources', (FROM known))),
last_seen AS (
    FROM resolver.timeline('fetches', (FROM known))
    WHERE fetched_at <= coalesce(resolver.instant(as_of), resolver.instant(known_at), now())
    QUALIFY n = max(n) OVER (PARTITION BY source)
)
SELECT
    s.source AS url, s.version, s.fetched_at,
    b.n, b.headings, b.text, b.kind, b.lead_in, b.table_header, b.main, b.visibility
FROM last_seen AS s JOIN blocks AS b USING (text_id)
WHERE b.start IS NOT NULL
ORDER BY url, b.n;

-- The text of every source that was in force at `as_of`, in the columns of blocks_at() and
-- governs_from. A source has no rows while it is gone or replaced, or before a version starts.
CREATE OR REPLACE MACRO blocks_in_force(as_of := NULL, known_at := NULL) AS TABLE
WITH known AS MATERIALIZED (SELECT resolver.position_at(known_at) AS up_to),
fetches AS MATERIALIZED (FROM resolver.fetches('resolver.sources', (FROM known))),
timeline AS MATERIALIZED (FROM resolver.timeline('fetches', (FROM known))),
course AS MATERIALIZED (FROM resolver.course('fetches', 'timeline', (FROM known))),
asked AS (
    SELECT source, coalesce(resolver.instant(as_of), resolver.instant(known_at), now()) AS as_of
    FROM resolver.sources
)
SELECT
    s.source AS url, s.version, s.fetched_at,
    b.n, b.headings, b.text, b.kind, b.lead_in, b.table_header, b.main, b.visibility, f.governs_from
FROM resolver.in_force('asked', 'course', (FROM known)) AS f
JOIN timeline AS s ON s.source = f.source AND s.id = f.snapshot_id
JOIN blocks AS b USING (text_id)
WHERE b.start IS NOT NULL
ORDER BY url, b.n;
