"""SQL and JSON Schemas. This folder installs as `evidence_store.schema`."""
