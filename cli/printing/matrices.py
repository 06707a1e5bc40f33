"""A matrix: for each statement, a line for each subject."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby

from evidence_store.models.cells import Cell, CellAnswer
from evidence_store.models.matrices import Matrix
from evidence_store.times import shown

from ..terminal import Line, Styled, bold, count, dim, field, indented, table

_LEFT_OUT = 3


def matrix(made: Matrix) -> Iterator[Line]:
    for statement, cells in groupby(made.cells, lambda cell: cell.statement):
        rows = [list(own) for _, own in groupby(cells, lambda cell: cell.subject)]
        yield bold(statement)
        yield ""
        header = (made.by, *(f"{date:%Y-%m-%d}" for date in made.dates), "since", "assurance")
        coming = ("new version",) * any(dated[-1].announced_for for dated in rows)
        header += coming
        yield from table(header, (_row(dated)[: len(header)] for dated in rows))
        for dated in rows:
            yield ""
            yield from _grounds(dated)
        yield ""
    tally = Counter(cell.answer for cell in made.cells)
    yield ", ".join(f"{tally[each]:,} {each.words}" for each in CellAnswer if tally[each]) + "."
    yield from field("Left out", left_out(made), "yellow")
    for message, claims in Counter(failure.message for failure in made.failures).items():
        yield Styled(f"{count(claims, 'claim')} not judged. {message}", "yellow")
    yield from field(
        "Saved", made.answer_id and f"evidence-store report {made.answer_id} -o matrix.html"
    )


def left_out(made: Matrix) -> str | None:
    if not made.left_out:
        return None
    some = ", ".join(made.left_out[:_LEFT_OUT]) + " …" * (len(made.left_out) > _LEFT_OUT)
    why = f"{count(len(made.left_out), 'source')} without an issuer: {some}."
    return f"{why} Name one with `authority add --issuer`."


def announcement(start: datetime | None, becomes: CellAnswer | None) -> str | None:
    then = f" It then becomes {becomes.words}." if becomes else ""
    return f"A new version takes effect on {shown(start)}.{then}" if start else None


def _row(dated: Sequence[Cell]) -> list[object]:
    """Neither answer has a colour, since which is the good one depends on the statement."""
    last = dated[-1]
    answers = (bold(f"→ {c.answer.words}") if c.changed_from else c.answer.words for c in dated)
    since = last.since and f"{last.since:%Y-%m-%d}" + " or earlier" * last.or_earlier
    becomes = f", becomes {last.becomes.words}" if last.becomes else ""
    coming = last.announced_for and f"{last.announced_for:%Y-%m-%d}{becomes}"
    return [last.subject, *answers, since, last.assurance, coming]


def _grounds(dated: Sequence[Cell]) -> Iterator[Line]:
    """For the last date, and for each on which the answer had yet to change."""
    for cell, following in zip(dated, [*dated[1:], None], strict=True):
        if following and not following.changed_from:
            continue
        when = f" on {shown(cell.as_of)}" if following else ""
        source = f"  {cell.url}, version {cell.version}" if cell.url else ""
        yield f"{cell.subject}{when}: {cell.answer.words}", dim(source)
        if cell.answer in (CellAnswer.UNKNOWN, CellAnswer.NOT_STATED):
            yield from indented(cell.reason, faint=True)
        if cell.quote:
            yield from indented(f'"{cell.quote}"', "cyan")
        if cell.counter_quote:
            yield "  but", dim(f"  {cell.counter_url}, version {cell.counter_version}")
            yield from indented(f'"{cell.counter_quote}"', "cyan")
        coming = None if following else announcement(cell.announced_for, cell.becomes)
        yield from field("  Coming", coming, "yellow")
        yield from field("  Caveats", ", ".join(cell.caveats), "yellow")
        yield from field("  Next", None if following else cell.next_step)
