"""The files of a store: database, ledger, objects and inbox."""
