-- Bytes as JSON, or NULL where they are not JSON in UTF-8.
CREATE OR REPLACE MACRO resolver.as_json(bytes) AS
TRY_CAST(ltrim(TRY(decode(bytes)), chr(65279)) AS JSON);

-- The day of an instant in UTC, whatever the client's zone.
CREATE OR REPLACE MACRO resolver.utc_day(instant) AS make_timestamp(epoch_us(instant))::DATE;

-- Each webhook delivery that repeats an earlier one, and the first. A signed one comes first.
CREATE OR REPLACE MACRO resolver.redeliveries(up_to) AS TABLE
SELECT
    p.call_id,
    first_value(p.call_id) OVER (
        PARTITION BY p.delivery_id ORDER BY c.signature IS NULL, c.seq
    ) AS duplicate_of
FROM resolver.parses(up_to) AS p JOIN record.calls AS c ON c.id = p.call_id
WHERE p.delivery_id IS NOT NULL
QUALIFY duplicate_of <> p.call_id;
