"""Bringing pages' histories in from a web archive.

The store itself is the record of what is done, so a run that was stopped is simply run again.
"""

from collections import deque
from collections.abc import Sequence

from evidence_store.db.database import Database
from evidence_store.errors import InputError
from evidence_store.intake.backfilling.history import MOST_TARGETS, History
from evidence_store.intake.backfilling.run import Run, Wanted
from evidence_store.intake.fetching import Rules
from evidence_store.models.backfills import Backfill, BackfilledSource
from evidence_store.models.receipts import Failure, Progress
from evidence_store.models.urls import normalise, source_url
from evidence_store.web.archives.listing import Lister, Period
from evidence_store.web.archives.session import StayAwayError
from evidence_store.web.errors import FetchError

__all__ = ["Wanted", "backfill"]

_ROUTE = "Archives keep what servers send, and no server sees a route after #."


def backfill(
    database: Database,
    actor: str,
    urls: Sequence[str],
    wanted: Wanted,
    rules: Rules,
    progress: Progress | None,
) -> Backfill:
    run = Run(database, actor, wanted, rules.session(wanted.archive), progress)
    lister = Lister(run.session)
    sources: dict[str, BackfilledSource] = {}
    for typed in urls:
        try:
            waiting = deque([(_source(typed, rules), wanted.period)])
        except InputError as error:
            run.failures.append(Failure(source="", message=str(error)))
            continue
        # A page's history goes on at the pages to which it moved.
        for _ in range(1 + MOST_TARGETS):
            if waiting and (page := waiting.popleft())[0] not in sources:
                sources[page[0]], moves = _bring_in(run, lister, *page)
                waiting += moves
    return Backfill(
        archive=wanted.archive,
        sources=tuple(sources.values()),
        snapshots=tuple(run.snapshots),
        failures=tuple(run.failures),
        stopped=run.stopped,
        trouble=run.trouble,
    )


def _source(typed: str, rules: Rules) -> str:
    source = source_url(typed)
    if "#" in source:
        raise InputError(f"{source} has no past there. {_ROUTE}")
    replay = rules.trusted.replay(source)
    return normalise(replay.original) if replay else source


def _bring_in(
    run: Run, lister: Lister, url: str, period: Period
) -> tuple[BackfilledSource, list[tuple[str, Period]]]:
    if not run.may_download:
        return BackfilledSource(url=url, unlisted="The run ended before its turn."), []
    run.tell(f"listing the captures of {url}")
    try:
        history = History(run, url, lister.captures(url, period))
    except (FetchError, StayAwayError) as error:
        run.stopped = str(error) if isinstance(error, StayAwayError) else None
        return BackfilledSource(url=url, unlisted=str(error)), []
    history.bring_in()
    return history.result(), history.moves(period)
