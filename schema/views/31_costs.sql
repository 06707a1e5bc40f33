-- One row for each thing that can be billed: a call, or a run with all its polls.
CREATE OR REPLACE VIEW costs AS
SELECT
    call_id,                            -- The call, or the poll that knows most of the run's cost.
    provider,                           -- The provider.
    operation,                          -- The operation, such as search.
    account,                            -- A label for the account.
    day,                                -- The day of the call, UTC. NULL when unknown.
    usd,                                -- The cost. NULL when unknown, never zero.
    basis,                              -- provider_reported, list_price_estimate, invoice_verified, unknown or not_incurred.
    reported_usd,                       -- What the provider reported.
    estimated_usd,                      -- What the rate card gives.
    rate_card_date,                     -- The date of that card.
    invoiced_usd                        -- What an invoice charges for this very request.
FROM billing.costs(resolver.position_at(NULL))
WHERE call_id = charged_to;

-- What invoices charge, beside what the same calls were recorded to cost.
CREATE OR REPLACE VIEW reconciliation AS
WITH priced_calls AS MATERIALIZED (FROM billing.priced_calls(resolver.position_at(NULL))),
invoice_items AS MATERIALIZED (FROM billing.invoice_items(resolver.position_at(NULL))),
invoiced_calls AS (FROM billing.invoiced_calls('priced_calls', 'invoice_items'))
SELECT
    invoice_id,                         -- The invoice.
    line,                               -- The first of its lines for this request or period.
    provider,                           -- The provider.
    first_day,                          -- The first day that they cover, UTC.
    last_day,                           -- The last day that they cover.
    operation,                          -- The one operation that they are for.
    request_id,                         -- The one request or run that they are for.
    invoiced_usd,                       -- Their sum.
    calls,                              -- How many recorded calls they cover, a run counting once.
    unknown_calls,                      -- How many of those have neither a reported cost nor an estimate.
    reported_usd,                       -- The sum of the costs that the provider reported.
    estimated_usd,                      -- The sum of the estimates.
    recorded_usd,                       -- The sum of each call's reported cost, or else its estimate.
    difference_usd,                     -- Invoiced less recorded.
    finding                             -- agrees, differs, incomplete (some costs are unknown) or no_calls.
FROM billing.reconciled('priced_calls', 'invoice_items', 'invoiced_calls');
