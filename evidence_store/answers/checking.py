"""Checking a whole answer: each claim's verdict, and what the answer leaves unbacked."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache
from urllib.parse import urlsplit

from publicsuffixlist import PublicSuffixList

from evidence_store.answers.drafts import Draft
from evidence_store.claims.citing import Offer, cite
from evidence_store.claims.governing import rule, sources_named, with_candidates
from evidence_store.claims.identity import Claim
from evidence_store.claims.resolving import Demands, Question
from evidence_store.errors import QuoteRefusedError
from evidence_store.models.answers import (
    Check,
    CheckedClaim,
    Statement,
    UnretrievedLink,
    UnsupportedValue,
)
from evidence_store.models.claims import Ruling, Verdict
from evidence_store.models.passages import Hints, Presence
from evidence_store.pages.fetches import last_content, look_up
from evidence_store.pages.history import why_no_content
from evidence_store.pages.locate import locate
from evidence_store.pages.provenance import authority_of
from evidence_store.passages.values import terms, values
from evidence_store.search.index import Index
from evidence_store.storage.reader import Reader
from evidence_store.storage.writer import Writer

# Shorter words in quotation marks are more often a term than a quote.
_QUOTATION = re.compile(r'["“]((?:[^\s"“”]+\s+){3,}[^\s"“”]+?)[.,]?["”]')

Refusals = dict[int, QuoteRefusedError]


def cite_quotes(writer: Writer, draft: Draft, as_of: datetime | None) -> Refusals:
    """Cite each quote that the answer offers. Returns those refused, by the claim's place."""
    refusals = {}
    for at, statement in enumerate(draft.statements):
        if statement.quote and statement.urls:
            offer = Offer(statement.urls[0], statement.quote, as_of=as_of)
            try:
                cite(writer, Claim.of(statement.claim, statement.scope), offer)
            except QuoteRefusedError as refusal:
                refusals[at] = refusal
    return refusals


def check(
    reader: Reader,
    index: Index,
    draft: Draft,
    refusals: Refusals,
    as_of: datetime,
    demands: Demands,
    *,
    allow_uncited: bool,
) -> Check:
    claims = [
        _checked(reader, index, statement, refusals.get(at), as_of, demands)
        for at, statement in enumerate(draft.statements)
        if statement.urls
    ]
    uncited = tuple(statement.claim for statement in draft.statements if not statement.urls)
    unretrieved = tuple(missing_pages(reader, draft.links, as_of))
    unsupported = tuple(_unsupported(claims, uncited))
    backed = bool(claims) and all(claim.ok for claim in claims) and not unretrieved
    verified = [c.governing for c in claims if c.governing and c.verdict is Verdict.VERIFIED]
    cited = authority_of(reader, draft.links)
    return Check(
        ok=backed and (not uncited or (allow_uncited and not unsupported)),
        verdicts=Counter(claim.verdict for claim in claims),
        claims=tuple(claims),
        uncited=uncited,
        unretrieved=unretrieved,
        unsupported_values=unsupported,
        issuers=tuple(sorted({e.issuer or _domain(e.url) for e in verified})),
        cited_issuers=tuple(sorted({row["issuer"] or _domain(url) for url, row in cited.items()})),
        as_of=as_of,
        ledger_position=reader.up_to,
    )


def missing_pages(
    reader: Reader, links: Sequence[str], as_of: datetime | None = None
) -> Iterator[UnretrievedLink]:
    for url in links:
        source, fetches = look_up(reader, url, versions=False)
        if not last_content(fetches, as_of or reader.now):
            yield UnretrievedLink(
                url=url, reason=why_no_content(reader, source, fetches, as_of or reader.now)
            )


def _checked(
    reader: Reader,
    index: Index,
    statement: Statement,
    refusal: QuoteRefusedError | None,
    as_of: datetime,
    demands: Demands,
) -> CheckedClaim:
    """All sources decide the verdict. The answer's own must also be among those that back it."""
    claim = Claim.of(statement.claim, statement.scope)
    everywhere = Question(claim, as_of, demands=demands, has_leads=True)
    there = replace(everywhere, sources=sources_named(reader, list(statement.urls)))
    ruling = rule(reader, everywhere)
    problems = [str(refusal)] if refusal else []
    if not ruling.governing:
        ruling = with_candidates(reader, index, there, ruling)
    elif (
        ruling.verdict is Verdict.VERIFIED
        and ruling.governing.url not in (there.sources or ())
        and rule(reader, replace(there, demands=Demands())).verdict is not Verdict.VERIFIED
    ):
        problems.append(f"{ruling.governing.url} backs this claim. The linked page does not.")
    problems += (f"The answer gives no page for {mark}." for mark in statement.undefined)
    problems += _misquotes(reader, statement, as_of)
    return CheckedClaim(
        **vars(ruling),
        urls=statement.urls,
        quote=statement.quote,
        refusal=refusal.location if refusal else None,
        problems=tuple(problems),
    )


def _misquotes(reader: Reader, statement: Statement, as_of: datetime) -> Iterator[str]:
    for quote in _QUOTATION.findall(statement.claim):
        if any(character.isalnum() for character in quote):
            found = {locate(reader, quote, url, as_of, Hints()).status for url in statement.urls}
            if not found & {Presence.PRESENT, Presence.NO_SNAPSHOT}:
                yield f'The linked page does not have the quoted words "{quote}".'


def _unsupported(
    claims: Sequence[CheckedClaim], uncited: Sequence[str]
) -> Iterator[UnsupportedValue]:
    """A claim's values must be in its own passage. An uncited sentence's may be in anyone's."""
    known = [terms(_context(claim)) for claim in claims]
    anywhere = set().union(*known)
    said = [(claim.claim, own) for claim, own in zip(claims, known, strict=True)]
    for sentence, available in [*said, *((sentence, anywhere) for sentence in uncited)]:
        lacking = {v.key: v.raw for v in values(sentence) if not v.weak and v.key not in available}
        yield from (UnsupportedValue(value=raw, sentence=sentence) for raw in lacking.values())


def _context(ruling: Ruling) -> str:
    """What the page says at the date asked about, in the passage that was cited or is nearest."""
    shown = ruling.governing or next(iter(ruling.candidates), None)
    if not shown or not (passage := shown.passage):
        return ""
    words = [passage.sentence, *(part.exact for part in passage.further)]
    if shown.passage_version not in (None, shown.version):
        words = [shown.current_wording or ""]
    frame = [passage.title, *passage.headings, passage.lead_in, passage.table_header]
    return "\n".join(filter(None, [*frame, *words]))


def _domain(url: str) -> str:
    """docs.example.com and www.example.com are one issuer, but two sites of co.uk are not."""
    host = urlsplit(url).hostname or url
    is_address = ":" in host or host.replace(".", "").isdigit()
    return host if is_address else _suffixes().privatesuffix(host) or host


_suffixes = cache(PublicSuffixList)
