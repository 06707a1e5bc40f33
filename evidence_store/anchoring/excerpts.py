"""A provider's text of a page, set against the page itself."""

import re
from functools import lru_cache
from html import unescape

from rapidfuzz import fuzz

from evidence_store.anchoring.differences import changes_negation, changes_value
from evidence_store.anchoring.document import Document, Span, extent
from evidence_store.anchoring.locating import nearest
from evidence_store.language.markdown import spellings
from evidence_store.language.tokens import clean, fold
from evidence_store.models.passages import Presence
from evidence_store.models.texts import Block, Text

_BLOCK_TAG = re.compile(r"</?(?:p|div|li|tr|h[1-6]|br|ul|ol|table|section|pre)\b[^<>]*>")
_TAG = re.compile(r"</?[a-z][a-z0-9]*\b[^<>]*>")
# `unescape` raises for a number that is too long for `int`.
_OVERLONG_ENTITY = re.compile(r"&(?=#[0-9]{640})")
_BREAK = re.compile(r"\n|\[\.\.\.\]|\.\.\.|…")
# Out of 100. Below this, a sentence with other values is a cut or a different sentence.
_SAME_SENTENCE = 80


@lru_cache(maxsize=16)
def as_document(excerpt: str) -> Document:
    return Document(Text(blocks=tuple(Block(text=line) for line in lines_of(excerpt))))


def lines_of(excerpt: str) -> list[str]:
    """Providers send Markdown, HTML or plain text, and join separate passages with dots."""
    untagged = _TAG.sub("", _BLOCK_TAG.sub("\n\n", spellings(excerpt)[-1]))
    plain = unescape(_OVERLONG_ENTITY.sub("&amp;", untagged))
    lines = (" ".join(clean(line).split()) for line in _BREAK.split(plain))
    return [line for line in lines if line]


def echo(page: Document, span: Span, excerpt: str) -> tuple[Presence, str | None]:
    """Whether an excerpt has a passage's sentences, or has them with another value or negation."""
    ours, theirs = page.cut(extent(page.around(span))), as_document(excerpt)
    if found := next(theirs.find(ours), None):
        return Presence.PRESENT, theirs.cut(found)
    if near := nearest(theirs, ours):
        wording = theirs.cut(near.span)
        if (
            fuzz.ratio(fold(ours), fold(wording)) >= _SAME_SENTENCE
            and (changes_value(ours, wording) or changes_negation(ours, wording))
            and not next(page.find(wording), None)
        ):
            return Presence.ALTERED, wording
    return Presence.ABSENT, None
