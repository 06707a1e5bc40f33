"""Full-text search. The index is disposable: it follows the ledger, and decides nothing."""
