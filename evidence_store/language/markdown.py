"""Taking Markdown marks off a quote, as providers and models put them on."""

import re

_MARKED = re.compile(r"[*_`\[\\<&]|^[^\S\n]*(?:[#>+-]|\d+[.)]\s)|\|\s*:?--", re.MULTILINE)
# Possessive, or a long line of hyphens that is no rule would be tried in every division.
_TABLE_RULE = re.compile(r"^[ \t]*+\|?(?:[ \t]*+:?-{2,}+:?+[ \t]*+\|?)+$", re.MULTILINE)
# Writers mean these as emphasis, though CommonMark does not: free**.** and **Note:**Text.
_LOOSE_EMPHASIS = re.compile(
    r"(?<![*\\])(\*{2,3}|\*(?=[.!?]\*))(?=[^\s*\d])([^*\n]{1,300})(?<=\S)\1"
)
_LOOSE_STOP = re.compile(r"(?<=[^\s_])(_{1,3})([.!?])\1")
# CommonMark would make 234 of 2*3*4, and 5 GB of "> 5 GB".
_SIGN = re.compile(r"(?<=\d)\*(?=\d)|\A>(?= ?[\d$€£¥])")
_STAND_INS = {"*": "\ufdd0", ">": "\ufdd1", "_": "\ufdd2"}  # no characters, so no text has them
_RESTORED = str.maketrans({stand_in: sign for sign, stand_in in _STAND_INS.items()})
# The underscores of `__init__` are its own.
_CODE = re.compile(r"(?<=`)\w[\w.()]*(?=`)")
_MOST_LAYERS = 4


def spellings(quote: str) -> list[str]:
    """The quote as given, then with ever fewer marks. A `*` or `_` may be the page's own.

    Code and escapes can hold more marks, so only the last is the same for every formatting.
    """
    if not _MARKED.search(quote):
        return [quote]
    found = [_CODE.sub(lambda code: code[0].replace("_", _STAND_INS["_"]), quote)]
    while len(found) <= _MOST_LAYERS and _MARKED.search(found[-1]):
        found[-1] = _SIGN.sub(lambda sign: _STAND_INS[sign[0]], found[-1])
        plain = _parsed(found[-1])
        if plain in found:
            plain = _LOOSE_STOP.sub(r"\2", _LOOSE_EMPHASIS.sub(r"\2", plain))
        if plain in found or not plain.strip():
            break
        found.append(plain)
    return [spelling.translate(_RESTORED) for spelling in found]


def _parsed(quote: str) -> str:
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
    return "\n".join(lines)
