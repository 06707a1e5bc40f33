-- What each response and webhook delivery says of a run or a monitor.
CREATE OR REPLACE VIEW job_events AS
SELECT
    provider,                           -- The provider.
    e.kind,
    e.job_id,
    n,                                  -- The event's place among its job's, from 1.
    e.status,
    e.terminal,
    e.signal,
    e.confirms_end,
    e.stop_reason,
    e.stated_at,
    retrieved_at,                       -- When the response or delivery arrived, if known.
    call_id                             -- The response or delivery.
FROM lifecycle.job_events(resolver.position_at(NULL)) AS e;

-- One row for each run or monitor. Those that are `open` may still be costing money.
CREATE OR REPLACE VIEW jobs AS
WITH known_events AS (FROM lifecycle.job_events(resolver.position_at(NULL)))
SELECT
    provider,                           -- The provider.
    kind,                               -- run, monitor or monitor_run.
    job_id,                             -- The provider's id for the job.
    parent_id,                          -- Its monitor or group.
    NOT ended AS open,                  -- True until a final status was read back, or came in a signed delivery.
    state,                              -- open, stop_accepted, stop_ignored, end_unconfirmed or ended.
    status,                             -- Its last known status, in the provider's spelling.
    stop_reason,                        -- Why it stopped, in the provider's words.
    first_seen,                         -- When the first word of it arrived.
    last_seen,                          -- When the last word of it arrived.
    events                              -- How many responses and deliveries tell of it.
FROM lifecycle.jobs('known_events');
