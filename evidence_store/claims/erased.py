"""What an answer says where evidence, or the claim itself, was erased."""

from datetime import datetime

from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.models.claims import Caveat, Ruling, Verdict
from evidence_store.models.erasures import ERASED
from evidence_store.pages.next_steps import command
from evidence_store.times import shown

EVIDENCE_ERASED = Caveat(
    code="erased",
    message="Evidence that bore on this claim was erased. `verify` lists who, when and why.",
)


def undecided(row: Row) -> tuple[str, str]:
    """The reason and the next step, when only an erasure keeps the claim from being verified."""
    reason = (
        f"Version {row['version']} of {row['source']} supports it, but evidence that was erased "
        "may have said otherwise."
    )
    if id := row["erased_citation"]:
        step = command("retract", id, reason="REASON")
        return reason, f"Cite a higher authority. If the erased citation should not count: {step}"
    return reason, "Fetch the erased source again, or cite a higher authority."


def caveat(erased: Row) -> Caveat:
    """For what `Reader.erased` found."""
    return Caveat(
        code=EVIDENCE_ERASED.code,
        message=f"{erased['erased_by']} erased this {erased['kind']} on "
        f"{shown(erased['erased_at'])} ({erased['erasure_id']}): {erased['reason']}",
    )


def ruling(reader: Reader, typed_id: str, as_of: datetime) -> Ruling | None:
    """For the id of an erased claim or citation."""
    erased = reader.erased(typed_id)
    if not erased or erased["kind"] not in ("claim", "citation", "judgement"):
        return None
    return Ruling(
        claim=ERASED,
        claim_id=erased["id"] if erased["kind"] == "claim" else None,
        scope={},
        verdict=Verdict.UNVERIFIED,
        reason=f"This {erased['kind']} was erased.",
        next_step="Ask in words, to see what the rest of the record says.",
        caveats=(caveat(erased),),
        governing=None,
        dissent=(),
        candidates=(),
        as_of=as_of,
        known_at=reader.now,
        ledger_position=reader.up_to,
        resolver_version=reader.value("SELECT resolver.version()"),
    )
