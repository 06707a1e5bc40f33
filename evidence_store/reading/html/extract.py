"""trafilatura's opinion of which words are the main text."""

import re
import warnings
from collections.abc import Collection
from copy import copy

from lxml import etree
from lxml.html import HtmlElement

from evidence_store.reading.typography import printable

with warnings.catch_warnings():
    # Its downloader, which is never used here, looks for SOCKS support on import.
    warnings.filterwarnings("ignore", message="SOCKS support")
    import trafilatura

_WORD = re.compile(r"\w+")
_MOSTLY = 0.7
# Its time grows faster than a page's depth and size, so past these the structure decides alone.
_OUTSIZED = f"boolean({'/*' * 80}) or count(//*) > 30000"


class MainWords:
    """The words that trafilatura keeps. It splits and joins blocks in its own way."""

    def __init__(self, tree: HtmlElement, furniture: Collection[HtmlElement]) -> None:
        extracted = printable(_extracted(_without(tree, furniture)))
        lines = [_WORD.findall(line) for line in extracted.splitlines()]
        self._lines = {"".join(words) for words in lines if words}
        self._triples = set(_triples([word for words in lines for word in words]))

    def __contains__(self, text: str) -> bool:
        words = _WORD.findall(text)
        if "".join(words) in self._lines:
            return True
        found = [triple in self._triples for triple in _triples(words)]
        return len(found) > 2 and sum(found) > _MOSTLY * len(found)


def _without(tree: HtmlElement, furniture: Collection[HtmlElement]) -> HtmlElement:
    """A copy with only what is still in question, which on most pages is a small part."""
    pruned = copy(tree)
    for twin in [b for a, b in zip(tree.iter(), pruned.iter(), strict=True) if a in furniture]:
        twin.clear(keep_tail=True)
    etree.strip_elements(pruned, "script", "style", "svg", "meta", "link", with_tail=False)
    return pruned


def _extracted(tree: HtmlElement) -> str:
    if tree.xpath(_OUTSIZED):
        return ""
    # Its slower fallbacks look for text that structure finds anyway.
    return trafilatura.extract(tree, favor_recall=True, fast=True, include_comments=False) or ""


def _triples(words: list[str]) -> list[tuple[str, str, str]]:
    return list(zip(words, words[1:], words[2:], strict=False))
