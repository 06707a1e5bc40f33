"""Recording that a passage supports or contradicts a claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from evidence_store import derive
from evidence_store.anchoring.document import Span
from evidence_store.anchoring.locating import Parts, joined, places
from evidence_store.anchoring.pointing import point_at
from evidence_store.claims.evidence import mismatches_of
from evidence_store.claims.examining import judge_citation
from evidence_store.claims.opinions import Opinions
from evidence_store.claims.questions import Claim
from evidence_store.db import queries
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row, derived_id
from evidence_store.db.statements import append_restatement
from evidence_store.db.writer import Writer
from evidence_store.derive.anchors import anchor
from evidence_store.derive.pointers import Pointer
from evidence_store.derive.quotations import append_quotations, sources_quoting
from evidence_store.derive.sightings import SPLICE
from evidence_store.errors import InputError, QuoteRefusedError
from evidence_store.models.captures import Quality
from evidence_store.models.claims import Citation, Stance
from evidence_store.models.passages import Hints, Location, MismatchKind, Passage, Presence
from evidence_store.models.urls import source_url
from evidence_store.pages.history import why_no_content
from evidence_store.pages.locate import check_words, locate_in
from evidence_store.pages.naming import look_up
from evidence_store.pages.next_steps import command
from evidence_store.pages.snapshots import Fetch, fetches_of, last_content, needs_browser
from evidence_store.pages.texts import document, read_ahead
from evidence_store.times import rfc3339
from evidence_store.web.archives.trust import Trusted

MOST_QUOTES = 20
_VERSIONS_SEARCHED = 20


@dataclass(frozen=True)
class Offer:
    """One quote, or several of one page, that someone offers for or against a claim."""

    url: str
    quotes: Sequence[str]
    stance: Stance = Stance.SUPPORTS
    hints: Hints = field(default_factory=Hints)
    as_of: datetime | None = None
    confirm: str | None = None

    def __post_init__(self) -> None:
        source_url(self.url)
        if not 0 < len(self.quotes) <= MOST_QUOTES:
            raise InputError(
                f"A citation has from 1 to {MOST_QUOTES} quotes. Give them with --quote."
            )
        for quote in self.quotes:
            check_words(quote, "quote")
        if self.confirm is not None and not self.confirm.strip():
            raise InputError("--confirm needs a reason: why does the passage back the claim?")


class Cited(NamedTuple):
    id: str
    added: bool
    source: str
    fetch: Fetch | None
    pointer: Pointer | None


def cite_all(
    writer: Writer, offers: Sequence[tuple[Claim, Offer]], judge: str | None
) -> list[Cited | QuoteRefusedError]:
    """Record each citation, or say why its quote is refused. The judge is not asked yet."""
    held = fetches_of(writer, (source_url(offer.url) for _, offer in offers))
    read_ahead(writer, {fetch.source: fetch.text_id for fetch in held if fetch.is_content}.values())
    states = _states(writer, [claim for claim, _ in offers])
    results: list[Cited | QuoteRefusedError] = []
    new: dict[str, tuple[Claim, Row, Pointer | None]] = {}
    for claim, offer in offers:
        try:
            source, fetch, pointer = _placed(writer, claim, offer)
        except QuoteRefusedError as refusal:
            results.append(refusal)
            continue
        row = {
            "claim_id": claim.id,
            "url": source,
            "quote": SPLICE.join(offer.quotes),
            "hints": offer.hints.model_dump_json(exclude_none=True),
            "stance": offer.stance,
            "confirmation": offer.confirm,
        }
        id = _name(writer, states, *row.values(), pointer=pointer)
        results.append(Cited(id, id not in states, source, fetch, pointer))
        if id not in states:
            states[id] = {"retracted": False, "passage_id": pointer and pointer.id}
            quotes = offer.quotes if len(offer.quotes) > 1 else None
            new[id] = claim, row | {"id": id, "as_of": offer.as_of, "quotes": quotes}, pointer
    sources = append_claims(writer, [claim for claim, _, _ in new.values()])
    for id, (_, row, _) in new.items():
        writer.append("citation", id, citations=row | {"judge": judge})
    anchor(writer, [(row | {"claim": claim.text}, at) for claim, row, at in new.values() if at])
    derive.after_passages(writer, sources | {row["url"] for _, row, _ in new.values()})
    return results


def _placed(reader: Reader, claim: Claim, offer: Offer) -> tuple[str, Fetch | None, Pointer | None]:
    source, fetches = look_up(reader, offer.url)
    if fetch := last_content(fetches, offer.as_of):
        found = (_passage(reader, fetches, fetch, q, offer.hints, claim) for q in offer.quotes)
        return source, fetch, Pointer(fetch.id, fetch.text_id, joined(map(_parts, found)))
    if last_content(fetches):
        location = Location(status=Presence.NO_SNAPSHOT, url=source)
        raise QuoteRefusedError(why_no_content(reader, source, fetches, offer.as_of), location)
    # Once it is fetched, an archive's copy is a snapshot of the page itself.
    replay = Trusted.of().replay(source)
    return source_url(replay.original) if replay else source, None, None


def cite(writer: Writer, claim: Claim, offer: Offer, opinions: Opinions | None = None) -> Citation:
    [cited] = cite_all(writer, [(claim, offer)], opinions.judge.name if opinions else None)
    if isinstance(cited, QuoteRefusedError):
        raise cited
    id, added, source, fetch, pointer = cited
    passage = None
    if fetch and pointer:
        passage = point_at(document(writer, fetch.text_id), pointer.parts, fetch.final_url)
    failure = None
    if opinions:
        judged = judge_citation(writer, opinions, claim, id)
        judged.append(writer)
        failure = judged.failure

    state = _states(writer, [claim])[id]
    next_step = _next_step(state, fetch, failure) if fetch else _to_get(writer, offer, state)
    return Citation(
        id=id,
        claim_id=claim.id,
        url=source,
        stance=offer.stance,
        counts=next_step is None,
        passage=passage,
        mismatches=mismatches_of(state),
        added=added,
        next_step=next_step,
        assurance=None if next_step else state["assurance"],
        judgement=state["judgement"],
        judge_failure=failure,
    )


def _to_get(reader: Reader, offer: Offer, state: Row) -> str:
    """For a citation that waits for its page."""
    last = next(reversed(look_up(reader, offer.url, versions=False)[1]), None)
    fetching = command("fetch", source_url(offer.url), render=bool(last and needs_browser(last)))
    failed = last and f"The last fetch was {last.quality}. If you hold the page, use `add_page`. "
    if state["judge"]:
        fetching += f" && {command('judge', judge=state['judge'])}"
    judged = ", and it is judged" if state["judge"] else ""
    return f"{failed or ''}It counts once a snapshot has the quote{judged}: {fetching}"


def _next_step(state: Row, fetch: Fetch, failure: str | None) -> str | None:
    fetching, judging = command("fetch", state["url"]), command("judge", judge=state["judge"])
    if not fetch.fetched_at:
        return f"The saved page has no time, so it governs at none: {fetching}"
    if state["counts"]:
        return None
    if state["approved"] is False or MismatchKind.REJECTED in (
        m.kind for m in mismatches_of(state)
    ):
        return "A reviewer has rejected this passage for the claim. Cite another."
    if state["judge"] and not state["judgement"]:
        return (
            f"{failure or ''} It is kept, and does not count until it is judged: {judging}".strip()
        )
    return "Fix the claim or, if the passage does back it, cite with --confirm REASON."


def _parts(passage: Passage) -> Parts:
    return tuple(Span(part.start, part.end) for part in (passage, *passage.further))


def _states(reader: Reader, claims: Sequence[Claim]) -> dict[str, Row]:
    """The claims' citations as the resolver sees them, by id."""
    statements = [claim.statement for claim in claims]
    if not reader.entries("claims", "statement", statements):
        return {}
    rows = queries.run(reader, "FROM resolver.citations($up_to)", statements=statements)
    return {row["id"]: row for row in rows}


def _name(writer: Writer, states: Mapping[str, Row], *said: object, pointer: Pointer | None) -> str:
    """The citation's id, which is among `states` if it is not new.

    Saying the same thing again adds nothing, unless it was retracted, or the page has changed
    so that the old citation no longer speaks for all that is there.
    """
    id = derived_id("cite", writer.actor, *said)
    while earlier := states.get(id):
        if not earlier["retracted"] and _same_place(writer, earlier["passage_id"], pointer):
            break
        id = derived_id("cite", id)
    return id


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
                AND s.new_wording IS NOT true
            """,
            passage=passage_id,
            text=pointer.text_id,
            parts=[list(part) for part in pointer.parts],
        )
    )


def append_claims(writer: Writer, claims: Sequence[Claim]) -> set[str]:
    """Record those that are new, and return the sources that may quote them."""
    held = writer.held("claims", (claim.id for claim in claims)) if claims else set()
    new = []
    for claim in claims:
        if claim.id not in held:
            held.add(claim.id)
            new.append(claim)
            writer.append("claim", claim.id, claims=claim.row)
            append_restatement(writer, claim.text)
    quoting = sources_quoting(writer, (claim.text for claim in new))
    append_quotations(writer, {c.statement: (c.text, quoting[c.text].fetches) for c in new})
    return {fetch.source for each in quoting.values() for fetch in each.fetches}


def _passage(
    reader: Reader, fetches: Sequence[Fetch], fetch: Fetch, quote: str, hints: Hints, claim: Claim
) -> Passage:
    location = locate_in(document(reader, fetch.text_id), fetch, quote, hints, claim.about)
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
    elif doubted := _doubted_with(reader, fetches, quote):
        step = command("overrule", doubted.id, quality="content", reason="REASON")
        raise QuoteRefusedError(
            f"The quote is only in a copy that does not count: {doubted.reason}. {step}", location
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


def _doubted_with(reader: Reader, fetches: Sequence[Fetch], quote: str) -> Fetch | None:
    doubted = [fetch for fetch in fetches if fetch.quality == Quality.DOUBTFUL][::-1]
    pages = ((fetch, document(reader, fetch.text_id)) for fetch in doubted[:_VERSIONS_SEARCHED])
    return next((fetch for fetch, page in pages if places(page, quote)), None)
