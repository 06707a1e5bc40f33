"""XML: feeds, documents such as statutes, and data."""
