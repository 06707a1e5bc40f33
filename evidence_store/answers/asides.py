"""Which headings, lead-ins, questions and link labels are claims after all, given the pages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from evidence_store.anchoring.document import Document
from evidence_store.answers.clauses import retells, states
from evidence_store.answers.drafts import Draft
from evidence_store.db.reader import Reader
from evidence_store.language.stemming import prepared
from evidence_store.language.values import Kind, Value, values
from evidence_store.models.answers import Statement
from evidence_store.pages.in_force import on_day
from evidence_store.pages.texts import document

_TITLE_PARTS = re.compile(r" [-–—·|] ")
# With no unit, "Top 5 tips" and "the 2026 terms" count nothing.
_COUNT = re.compile(r"(?!(?:19|20)\d\d |10 )\d[\d,.]*\d [a-z]")

_Figure = tuple[str, str | None]


class LinkedPages:
    """A label is held to its own page, and anything else to all that the answer links."""

    def __init__(self, reader: Reader, draft: Draft, as_of: datetime) -> None:
        self._reader, self._draft, self._as_of = reader, draft, as_of
        self._held: dict[tuple[str, datetime], Document | None] = {}
        self._figures: dict[Document, set[_Figure]] = {}
        # These are checked in their own sentences.
        self._claimed = _figures_in(said.claim for said in draft.statements if said.urls)

    def is_title(self, said: Statement) -> bool:
        return not self._beyond_titles(said)

    def is_claim(self, said: Statement) -> bool:
        pages = self._pages(said)
        sentences = (
            sentence
            for page in pages
            for block in page.text.quotable
            for sentence in block.text.split(". ")
        )
        words = self._beyond_titles(said)
        new = {_figure(each) for each in _asserted(words)}
        new -= set() if said.urls else self._claimed
        for page in pages if new else ():
            if page not in self._figures:
                self._figures[page] = _figures_in([page.text.title or "", page.whole])
            new -= self._figures[page]
        return bool(new) or states(words) or retells(words, sentences)

    def _beyond_titles(self, said: Statement) -> str:
        titles = [page.text.title or "" for page in self._pages(said)]
        known = {_plain(part) for title in titles for part in _TITLE_PARTS.split(title)}
        return " | ".join(p for p in _TITLE_PARTS.split(said.claim) if _plain(p) not in known)

    def _pages(self, said: Statement) -> Sequence[Document]:
        found = (
            self._page(url, said.as_of or self._as_of) for url in said.urls or self._draft.links
        )
        return [page for page in found if page]

    def _page(self, url: str, as_of: datetime) -> Document | None:
        if (url, as_of) not in self._held:
            day = on_day(self._reader, url, as_of)
            fetch = day.chosen(True) or day.chosen(False)
            self._held[url, as_of] = document(self._reader, fetch.text_id) if fetch else None
        return self._held[url, as_of]


def _plain(title: str) -> tuple[str, ...]:
    return tuple(prepared(title).split())


def _asserted(text: str) -> Iterator[Value]:
    for value in values(text):
        is_amount = value.unit or _COUNT.match(text, value.start)
        if value.kind is Kind.NUMBER and not value.weak and is_amount:
            yield value


def _figure(value: Value) -> _Figure:
    """With its unit, so that a fee of $8 does not back 8 days."""
    return value.key, value.unit


def _figures_in(texts: Iterable[str]) -> set[_Figure]:
    found = [value for text in texts for value in values(text)]
    return {*map(_figure, found), *((value.key, None) for value in found)}
