"""An approval of an answer is of what it said at that moment, which may since have changed."""

from datetime import datetime
from functools import partial

from evidence_store.claims.governing import rule_all
from evidence_store.claims.questions import Question, Requirements, claims_by_id
from evidence_store.db import kinds
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.review.saved_cells import Comparer

Place = tuple[str, datetime | None]
"""A claim of an answer, with its own date if it has one."""


def outdated(
    reader: Reader, answer_id: str, comparer: Comparer | None = None
) -> dict[str, set[Place]]:
    """By approval, the cells or verdicts that were otherwise when it was given, if any."""
    approvals = reader.rows("FROM signoffs WHERE target_id = $id AND approved", id=answer_id)
    terms = approvals and reader.row("FROM record.answers WHERE id = $id", id=answer_id)
    if not terms:
        return {}
    places = reader.values(
        "SELECT (claim_id, as_of) FROM record.answer_claims WHERE seq = $seq", seq=terms["seq"]
    )
    now, found = _said(reader, terms, places, comparer or Comparer(reader.now)), {}
    for approval in approvals:
        earlier = reader.at(reader.up_to, reader.now)
        earlier.rewind(approval["recorded_at"])
        then = _said(earlier, terms, places, Comparer(earlier.now))
        if changed := {place for place in places if then[place] != now[place]}:
            found[approval["id"]] = changed
    return found


def counted(found: dict[str, set[Place]]) -> dict[str, int]:
    return {id: len(places) for id, places in found.items()}


def is_due_again(reader: Reader, typed_id: str, reviewer: str) -> bool:
    """Whether to approve it once more would say something new."""
    entry = reader.entry(typed_id, *kinds.named("reviewable"))
    if entry["kind"] != "answer":
        return False
    query = "SELECT id FROM signoffs WHERE target_id = $id AND reviewer = $reviewer"
    own = reader.value(query, id=entry["id"], reviewer=reviewer)
    return bool(own) and own in outdated(reader, entry["id"])


def _said(
    reader: Reader, terms: Row, places: list[Place], comparer: Comparer
) -> dict[Place, object]:
    if terms["matrix_by"]:
        return {
            (id, at): comparer.cells(reader, at or comparer.today)[id]["answer"]
            for id, at in places
        }
    ask = partial(Question, requirements=Requirements.saved_in(terms))
    claims = claims_by_id(reader, (id for id, _ in places))
    # Later records may change the verdict for the answer's own date, and leave today's as it was.
    then, now = (
        rule_all(reader, [ask(claims[id], own or date) for id, own in places])
        for date in (terms["as_of"], reader.now)
    )
    return {place: (a.verdict, b.verdict) for place, a, b in zip(places, then, now, strict=True)}
