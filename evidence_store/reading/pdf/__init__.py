"""PDF: from the characters as they were drawn to the paragraphs and rows that a reader sees."""

from evidence_store.reading.pdf.document import read_pdf

__all__ = ["read_pdf"]
