"""The answer: which source, version and date govern a claim."""

from collections.abc import Mapping
from datetime import datetime
from typing import TYPE_CHECKING

from evidence_store.claims import erased
from evidence_store.claims.evidence import weigh
from evidence_store.claims.explaining import Explanation, without_verdict
from evidence_store.claims.identity import Claim
from evidence_store.claims.resolving import Demands, Question, recorded_as, resolve
from evidence_store.claims.uncounted import uncounted
from evidence_store.errors import InputError
from evidence_store.models.claims import Caveat, Ruling, Verdict
from evidence_store.pages.fetches import look_up, redirecting_to
from evidence_store.storage.database import Database
from evidence_store.storage.reader import Reader

if TYPE_CHECKING:
    from evidence_store.search.index import Index


def govern(
    database: Database,
    claim: str,
    *,
    as_of: datetime | None,
    known_at: datetime | None,
    url: str | None,
    scope: Mapping[str, str] | None,
    demands: Demands,
) -> Ruling:
    with database.reading() as reader:
        if known_at:
            reader.rewind(known_at)
        sources = sources_named(reader, [url]) if url else None
        try:
            named = Claim.named(reader, claim, scope)
        except InputError:
            if ruling := erased.ruling(reader, claim, as_of or reader.now):
                return ruling
            raise
        question = Question(named, as_of or reader.now, sources, demands)
        ruling = rule(reader, question)
        searched = ruling if ruling.governing else _searched_now(database, reader, question, ruling)
    ruling = searched or _searched_later(database, question, ruling)
    if not known_at and (waiting := len(database.inbox.waiting())):
        message = f"The inbox holds {waiting} more, not yet recorded. Any write takes them in."
        caveats = (*ruling.caveats, Caveat(code="inbox_pending", message=message))
        ruling = ruling.model_copy(update={"caveats": caveats})
    return ruling


def rule(reader: Reader, question: Question) -> Ruling:
    """The answer by the record alone, without the index."""
    recorded = recorded_as(reader, question.claim)
    rows = resolve(reader, question)
    row, claim = rows[0], question.claim
    governing, dissent = weigh(reader, rows)
    candidates = uncounted(reader, question, recorded)
    verdict, caveats = Verdict(row["verdict"]), []
    if governing:
        explanation = Explanation(question, row, governing, dissent)
        (reason, next_step), caveats = explanation.reason_and_step(), explanation.caveats()
    else:
        caveats = [erased.EVIDENCE_ERASED] if "erased" in row["caveats"] else []
        reason, next_step = without_verdict(candidates, verdict, after_erasure=bool(caveats))
    return Ruling(
        claim=claim.text,
        claim_id=claim.id if claim.id in recorded else None,
        scope=dict(claim.scope),
        verdict=verdict,
        reason=reason,
        next_step=next_step,
        caveats=tuple(caveats),
        governing=governing,
        dissent=dissent,
        candidates=tuple(candidates),
        as_of=question.as_of,
        known_at=reader.now,
        ledger_position=reader.up_to,
        resolver_version=row["resolver_version"],
    )


def with_candidates(reader: Reader, index: "Index", question: Question, ruling: Ruling) -> Ruling:
    """An answer in which no source has a verdict, with what search finds for it."""
    from evidence_store.claims.candidates import candidates, similar_claims

    cited = {(e.url, e.passage.sentence) for e in ruling.candidates if e.passage}
    found = [
        evidence
        for evidence in candidates(reader, index, question)
        if not evidence.passage or (evidence.url, evidence.passage.sentence) not in cited
    ]
    shown = (*ruling.candidates, *found)
    reason, next_step = without_verdict(shown, ruling.verdict, after_erasure=bool(ruling.caveats))
    return ruling.model_copy(
        update={
            "verdict": Verdict.UNVERIFIED if shown else ruling.verdict,
            "reason": reason,
            "next_step": next_step,
            "candidates": shown,
            "similar_claims": tuple(similar_claims(reader, index, question)),
        }
    )


def _searched_now(
    database: Database, reader: Reader, question: Question, ruling: Ruling
) -> Ruling | None:
    from evidence_store.search.index import current

    index = current(database, reader)
    return with_candidates(reader, index, question, ruling) if index else None


def _searched_later(database: Database, question: Question, ruling: Ruling) -> Ruling:
    """In another turn, once the index has caught up, but of the same moment."""
    from evidence_store.search.index import searching

    with searching(database) as (reader, index):
        then = reader.at(ruling.ledger_position, ruling.known_at)
        return with_candidates(then, index, question, ruling)


def sources_named(reader: Reader, urls: list[str]) -> list[str]:
    """The URLs, with the others by which their pages are reached."""
    named = []
    for url in urls:
        source, fetches = look_up(reader, url, versions=False)
        named += [source, *[fetch.final_url for fetch in fetches if fetch.is_content][-1:]]
    return redirecting_to(reader, named)
