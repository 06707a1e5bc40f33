-- The latest parse of each call that is not retracted. An attempt gives way to what came of it.
CREATE OR REPLACE MACRO resolver.parses(up_to) AS TABLE
SELECT * FROM record.parses
WHERE seq <= up_to
    AND call_id NOT IN (FROM resolver.retracted(up_to))
    AND call_id NOT IN (
        SELECT attempt_id FROM record.calls WHERE attempt_id IS NOT NULL AND seq <= up_to
    )
QUALIFY seq = max(seq) OVER (PARTITION BY call_id);
