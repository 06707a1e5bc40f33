"""Whether a capture seems to be another page than the document, such as a landing page.

A document that was rewritten from scratch is still a document, or keeps its name or its subject.
"""

import re
from collections import Counter
from math import sqrt

from rapidfuzz import fuzz, process

from evidence_store.models.texts import BlockKind, Text
from evidence_store.reading.outline import first_heading
from evidence_store.reading.typography import ends_sentence, ends_with_colon

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d]+")
_PHRASE = 4
"""Words in a row."""
_NEXT_TO_NOTHING = 0.1
_SAME_NAME = 80
_SAME_SUBJECT = 0.3
_SHORTEST_DOCUMENT = 1500
_FAR_LESS = 4
_LONGEST_STATUS = 500
_MOST_STATEMENTS = 20
_REWORDED = 70
_TERMS = re.compile(r"(?i)\b(?:terms|policy|agreement|conditions|licen[cs]e)\b")
_WITHDRAWN = re.compile(
    r"(?i)\b(?:withdr[ae]w|repealed|rescinded|revoked|superseded|discontinued|replaced by"
    r"|no longer (?:appl|offer|valid|in (?:force|effect)))"
)


class _Outline:
    def __init__(self, text: Text) -> None:
        blocks = [block for block in text.quotable if block.main]
        self.words = _WORD.findall(text.main.casefold())
        self.phrases = set(zip(*(self.words[start:] for start in range(_PHRASE)), strict=False))
        self.heading, self.title = first_heading(blocks), text.title
        self.substance = sum(
            len(block.text)
            for block in blocks
            if block.kind in (BlockKind.ROW, BlockKind.CODE)
            or block.lead_in
            or (block.kind is not BlockKind.HEADING and _is_statement(block.text))
        )
        """Characters of sentences, lists and tables, as against labels and teasers."""
        self.statements = [block.text for block in blocks if _is_statement(block.text)]
        self.is_prose = self.substance * 3 >= len(text.main) * 2


def is_another_page(document: Text, capture: Text) -> bool:
    old, new = _Outline(document), _Outline(capture)
    if not old.substance or len(old.phrases & new.phrases) > _NEXT_TO_NOTHING * len(old.phrases):
        return False
    if new.substance and _is_one_name(old.heading or old.title, new.heading or new.title):
        return False
    is_portal = old.is_prose and _is_portal(new)
    if not is_portal and _is_short_successor(old, new):
        return False
    if new.substance * _FAR_LESS < old.substance or is_portal:
        return len(old.phrases & new.phrases) * 2 <= len(new.phrases)  # else it is what is left
    is_document = new.substance >= min(_SHORTEST_DOCUMENT, _FAR_LESS * old.substance)
    return not (is_document or _is_one_name(old.title, new.title) or _is_one_subject(old, new))


def _is_short_successor(old: _Outline, new: _Outline) -> bool:
    """Other terms, a withdrawal, one of its sentences reworded, or a short page's next state."""
    if not 0 < len(new.statements) <= _MOST_STATEMENTS:
        return False
    is_status = old.substance < _LONGEST_STATUS and old.title and old.title == new.title
    return bool(is_status or _TERMS.search(new.heading or "")) or any(
        _WITHDRAWN.search(statement)
        or process.extractOne(statement, old.statements, scorer=fuzz.ratio, score_cutoff=_REWORDED)
        for statement in new.statements
    )


def _is_statement(text: str) -> bool:
    return (ends_sentence(text) and not text.endswith(("...", "…"))) or ends_with_colon(text)


def _is_portal(page: _Outline) -> bool:
    return not page.is_prose and len(page.words) > 40


def _is_one_name(old: str | None, new: str | None) -> bool:
    if not old or not new:
        return old == new
    return fuzz.token_set_ratio(old.casefold(), new.casefold()) >= _SAME_NAME


def _is_one_subject(old: _Outline, new: _Outline) -> bool:
    """By the cosine of their longer words' counts."""
    a, b = (Counter(w[:6] for w in page.words if len(w) > 4 or w > "\u3000") for page in (old, new))
    lengths = sqrt(sum(n * n for n in a.values()) * sum(n * n for n in b.values()))
    return sum(a[word] * b[word] for word in a) >= _SAME_SUBJECT * lengths
