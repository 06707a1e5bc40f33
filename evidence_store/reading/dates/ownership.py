"""Tell a page's own parts from those that speak of something else.

Links, comments, quotations and teasers for other articles carry dates with the very labels and
markup that the page uses for its own.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from evidence_store.language.written_dates import WrittenDate
from evidence_store.models.texts import BlockKind, Text
from evidence_store.models.urls import web_url
from evidence_store.reading.dates.patterns import ANY_LABEL, document_nouns, pattern
from evidence_store.reading.dates.subjects import is_about_a_thing, is_fact_sheet
from evidence_store.reading.typography import ends_with_colon

if TYPE_CHECKING:
    from lxml.html import HtmlElement

TEASER_LENGTH = 800
"""The most text in a teaser: a headline, a summary and a byline."""

SNIPPET_LENGTH = 40
"""Characters by which a line of text is found again in its element."""

PROSE_LENGTH = 80
"""A longer block is running text, and no headline or byline."""

_TEASER_DEPTH = 8
_MOST_REPEATS = 20
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_NEVER_TEXT = frozenset({"script", "style", "template", "del", "s", "strike"})
_NO_LETTERS = re.compile(r"[\W_]+")
_FOREIGN_TAGS = frozenset({"blockquote", "q", "nav", "select"})
_FOREIGN_NAME = re.compile(
    r"(?<![a-z])(?:comments?(?:list)?|kommentare?|commentaires?|comentarios?|repl(?:y|ies)"
    r"|related|teasers?|recommend\w*|popular|trending|recent|similar|more-(?:stories|news|posts))"
    r"(?![a-z])"
)


class Ownership:
    """Which elements and lines of one page are its own."""

    def __init__(
        self, tree: HtmlElement, text: Text, origins: Sequence[HtmlElement], url: str
    ) -> None:
        self._tree = tree
        self._text = text
        self._origins = origins
        self._holders = set(origins)
        self._url = url
        self._owned: dict[HtmlElement | None, bool] = {None: True}
        self._letters: dict[HtmlElement, tuple[str, bytes]] = {}

    def is_this_page(self, link: str) -> bool:
        return link.startswith("javascript:") or _page(link, self._url) in self._addresses

    def owns(self, element: HtmlElement) -> bool:
        unjudged = []
        part: HtmlElement | None = element
        while part is not None and part not in self._owned:
            unjudged.append(part)
            part = part.getparent()
        own = self._owned[part]
        for part in reversed(unjudged):
            own = self._owned[part] = own and not self._is_foreign(part)
        return own

    def disowns(self, block: int, line: str, date: WrittenDate) -> bool:
        """Whether this date of a block's line stands in a part that is not the page's own."""
        holder = self._origins[block]
        if not self.owns(holder):
            return True
        letters, own = self._letters_of(holder)
        # A line that was put together from cells lying apart is found by its date alone.
        for start in (max(0, date.start - SNIPPET_LENGTH), date.start):
            snippet = _letters(line[start : date.end])
            if ends := list(islice(_ends(snippet, letters), _MOST_REPEATS)):
                return not any(own[end - 1] for end in ends)
        return False

    def links(self, block: int) -> list[str]:
        """The words of the links and buttons in a block."""
        if self._text.blocks[block].kind is BlockKind.ROW:
            return []
        found = islice(self._origins[block].iter("a", "button"), _MOST_REPEATS)
        return [words for link in found if (words := _words(link))]

    def _letters_of(self, holder: HtmlElement) -> tuple[str, bytes]:
        """An element's letters and digits, and for each of them whether it is the page's own."""
        if holder not in self._letters:
            runs = [(_letters(run), self.owns(part)) for run, part in self._runs(holder) if run]
            flags = b"".join(bytes([own]) * len(run) for run, own in runs)
            self._letters[holder] = "".join(run for run, _ in runs), flags
        return self._letters[holder]

    def _runs(self, element: HtmlElement) -> Iterator[tuple[str | None, HtmlElement]]:
        """The strings in an element with their parents, but for those of other blocks."""
        yield element.text, element
        for child in element:
            if child.tag not in _NEVER_TEXT and child not in self._holders:
                yield from self._runs(child)
            yield child.tail, element

    @cached_property
    def _is_article(self) -> bool:
        """A policy's table of facts is about itself, and an article's about its subject."""
        headline = self._tree.find(".//h1")
        return not document_nouns(
            f"{self._text.title} {'' if headline is None else _words(headline)}"
        )

    @cached_property
    def _addresses(self) -> set[str | None]:
        declared = self._tree.xpath(
            "//link[@rel='canonical']/@href | //meta[@property='og:url']/@content"
        )
        return {_page(link, self._url) for link in [self._url, *declared]} - {None}

    @cached_property
    def _spine(self) -> set[HtmlElement]:
        """The elements around the headline and the main text, whatever they are called."""
        blocks = zip(self._text.blocks, self._origins, strict=True)
        prose = [holder for b, holder in blocks if b.main and len(b.text) > PROSE_LENGTH]
        headlines = (h for h in self._tree.iter("h1") if not self._leads_elsewhere(h))
        middle = len(prose) // 2
        anchors = [
            *prose[:1],
            *prose[middle : middle + 1],
            next(headlines, None),
            self._tree.find("body"),
        ]
        return {
            element
            for anchor in anchors
            if anchor is not None
            for element in (anchor, *anchor.iterancestors())
        }

    def _is_foreign(self, element: HtmlElement) -> bool:
        if element.tag == "a":
            link = element.get("href")
            return link is not None and not self.is_this_page(link)
        if element in self._spine:
            return False
        names = f"{element.get('class', '')} {element.get('id', '')}".lower()
        return (
            (element.tag in _FOREIGN_TAGS and not _is_date_box(element))
            or element.tag in _NEVER_TEXT
            or bool(_FOREIGN_NAME.search(names))
            or is_about_a_thing(element)
            or (self._is_article and is_fact_sheet(element))
            or self._is_teaser(element)
        )

    def _is_teaser(self, box: HtmlElement) -> bool:
        """Whether it is a small box around a headline that leads to another page."""
        if box not in self._around_headings:
            return False
        is_small = box.tag == "article" or len(_words(box)) <= TEASER_LENGTH
        return is_small and any(map(self._leads_elsewhere, box.iterdescendants(*_HEADINGS)))

    @cached_property
    def _around_headings(self) -> set[HtmlElement]:
        return {
            box
            for heading in self._tree.iter(*_HEADINGS)
            for box in islice(heading.iterancestors(), _TEASER_DEPTH)
        }

    def _leads_elsewhere(self, heading: HtmlElement) -> bool:
        words = heading.text_content().strip()
        links = [*heading.iterancestors("a")]
        links += [link for link in heading.iter("a") if link.text_content().strip() == words]
        return any(not self.is_this_page(link.get("href", "")) for link in links)


def _is_date_box(element: HtmlElement) -> bool:
    """Markdown has no box but the quotation, so pages set their own date line in one."""
    if element.tag != "blockquote" or element.get("cite") or element.find(".//cite") is not None:
        return False
    above = element.getprevious()
    if above is not None and ends_with_colon(_words(above)):
        return False
    opening = pattern(rf"\W*(?:{ANY_LABEL})")
    return any(opening.match(_words(line)) for line in (element, *element[:2]))


def _page(link: str, base: str) -> str | None:
    """An address without the scheme, `www.` and last slash, which sites write as they please."""
    url = web_url(link, base)
    return url and url.partition("://")[2].removeprefix("www.").rstrip("/")


def _words(element: HtmlElement) -> str:
    return " ".join(element.text_content().split())


def _ends(snippet: str, letters: str) -> Iterator[int]:
    start = -1
    while snippet and (start := letters.find(snippet, start + 1)) >= 0:
        yield start + len(snippet)


def _letters(text: str) -> str:
    """The text without spaces and punctuation, for comparing."""
    return _NO_LETTERS.sub("", unicodedata.normalize("NFC", text))
