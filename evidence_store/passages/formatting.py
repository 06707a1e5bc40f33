"""A claim without the Markdown marks that only format it."""

import re

_MARKED = re.compile(r"[*_`\[\\<&]|^(?:[#>+-]|\d+[.)]\s)")
# Before a number these are signs, as in "> 5 GB" and "- 5 degrees".
_BLOCK_MARK = re.compile(r"^(?:#{1,6}|[>*+-]|\d{1,2}[.)])\s+(?![\d$€£¥.]|of\b)")
# Markdown would take these for emphasis, and make 234 of 2*3*4.
_PRODUCT = re.compile(r"(?<=\d)\*(?=\d)")


def unformatted(claim: str) -> str:
    """Marks are taken off until none is left, so that all formattings of a claim end alike."""
    if not _MARKED.search(claim):
        return claim
    from markdown_it import MarkdownIt

    # Strikethrough and HTML are not parsed: they can change what a sentence says.
    source = _PRODUCT.sub(r"\\*", _BLOCK_MARK.sub("", claim))
    [line] = MarkdownIt("commonmark", {"html": False}).parseInline(source)
    words = (token for token in line.children or () if token.type != "image")
    plain = "".join(" " if "break" in token.type else token.content for token in words).strip()
    return unformatted(plain) if 0 < len(plain) < len(claim) else claim
