"""Tell a page's own parts from those that speak of something else.

Links, comments, quotations and teasers for other articles carry dates with the very labels and
markup that the page uses for its own.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from evidence_store.models.texts import Text
from evidence_store.models.urls import web_url
from evidence_store.passages.written_dates import WrittenDate

if TYPE_CHECKING:
    from lxml.html import HtmlElement

TEASER_LENGTH = 800
"""The most text in a teaser: a headline, a summary and a byline."""

SNIPPET_LENGTH = 40
"""Characters by which a line of text is found again in the tree."""

PROSE_LENGTH = 80
"""A longer block is running text, and no headline or byline."""

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_NEVER_TEXT = frozenset({"script", "style", "template", "del", "s", "strike"})
_FOREIGN_TAGS = frozenset({"blockquote", "q", "nav", "select"})
_FOREIGN_NAME = re.compile(
    r"(?<![a-z])(?:comments?(?:list)?|kommentare?|commentaires?|comentarios?|repl(?:y|ies)"
    r"|related|teasers?|recommend\w*|popular|trending|recent|similar|more-(?:stories|news|posts))"
    r"(?![a-z])"
)
_FOREIGN_TYPE = re.compile(r"/(?:Comment|UserComments|Review|Answer|Event|VideoObject|ImageObject)")


class Ownership:
    """Which elements and lines of one page are its own."""

    def __init__(self, tree: HtmlElement, text: Text, url: str) -> None:
        self._tree = tree
        self._text = text
        self._url = url

    def is_this_page(self, link: str) -> bool:
        return _page(link, self._url) in self._addresses

    def disowns(self, line: str, date: WrittenDate) -> bool:
        """Whether this date of this line is found only in parts that are not the page's own."""
        letters, own = self._letters
        # A line that was put together from cells lying apart is found by its date alone.
        for start in (max(0, date.start - SNIPPET_LENGTH), date.start):
            snippet = _letters(line[start : date.end])
            if ends := [match.end() for match in re.finditer(snippet, letters)]:
                return not any(own[end - 1] for end in ends)
        return False

    def elements(self) -> Iterator[HtmlElement]:
        """The page's own elements, in order."""
        return (part for part, own in self._parts if own and not isinstance(part, str))

    @cached_property
    def _addresses(self) -> set[str | None]:
        declared = self._tree.xpath(
            "//link[@rel='canonical']/@href | //meta[@property='og:url']/@content"
        )
        return {_page(link, self._url) for link in [self._url, *declared]} - {None}

    @cached_property
    def _letters(self) -> tuple[str, bytes]:
        """The page's letters and digits, and for each of them whether it is the page's own."""
        runs = [(_letters(part), own) for part, own in self._parts if isinstance(part, str)]
        flags = b"".join(bytes([own]) * len(run) for run, own in runs)
        return "".join(run for run, _ in runs), flags

    @cached_property
    def _parts(self) -> list[tuple[HtmlElement | str, bool]]:
        """Every element and string in document order, with whether it is the page's own."""
        teasers = set(self._teasers())
        parts: list[tuple[HtmlElement | str, bool]] = []
        stack: list[tuple[HtmlElement | str, bool]] = [(self._tree, True)]
        while stack:
            part, own = stack.pop()
            if isinstance(part, str):
                parts.append((part, own))
            elif isinstance(part.tag, str) and part.tag not in _NEVER_TEXT:
                own = own and part not in teasers and not self._is_foreign(part)
                parts += [(part, own), (part.text or "", own)]
                for child in reversed(part):
                    stack += [(child.tail or "", own), (child, own)]
        return parts

    @cached_property
    def _spine(self) -> set[HtmlElement]:
        """The elements around the headline and the main text, whatever they are called."""
        prose = [
            block.text
            for block in self._text.blocks
            if block.main and len(block.text) > PROSE_LENGTH
        ]
        start = _letters(prose[0])[:SNIPPET_LENGTH] if prose else None
        first = (p for p in self._tree.iter("p") if start and start in _letters(p.text_content()))
        headlines = (h for h in self._tree.iter("h1") if not self._leads_elsewhere(h))
        anchors = [next(first, None), next(headlines, None), self._tree.find("body")]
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
            element.tag in _FOREIGN_TAGS
            or bool(_FOREIGN_NAME.search(names))
            or bool(_FOREIGN_TYPE.search(element.get("itemtype", "")))
        )

    def _teasers(self) -> Iterator[HtmlElement]:
        """The small boxes around headlines that lead to other pages."""
        sizes: dict[HtmlElement, int] = {}
        for heading in filter(self._leads_elsewhere, self._tree.iter(*_HEADINGS)):
            for box in heading.iterancestors():
                if box in self._spine or box in sizes:
                    break
                sizes[box] = len(" ".join(box.text_content().split()))
                if sizes[box] > TEASER_LENGTH and box.tag != "article":
                    break
                yield box

    def _leads_elsewhere(self, heading: HtmlElement) -> bool:
        words = heading.text_content().strip()
        links = [*heading.iterancestors("a")]
        links += [link for link in heading.iter("a") if link.text_content().strip() == words]
        return any(not self.is_this_page(link.get("href", "")) for link in links)


def _page(link: str, base: str) -> str | None:
    """An address without the scheme, `www.` and last slash, which sites write as they please."""
    url = web_url(link, base)
    return url and url.partition("://")[2].removeprefix("www.").rstrip("/")


def _letters(text: str) -> str:
    """What survives any handling of spaces and punctuation, and needs no escaping in a pattern."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFC", text))
