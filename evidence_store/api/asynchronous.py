"""`AsyncStore`: each method of `Store`, run on a thread."""

from collections.abc import Callable, Coroutine
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from anyio import to_thread

from evidence_store.api import Store
from evidence_store.api.base import StrPath
from evidence_store.api.recording import Client

if TYPE_CHECKING:
    from evidence_store.judging.judges import Judge
    from evidence_store.judging.registry import Function

Given = ParamSpec("Given")
Result = TypeVar("Result")


def _awaitable(
    method: Callable[Concatenate[Store, Given], Result],
) -> Callable[Concatenate["AsyncStore", Given], Coroutine[Any, Any, Result]]:
    @wraps(method)
    async def call(self: "AsyncStore", /, *args: Given.args, **options: Given.kwargs) -> Result:
        work = partial(method, self.sync, *args, **options)
        # asyncio's own cancellation never waits for the thread, so anyio's is made to match.
        return await to_thread.run_sync(work, abandon_on_cancel=True)

    call.__module__, call.__qualname__ = __name__, f"AsyncStore.{method.__name__}"
    return call


class AsyncStore:
    """`Store` for asyncio and Trio: the same methods, awaited. `sync` is the `Store` inside.

    A call runs on a worker thread, and so do its `progress` and judge functions.

    Cancelling ends the wait, not the work. A call that has started runs on, and its result or
    error is dropped. So a cancelled write may still be recorded, and a cancelled `search` billed.
    If the program exits first, each transaction is either whole or absent, as after a crash.
    """

    def __init__(
        self,
        path: StrPath | None = None,
        *,
        actor: str | None = None,
        judge: "str | Judge | Function | None" = None,
    ) -> None:
        """Name a store, as `Store` does. Nothing stays open, so there is nothing to close."""
        self.sync = Store(path, actor=actor, judge=judge)

    def __repr__(self) -> str:
        return f"Async{self.sync!r}"

    @property
    def path(self) -> Path:
        return self.sync.path

    @property
    def actor(self) -> str:
        return self.sync.actor

    @property
    def judge_name(self) -> str:
        """Its first use sets the judge up, which may block while a model's files are read."""
        return self.sync.judge_name

    def wrap(
        self, client: Client, *, provider: str | None = None, account: str | None = None
    ) -> Client:
        """`Store.wrap`. It touches no file, so it is not awaited."""
        return self.sync.wrap(client, provider=provider, account=account)

    # Named one by one, because type checkers cannot follow a loop.
    add_page = _awaitable(Store.add_page)
    answer = _awaitable(Store.answer)
    authorities = _awaitable(Store.authorities)
    authority = _awaitable(Store.authority)
    backfill = _awaitable(Store.backfill)
    backup = _awaitable(Store.backup)
    bundle = _awaitable(Store.bundle)
    check = _awaitable(Store.check)
    checkpoint = _awaitable(Store.checkpoint)
    cite = _awaitable(Store.cite)
    costs = _awaitable(Store.costs)
    diff = _awaitable(Store.diff)
    effective = _awaitable(Store.effective)
    erase = _awaitable(Store.erase)
    export = _awaitable(Store.export)
    fetch = _awaitable(Store.fetch)
    find = _awaitable(Store.find)
    govern = _awaitable(Store.govern)
    history = _awaitable(Store.history)
    hold = _awaitable(Store.hold)
    holds = _awaitable(Store.holds)
    ignore = _awaitable(Store.ignore)
    index_in_background = _awaitable(Store.index_in_background)
    ingest = _awaitable(Store.ingest)
    jobs = _awaitable(Store.jobs)
    judge = _awaitable(Store.judge)
    locate = _awaitable(Store.locate)
    mark_seen = _awaitable(Store.mark_seen)
    matrix = _awaitable(Store.matrix)
    overrule = _awaitable(Store.overrule)
    proofs = _awaitable(Store.proofs)
    read = _awaitable(Store.read)
    recheck = _awaitable(Store.recheck)
    record = _awaitable(Store.record)
    reextract = _awaitable(Store.reextract)
    release = _awaitable(Store.release)
    reparse = _awaitable(Store.reparse)
    report = _awaitable(Store.report)
    retract = _awaitable(Store.retract)
    search = _awaitable(Store.search)
    signoff = _awaitable(Store.signoff)
    site = _awaitable(Store.site)
    sql_bounded = _awaitable(Store.sql_bounded)
    sql_to = _awaitable(Store.sql_to)
    status = _awaitable(Store.status)
    supersede = _awaitable(Store.supersede)
    text = _awaitable(Store.text)
    verify = _awaitable(Store.verify)
    watch = _awaitable(Store.watch)
    webhook = _awaitable(Store.webhook)
    arecord = record
    # A ParamSpec keeps only the first overload, which would refuse `output="pandas"`.
    sql: Callable[..., Coroutine[Any, Any, Any]] = _awaitable(Store.sql)
