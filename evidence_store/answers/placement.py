"""A sentence that a page backs, but that the answer puts where it says something else."""

import re
from collections.abc import Iterator
from functools import cache, cached_property, partial
from urllib.parse import urlsplit

from evidence_store.anchoring.document import Document, Span
from evidence_store.answers.asides import page_on
from evidence_store.db.reader import Reader
from evidence_store.judging.issuers import site_of
from evidence_store.judging.rules.cited import Cited
from evidence_store.judging.rules.parties import parties_among
from evidence_store.judging.rules.vetoes import other_subject
from evidence_store.language.negation import negations
from evidence_store.language.stemming import common_terms, terms
from evidence_store.models.answers import Place, Statement
from evidence_store.models.claims import Evidence, Ruling
from evidence_store.models.passages import Passage

_HOSTS = "SELECT DISTINCT split_part(url, '/', 3) FROM record.snapshots WHERE seq <= $up_to"
_ISSUERS = "SELECT DISTINCT issuer FROM record.authorities WHERE seq <= $up_to AND issuer <> ''"


class Placement:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._page = cache(partial(page_on, reader))

    def fault(self, said: Statement, ruling: Ruling) -> str | None:
        """Of a verified claim."""
        return next(self._faults(said.written or said.claim, said.place, ruling), None)

    def _faults(self, claim: str, place: Place, ruling: Ruling) -> Iterator[str]:
        if not ((found := ruling.governing) and found.passage):
            return
        yield from _other_sign(claim, place, found.passage)
        if place.under and (page := self._page(found.url, ruling.as_of)):
            yield from self._other_party(claim, place, found, page)
            yield from _other_subject(claim, place, found.passage, page)

    def _other_party(
        self, claim: str, place: Place, found: Evidence, page: Document
    ) -> Iterator[str]:
        """The nearest words that name anyone whose pages the store has decide."""
        host = urlsplit(found.url).hostname or ""
        for words in (claim, *reversed(place.under)):
            named = dict(parties_among(words, self._parties, page, host, found.issuer))
            if any(named.values()):
                return
            if named and words is not claim:
                yield f'It stands under "{words}", and {found.url} never names {min(named)}.'

    @cached_property
    def _parties(self) -> set[str]:
        hosts = (urlsplit(f"//{each}").hostname or "" for each in self._reader.values(_HOSTS))
        labels = {site_of(host).partition(".")[0] for host in hosts}
        issuers = self._reader.values(_ISSUERS)
        return labels | {word for each in issuers for word in re.findall(r"\w+", each.lower())[:1]}


def _other_sign(item: str, place: Place, passage: Passage) -> Iterator[str]:
    """An item that repeats a page's item is denied in both places, or in neither."""
    is_item = place.is_fragment or (passage.lead_in and passage.sentence[:1].islower())
    if is_item and set() < _terms(item) == _terms(passage.sentence):
        ours = "".join(place.under[-1:])
        theirs = passage.lead_in or "".join(passage.headings[-1:])
        if bool(negations(f"{ours} {item}")) != bool(negations(f"{theirs} {passage.sentence}")):
            yield f'The page has it under "{theirs}", and only one of the two denies it.'


def _other_subject(claim: str, place: Place, passage: Passage, page: Document) -> Iterator[str]:
    spans, own = list(page.find(passage.exact)), Span(passage.start, passage.end)
    parts = (own,) if own in spans else tuple(spans[:1])
    for at in reversed(range(len(place.under))) if parts else ():
        cited = Cited(": ".join([*place.under[at:], claim]), page, parts)
        yield from (f'Under "{place.under[at]}", {each.message}.' for each in other_subject(cited))


def _terms(text: str) -> set[str]:
    return set(terms(text)) - common_terms()
