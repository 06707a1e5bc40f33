"""From the resolver's answers to cells that explain themselves."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from evidence_store.anchoring.locating import occurrence_of
from evidence_store.anchoring.pointing import point_at
from evidence_store.claims.governing import rule_all
from evidence_store.claims.questions import Claim, documents_of
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.judging.findings import nearest
from evidence_store.matrices.answering import Answered, answer_all
from evidence_store.models.cells import Cell, CellAnswer
from evidence_store.models.claims import Evidence, Ruling, Stance, Verdict
from evidence_store.models.passages import Passage
from evidence_store.pages.next_steps import backfill_before, command
from evidence_store.pages.snapshots import Seen, content_of, in_force, issuer_named
from evidence_store.pages.texts import document
from evidence_store.times import rfc3339, shown

_USUAL = ("unreviewed", "authority_unrated", "change_announced")
"""Caveats that a cell's assurance, subject or `announced_for` says already."""


def cells_of(
    reader: Reader,
    subject: str,
    statements: Sequence[str],
    answered: Sequence[Answered],
    dates: Sequence[datetime],
) -> list[list[Cell]]:
    """For each statement, its cells by date."""
    asked = [replace(each.question, as_of=date) for each in answered for date in dates]
    rulings = iter(rule_all(reader, asked))
    found = []
    for statement, each in zip(statements, answered, strict=True):
        cells: list[Cell] = []
        for date in dates:
            row, ruling = each.rows[date], next(rulings)
            answer = CellAnswer(row["answer"])
            since = None if answer is CellAnswer.UNKNOWN else each.run_to(date)[0]
            was = cells[-1].answer if cells else answer
            cells.append(
                Cell(
                    statement=statement,
                    subject=subject,
                    as_of=date,
                    answer=answer,
                    since=since,
                    or_earlier=bool(since and each.is_unknown_before(since)),
                    assurance=row["assurance"],
                    announced_for=row["announced_for"],
                    becomes=each.becomes(date),
                    claim=ruling.claim,
                    claim_id=ruling.claim_id,
                    verdict=ruling.verdict,
                    changed_from=was if was is not answer else None,
                    **_grounds(reader, each.question.claim, row, ruling),
                )
            )
        found.append(cells)
    return found


def cell_at(reader: Reader, claim: Claim, as_of: datetime) -> Cell | None:
    """None for a claim that is held to no subject."""
    if not claim.subject:
        return None
    answered = answer_all(reader, [claim], [as_of], None)
    return cells_of(reader, claim.subject, [claim.text], answered, [as_of])[0][0]


def _grounds(reader: Reader, claim: Claim, row: Row, ruling: Ruling) -> Row:
    if row["answer"] == CellAnswer.NOT_STATED:
        return _absences(reader, row)
    if row["answer"] == CellAnswer.UNKNOWN:
        return _left_open(reader, claim, row, ruling)
    assert ruling.governing
    shown_first, *others = sides = [ruling.governing, *ruling.dissent]
    # The dissent also has sources that agree, or whose support has only lapsed.
    against = (e for e in others if e.verdict is not shown_first.verdict)
    ranked = sorted(against, key=lambda e: (e.stance is Stance.SUPPORTS, not e.current_wording))
    counter = ranked[0] if ranked and row["answer"] == CellAnswer.MIXED else None
    deciding = sides if counter else sides[:1]
    return _shown(shown_first) | {
        **(_countered(counter) if counter else {}),
        "reason": ruling.reason,
        "caveats": tuple(c.code for c in ruling.caveats if c.code not in _USUAL),
        "rests_on": tuple(
            filter(None, (e.citation_id or (e.judgement and e.judgement.id) for e in deciding))
        ),
    }


def _shown(evidence: Evidence) -> Row:
    names = ("url", "version", "last_seen", "snapshot_id")
    link = evidence.passage and evidence.passage.link
    return {name: getattr(evidence, name) for name in names} | {
        "quote": _words(evidence.passage),
        "link": link,
    }


def _countered(evidence: Evidence) -> Row:
    shown = _shown(evidence)
    if evidence.current_wording:  # the passage's own link is to words that have gone
        shown |= {"quote": evidence.current_wording, "link": None}
    return {f"counter_{name}": shown[name] for name in ("quote", "url", "version", "link")}


def _words(passage: Passage | None) -> str | None:
    if not passage:
        return None
    further = (part.exact for part in passage.further if part.exact not in passage.sentence)
    return " … ".join([passage.sentence, *further])


def _absences(reader: Reader, row: Row) -> Row:
    documents = row["documents"]
    absences = [each["absence"] for each in documents]
    recorded = reader.held("absences", (absence["id"] for absence in absences))
    return {
        "url": documents[0]["url"],
        "version": documents[0]["version"],
        "snapshot_id": absences[0]["snapshot_id"],
        "reason": f"Nothing on it was found in {_versions(documents)}.",
        "caveats": tuple(dict.fromkeys(code for each in documents for code in each["caveats"])),
        "rests_on": tuple(dict.fromkeys(a["id"] for a in absences if a["id"] in recorded)),
    }


def _left_open(reader: Reader, claim: Claim, row: Row, ruling: Ruling) -> Row:
    codes = tuple(c.code for c in ruling.caveats if c.code not in _USUAL)
    said: Row = {"caveats": codes}
    if failure := next((c.message for c in ruling.caveats if c.code == "judge_failed"), None):
        said["reason"] = failure
    elif ruling.verdict is Verdict.UNDETERMINED and ruling.governing:
        said |= {"reason": ruling.reason, "next_step": ruling.next_step}
        return said | _shown(ruling.governing)
    open_ones = [each for each in row["documents"] if not each["absence"]]
    held = content_of(reader, (each["url"] for each in open_ones))
    copies = [in_force(held[each["url"]], ruling.as_of) for each in open_ones if each["version"]]
    if not copies:
        return said | _without_copy([held[each["url"]] for each in open_ones], reader, claim)
    if ruling.governing:
        why = ruling.reason
    elif any(candidate.judgement for candidate in ruling.candidates):
        why = "The judge could not settle it."
    else:
        why = "No citation of it counts." if ruling.candidates else _unread(open_ones)
    return {"reason": why} | said | _best_passage(reader, claim, list(filter(None, copies)), ruling)


def _unread(documents: Sequence[Row]) -> str:
    return f"No one has looked at {_versions(each for each in documents if each['version'])}."


def _versions(documents: Iterable[Row]) -> str:
    return ", ".join(f"version {each['version']} of {each['url']}" for each in documents)


def _without_copy(later: Sequence[Sequence[Seen]], reader: Reader, claim: Claim) -> Row:
    first = min(
        ((s.first_seen, s.url) for held in later for s in held if s.first_seen), default=None
    )
    if not later and (urls := documents_of(reader, claim)):
        return {"reason": f"Gone, replaced or moved to another site by then: {', '.join(urls)}."}
    if not first:
        return {"reason": "The store has no copy of a document that was in force then."}
    reason = (
        f"The store has no copy of {first[1]} from then. It was first seen on {shown(first[0])}."
    )
    return {"reason": reason, "next_step": backfill_before(first[1], first[0])}


def _best_passage(reader: Reader, claim: Claim, copies: Sequence[Seen], ruling: Ruling) -> Row:
    issuer = issuer_named(reader, claim.text, copies[0].final_url)
    pages = ((document(reader, seen.text_id), seen) for seen in copies)
    found = [(nearest(claim.text, seen.final_url, page, issuer), seen) for page, seen in pages]
    best, seen = max(found, key=lambda each: each[0][0] if each[0] else 0)
    assert seen.fetched_at
    place = {name: getattr(seen, name) for name in ("url", "version", "last_seen", "snapshot_id")}
    subject = ruling.claim_id or claim.text
    if not best or not best[0]:
        step = command("cite", subject, url=seen.url, absent=True, as_of=rfc3339(ruling.as_of))
        return place | {"next_step": f"No passage shares its words. If it is not stated: {step}"}
    page = document(reader, seen.text_id)
    passage = point_at(page, best[1], seen.memento_url or seen.final_url)
    occurrence = occurrence_of(page, best[1][0])
    step = command(
        "cite",
        subject,
        url=seen.url,
        quote=passage.exact,
        as_of=rfc3339(seen.fetched_at),
        occurrence=str(occurrence) if occurrence else None,
    )
    advice = (
        "If this passage says yes, cite it. If it says no, add --contradicts. If the page is "
        f"silent, give --absent in place of --quote: {step}"
    )
    return place | {"quote": passage.exact, "link": passage.link, "next_step": advice}
