"""Finding a quote in a text, and following it into other versions. No store."""
