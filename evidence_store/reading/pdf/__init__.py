"""PDF: from the characters as they were drawn to paragraphs and rows."""

from evidence_store.reading.pdf.paragraphs import read_pdf

__all__ = ["read_pdf"]
