"""A sentence that a page backs, but that the answer puts where it says something else."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from urllib.parse import urlsplit

from evidence_store.anchoring.document import Document, Span
from evidence_store.anchoring.locating import Parts
from evidence_store.answers.asides import page_on
from evidence_store.db.reader import Reader
from evidence_store.judging.issuers import site_of, squeezed
from evidence_store.judging.rules.cited import Cited
from evidence_store.judging.rules.parties import is_ordinary, is_place, names_party, with_title
from evidence_store.judging.rules.vetoes import other_subject
from evidence_store.language.negation import negations
from evidence_store.language.stemming import telling_terms
from evidence_store.models.answers import Place, Statement
from evidence_store.models.claims import Evidence, Ruling
from evidence_store.models.passages import Passage
from evidence_store.models.texts import Block, BlockKind

_HOSTS = "SELECT DISTINCT split_part(url, '/', 3) FROM record.snapshots WHERE seq <= $up_to"
_ISSUERS = "SELECT DISTINCT issuer FROM record.authorities WHERE seq <= $up_to AND issuer <> ''"
_USED = "SELECT 1 FROM record.blocks WHERE seq <= $up_to AND regexp_matches(text, $word) LIMIT 1"
_DENIES_A_SECTION = re.compile(r"(?i)(?:(?<!, )\bnot|n['’]t) \w")
_HOST = re.compile(r"(?<![\w.-])[\w-]+(?:\.[\w-]+)+")
_NAMES = [re.compile(rf"\b(?=(\w*[A-Z]\w*(?: [A-Z]\w*){{{more}}}))") for more in (2, 1, 0)]
"""Each run of three, two or one words with capitals."""


class Placement:
    def __init__(self, reader: Reader, links: Iterable[str]) -> None:
        self._reader, self._linked = reader, set(map(_label, links))
        self._page = cache(partial(page_on, reader))
        # This may read every page's text, and each sentence under a heading asks the same.
        self._is_used = cache(lambda word: bool(reader.values(_USED, word=f" {word}s?[ ,]")))

    def fault(self, said: Statement, ruling: Ruling) -> str | None:
        """Of a verified claim."""
        return next(self._faults(said.written or said.claim, said.place, ruling), None)

    def _faults(self, claim: str, place: Place, ruling: Ruling) -> Iterator[str]:
        if not ((found := ruling.governing) and found.passage):
            return
        passage = found.passage
        if not (place.under or place.is_fragment or passage.lead_in):
            return
        page = self._page(found.url, ruling.as_of)
        parts = _places(passage, page) if page else ()
        block = page.around(parts[0])[0].block if page and parts else None
        # A heading such as "No refunds" denies its list's items, but not a sentence of its prose.
        if not (block and block.kind is BlockKind.PARAGRAPH and passage.sentence.endswith(".")):
            yield from _other_sign(claim, place, passage)
        if page:
            yield from self._other_party(claim, place, found, page, block)
            yield from _other_subject(claim, place, parts, page)
            yield from _other_list(claim, place, block, page) if block else ()

    def _other_party(
        self, claim: str, place: Place, found: Evidence, page: Document, block: Block | None
    ) -> Iterator[str]:
        """The nearest words that name anyone whose pages the store has decide."""
        host, title = urlsplit(found.url).hostname or "", page.text.title or ""
        whole = with_title(page)
        near = "\n".join([title, *block.headings, _name(block), block.text]) if block else whole
        for words in (claim, *reversed(place.under)):
            names = self._parties_in(words, is_title=words is not claim)
            for name in names:
                # Terms mention other vendors in passing, which matters where the answer has both.
                text = near if words is not claim and squeezed(name) in self._linked else whole
                if names_party(name, text, host, found.issuer):
                    return
            for name in names if words is not claim else ():
                if not self._is_a_word(name, words, claim):
                    yield f'It stands under "{words}", and {found.url} does not say it of {name}.'

    def _parties_in(self, words: str, *, is_title: bool) -> list[str]:
        """By capitals alone, since grammar finds no names in a title. A title may be a host."""
        hosts = (_label(f"//{host}") for host in _HOST.findall(words) if is_title)
        names = (*hosts, *(name for pattern in _NAMES for name in pattern.findall(words)))
        return [n for n in names if squeezed(n) in self._parties and not self._is_ordinary(n)]

    def _is_ordinary(self, name: str) -> bool:
        """As "Privacy" is, though the store has privacy.com. "Perplexity" only has the shape."""
        return (
            " " not in name
            and is_ordinary(name, acts=True)
            and name not in self._issuers
            and (is_place(name) or self._is_used(name.lower()))
        )

    def _is_a_word(self, name: str, title: str, claim: str) -> bool:
        """As in "Key Takeaways", though the store has key.com. In doubt, it is a name."""
        return bool(
            re.search(rf"^\W*{name} \w|\bthe {name}$", title)
            and squeezed(name) not in self._linked
            and not telling_terms(title) & telling_terms(claim)
            and self._is_used(name.lower())
        )

    @cached_property
    def _issuers(self) -> list[str]:
        return self._reader.values(_ISSUERS)

    @cached_property
    def _parties(self) -> set[str]:
        labels = (_label(f"//{each}") for each in self._reader.values(_HOSTS))
        firsts = (word for each in self._issuers for word in re.findall(r"\w+", each)[:1])
        return {*labels, *map(squeezed, (*firsts, *self._issuers))}


def _other_sign(item: str, place: Place, passage: Passage) -> Iterator[str]:
    """An item that repeats a page's item is denied in both places, or in neither."""
    is_item = place.is_fragment or (passage.lead_in and passage.sentence[:1].islower())
    if not (is_item and set() < telling_terms(item) == telling_terms(passage.sentence)):
        return
    above = [*passage.headings, *filter(None, [passage.lead_in])]
    # A page's first heading is often a slogan, such as "Never miss a deadline".
    theirs = above[1:] or above
    if _denials(place.under, item) != _denials(theirs, passage.sentence):
        yield f'The page has it under "{" > ".join(theirs)}", and only one of the two denies it.'


def _denials(above: Sequence[str], item: str) -> tuple[bool, bool]:
    """By the nearest words, and by those or any further out, as in "Not included > Security"."""
    is_near = bool(negations(" ".join([*above[-1:], item])))
    return is_near, is_near or any(map(_DENIES_A_SECTION.search, above))


def _other_list(item: str, place: Place, block: Block, page: Document) -> Iterator[str]:
    """A page's item, under the name of a neighbouring list that lacks it."""
    if not (place.is_fragment and block.kind is BlockKind.LIST_ITEM):
        return
    lists = defaultdict[str, list[str]](list)
    for each in page.text.quotable:
        if each.kind is block.kind and each.main and each.headings[:-1] == block.headings[:-1]:
            lists[_name(each)].append(each.text)
    ours, said = telling_terms(_name(block)), telling_terms(item)
    claimed = set[str]()
    for words in reversed(place.under):
        claimed |= telling_terms(words)
        named = [name for name in lists if set() < telling_terms(name) - ours <= claimed]
        if any(said <= telling_terms(text) for name in named for text in lists[name]):
            return
        for name in named:
            if not (ours - telling_terms(name)) & (claimed | said):
                yield f'The page has it under "{_name(block)}", and not under "{name}".'


def _other_subject(claim: str, place: Place, parts: Parts, page: Document) -> Iterator[str]:
    for at in reversed(range(len(place.under))) if parts else ():
        cited = Cited(": ".join([*place.under[at:], claim]), page, parts)
        yield from (f'Under "{place.under[at]}", {each.message}.' for each in other_subject(cited))


def _places(passage: Passage, page: Document) -> Parts:
    """Its own first, then any other where the page repeats its sentence."""
    own = Span(passage.start, passage.end)
    spans = sorted(page.find(passage.exact), key=lambda span: span != own)
    wordings = [[each.wording for each in page.around(span)] for span in spans]
    return tuple(span for span, words in zip(spans, wordings, strict=True) if words == wordings[0])


def _label(url: str) -> str:
    return squeezed(site_of(urlsplit(url).hostname or "").partition(".")[0])


def _name(block: Block) -> str:
    """Of its list."""
    return ": ".join(filter(None, [*block.headings[-1:], block.lead_in]))
