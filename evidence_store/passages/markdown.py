"""Taking Markdown marks off a quote, as providers and models put them on."""

import re

_MARKED = re.compile(r"[*_`\[\\<&]|^[^\S\n]*(?:[#>+-]|\d+[.)]\s)|\|\s*:?--", re.MULTILINE)
# Possessive, or a long line of hyphens that is no rule would be tried in every division.
_TABLE_RULE = re.compile(r"^[ \t]*+\|?(?:[ \t]*+:?-{2,}+:?+[ \t]*+\|?)+$", re.MULTILINE)


def spellings(quote: str) -> list[str]:
    """The quote as given, then without its marks. A `*` or `_` may be the page's own."""
    if not _MARKED.search(quote):
        return [quote]
    from markdown_it import MarkdownIt

    # Strikethrough and HTML are not parsed: they can change what a sentence says.
    parser = MarkdownIt("commonmark", {"html": False})
    lines = []
    for token in parser.parse(_TABLE_RULE.sub("", quote)):
        if token.type in ("fence", "code_block"):
            lines.append(token.content)
        elif token.children:
            words = (c for c in token.children if c.type != "image")
            lines.append("".join(" " if "break" in c.type else c.content for c in words))
    plain = "\n".join(lines)
    return [quote, plain] if plain.strip() and plain != quote else [quote]
