"""Recording that a version of a source says nothing on a claim."""

from datetime import datetime

from evidence_store import derive
from evidence_store.claims.citing import append_claims
from evidence_store.claims.governing import rule
from evidence_store.claims.questions import Claim, Question
from evidence_store.db import queries
from evidence_store.db.records import derived_id
from evidence_store.db.writer import Writer
from evidence_store.errors import InputError
from evidence_store.models.base import storable
from evidence_store.models.claims import Citation, Stance, Verdict
from evidence_store.pages.history import why_no_content
from evidence_store.pages.in_force import on_day

_SAYS_SOMETHING = (Verdict.VERIFIED, Verdict.CONTRADICTED, Verdict.DISPUTED)


def record_absence(
    writer: Writer, claim: Claim, url: str, as_of: datetime | None, reason: str | None
) -> Citation:
    """Of the version in force, since that is the one that a matrix asks about."""
    when = as_of or writer.now
    day = on_day(writer, url, when)
    source, seen = day.in_force.source, day.governing
    if not seen:
        none = day.in_force.why_none if day.seen else None
        raise InputError(none or why_no_content(writer, source, day.fetches, when))
    derive.after_passages(writer, append_claims(writer, [claim]))
    ruling = rule(writer, Question(claim, when, [source]))
    if ruling.verdict in _SAYS_SOMETHING and ruling.governing and ruling.governing.passage:
        raise InputError(
            "The page has a passage that counts for or against it. If that is mistaken, reject or "
            f'retract it first: "{ruling.governing.passage.exact}"'
        )

    query, statements = "FROM resolver.absences($up_to)", [claim.statement]
    held = {row["id"]: row for row in queries.run(writer, query, statements=statements)}
    id = derived_id("abs", writer.actor, claim.id, source, seen.sha256)
    while id in held and held[id]["retracted"]:
        id = derived_id("abs", id)
    if id not in held:
        row = {"id": id, "claim_id": claim.id, "url": source, "reason": reason and storable(reason)}
        row |= {
            "statement": claim.statement,
            "snapshot_id": seen.id,
            "text_id": seen.text_id,
        }
        writer.append("absence", id, absences=row | {"scope_names": claim.scope_names})
    state = held.get(id, {"counts": True, "assurance": "asserted"})
    return Citation(
        id=id,
        claim_id=claim.id,
        url=source,
        stance=Stance.NEUTRAL,
        counts=state["counts"],
        passage=None,
        added=id not in held,
        assurance=state["assurance"] if state["counts"] else None,
        next_step=None if state["counts"] else "A reviewer has rejected this absence.",
        absent_in=seen.version,
    )
