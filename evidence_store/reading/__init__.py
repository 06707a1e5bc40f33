"""Pure functions from a page's bytes to its text, dates and quality."""
