-- The watches that stand. `since_seq` is where the source's unbroken run of watches began.
CREATE OR REPLACE MACRO resolver.watches(up_to) AS TABLE
WITH all_watches AS (
    SELECT *, max(seq) FILTER (id IN (FROM resolver.retracted(up_to))) OVER (PARTITION BY url) AS ended
    FROM record.watches WHERE seq <= up_to
)
SELECT * EXCLUDE (ended), min(seq) OVER (PARTITION BY url) AS since_seq
FROM all_watches WHERE seq > coalesce(ended, 0)
QUALIFY seq = max(seq) OVER (PARTITION BY url);

-- The sources that are watched.
CREATE OR REPLACE VIEW watches AS
SELECT
    w.id,
    w.url,
    w.render,
    l.actor,
    l.recorded_at
FROM resolver.watches(resolver.position_at(NULL)) AS w JOIN record.ledger AS l USING (seq);

-- The rules for noise that have not been retracted.
CREATE OR REPLACE VIEW ignore_rules AS
SELECT
    r.id,
    r.prefix,
    r.pattern,
    r.reason,
    l.actor,
    l.recorded_at
FROM record.ignore_rules AS r JOIN record.ledger AS l USING (seq)
WHERE r.id NOT IN (FROM resolver.retracted(resolver.position_at(NULL)));
