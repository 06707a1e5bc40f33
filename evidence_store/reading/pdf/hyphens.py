"""A hyphen at the end of a line may belong to the word, or may only break it."""

import re
from collections.abc import Sequence

from evidence_store.reading.drafts import RawBlock
from evidence_store.reading.lines import Line, joined

_HYPHEN = "\ufdd0"
"""Stands for such a hyphen until the whole document is known. No text has this character."""
_BROKEN = re.compile(rf"(\w+-)?\b(\w+){_HYPHEN}(?=(\w+)(-\w)?)")
_SUSPENDED = re.compile(r"(?:and|or|to|und|oder|bis)\s")
_ADDRESS = re.compile(r"(?:://|www\.|@)\S*$|https?:$")
# A text with so many full lines, and hardly a hyphen at their ends, does not break words.
_ENOUGH_LINES = 25


def joined_lines(lines: Sequence[str]) -> str:
    text = lines[0]
    for line in lines[1:]:
        last_word = text[-200:].rpartition(" ")[2]
        if _ADDRESS.search(last_word) and _goes_on(last_word, line):
            text += line
        elif text.endswith("-") and text[-2:-1].isalpha() and line[0].isalpha():
            text = f"{text} {line}" if _SUSPENDED.match(line) else f"{text[:-1]}{_HYPHEN}{line}"
        elif text.endswith(("–", "—", "/")) and text[-2:-1].strip():
            text += line
        else:
            text += joined([Line(text[-2:]), Line(line)])[len(text[-2:]) :]
    return text


def _goes_on(address: str, line: str) -> bool:
    first = line.partition(" ")[0]
    is_more = not first.rstrip(".,;)").isalpha() or (address.endswith(".") and first[0].islower())
    return address[-1] in "/.-_@=?&%#:" and is_more and not first.istitle()


def resolve_hyphens(drafts: Sequence[RawBlock], lines: int) -> None:
    """By how the document spells the word, and its parts, elsewhere."""
    broken = [d for d in drafts if _HYPHEN in d.text or _HYPHEN in (d.table_header or "")]
    if not broken:
        return
    text = " ".join(draft.text for draft in drafts).lower()
    tokens = set(text.split())
    intact = " ".join(token for token in tokens if _HYPHEN not in token)
    words = set(re.findall(r"\w+", intact))
    pairs = set(re.findall(r"\b(?=(\w+)-(\w+))", intact))
    heads, tails = {head for head, _ in pairs}, {tail for _, tail in pairs}
    breaks = [match.group(2, 3) for token in tokens for match in _BROKEN.finditer(token)]
    breaks_words = any(head + tail in words for head, tail in breaks) or (
        lines < _ENOUGH_LINES or len(breaks) > lines / 25
    )

    def stays(match: re.Match[str]) -> bool:
        head, tail = match[2].lower(), match[3].lower()
        if (head, tail) in pairs or head + tail in words:
            return (head, tail) in pairs
        if not (head + tail).isalpha() or (match[3][0].isupper() != match[2].isupper()):
            return True
        is_word = [len(part) > 3 and part in words for part in (head, tail)]
        return (
            not breaks_words
            or head in ("non", "self")
            or all(is_word)
            or bool(match[1] or match[4])
            or (head in heads and (len(head) > 3 or is_word[1]))
            or (tail in tails and len(tail) > 3)
        )

    def resolved(text: str) -> str:
        text = _BROKEN.sub(lambda match: match[0][:-1] + "-" * stays(match), text)
        return text.replace(_HYPHEN, "-")

    for draft in broken:
        draft.text = resolved(draft.text)
        draft.table_header = draft.table_header and resolved(draft.table_header)
