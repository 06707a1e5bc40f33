"""A saved matrix, as `answer`, `bundle` and `verify` tell it: a line for each cell."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from evidence_store.models.answers import Answer
from evidence_store.models.audit import Subject
from evidence_store.models.cells import CellAnswer
from evidence_store.models.claims import Assurance

from ..terminal import Line, Styled, bold, count, field, wrapped
from .matrices import announcement
from .rulings import caveat_codes


class Told(NamedTuple):
    claim: str
    subject: str
    as_of: datetime
    then: CellAnswer
    now: CellAnswer
    assurance: Assurance | None
    caveats: Sequence[str]
    announced_for: datetime | None
    becomes: CellAnswer | None


def of_answer(saved: Answer) -> list[Told]:
    return [
        Told(
            *(cell.claim, cell.subject, cell.as_of, each.cell_then, cell.answer),
            *(cell.assurance, cell.caveats, cell.announced_for, cell.becomes),
        )
        for each in saved.claims
        if each.cell_then and (cell := each.cell)
    ]


def of_bundle(subject: Subject) -> list[Told]:
    return [
        Told(
            *(now.claim, cell.subject, now.as_of, cell.then, cell.now),
            *(cell.silence or now.assurance, now.caveats, cell.announced_for, cell.becomes),
        )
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
        was = f"  {cell.then.words} when saved" if cell.then is not cell.now else ""
        yield (
            f"  {cell.as_of:%Y-%m-%d}  ",
            bold(cell.now.words),
            f" ({level})" if level else "",
            Styled(was, "yellow"),
        )
        yield from field("  Coming", announcement(cell.announced_for, cell.becomes), "yellow")
        yield from caveat_codes(code for code in cell.caveats if code != "change_announced")
    tally = Counter(cell.now for cell in told)
    answers = ", ".join(f"{tally[each]:,} {each.words}" for each in CellAnswer if tally[each])
    differing = sum(cell.then is not cell.now for cell in told)
    since = f"{differing:,} changed or settled since it was saved."
    yield from field("Matrix", f"{count(len(told), 'cell')}: {answers}. {since}")
