"""The answer: which source, version and date govern a claim."""

from evidence_store.claims.candidates import candidates
from evidence_store.claims.evidence import weigh
from evidence_store.claims.explaining import Explanation, without_verdict
from evidence_store.claims.resolving import Question, resolve
from evidence_store.models.claims import Caveat, Ruling, Verdict
from evidence_store.pages.fetches import look_up, redirecting_to
from evidence_store.storage.reader import Reader


def govern(reader: Reader, question: Question, waiting: int = 0) -> Ruling:
    """`waiting` is the number of things in the inbox."""
    rows = resolve(reader, question)
    row, claim = rows[0], question.claim
    verdict = Verdict(row["verdict"])
    governing, dissent = weigh(reader, rows)
    found = candidates(reader, question, search=governing is None)
    caveats = []
    if governing:
        explanation = Explanation(question, row, governing, dissent)
        (reason, next_step), caveats = explanation.reason_and_step(), explanation.caveats()
    else:
        reason, next_step = without_verdict(question, found)
        verdict = Verdict.UNVERIFIED if found else verdict
    if waiting:
        message = f"{waiting} fetched or paid for, but not yet recorded. Any write takes them in."
        caveats.append(Caveat(code="inbox_pending", message=message))
    return Ruling(
        claim=claim.text,
        claim_id=reader.value(
            "SELECT id FROM record.claims WHERE id = $id AND seq <= $up_to", id=claim.id
        ),
        scope=dict(claim.scope),
        verdict=verdict,
        reason=reason,
        next_step=next_step,
        caveats=tuple(caveats),
        governing=governing,
        dissent=dissent,
        candidates=tuple(found),
        as_of=question.as_of,
        known_at=reader.now,
        ledger_position=reader.up_to,
        resolver_version=row["resolver_version"],
    )


def sources_named(reader: Reader, url: str) -> list[str]:
    """A URL with the others by which its page is reached."""
    source, fetches = look_up(reader, url)
    served_by = [fetch.final_url for fetch in fetches if fetch.is_content][-1:]
    return redirecting_to(reader, [source, *served_by])
