"""Recording that a passage supports or contradicts a claim."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from evidence_store import derive
from evidence_store.claims.commands import command
from evidence_store.claims.identity import Claim
from evidence_store.derive.anchors import anchor
from evidence_store.derive.pointers import Pointer
from evidence_store.derive.quotations import append_quotations, sources_quoting
from evidence_store.errors import InputError, QuoteRefusedError
from evidence_store.models.claims import Citation, Stance
from evidence_store.models.passages import (
    Hints,
    Location,
    Mismatch,
    MismatchKind,
    Passage,
    Presence,
)
from evidence_store.models.urls import source_url
from evidence_store.pages.fetches import Fetch, last_content, look_up
from evidence_store.pages.history import why_no_content
from evidence_store.pages.locate import check_words, locate_in
from evidence_store.pages.texts import document
from evidence_store.passages.document import Span
from evidence_store.passages.locating import places
from evidence_store.resolver import inputs
from evidence_store.storage.reader import Reader
from evidence_store.storage.records import Row, derived_id
from evidence_store.storage.writer import Writer
from evidence_store.times import rfc3339

_VERSIONS_SEARCHED = 20


@dataclass(frozen=True)
class Offer:
    """A quote that someone offers for or against a claim."""

    url: str
    quote: str
    stance: Stance = Stance.SUPPORTS
    hints: Hints = field(default_factory=Hints)
    as_of: datetime | None = None
    confirm: str | None = None

    def __post_init__(self) -> None:
        source_url(self.url)
        check_words(self.quote, "quote")
        if self.confirm is not None and not self.confirm.strip():
            raise InputError("--confirm needs a reason: why does the passage back the claim?")


def cite(writer: Writer, claim: Claim, offer: Offer) -> Citation:
    quote, stance, confirm = offer.quote, offer.stance, offer.confirm
    source, fetches = look_up(writer, offer.url)
    fetch, passage, pointer = last_content(fetches, offer.as_of), None, None
    if fetch:
        passage = _passage(writer, fetches, fetch, quote, offer.hints, claim)
        parts = tuple(Span(part.start, part.end) for part in (passage, *passage.further))
        pointer = Pointer(fetch.id, fetch.text_id, parts)
    elif last_content(fetches):
        location = Location(status=Presence.NO_SNAPSHOT, url=source)
        raise QuoteRefusedError(why_no_content(writer, source, fetches, offer.as_of), location)

    row = {
        "claim_id": claim.id,
        "url": source,
        "quote": quote,
        "hints": offer.hints.model_dump_json(exclude_none=True),
        "as_of": offer.as_of,
        "stance": stance,
        "confirmation": confirm,
    }
    id, added = _name(writer, claim, source, quote, row["hints"], stance, confirm, pointer=pointer)
    if added:
        sources = {source} | append_claim(writer, claim)
        writer.append("citation", id, citations=row | {"id": id})
        if pointer:
            anchor(writer, row | {"id": id}, claim.text, pointer)
        derive.after_passages(writer, sources)

    [state] = _states(writer, id)
    mismatches = tuple(Mismatch(**found) for found in json.loads(state["mismatches"] or "[]"))
    if not fetch:
        next_step = f"It counts once a snapshot has the quote: {command('fetch', source)}"
    elif not fetch.fetched_at:
        next_step = f"The saved page has no time, so it governs at none: {command('fetch', source)}"
    elif state["approved"] is False or MismatchKind.REJECTED in (m.kind for m in mismatches):
        next_step = "A reviewer has rejected this passage for the claim. Cite another."
    elif not state["counts"]:
        next_step = "Mend the claim or, if the passage does back it, cite with --confirm REASON."
    else:
        next_step = None
    return Citation(
        id=id,
        claim_id=claim.id,
        url=source,
        stance=stance,
        counts=next_step is None,
        passage=passage,
        mismatches=mismatches,
        added=added,
        next_step=next_step,
    )


def _states(reader: Reader, id: str) -> list[Row]:
    """The citation with an id, as the resolver sees it, if there is one."""
    query = "FROM resolver.citations($up_to) WHERE id = $id"
    return inputs.of_citations(reader, [id]).run(query, id=id)


def _name(writer: Writer, claim: Claim, *said: object, pointer: Pointer | None) -> tuple[str, bool]:
    """The citation's id, and whether it is new.

    Saying the same thing again adds nothing, unless it was retracted, or the page has changed
    around the quote so that the old passage is no longer the one in question.
    """
    id = derived_id("cite", writer.actor, claim.id, *said)
    while earlier := next(iter(_states(writer, id)), None):
        if not earlier["retracted"] and _same_place(writer, earlier["passage_id"], pointer):
            return id, False
        id = derived_id("cite", id)
    return id, True


def _same_place(reader: Reader, passage_id: str | None, pointer: Pointer | None) -> bool:
    if pointer is None or passage_id is None:
        return pointer is None
    return passage_id == pointer.id or bool(
        reader.value(
            """
            SELECT 1 FROM record.sightings AS s JOIN record.sightings AS origin USING (passage_id)
            JOIN record.passages AS p ON p.id = passage_id AND p.text_id = origin.read_text_id
            WHERE passage_id = $passage AND s.read_text_id = $text AND s.status = 'present'
                AND s.parts = $parts AND s.context_values = origin.context_values
            """,
            passage=passage_id,
            text=pointer.text_id,
            parts=[list(part) for part in pointer.parts],
        )
    )


def append_claim(writer: Writer, claim: Claim) -> set[str]:
    """Record the claim if it is new, and return the sources that may quote it."""
    if writer.held("claims", [claim.id]):
        return set()
    writer.append("claim", claim.id, claims=claim.row)
    _, quoting = sources_quoting(writer, claim.text)
    append_quotations(writer, claim.statement, claim.text, quoting)
    return {fetch.source for fetch in quoting}


def _passage(
    reader: Reader, fetches: Sequence[Fetch], fetch: Fetch, quote: str, hints: Hints, claim: Claim
) -> Passage:
    location = locate_in(document(reader, fetch.text_id), fetch, quote, hints, claim.scope)
    if location.status is Presence.PRESENT and location.passage and not location.ambiguous:
        return location.passage
    if location.occurrences:
        fault = "is on the page more than once" if location.ambiguous else "is not in that context"
        message = (
            f"The quote {fault}. Quote more of it, or pick a place with --heading, --prefix, "
            "--suffix or --occurrence."
        )
    elif seen_at := _last_seen(reader, fetches, quote):
        message = (
            "The quote is not in this version of the page, but another version has it. "
            f"To cite that one, add --as-of {rfc3339(seen_at)}."
        )
    else:
        message = "The quote is not on the page. Quote the page's own words."
    if location.nearest:
        message += f' The nearest is: "{location.nearest}"'
    raise QuoteRefusedError(message, location)


def _last_seen(reader: Reader, fetches: Sequence[Fetch], quote: str) -> datetime | None:
    last_of_each = list({fetch.version: fetch for fetch in fetches if fetch.version}.values())
    for fetch in reversed(last_of_each[-_VERSIONS_SEARCHED:]):
        if places(document(reader, fetch.text_id), quote):
            return fetch.fetched_at
    return None
