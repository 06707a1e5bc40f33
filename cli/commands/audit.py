"""Commands that prove the record, and guard it."""

from collections.abc import Iterator

from evidence_store.models.receipts import Verification

from ..session import Session, Status, command
from ..terminal import Line, bold, count


@command("verify")
def verify(session: Session) -> None:
    """Recompute the whole record, and name what is not as it was written."""
    found = session.store.verify()
    session.finish(found, _verification, Status.of_check(found.ok))


def _verification(found: Verification) -> Iterator[Line]:
    yield from (problem.message for problem in found.problems)
    checked = f"{count(found.records, 'record')} and {count(found.objects, 'body', 'bodies')}"
    if found.ok:
        yield bold("OK", "green"), f"  {checked} are as they were written."
    else:
        yield bold("FAILED", "red"), f"  {count(len(found.problems), 'problem')} in {checked}."
