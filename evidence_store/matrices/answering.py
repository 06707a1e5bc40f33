"""The answers of one subject's cells, and since when they have been so."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import takewhile

from evidence_store.claims.examining import judge_claim
from evidence_store.claims.opinions import Opinions, each
from evidence_store.claims.questions import (
    Claim,
    Question,
    documents_of,
    in_rounds,
    pose,
    within_its_sources,
)
from evidence_store.db import queries
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.models.captures import Quality
from evidence_store.models.cells import CellAnswer
from evidence_store.pages.snapshots import content_of, fetches_of

_TAKES_A_SIDE = (CellAnswer.YES, CellAnswer.NO, CellAnswer.MIXED)
_MOST_STEPS_BACK = 12
_TICK = timedelta(microseconds=1)


@dataclass(frozen=True)
class Answered:
    question: Question
    """With what a judge found, and no date of its own."""
    rows: Mapping[datetime, Row]
    """The resolver's cell at each date asked or announced, and at and just before earlier turns."""
    turns: Sequence[datetime]
    """When a version of one of its documents began, or one went or was replaced."""

    def run_to(self, as_of: datetime) -> tuple[datetime | None, datetime | None]:
        """The first turn of the unbroken run of this date's answer, and the turn before that."""
        earlier = [turn for turn in reversed(self.turns) if turn <= as_of]
        answer = self.rows[as_of]["answer"]
        run = list(takewhile(lambda turn: self.rows[turn]["answer"] == answer, earlier))
        return run[-1] if run else None, next(iter(earlier[len(run) :]), None)

    def becomes(self, as_of: datetime) -> CellAnswer | None:
        row = self.rows[as_of]
        ahead = self.rows[row["announced_for"] or as_of]["answer"]
        return CellAnswer(ahead) if ahead != row["answer"] else None

    def is_unknown_before(self, turn: datetime) -> bool:
        return bool(self.rows[turn - _TICK]["answer"] == CellAnswer.UNKNOWN)


def answer_all(
    reader: Reader, claims: Sequence[Claim], dates: Sequence[datetime], opinions: Opinions | None
) -> list[Answered]:
    """The claims are all held to one subject."""
    questions = [within_its_sources(reader, Question(claim, reader.now)) for claim in claims]
    documents = documents_of(reader, claims[0]) or []
    turns = [turn for turn in _turns(reader, documents) if turn <= max(dates)]
    if not opinions:
        return _resolved(reader, questions, documents, dates, turns)

    read = [set(dates) for _ in claims]
    found: dict[int, Answered] = {}

    def judged(at: int) -> Question:
        when = sorted(read[at], reverse=True)
        return replace(questions[at], judged=judge_claim(reader, opinions, claims[at], when))

    # An earlier version may say the same in other words, so the judge reads back to a break.
    due = list(range(len(claims)))
    for _ in range(_MOST_STEPS_BACK):
        found |= zip(
            due, _resolved(reader, each(judged, due), documents, dates, turns), strict=True
        )
        unread = {at: _breaks(found[at], dates) - read[at] for at in due}
        if not (due := [at for at in due if unread[at]]):
            break
        for at in due:
            read[at] |= unread[at]
    return [found[at] for at in range(len(claims))]


def _breaks(answered: Answered, dates: Sequence[datetime]) -> set[datetime]:
    sided = (date for date in dates if answered.rows[date]["answer"] in _TAKES_A_SIDE)
    before = filter(None, (answered.run_to(date)[1] for date in sided))
    return {turn for turn in before if answered.rows[turn]["answer"] == CellAnswer.UNKNOWN}


def _turns(reader: Reader, documents: Sequence[str]) -> list[datetime]:
    turns = {s.starts_at for held in content_of(reader, documents).values() for s in held}
    was_gone: dict[str, bool] = {}
    for fetch in fetches_of(reader, documents):
        is_gone = fetch.quality == Quality.GONE and not fetch.yields
        if is_gone or fetch.is_content:
            turns |= {fetch.fetched_at} if is_gone != was_gone.get(fetch.source, False) else set()
            was_gone[fetch.source] = is_gone
    replaced = reader.having("supersessions.old_url", documents, "seq, effective_from")
    turns |= {row["effective_from"] for row in replaced if row["seq"] <= reader.up_to}
    return sorted(filter(None, turns))


def _resolved(
    reader: Reader,
    questions: Sequence[Question],
    documents: Sequence[str],
    dates: Sequence[datetime],
    turns: Sequence[datetime],
) -> list[Answered]:
    rows: list[dict[datetime, Row]] = [{} for _ in questions]
    moments = {*dates, *turns, *(turn - _TICK for turn in turns)}
    for places in in_rounds(questions):
        _, asked, supposed = pose(reader, [questions[at] for at in places])
        own = {questions[at].claim.id: rows[at] for at in places}
        wanted = moments
        while wanted:
            dated = [row | {"as_of": moment} for row in asked for moment in wanted]
            for row in queries.cells(reader, dated, supposed, documents):
                own[row["claim_id"]][row["as_of"]] = row
            # What is announced shows only in the cells, so it takes a second round.
            wanted = {
                start
                for found in own.values()
                for date in dates
                if (start := found[date]["announced_for"]) and start not in found
            }
    return [Answered(question, own, turns) for question, own in zip(questions, rows, strict=True)]
