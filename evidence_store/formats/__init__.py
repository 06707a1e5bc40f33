"""File formats: WARC, HAR, saved pages, URL lists, tables, invoices and rate cards."""
