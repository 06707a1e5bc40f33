"""The judge that always runs: patterns and word lists, with no model."""
