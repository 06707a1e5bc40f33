"""A saved matrix, as `answer`, `bundle` and `verify` tell it: a line for each cell."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from evidence_store.models.answers import Answer
from evidence_store.models.audit import Subject
from evidence_store.models.claims import Assurance
from evidence_store.models.matrices import CellAnswer

from ..terminal import Line, Styled, bold, count, field, wrapped
from .rulings import caveat_codes


class Told(NamedTuple):
    claim: str
    subject: str
    as_of: datetime
    then: CellAnswer
    now: CellAnswer
    assurance: Assurance | None
    caveats: Sequence[str]


def of_answer(saved: Answer) -> list[Told]:
    return [
        Told(
            each.claim,
            ", ".join(each.now.scope.values()),
            each.now.as_of,
            each.cell_then,
            each.cell_now,
            each.now.assurance,
            [caveat.code for caveat in each.now.caveats],
        )
        for each in saved.claims
        if each.cell_then and each.cell_now
    ]


def of_bundle(subject: Subject) -> list[Told]:
    return [
        Told(now.claim, cell.subject, now.as_of, cell.then, cell.now, now.assurance, now.caveats)
        for cell, now in zip(subject.cells, subject.claims[1::2], strict=True)
    ]


def cells(told: Sequence[Told]) -> Iterator[Line]:
    heading = None
    for cell in told:
        named = cell.claim if cell.subject in cell.claim else f"{cell.claim} ({cell.subject})"
        if named != heading:
            yield from wrapped(heading := named)
        assurance = cell.assurance if cell.now is not CellAnswer.UNKNOWN else None
        level = "asserted, on the citer's word alone" if assurance == "asserted" else assurance
        was = f"  {_word(cell.then)} when saved" if cell.then is not cell.now else ""
        yield (
            f"  {cell.as_of:%Y-%m-%d}  ",
            bold(_word(cell.now)),
            f" ({level})" if level else "",
            Styled(was, "yellow"),
        )
        yield from caveat_codes(cell.caveats)
    tally = Counter(cell.now for cell in told)
    answers = ", ".join(f"{tally[each]:,} {_word(each)}" for each in CellAnswer if tally[each])
    changed = sum(cell.then is not cell.now for cell in told)
    since = f"{changed:,} changed since it was saved."
    yield from field("Matrix", f"{count(len(told), 'cell')}: {answers}. {since}")


def _word(answer: CellAnswer) -> str:
    return answer.replace("_", " ")
