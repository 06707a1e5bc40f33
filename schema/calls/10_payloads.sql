-- Reading what providers sent.

CREATE SCHEMA IF NOT EXISTS payloads;

-- Bytes as JSON, or NULL where they are not JSON in UTF-8.
CREATE OR REPLACE MACRO payloads.as_json(bytes) AS
TRY_CAST(ltrim(TRY(decode(bytes)), chr(65279)) AS JSON);

-- Each webhook delivery that repeats an earlier one, and the first. A signed one comes first.
CREATE OR REPLACE MACRO payloads.redeliveries(up_to) AS TABLE
SELECT
    p.call_id,
    first_value(p.call_id) OVER (
        PARTITION BY p.delivery_id ORDER BY c.signature IS NULL, c.seq
    ) AS duplicate_of
FROM resolver.parses(up_to) AS p JOIN record.calls AS c ON c.id = p.call_id
WHERE p.delivery_id IS NOT NULL
QUALIFY duplicate_of <> p.call_id;
