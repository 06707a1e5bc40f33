"""Which headings, lead-ins, questions and link labels are claims after all, given the pages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cached_property

from evidence_store.anchoring.document import Document
from evidence_store.answers import clauses
from evidence_store.db.reader import Reader
from evidence_store.language.stemming import prepared
from evidence_store.language.values import Kind, Value, values
from evidence_store.models.answers import Statement
from evidence_store.models.texts import BlockKind
from evidence_store.pages.in_force import on_day
from evidence_store.pages.texts import document

_TITLE_PARTS = re.compile(r" [-–—·|] ")
_MARKS = re.compile(r"([?？%<>≤≥≠+$¢-¥₠-⃀]|(?<!\w)[-−–](?=[^\w\s]?\d))")
# With no unit, "Top 5 tips", "the 2026 terms" and "Section 12 of the terms" count nothing.
_COUNT = re.compile(r"(?!(?:19|20)\d\d |10 )\d[\d,.]*\d ([a-z]+|[A-Z][a-z]+s\b)")

_Figure = tuple[str, str | None]


class _Page:
    """What a page is searched for, each worked out once for all of an answer's headings."""

    def __init__(self, held: Document) -> None:
        self._held = held
        self._blocks = [block for block in held.text.quotable if block.visibility.may_show]
        self.titles = set(map(_name, _TITLE_PARTS.split(held.text.title or "")))

    @cached_property
    def headings(self) -> set[str]:
        return {_name(block.text) for block in self._blocks if block.kind is BlockKind.HEADING}

    @cached_property
    def figures(self) -> set[_Figure]:
        return _figures_in([self._held.text.title or "", *(block.text for block in self._blocks)])

    @cached_property
    def phrases(self) -> set[clauses.Phrase]:
        texts = (block.text for block in self._held.text.quotable)
        return clauses.phrases_in_prose(s for text in texts for s in re.split(r"(?<=\.) ", text))

    @cached_property
    def words(self) -> str:
        return "\n".join(_plain(block.text) for block in self._blocks)


class LinkedPages:
    """A label is held to its own page, and anything else to all that the answer links."""

    def __init__(
        self, reader: Reader, statements: Sequence[Statement], links: Sequence[str], as_of: datetime
    ) -> None:
        self._reader, self._links, self._as_of = reader, links, as_of
        self._held: dict[tuple[str, datetime], _Page | None] = {}
        # These are checked in their own sentences.
        self._claimed = _figures_in(said.claim for said in statements if said.urls)

    def is_title(self, said: Statement) -> bool:
        return not self._beyond_titles(said)

    def is_claim(self, said: Statement) -> bool:
        pages, words = self._pages(said), self._beyond_titles(said)
        figures = set(map(_figure, _asserted(words))) - (set() if said.urls else self._claimed)
        return (
            clauses.states(words)
            or any(all(each not in page.figures for page in pages) for each in figures)
            or any(
                all(_plain(each) not in page.words for page in pages)
                for each in clauses.denials(words)
            )
            or any(
                each in page.phrases for each in clauses.phrases_in_title(words) for page in pages
            )
        )

    def names_a_section(self, said: Statement) -> bool:
        """A link's words may be a whole heading of its page, such as an article's headline."""
        names = {_name(said.claim), _name(self._beyond_titles(said))}
        return bool(said.urls) and any(names & page.headings for page in self._pages(said))

    def _beyond_titles(self, said: Statement) -> str:
        known = {title for page in self._pages(said) for title in page.titles}
        return " | ".join(p for p in _TITLE_PARTS.split(said.claim) if _name(p) not in known)

    def _pages(self, said: Statement) -> Sequence[_Page]:
        found = (self._page(url, said.as_of or self._as_of) for url in said.urls or self._links)
        return [page for page in found if page]

    def _page(self, url: str, as_of: datetime) -> _Page | None:
        if (url, as_of) not in self._held:
            held = page_on(self._reader, url, as_of)
            self._held[url, as_of] = _Page(held) if held else None
        return self._held[url, as_of]


def page_on(reader: Reader, url: str, as_of: datetime) -> Document | None:
    """The version in force, or else the copy seen then."""
    day = on_day(reader, url, as_of)
    fetch = day.chosen(True) or day.chosen(False)
    return document(reader, fetch.text_id) if fetch else None


def _plain(text: str) -> str:
    """Between spaces, so that only whole words are found in another."""
    return f" {' '.join(prepared(text).split())} "


def _name(title: str) -> str:
    """Its words, and the marks that change what they say: $5 is not €5, nor a question a fact."""
    return "".join(part if n % 2 else _plain(part) for n, part in enumerate(_MARKS.split(title)))


def _asserted(text: str) -> Iterator[Value]:
    for value in values(text):
        count = _COUNT.match(text, value.start)
        before = text[: value.start].rstrip().rpartition(" ")[2]
        is_named = before.isalpha() and not clauses.is_small(before)
        is_amount = value.unit or (count and not (is_named and clauses.is_small(count[1])))
        if value.kind is Kind.NUMBER and not value.weak and is_amount:
            yield value


def _figure(value: Value) -> _Figure:
    """With its unit, so that a fee of $8 does not back 8 days."""
    return value.key, value.unit


def _figures_in(texts: Iterable[str]) -> set[_Figure]:
    found = [value for text in texts for value in values(text)]
    return {*map(_figure, found), *((value.key, None) for value in found)}
