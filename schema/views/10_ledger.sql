-- One entry for every record, in the order of recording.
CREATE OR REPLACE VIEW ledger AS
SELECT
    seq,                                -- The position in the ledger: 1, 2, 3, without gaps.
    recorded_at,                        -- When it was recorded. Strictly increasing.
    actor,                              -- The name that the caller stated. It is not authenticated.
    kind,                               -- What kind of record it is.
    id,                                 -- The record's id.
    digest                              -- A salted SHA-256 that commits to the record's rows.
FROM record.ledger;

-- Corrections. The latest one for a record says whether it stands.
CREATE OR REPLACE VIEW retractions AS
SELECT
    r.id,
    r.target_id,
    r.restores,
    r.reason,
    l.actor,
    l.recorded_at
FROM record.retractions AS r JOIN record.ledger AS l USING (seq);

-- One row for each erasure.
CREATE OR REPLACE VIEW erasures AS
SELECT
    e.id,
    e.reason,
    l.seq,                              -- Its position in the ledger.
    l.actor,
    l.recorded_at,
    (
        SELECT histogram(kind)
        FROM record.erased JOIN record.ledger ON ledger.seq = erased.entry
        WHERE erased.seq = e.seq
    ) AS records                        -- How many records of each kind it removed.
FROM record.erasures AS e JOIN record.ledger AS l USING (seq);

-- The holds that have not been released.
CREATE OR REPLACE VIEW holds AS
SELECT
    h.id,
    h.target,
    h.reason,
    l.actor,
    l.recorded_at
FROM record.holds AS h JOIN record.ledger AS l USING (seq)
WHERE h.id NOT IN (FROM resolver.retracted(resolver.position_at(NULL)));
