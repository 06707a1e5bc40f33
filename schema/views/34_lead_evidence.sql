-- Each lead's text against our snapshots of its page. Generated text is left out.
CREATE OR REPLACE VIEW lead_evidence AS
WITH all_parses AS (FROM resolver.parses(resolver.position_at(NULL)))
SELECT
    call_id,                            -- The call.
    provider,                           -- The provider.
    retrieved_at,                       -- When the response arrived, if known.
    rank,                               -- The result's place in the response, from 1.
    url,                                -- The page.
    finding,                            -- agrees, mostly_agrees, stale, not_on_page, not_fetched or no_text.
    owner,                              -- Whose fault a stale or missing text likely is: vendor or evidence.
    version,                            -- The version of the page at about the time of the call.
    snapshot_id,                        -- That version's first snapshot.
    sentences,                          -- How many sentences of the lead were looked for.
    found,                              -- How many of them are in that version.
    missing,                            -- One that is not.
    stale_version,                      -- For a stale text: the older version that has it.
    stale_last_seen                     -- When that older version was last seen.
FROM lead_text.lead_evidence('all_parses', resolver.position_at(NULL));
