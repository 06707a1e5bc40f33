"""The whole store as a DuckDB file, a WARC file or a Parquet dataset."""
