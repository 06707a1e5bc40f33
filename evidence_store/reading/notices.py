"""Pages that stand in for the document: walls, error messages, parked domains and placeholders.

Naming a CAPTCHA or a 404 does not make a page one. A notice addresses the visitor in stock
phrases, and has next to nothing else to say.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from evidence_store.models.texts import BlockKind, Text, Visibility
from evidence_store.passages.sentences import sentences
from evidence_store.reading.document import Document
from evidence_store.reading.stock_phrases import (
    EXPLANATION,
    GATE,
    KINDS,
    SMALL_TALK,
    WIDGET,
    Kind,
    NoticeKind,
)
from evidence_store.reading.typography import ends_sentence

_TITLE_PARTS = re.compile(r"\s+[-|–—·•»]\s+|\s*[|:：]\s*|(?<=[!.])\s+")
_QUOTATION = re.compile(r'"[^"]*"|“[^”]*”|„[^“]*“|«[^»]*»|「[^」]*」')
_LONGEST_LABEL = 80
_LONGEST_EVIDENCE = 120
# How much a page may say besides, by how plainly it declares itself a notice.
_SAID_BESIDE_TITLE = 150
_SAID_BESIDE_TITLE_AND_PHRASE = 400


class Notice(NamedTuple):
    kind: NoticeKind
    evidence: str


def find_notice(document: Document) -> Notice | None:
    """Meant for short pages only."""
    text = document.text
    said = list(_sentences(text))
    if gate := next(filter(GATE.search, said), None):
        return _quoting(Kind.LOGIN_WALL, gate)
    labelled = next(filter(None, map(_labelled, _labels(text))), None)
    phrases = {sentence: notice for sentence in said if (notice := _phrased(sentence))}
    phrased = min(phrases.values(), key=lambda notice: KINDS.index(notice.kind), default=None)
    rest = [sentence for sentence in said if sentence not in phrases and not _labelled(sentence)]
    if any(map(EXPLANATION.search, rest)):
        return None
    substance = sum(len(s) for s in rest if _is_statement(s) and not SMALL_TALK.search(s))
    rows = sum(len(b.text) for b in text.blocks if b.main and b.kind is BlockKind.ROW)
    if labelled and labelled.kind is Kind.PLACEHOLDER and not substance:
        return phrased or labelled
    if labelled and labelled.kind is not Kind.PLACEHOLDER:
        allowed = _SAID_BESIDE_TITLE_AND_PHRASE if phrased else _SAID_BESIDE_TITLE
        if substance + rows <= allowed and (phrased or not substance or _is_marked(document)):
            return labelled
    if phrased and substance + rows == 0:
        return phrased
    if phrased and phrased.kind is not Kind.PLACEHOLDER and len(phrases) > 1:
        return phrased if substance + rows < sum(map(len, phrases)) else None
    return None if substance + rows else _marked(document, said)


def _sentences(text: Text) -> Iterator[str]:
    for block in text.blocks:
        if block.main and block.kind is not BlockKind.CODE:
            for start, end in sentences(block.text):
                yield block.text[start:end].replace("’", "'")


def _labels(text: Text) -> Iterator[str]:
    """The title, the first headings, and the first line."""
    visible = [block for block in text.blocks if block.visibility is Visibility.VISIBLE]
    yield text.title or ""
    yield from [b.text for b in visible if b.main and b.kind is BlockKind.HEADING][:2]
    yield from [b.text for b in visible if b.main and b.kind is not BlockKind.CODE][:1]


def _labelled(label: str) -> Notice | None:
    if len(label) <= _LONGEST_LABEL:
        parts = [part.strip(" .!…。！") for part in _TITLE_PARTS.split(label.replace("’", "'"))]
        for kind in KINDS:
            if any(map(kind.labels.fullmatch, parts)):
                return _quoting(kind, label)
    return None


def _phrased(sentence: str) -> Notice | None:
    if WIDGET.search(sentence) or EXPLANATION.search(sentence):
        return None
    own_words = _QUOTATION.sub("it", sentence)
    return next((_quoting(k, sentence) for k in KINDS if k.phrases.search(own_words)), None)


def _is_statement(sentence: str) -> bool:
    """Not a label, a button or an identifier."""
    words = (
        len(sentence.split())
        if sentence.isascii()
        else max(len(sentence.split()), len(sentence) // 6)
    )
    return words >= (3 if ends_sentence(sentence) else 8)


def _is_marked(document: Document) -> bool:
    return _marked(document, []) is not None


def _marked(document: Document, said: list[str]) -> Notice | None:
    """What the markup gives away, on a page that has nothing to say."""
    tree = document.tree
    if tree is None:
        return None
    if tree.find(".//input[@type='password']") is not None:
        return Notice(Kind.LOGIN_WALL, "the page is a sign-in form")
    if any(map(ends_sentence, said)):
        return None
    for meta in tree.iter("meta"):
        _, has_target, target = meta.get("content", "").partition("=")
        if meta.get("http-equiv", "").lower() == "refresh" and has_target:
            return _quoting(Kind.PLACEHOLDER, f"redirects to {target}")
    if sum(map(len, said)) <= _LONGEST_LABEL:
        markup = " ".join(tree.xpath("//script/text() | //@src | //@id | //@class"))
        markup += " ".join(tree.keys())
        for kind in KINDS:
            if kind.markup and (mark := kind.markup.search(markup)):
                return Notice(kind, f"its markup has {mark[0]}")
    return None


def _quoting(kind: NoticeKind, words: str) -> Notice:
    return Notice(kind, f'"{" ".join(words.split())[:_LONGEST_EVIDENCE]}"')
