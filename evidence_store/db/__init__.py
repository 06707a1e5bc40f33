"""The files of a store and the way to them: locks, the ledger, objects, the inbox and queries."""
