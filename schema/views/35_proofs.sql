-- What each call did and did not prove, in six layers. There is no overall status.
CREATE OR REPLACE VIEW proofs AS
WITH all_parses AS MATERIALIZED (FROM resolver.parses(resolver.position_at(NULL)))
SELECT
    call_id,                            -- The call.
    layer,                              -- transport, contract, evidence, tool, lifecycle or cost.
    name,                               -- The check. In the evidence layer: what was found, such as stale.
    result,                             -- pass, fail, unknown (not settled) or not_run (nothing to check).
    detail,                             -- What was seen, in words.
    owner                               -- For a failure: vendor, adapter, model, evidence or test.
FROM proving.proofs('all_parses', resolver.position_at(NULL));
