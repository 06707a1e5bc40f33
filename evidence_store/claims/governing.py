"""The answer: which source, version and date govern a claim."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from evidence_store.claims import erased
from evidence_store.claims.copies import supplied_otherwise, untrusted_archive
from evidence_store.claims.due import due_for
from evidence_store.claims.evidence import uncounted, weigh
from evidence_store.claims.explaining import Explanation, without_verdict
from evidence_store.claims.questions import (
    Claim,
    Question,
    Requirements,
    Resolved,
    in_rounds,
    resolve,
    sources_quoted,
    within_its_sources,
)
from evidence_store.db.database import Database
from evidence_store.db.reader import Reader
from evidence_store.errors import InputError
from evidence_store.models.claims import Caveat, Evidence, Ruling, Verdict
from evidence_store.models.receipts import Progress
from evidence_store.pages.naming import look_up
from evidence_store.pages.snapshots import redirecting_to

if TYPE_CHECKING:
    from evidence_store.claims.opinions import Opinions
    from evidence_store.index.fulltext import Index


def govern(
    database: Database,
    claim: str,
    *,
    as_of: datetime | None,
    known_at: datetime | None,
    url: str | None,
    scope: Mapping[str, str] | None,
    requirements: Requirements,
    opinions: "Opinions | None" = None,
    progress: Progress | None = None,
) -> Ruling:
    def answer(reader: Reader, index: "Index | None") -> tuple[Question | None, Ruling]:
        if known_at:
            reader.rewind(known_at)
        sources = sources_named(reader, [url]) if url else None
        try:
            named = Claim.named(reader, claim, scope)
        except InputError:
            if ruling := erased.ruling(reader, claim, as_of or reader.now):
                return None, ruling
            raise
        question = Question(named, as_of or reader.now, sources, requirements)
        question = within_its_sources(reader, question)
        if opinions and index:
            question = with_judge(reader, index, opinions, question, [url] if url else [])
        ruling = rule(reader, question)
        if ruling.governing:
            return None, ruling
        if index := index or _current_index(database, reader):
            return None, with_candidates(reader, index, question, ruling)
        return question, ruling

    def searching_answer() -> tuple[Question | None, Ruling]:
        from evidence_store.index.building import searching

        with searching(database, progress, whole=not url) as opened:
            return answer(*opened)

    if opinions:
        unsearched, ruling = opinions.settle(searching_answer)
    else:
        with database.reading() as reader:
            unsearched, ruling = answer(reader, None)
    if unsearched:
        ruling = _searched_later(database, unsearched, ruling, progress)
    if not known_at and (waiting := len(database.inbox.waiting())):
        message = f"The inbox holds {waiting} more, not yet recorded. Any write takes them in."
        caveats = (*ruling.caveats, Caveat(code="inbox_pending", message=message))
        ruling = ruling.model_copy(update={"caveats": caveats})
    return ruling


def with_judge(
    reader: Reader, index: "Index", opinions: "Opinions", question: Question, links: Sequence[str]
) -> Question:
    """The judge reads the linked pages or, with no link, those that search finds."""
    from evidence_store.claims.candidates import likely_sources
    from evidence_store.claims.examining import judge_claim

    claim, as_of = question.claim, question.as_of
    linked = [look_up(reader, link, versions=False)[0] for link in links]
    also = {*(linked or likely_sources(reader, index, question)), *sources_quoted(reader, claim)}
    judged = judge_claim(reader, opinions, claim, [as_of], also=also, only=question.sources)
    return replace(question, judged=judged)


def rule(reader: Reader, question: Question) -> Ruling:
    """The answer by the record alone, without the index."""
    return rule_all(reader, [question])[0]


def rule_all(reader: Reader, questions: Sequence[Question]) -> list[Ruling]:
    """Many questions together cost little more than one."""
    rulings: dict[int, Ruling] = {}
    questions = [within_its_sources(reader, question) for question in questions]
    for places in in_rounds(questions):
        resolved = resolve(reader, [questions[at] for at in places])
        weighed, kept = weigh(reader, resolved), uncounted(reader, resolved)
        # Each in one look-up.
        due_for(reader, [each for own in (*weighed, *kept) for each in own])
        reader.having(
            "snapshots.id", (own[0].snapshot_id or "" for own in weighed if own), "headers"
        )
        rulings |= zip(places, map(partial(_ruling, reader), resolved, weighed, kept), strict=True)
    return [rulings[at] for at in range(len(questions))]


def _ruling(
    reader: Reader, resolved: Resolved, weighed: Sequence[Evidence], candidates: Sequence[Evidence]
) -> Ruling:
    question, recorded, [row, *_] = resolved
    claim, governing, dissent = question.claim, next(iter(weighed), None), tuple(weighed[1:])
    verdict, caveats = Verdict(row["verdict"]), []
    if governing:
        explanation = Explanation(question, row, governing, dissent)
        (reason, next_step), caveats = explanation.reason_and_step(), explanation.caveats()
        caveats += untrusted_archive(reader, governing)
    else:
        caveats = [erased.EVIDENCE_ERASED] if "erased" in row["caveats"] else []
        reason, next_step = without_verdict(candidates, verdict, after_erasure=bool(caveats))
    if failure := question.judged.failure:
        caveats.append(Caveat(code="judge_failed", message=failure))
    if reader.clock_doubt:
        caveats.append(Caveat(code="clock_in_doubt", message=reader.clock_doubt))
    return Ruling(
        claim=claim.text,
        claim_id=claim.id if any(each["id"] == claim.id for each in recorded) else None,
        scope=dict(claim.scope),
        verdict=verdict,
        assurance=row["assurance"],
        reason=reason,
        next_step=next_step,
        caveats=tuple(caveats),
        governing=governing,
        dissent=dissent,
        candidates=tuple(candidates),
        due=due_for(reader, [*weighed, *candidates]),
        as_of=question.as_of,
        known_at=reader.now,
        ledger_position=reader.up_to,
        resolver_version=row["resolver_version"],
    )


def with_candidates(reader: Reader, index: "Index", question: Question, ruling: Ruling) -> Ruling:
    """An answer in which no source has a verdict, with what search finds for it."""
    from evidence_store.claims.candidates import candidates, similar_claims
    from evidence_store.index.building import behind

    cited = {(e.url, e.passage.sentence) for e in ruling.candidates if e.passage}
    found = [
        evidence
        for evidence in candidates(reader, index, question)
        if not evidence.passage or (evidence.url, evidence.passage.sentence) not in cited
    ]
    shown = (*ruling.candidates, *found)
    supplied = supplied_otherwise(reader, (e.url for e in shown if e.passage), question.as_of)
    after_erasure = erased.EVIDENCE_ERASED in ruling.caveats
    reason, next_step = without_verdict(shown, ruling.verdict, after_erasure=after_erasure)
    if (unsearched := behind(reader, index)) and not shown:
        reason = "No passage counts for it, and only a part of the store could be searched."
        next_step = "Ask again when the search index is built."
    return ruling.model_copy(
        update={
            "verdict": Verdict.UNVERIFIED if shown or unsearched else ruling.verdict,
            "caveats": (*ruling.caveats, *unsearched, *supplied),
            "reason": reason,
            "next_step": next_step,
            "candidates": shown,
            "similar_claims": tuple(similar_claims(reader, index, question)),
        }
    )


def _current_index(database: Database, reader: Reader) -> "Index | None":
    from evidence_store.index.building import current

    return current(database, reader)


def _searched_later(
    database: Database, question: Question, ruling: Ruling, progress: Progress | None
) -> Ruling:
    """Under a new lock, once the index has caught up, but of the same moment."""
    from evidence_store.index.building import searching

    with searching(database, progress) as (reader, index):
        then = reader.at(ruling.ledger_position, ruling.known_at)
        return with_candidates(then, index, question, ruling)


def sources_named(reader: Reader, urls: list[str]) -> list[str]:
    """The URLs, with the others by which their pages are reached."""
    named = []
    for url in urls:
        source, fetches = look_up(reader, url, versions=False)
        named += [source, *[fetch.final_url for fetch in fetches if fetch.is_content][-1:]]
    return redirecting_to(reader, named)
