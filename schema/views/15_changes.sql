-- A text without what any of the patterns matches. In them, ^ and $ are the ends of a block.
CREATE OR REPLACE MACRO resolver.without_noise(words, patterns) AS
trim(regexp_replace(
    list_reduce(
        [coalesce(words, '')] || patterns,
        lambda rest, pattern: regexp_replace(rest, '(?m)' || pattern, '', 'g')
    ),
    '\s+', ' ', 'g'
));

-- Whether the patterns account for all of a change. A block that came, went or moved must be
-- noise and nothing else.
CREATE OR REPLACE MACRO resolver.is_noise(kind, old_words, new_words, patterns) AS
CASE kind
    WHEN 'edited' THEN
        resolver.without_noise(old_words, patterns) = resolver.without_noise(new_words, patterns)
    ELSE regexp_full_match(
        resolver.without_noise(concat_ws(chr(10), old_words, new_words), patterns), '[\s|.,;:!]*'
    )
END;

-- For each text, the blocks that hold a cited, quoted or judged passage, and those that it stands
-- under: its headings, its lead-in and its table's header.
CREATE OR REPLACE MACRO resolver.claimed_blocks(texts_table, up_to) AS TABLE
WITH claimed AS (
    SELECT claim_id, passage_id FROM resolver.citations(up_to) WHERE NOT retracted
    UNION
    SELECT claim_id, passage_id FROM resolver.judgements(up_to) WHERE bears AND NOT retracted
    UNION
    SELECT c.id, q.passage_id FROM resolver.quotations(up_to) AS q
    JOIN record.claims AS c USING (statement)
    WHERE c.seq <= up_to
),

sighted AS (
    SELECT passage_id, text_id, read_text_id, parts FROM record.sightings
    WHERE seq <= up_to AND text_id IN (SELECT text_id FROM query_table(texts_table))
),

holding AS (
    SELECT
        claim_id, s.text_id,
        unnest(string_split(
            concat_ws(chr(10), b.text, b.lead_in, b.table_header, array_to_string(b.headings, chr(10))),
            chr(10)
        )) AS line
    FROM claimed JOIN sighted AS s USING (passage_id)
    JOIN record.texts AS t ON t.id = s.read_text_id
    JOIN record.blocks AS b ON b.seq = t.seq
    WHERE resolver.overlap(s.parts, [[b.start, b.start + length(b.text)]])
)

SELECT DISTINCT * FROM holding WHERE line <> '';

-- Changes, each with the claims that it touches and the rule that ignores it. They come with a
-- unique `key`, their page's `urls`, and the base texts that were compared.
CREATE OR REPLACE MACRO resolver.weighed_changes(changes_table, up_to) AS TABLE
WITH changed_lines AS MATERIALIZED (
    SELECT key, before_text_id AS text_id, unnest(string_split(before, chr(10))) AS line
    FROM query_table(changes_table)
    UNION ALL
    SELECT key, after_text_id, unnest(string_split(after, chr(10))) FROM query_table(changes_table)
),

touched AS (
    SELECT key, list_sort(list(DISTINCT claim_id)) AS claim_ids
    FROM changed_lines JOIN resolver.claimed_blocks('changed_lines', up_to) USING (text_id, line)
    GROUP BY key
),

page_rules AS (
    SELECT urls, seq, id, pattern
    FROM (SELECT DISTINCT urls FROM query_table(changes_table)), record.ignore_rules
    WHERE seq <= up_to AND id NOT IN (FROM resolver.retracted(up_to))
        AND list_bool_or([resolver.covers(prefix, address) FOR address IN urls])
),

matching AS (
    SELECT key, c.kind, c.before, c.after, r.seq, r.id, r.pattern,
        resolver.is_noise(c.kind, c.before, c.after, [r.pattern]) AS suffices
    FROM query_table(changes_table) AS c JOIN page_rules AS r USING (urls)
    WHERE regexp_matches(concat_ws(chr(10), c.before, c.after), '(?m)' || r.pattern)
),

-- One block may have the noise of several rules.
together AS (
    SELECT
        key, kind, before, after, bool_or(suffices) AS one_suffices,
        arg_min(id, (NOT suffices, seq)) AS rule_id, list(pattern ORDER BY seq) AS patterns
    FROM matching GROUP BY key, kind, before, after
),

ignored AS (
    SELECT key, rule_id FROM together
    WHERE one_suffices OR resolver.is_noise(kind, before, after, patterns)
)

SELECT
    c.*,
    coalesce(touched.claim_ids, []) AS claim_ids,
    CASE WHEN touched.claim_ids IS NULL THEN rule_id END AS ignored_by
FROM query_table(changes_table) AS c LEFT JOIN touched USING (key) LEFT JOIN ignored USING (key);

-- The changes from each version of the wanted sources to the next.
CREATE OR REPLACE MACRO resolver.version_changes(sources_table, up_to) AS TABLE
WITH changed_fetches AS (FROM resolver.fetches(sources_table, up_to)),
found_changes AS MATERIALIZED (
    SELECT
        (t.source, t.version, c.n) AS key, t.source AS url, t.version,
        [t.source, t.url, t.final_url] AS urls,
        t.previous_fetched_at AS after_time, t.fetched_at AS by_time,
        t.previous_text_id AS before_text_id, t.base_text_id AS after_text_id, c.* EXCLUDE (seq)
    FROM resolver.timeline('changed_fetches', up_to) AS t
    JOIN record.changes AS c ON c.seq = t.comparison_seq AND NOT t.unchanged
)
SELECT * EXCLUDE (key, urls, before_text_id, after_text_id)
FROM resolver.weighed_changes('found_changes', up_to);
