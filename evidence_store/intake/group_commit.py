"""Group commit: concurrent calls share one write, since taking the lock costs more than a call.

One caller leads. The others each leave an offer, which the leader takes into its own write and
answers after the commit. An offer promises nothing: its owner keeps the call, and writes it itself
if it comes to lead with no answer. To all else an offer is a scratch file of the inbox, which an
erasure wipes.
"""

import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from evidence_store.db.database import Database
from evidence_store.db.inbox import InboxEntry
from evidence_store.db.locks import lock_timeout, locked
from evidence_store.errors import StoreBusyError
from evidence_store.intake.exchanges import ParsedCall, append_calls
from evidence_store.intake.pipeline import drain, fate_of
from evidence_store.models.calls import Exchange
from evidence_store.models.receipts import Fate, TakenCall

_WAIT_SECONDS = 120
_POLL_SECONDS = 0.003
_SLOWEST_POLL_SECONDS = 0.02


def take_together(database: Database, actor: str, exchange: Exchange) -> TakenCall:
    """The exchange must be masked already. It is durable on return, and not queued on an error."""
    call, deadline = ParsedCall.of(exchange), time.monotonic() + _WAIT_SECONDS
    offer, pause = None, _POLL_SECONDS
    try:
        while time.monotonic() < deadline:
            with _leading(database, waits=offer is not None) as leads:
                if offer and (fate := _answer_to(offer)):
                    return call.taken(fate)
                if leads:
                    drain(database)
                    return call.taken(_lead(database, actor, call))
                if offer:
                    time.sleep(pause := min(pause * 1.2, _SLOWEST_POLL_SECONDS))
            offer = offer or _offer(database, InboxEntry(actor=actor, item=exchange))
        raise lock_timeout(database.root)
    finally:
        if offer:
            for path in (offer, _answered(offer, Fate.ADDED), _answered(offer, Fate.KNOWN)):
                with suppress(OSError):
                    path.unlink()


@contextmanager
def _leading(database: Database, *, waits: bool) -> Iterator[bool]:
    """Of one process's threads only one polls for the lead. The others sleep until it is done."""
    mutex = database.leading
    if not mutex.acquire(timeout=_WAIT_SECONDS if waits else 0):
        yield False
        return
    with ExitStack() as stack:
        stack.callback(mutex.release)
        try:
            with database.explained():
                database.root.mkdir(parents=True, exist_ok=True)
                stack.enter_context(locked(database.root / "lead.lock", exclusive=True, deadline=0))
            leads = True
        except StoreBusyError:
            leads = False
        yield leads


def _lead(database: Database, actor: str, own: ParsedCall) -> Fate:
    with database.writing(actor) as writer:
        # Only now, so that those who arrived while we waited for the lock are included.
        offered = list(_collected(database))
        calls, actors = {own.id: own}, {own.id: actor}
        for _, who, call in offered:
            calls.setdefault(call.id, call)
            actors.setdefault(call.id, who)
        added = append_calls(writer, list(calls.values()), actors)
    own_fate = fate_of(own.id, added)
    for offer, _, call in offered:
        with suppress(OSError):  # without an answer, its owner finds the call in the store
            _answered(offer, fate_of(call.id, added)).touch()
    return own_fate


def _offer(database: Database, entry: InboxEntry) -> Path:
    path = database.inbox.folder / f".{time.time_ns()}-{secrets.token_hex(4)}.offer.tmp"
    with suppress(OSError, ValueError):  # then it waits to lead
        path.parent.mkdir(exist_ok=True)
        path.write_text(entry.model_dump_json(), encoding="utf-8")
    return path


def _collected(database: Database) -> Iterator[tuple[Path, str, ParsedCall]]:
    """Each is removed as it is read, so that one which breaks a write breaks only one."""
    for offer in sorted(database.inbox.folder.glob(".*.offer.tmp")):
        try:
            entry = InboxEntry.model_validate_json(offer.read_bytes())
            offer.unlink()
        except (OSError, ValueError):  # half written, or withdrawn
            continue
        assert isinstance(entry.item, Exchange)
        yield offer, entry.actor, ParsedCall.of(entry.item)


def _answered(offer: Path, fate: Fate) -> Path:
    return offer.with_suffix(f".{fate}.tmp")


def _answer_to(offer: Path) -> Fate | None:
    return next((f for f in (Fate.ADDED, Fate.KNOWN) if _answered(offer, f).exists()), None)
