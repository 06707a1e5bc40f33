"""Reading pages: from bytes to text, quality and dates, and from two texts to their changes.

Everything here is pure. Parsers are imported when a body first needs them.
"""

from evidence_store.reading.changes import compare
from evidence_store.reading.reader import EXTRACTOR, read

__all__ = ["EXTRACTOR", "compare", "read"]
