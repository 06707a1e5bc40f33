"""Which line breaks end a paragraph, in HTML with <br>, in plain text and in PDFs.

Half a sentence must never pass as a whole one, so in doubt two lines are joined.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evidence_store.reading.typography import BULLETS, ends_sentence, ends_with_colon, marker

# Words that cannot end a sentence, and abbreviations whose full stop does not.
_DANGLING = re.compile(
    r"""(?: [,(/&，、] | \w- | \b(?:
        the|an?|of|to|in|on|for|by|with|from|at|as|and|or|not|no|if|unless|except|than|that|is|are
      | de[rmns]|die|das|eine?[mnrs]?|und|oder|von|für|mit|nicht|keine?
      | l[ea]s?|une?|du|de|et|ou|pour|pas|el|los|del|y|para|por|con
      | (?:[A-Za-z]\.){2,} | (?:Mrs?|Ms|Dr|No|Nr|Art|Abs|vs|bzw|ca|approx|incl|excl)\.
    ))$""",
    re.VERBOSE,
)
_ITEM_END = re.compile(r"(?:[;,；]|\b(?:and|or|und|oder|et|ou|y|o))$")
_FIELD = re.compile(r"[^:：.]{2,30}(?::\s|：)")
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_TAIL = 16


@dataclass(slots=True)
class Line:
    text: str
    full: bool | None = None
    """Whether the next word would not have fitted on it. None where lines have no set width."""
    spaced: bool = False
    """Whether a blank line or a gap comes before it."""
    prominent: bool = False
    """Set off like a title: bold, or larger than the running text."""


def dangles(text: str) -> bool:
    """Whether a text ends where no sentence can."""
    return _DANGLING.search(text[-_TAIL:]) is not None


def line_count(source: str) -> int:
    return max(map(source.count, "\n\r\f"))


def paragraphs(lines: Sequence[Line]) -> Iterator[slice]:
    """The runs of lines that belong together."""
    reaches_stop = _reaches_stop(lines)
    start = 0
    for index in range(1, len(lines)):
        if not _continues(lines[start], lines[index - 1], lines[index], reaches_stop[index]):
            yield slice(start, index)
            start = index
    if lines:
        yield slice(start, len(lines))


def joined(lines: Sequence[Line]) -> str:
    parts = [lines[0].text]
    for line in lines[1:]:
        last = parts[-1]
        hyphenated = last.endswith("-") and last[-2:-1].isalnum()
        unspaced = _UNSPACED.match(last[-1]) and _UNSPACED.match(line.text)
        parts.append(line.text if hyphenated or unspaced else " " + line.text)
    return "".join(parts)


def _continues(first: Line, above: Line, line: Line, reaches_stop: bool) -> bool:
    tail = above.text[-_TAIL:]
    closed = ends_sentence(tail) or ends_with_colon(tail)
    dangling = dangles(tail)
    if marker(first.text) == above.text:
        return True
    if marker(line.text):
        # "(a)" or "30." can also be where a sentence happens to wrap.
        is_item = closed or line.text[0] in BULLETS or line.spaced or _ITEM_END.search(tail)
        is_sibling = not dangling and marker(first.text)[-1:] == marker(line.text)[-1]
        return not (is_item or is_sibling) and (dangling or bool(above.full))
    if dangling:
        return not line.spaced or line.text[0].islower() or tail[-1] != ","
    if line.text[0].islower() and not closed:
        return not line.spaced or bool(above.full) or reaches_stop
    if line.spaced:
        return False
    if line.text[0].islower() and not ends_with_colon(tail):
        return True
    if closed:
        return bool(above.full) and above.prominent == line.prominent
    if above.full:
        return not (first.prominent and above.prominent) or line.prominent
    if above.prominent or line.prominent:
        is_title = above.full is not None and not _FIELD.match(line.text)
        return above.prominent and line.prominent and (reaches_stop or is_title)
    if _FIELD.match(line.text) or (_FIELD.match(above.text) and not tail[-1].islower()):
        return False
    return reaches_stop and not (above is first and marker(first.text) and above.full is False)


def _reaches_stop(lines: Sequence[Line]) -> list[bool]:
    """For each line, whether a sentence ends in it or in the lines that directly follow.

    Addresses, menus and verse have no full stop; a broken sentence has one further on.
    """
    reaches = [False] * len(lines)
    below = False
    for index in reversed(range(len(lines))):
        line = lines[index]
        reaches[index] = below or ends_sentence(line.text) or ends_with_colon(line.text)
        below = reaches[index] and not line.spaced and not marker(line.text)
    return reaches
