"""Which source, version and date govern a claim."""
