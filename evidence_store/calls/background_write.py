"""Stores provider responses in the background, so that the caller neither fails nor hangs."""

import tempfile
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from evidence_store.db.database import Database
from evidence_store.db.inbox import Inbox, InboxEntry
from evidence_store.intake.exchanges import ParsedCall
from evidence_store.intake.group_commit import take_together
from evidence_store.intake.pipeline import take_in
from evidence_store.models.calls import Exchange
from evidence_store.models.receipts import Failure, Fate, Receipt

# Far longer than a write takes, even one that creates the store. After it, the inbox takes over.
PATIENCE_SECONDS = 10.0


class BackgroundWrite:
    """Starts at once, on a thread that finishes even if the caller is cancelled or exits."""

    def __init__(
        self, database: Database, actor: str, masked: Callable[[], Sequence[Exchange]]
    ) -> None:
        self._database, self._actor, self._masked = database, actor, masked
        self._taken: Future[Receipt] = Future()
        self._queued_files: list[Path] = []
        try:
            threading.Thread(target=self._run, name="evidence-store", daemon=False).start()
        except RuntimeError:  # the interpreter is shutting down
            self._run()

    def receipt(self) -> Receipt:
        """Wait until the responses are durable. Trouble in the store is reported, never raised."""
        try:
            return self._taken.result(PATIENCE_SECONDS)
        except TimeoutError:
            receipt = self._queue_in_inbox(f"The store at {self._database.root} is busy.")
            self._taken.add_done_callback(self._remove_queued)
            return receipt

    def _run(self) -> None:
        try:
            self._taken.set_result(self._take_in())
        except Exception as error:
            self._taken.set_exception(error)

    def _take_in(self) -> Receipt:
        exchanges = self._masked()
        try:
            if len(exchanges) == 1:
                return Receipt(calls=(take_together(self._database, self._actor, *exchanges),))
            return take_in(self._database, self._actor, exchanges) if exchanges else Receipt()
        except Exception as error:  # a bug of ours must not lose a response either
            return self._queue_in_inbox(str(error))

    def _remove_queued(self, taken: Future[Receipt]) -> None:
        """If the write succeeded after all, the copies in the inbox are not needed."""
        if not taken.exception() and not taken.result().trouble:
            for path in self._queued_files:
                path.unlink(missing_ok=True)

    def _queue_in_inbox(self, trouble: str) -> Receipt:
        exchanges, inbox = self._masked(), self._database.inbox
        queued = tuple(ParsedCall.of(exchange).taken(Fate.QUEUED) for exchange in exchanges)
        entries = [InboxEntry(actor=self._actor, item=exchange) for exchange in exchanges]
        with suppress(OSError):
            self._queued_files += map(inbox.put, entries)
            return Receipt(calls=queued, trouble=trouble)
        try:
            spare = Inbox(Path(tempfile.mkdtemp(prefix="evidence-store-")))
            for entry in entries:
                spare.put(entry)
            message = f"It is saved in {spare.folder}. Move its files to {inbox.folder}."
        except OSError as error:
            message = f"Nor could it be saved in a temporary folder: {error.strerror}."
        failure = Failure(source=str(inbox.folder), message=f"The inbox is unusable. {message}")
        return Receipt(failures=(failure,), trouble=trouble)
