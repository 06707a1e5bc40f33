"""HTML: everything that a reader sees, with the document told apart from the site around it."""

from evidence_store.reading.html.page import read_html

__all__ = ["read_html"]
