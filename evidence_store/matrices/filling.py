"""`matrix` from end to end: subject by subject, and then saving it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from evidence_store import derive
from evidence_store.claims.citing import append_claims
from evidence_store.claims.opinions import Opinions
from evidence_store.db.database import Database
from evidence_store.errors import InputError
from evidence_store.matrices.answering import answer_all
from evidence_store.matrices.cells import cells_of
from evidence_store.matrices.saving import append_matrix, read_matrix
from evidence_store.matrices.subjects import Subject, subjects
from evidence_store.models.cells import Cell
from evidence_store.models.matrices import By, Matrix
from evidence_store.models.receipts import Failure, Progress

MOST_DATES = 12


@dataclass(frozen=True)
class Asked:
    statements: Sequence[str]
    dates: Sequence[datetime]
    by: By
    prefixes: Sequence[str]
    title: str | None


def fill(
    database: Database,
    actor: str,
    asked: Asked,
    opinions: Opinions | None,
    progress: Progress | None,
    *,
    save: bool,
) -> Matrix:
    if len(asked.dates) > MOST_DATES:
        raise InputError(f"A matrix has at most {MOST_DATES} dates. `verdict_intervals()` has all.")
    with database.reading() as reader:
        (found, left_out), now, position = (
            subjects(reader, asked.by, asked.prefixes),
            reader.now,
            reader.up_to,
        )
    # Today is asked about as it is now, and a saved matrix follows it from here on.
    dates = sorted(
        {now if date.date() == now.date() and date > now else date for date in asked.dates} or {now}
    )
    failures: list[Failure] = []

    def look(subject: Subject) -> list[list[Cell]]:
        claims = [subject.claim(statement) for statement in asked.statements]
        with database.reading() as reader:
            answered = answer_all(reader, claims, dates, opinions)
            failures.extend(
                Failure(source=each.question.claim.text, message=each.question.judged.failure)
                for each in answered
                if each.question.judged.failure
            )
            return (
                [] if save else cells_of(reader, subject.label, asked.statements, answered, dates)
            )

    def keep(subject: Subject) -> None:
        claims = [subject.claim(statement) for statement in asked.statements]
        with database.writing(actor, create=False) as writer:
            derive.after_passages(writer, append_claims(writer, claims))
            for each in answer_all(writer, claims, dates, opinions) if opinions else ():
                each.question.judged.append(writer)

    columns = []
    for done, subject in enumerate(found):
        if progress:
            progress(done, subject.label)
        # The judge works between the attempts, outside the lock. A run that stops keeps its work.
        if opinions or not save:
            columns.append(opinions.settle(partial(look, subject)) if opinions else look(subject))
        if save:
            opinions.settle(partial(keep, subject)) if opinions else keep(subject)

    said = {
        "judge": opinions.judge.name if opinions else None,
        "left_out": tuple(left_out),
        "failures": tuple(failures),
    }
    if save:
        with database.writing(actor, create=False) as writer:
            id = append_matrix(writer, asked.statements, found, dates, now, asked.by, asked.title)
        with database.reading_apart() as reader:
            return read_matrix(reader, id).now.model_copy(update=said)
    return Matrix(
        by=asked.by,
        statements=tuple(asked.statements),
        subjects=tuple(subject.label for subject in found),
        dates=tuple(dates),
        cells=tuple(c for at in range(len(asked.statements)) for own in columns for c in own[at]),
        ledger_position=position,
    ).model_copy(update=said)
