"""Choosing the records that one claim or answer rests on, and no others."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from evidence_store.answers.saving import answer
from evidence_store.audit.sets import Sets
from evidence_store.claims.governing import rule
from evidence_store.claims.questions import Claim, Question, recorded_as, resolve
from evidence_store.db.reader import Reader
from evidence_store.errors import InputError
from evidence_store.models.answers import Answer
from evidence_store.models.audit import BundledCell, BundledClaim, Subject
from evidence_store.models.cells import CellAnswer
from evidence_store.models.claims import Evidence, Ruling, Verdict
from evidence_store.models.reports import Report, ReportKind
from evidence_store.pages.snapshots import fetches_of
from evidence_store.review.approvals import counted, outdated
from evidence_store.review.saved_answers import with_cells


class Pin(NamedTuple):
    """Words at a place in a text."""

    text_id: str
    start: int
    end: int


@dataclass(frozen=True)
class Contents:
    subject: Subject
    entries: set[int]
    pages: set[str]
    """The snapshots whose bodies go in. The rest of their sources' histories go without."""
    pins: set[Pin]


def gather(
    reader: Reader,
    report: Report,
    scope: dict[str, str],
    as_of: datetime | None,
    *,
    payloads: bool,
) -> Contents:
    """`reader` sees the record as the report did."""
    cells: tuple[BundledCell, ...] = ()
    passed = None
    if report.kind is ReportKind.ANSWER:
        saved = with_cells(reader, answer(reader, report.subject))
        cells, passed = tuple(_cells(saved)), saved.ok
        rulings = [ruling for claim in saved.claims for ruling in (claim.then, claim.now)]
        id: str | None = saved.id
        calls, signoffs = {saved.call_id}, saved.signoffs
        given = [verdict for claim in saved.claims for verdict in (claim.verdict_then, None)]
    else:
        claim = Claim.named(reader, report.subject, scope)
        rulings = [rule(reader, Question(claim, at)) for at in filter(None, [as_of, reader.now])]
        id, calls, signoffs, given = rulings[-1].claim_id, set(), (), [None] * len(rulings)
        if not id and not all(ruling.governing for ruling in rulings):
            raise InputError(
                "This claim is not recorded, and no source says it word for word, so there is "
                "nothing to prove. `cite` a passage for it first."
            )
    evidence = [each for ruling in rulings for each in _evidence(ruling)]
    calls |= {call for each in evidence for call in each.found_by}
    sets, pins, pages = _sets(reader, rulings, evidence)
    sets |= {"answers": {id or ""}, "calls": set(filter(None, calls)) if payloads else set()}
    claims = tuple(map(_bundled, rulings, given))
    subject = Subject(
        id=id,
        made_at=reader.now,
        claims=claims,
        signoffs=signoffs,
        cells=cells,
        passed=passed,
        outdated=counted(outdated(reader, id)) if id and signoffs else {},
    )
    entries = {seq for seq in sets.entries(reader, "bundled_if") if seq <= reader.up_to}
    return Contents(subject, entries, pages, pins)


def _sets(
    reader: Reader, rulings: list[Ruling], evidence: list[Evidence]
) -> tuple[Sets, set[Pin], set[str]]:
    claims = [Claim(ruling.claim, ruling.scope) for ruling in rulings]
    sets = Sets(
        statements={row["statement"] for claim in claims for row in recorded_as(reader, claim)}
    )
    bearings = sets.rows(
        reader,
        """
        SELECT c.id, url, passage_id FROM resolver.citations($up_to) AS c
        WHERE claim_id IN (SELECT id FROM record.claims WHERE statement IN $statements)
        UNION
        SELECT NULL, url, passage_id FROM record.quotations
        WHERE statement IN $statements AND seq <= $up_to
        UNION
        SELECT NULL, url, passage_id FROM record.judgements
        WHERE statement IN $statements AND seq <= $up_to
        """,
    )
    absences = sets.rows(
        reader, "FROM record.absences WHERE statement IN $statements AND seq <= $up_to"
    )
    sets["citations"] = {row["id"] for row in bearings if row["id"]}
    sets["passages"] = {row["passage_id"] for row in bearings if row["passage_id"]}
    sources = {row["url"] for row in bearings + absences} | {each.url for each in evidence}
    sets["urls"] = sources
    fetches = fetches_of(reader, sources)
    sets["snapshots"] = {fetch.id for fetch in fetches} | sets.ids(
        reader, "SELECT id FROM record.snapshots WHERE url IN $urls AND seq <= $up_to"
    )
    sets["urls"] = sources | {fetch.final_url for fetch in fetches}
    sets["base_texts"] = {fetch.base_text_id for fetch in fetches}

    places = sets.rows(reader, "SELECT text_id, parts FROM record.passages WHERE id IN $passages")
    pages = {each.snapshot_id for each in evidence} | {row["snapshot_id"] for row in absences}
    for claim, ruling in zip(claims, rulings, strict=True):
        then = reader.at(ruling.ledger_position, ruling.known_at)
        for row in resolve(then, [Question(claim, ruling.as_of)])[0].rows:
            places += filter(None, [row["exhibit"], row["counter_exhibit"]])
            pages |= {row["snapshot_id"], row["rival"] and row["rival"]["id"]}
    readings = sets.rows(
        reader,
        "SELECT snapshot_id, text_id FROM record.readings"
        " WHERE snapshot_id IN $snapshots AND seq <= $up_to ORDER BY seq DESC",
    )
    shown = {row["text_id"] for row in readings if row["snapshot_id"] in pages}
    first_with = {row["text_id"]: row["snapshot_id"] for row in readings}
    pages |= {first_with.get(id) for id in {place["text_id"] for place in places} - shown}
    sets["texts"] = {row["text_id"] for row in readings if row["snapshot_id"] in pages}
    places += sets.rows(
        reader,
        "SELECT read_text_id AS text_id, parts FROM record.sightings"
        " WHERE passage_id IN $passages AND seq <= $up_to",
    )
    pins = {Pin(p["text_id"], *part) for p in places for part in p["parts"]}
    return sets, {pin for pin in pins if pin.text_id in sets["texts"]}, set(filter(None, pages))


def _cells(saved: Answer) -> Iterator[BundledCell]:
    for claim in saved.claims:
        if claim.cell_then and (cell := claim.cell):
            yield BundledCell(
                subject=cell.subject,
                then=claim.cell_then,
                now=cell.answer,
                silence=cell.assurance if cell.answer is CellAnswer.NOT_STATED else None,
                announced_for=cell.announced_for,
                becomes=cell.becomes,
            )


def _evidence(ruling: Ruling) -> Iterator[Evidence]:
    return filter(None, [ruling.governing, *ruling.dissent, *ruling.candidates])


def _bundled(ruling: Ruling, saved_verdict: Verdict | None) -> BundledClaim:
    governing = ruling.governing
    return BundledClaim(
        claim=ruling.claim,
        verdict=ruling.verdict,
        assurance=ruling.assurance,
        judgement=governing.judgement if governing else None,
        as_of=ruling.as_of,
        ledger_position=ruling.ledger_position,
        url=governing.url if governing else None,
        snapshot_id=governing.snapshot_id if governing else None,
        quote=governing.passage.exact if governing and governing.passage else None,
        caveats=tuple(caveat.code for caveat in ruling.caveats),
        saved_verdict=saved_verdict,
    )
