"""How each kind of result is printed, and which exit status it gives."""

from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from pydantic_core import to_jsonable_python

from evidence_store.models.answers import Answer, Check
from evidence_store.models.audit import Backup, Bundle, SavedCheckpoint, Verification
from evidence_store.models.backfills import Backfill
from evidence_store.models.calls import Outcome, Reparse
from evidence_store.models.claims import Citation, Ruling, Verdict
from evidence_store.models.costs import Costs
from evidence_store.models.deliveries import Delivery
from evidence_store.models.erasures import Erasure
from evidence_store.models.exports import Export
from evidence_store.models.hits import Found
from evidence_store.models.jobs import Jobs
from evidence_store.models.matrices import Matrix
from evidence_store.models.passages import Location, Presence
from evidence_store.models.proofs import CallProofs
from evidence_store.models.receipts import Judging, Receipt, Recorded
from evidence_store.models.rows import Status
from evidence_store.models.searches import Action, Search
from evidence_store.models.sources import Diff, Excerpt, History, Reextraction
from evidence_store.models.watching import Recheck, Watches

from .printing import (
    answers,
    audit,
    backfills,
    costs,
    hits,
    matrices,
    pages,
    passages,
    proofs,
    receipts,
    rows,
    rulings,
    searches,
    watching,
)
from .session import ExitStatus, Session
from .terminal import Line, complain, field

_PRINTERS: dict[type, Callable[[Any], Iterable[Line]]] = {
    Answer: answers.answer,
    Backfill: backfills.backfill,
    Backup: audit.backup,
    Bundle: audit.bundle,
    CallProofs: proofs.proofs,
    Check: answers.check,
    Citation: passages.citation,
    Costs: costs.costs,
    Delivery: proofs.delivery,
    Diff: pages.diff,
    Erasure: audit.erasure,
    Excerpt: pages.excerpt,
    Export: rows.export,
    Found: hits.found,
    History: pages.history,
    Jobs: proofs.jobs,
    Judging: receipts.judging,
    Location: passages.location,
    Matrix: matrices.matrix,
    Receipt: receipts.receipt,
    Recheck: watching.recheck,
    Recorded: receipts.recorded,
    Reextraction: receipts.reextraction,
    Reparse: proofs.reparse,
    Ruling: rulings.ruling,
    SavedCheckpoint: audit.checkpoint,
    Search: searches.search,
    Status: rows.status,
    Verification: audit.verification,
    Watches: watching.watches,
}


def finish(session: Session, result: object) -> NoReturn:
    _warn(result)
    session.finish(
        result, _PRINTERS.get(type(result), _fields)(result), session.status or _status(result)
    )


def _fields(result: object) -> Iterable[Line]:
    """For a result that has no printer of its own yet."""
    for name, value in to_jsonable_python(result).items():
        yield from field(name, str(value))


def _warn(result: object) -> None:
    """On stderr, so that --json has it too."""
    match result:
        case Recheck():
            receipts.complain_about(result.fetched)
            for failed in (each for each in result.notified if not each.delivered):
                complain(f"Could not notify target {failed.target}. The next run tries again.")
        case (Receipt() as taken) | Check(fetched=Receipt() as taken):
            receipts.complain_about(taken)
        case Location():
            pages.warn_of_erased(result.newer_erased)
        case Excerpt():
            pages.warn_about(result)
        case Search(trouble=str(trouble)):
            complain(f"{trouble}\nThe answer is kept, and is not in the store yet.")
        case Delivery(trouble=str(trouble)):
            complain(f"{trouble}\nThe delivery waits in the inbox.")


def _status(result: object) -> ExitStatus:
    match result:
        case Receipt(trouble=str()) | Search(trouble=str()) | Delivery(trouble=str()):
            return ExitStatus.TROUBLE
        case Search(outcome=Outcome.ERROR | Outcome.UNCERTAIN | Outcome.UNPARSED):
            return ExitStatus.TROUBLE
        case Search():
            return ExitStatus.of_check(result.action is not Action.OVER_BUDGET)
        case Delivery():
            return ExitStatus.of_check(result.signature.valid)
        case Ruling() if any(caveat.code == "judge_failed" for caveat in result.caveats):
            return ExitStatus.TROUBLE
        case Ruling():
            return ExitStatus.of_check(result.verdict is Verdict.VERIFIED)
        case Location():
            return ExitStatus.of_check(result.status is Presence.PRESENT)
        case Check() | Verification():
            return ExitStatus.of_check(result.ok)
        case Receipt() if result.failures:
            return ExitStatus.BAD_INPUT
        case Backfill() if result.stopped or any(s.unlisted or s.missing for s in result.sources):
            return ExitStatus.TROUBLE
        case Recheck() if result.has_news:
            return ExitStatus.NEGATIVE
        case Recheck() if result.unchecked or result.unjudged:
            return ExitStatus.TROUBLE
        case Recheck() if not all(each.delivered for each in result.notified):
            return ExitStatus.TROUBLE
        case Judging() | Matrix() if result.failures:
            return ExitStatus.TROUBLE
    return ExitStatus.DONE
