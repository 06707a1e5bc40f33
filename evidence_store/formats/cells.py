"""Text for a spreadsheet's cell."""

# Some spreadsheets also take the full-width signs for the start of a formula.
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def defused(text: str) -> str:
    """An apostrophe before whatever a spreadsheet would run as a formula keeps it text."""
    is_formula = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(_FORMULA_SIGNS)
    return f"'{text}" if is_formula else text
