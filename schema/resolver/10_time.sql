-- The `resolver` schema holds the rules that decide every answer, for Python and for any stock
-- client alike. Two conventions run through it:
--
--   up_to     a ledger position. Everything recorded after it is hidden.
--   *_table   the name of a table or CTE in the caller's query, read with query_table().

CREATE SCHEMA IF NOT EXISTS resolver;

-- The version of these rules. Every answer carries it.
CREATE OR REPLACE MACRO resolver.version() AS 2;

-- A time such as 2026-03-01 09:00 in a zone such as Europe/Berlin, in microseconds since 1970.
CREATE OR REPLACE MACRO resolver.in_zone(given, shift) AS
epoch_us((
    (regexp_extract(given, '(.*) ', 1)::TIMESTAMP + to_hours(shift))::VARCHAR
        || regexp_extract(given, ' \S+$')
)::TIMESTAMPTZ);

-- A date or time as an instant, whatever the client's zone. A bare date is the end of that day,
-- and a time without a zone is UTC. It reads fewer forms than times.py does. 03/01/2026 is
-- refused, and so are CST and the hours around a change of the clocks, where DuckDB would guess.
CREATE OR REPLACE MACRO resolver.instant(given) AS
CASE
    WHEN NOT contains(given::VARCHAR, ':') AND regexp_matches(given::VARCHAR, '\d{4}')
        THEN make_timestamptz(epoch_us(coalesce(
            try_strptime(
                trim(given::VARCHAR),
                ['%Y-%m-%d', '%Y/%m/%d', '%d %B %Y', '%d %b %Y', '%B %d, %Y', '%b %d, %Y']
            ),
            error('Write the date ' || given::VARCHAR || ' like 2026-03-01.')
        )) + 86399999999)
    WHEN regexp_full_match(given::VARCHAR, '\d{4}-[\d-]+[T ][\d:.]+ \w+/[\w/-]+') THEN CASE
        WHEN resolver.in_zone(given::VARCHAR, 1) - resolver.in_zone(given::VARCHAR, -1) = 7200000000
            THEN make_timestamptz(resolver.in_zone(given::VARCHAR, 0))
        ELSE error('The clocks change near ' || given::VARCHAR || '. Write it like 2026-03-01 09:30+01:00.')
    END
    WHEN NOT regexp_full_match(
        trim(given::VARCHAR),
        '\d{4}[-/]\d\d?[-/]\d\d?(T| +)([01]?\d|2[0-3]):\d\d(:\d\d(\.\d+)?)?'
        || ' *((?i:Z|UTC|GMT)|[+-][01]\d(:?[0-5]\d)?)?'
    ) THEN error('Write the time ' || given::VARCHAR || ' like 2026-03-01 09:30+01:00.')
    WHEN regexp_matches(given::VARCHAR, ':.*[+-]')
        THEN regexp_replace(
            regexp_replace(trim(given::VARCHAR), ' +([+-])', '\1'),
            '([T ]\d+:\d\d)([+-])', '\1:00\2'
        )::TIMESTAMPTZ
    ELSE make_timestamptz(epoch_us(rtrim(upper(given::VARCHAR), ' ZUTCGM')::TIMESTAMP))
END;

-- The ledger position at a time, or now. A write is seen whole or not at all.
CREATE OR REPLACE MACRO resolver.position_at(known_at) AS (
    SELECT coalesce(max(write_end), 0) AS up_to
    FROM record.ledger
    WHERE known_at IS NULL OR recorded_at <= resolver.instant(known_at)
);

-- The ids of the records that stand retracted.
CREATE OR REPLACE MACRO resolver.retracted(up_to) AS TABLE
SELECT target_id AS id
FROM record.retractions
WHERE seq <= up_to
GROUP BY target_id
HAVING NOT arg_max(restores, seq);

-- Orders records by age. A question may come with rows that are not recorded, such as a judgement
-- that was not saved. They have the position 0, and are newer than all the rest.
CREATE OR REPLACE MACRO resolver.recency(seq) AS
CASE seq WHEN 0 THEN 9223372036854775807 ELSE seq END;
