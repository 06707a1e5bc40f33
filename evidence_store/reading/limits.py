"""How much is read. A body past a limit is refused whole, never read in part."""

MAX_BODY_BYTES = 64 * 1024 * 1024
MAX_PDF_PAGES = 5_000
MAX_PDF_BYTES = 1 << 30
"""Of all its streams, once inflated. One stream may be as large as a body."""
MAX_ZIP_ENTRIES = 10_000
MAX_UNPACKED_BYTES = 256 * 1024 * 1024
"""Of the parts of a DOCX or XLSX that are read. One part may be as large as a body."""
MAX_CELLS = 5_000_000
"""That a workbook's merged areas and conditional formats cover, in rows and columns in use."""
MAX_TAGS = 2_000_000
MAX_LINES = 1_000_000
MAX_MARKDOWN_LINES = 500_000
"""These three are counted before parsing, so that the refusal costs little."""
MAX_NESTING = 500
"""Of HTML elements and JSON values. Browsers stop nesting elements at about this depth."""
MAX_XML_NESTING = 100
MAX_MARKDOWN_NESTING = 100
MAX_TABLE_COLUMNS = 1_000
MAX_BLOCKS = 200_000
MAX_CHARACTERS = 50_000_000
"""Of all blocks with their context, which repeats: a small body can stand for a huge text."""


class Unreadable(Exception):
    """A body is damaged or past a limit. The message is the reason that is stored."""


class Unsupported(Exception):
    """A body is in a format that is not read. The message says which."""


def enforce(limit: int, amount: int, unit: str) -> None:
    if amount > limit:
        raise Unreadable(f"past the limit of {limit:,} {unit}")
