"""One request of a wrapped client: whether it is a provider call, and storing it if it is."""

import logging
import re
from collections.abc import Sequence
from typing import Any

from anyio import to_thread

from evidence_store.calls.background_write import BackgroundWrite
from evidence_store.db.database import Database
from evidence_store.models.calls import Exchange, Outcome
from evidence_store.providers import parse, route_of
from evidence_store.providers.parsing import BROKEN_OFF
from evidence_store.providers.proofs.transport import GIVEN_UP
from evidence_store.providers.registry import adapter_named
from evidence_store.providers.transcripts import Transcript, body_of

_JSON_RPC = re.compile(rb'"jsonrpc"\s*:')
_MCP_METHOD = re.compile(rb'"method"\s*:\s*"tools/(?:list|call)"')
_MAY_BE_AN_ANSWER = re.compile(r"json|event-stream")
# On a host that is not known, a longer body is taken for a download, and is not held in memory.
_MOST_UNKNOWN_BYTES = 8 << 20
_UNRECOGNISED = (Outcome.UNPARSED, Outcome.UNCERTAIN, Outcome.ERROR)

_log = logging.getLogger("evidence_store.calls.wrapping")  # the name that users filter by


class Tap:
    """One request on its way. None of its methods raises."""

    def __init__(self, database: Database, actor: str, known: Exchange, request: Any) -> None:
        self._database, self._actor = database, actor
        self._transcript = Transcript(request, known)
        self._addressed = _is_addressed(request, known.provider)
        self._wanted, self._size = True, 0
        self._keeping: BackgroundWrite | None = None

    def answered(self, response: Any, *, is_redirect: bool) -> bool:
        """Whether its body is wanted."""
        self._transcript.response = response
        readable = _MAY_BE_AN_ANSWER.search(response.headers.get("content-type", ""))
        self._wanted = bool(self._addressed or readable) and not is_redirect
        return self._wanted

    def add(self, piece: bytes) -> None:
        self._size += len(piece)
        self._wanted &= self._addressed or self._size <= _MOST_UNKNOWN_BYTES
        if self._wanted:
            self._transcript.pieces.append(piece)

    def end(self, error: BaseException | None = None) -> None:
        """Start to store the exchange. Only the first end counts."""
        if self._wanted and not self._keeping:
            self._transcript.end(error)
            self._keeping = BackgroundWrite(self._database, self._actor, self._exchanges)

    def wait(self) -> None:
        try:
            if self._keeping and (receipt := self._keeping.receipt()).trouble:
                where = [failure.message for failure in receipt.failures]
                _log.warning("%s %s", receipt.trouble, *where or ["The call waits in the inbox."])
        except Exception:
            _log.exception("A provider call could not be recorded.")
        self._wanted, self._keeping = False, None

    def finish(self, error: BaseException | None = None) -> None:
        self.end(error)
        self.wait()

    async def await_kept(self) -> None:
        if self._keeping:
            await to_thread.run_sync(self.wait, abandon_on_cancel=True)

    def _exchanges(self) -> Sequence[Exchange]:
        exchange = self._transcript.exchange()
        if exchange.error == GIVEN_UP and exchange.payload:
            # SDKs stop reading at a stream's closing event, which leaves nothing out.
            whole = exchange.model_copy(update={"error": None})
            parsed = parse(whole)
            cut = any(notice.code == BROKEN_OFF for notice in parsed.notices)
            exchange = exchange if cut or parsed.outcome is Outcome.UNPARSED else whole
        return [exchange] if self._addressed or parse(exchange).outcome not in _UNRECOGNISED else []


def _is_addressed(request: Any, provider: str | None) -> bool:
    """Whether a request is a provider call, whatever comes back."""
    if _JSON_RPC.search(body := body_of(request)):
        return _MCP_METHOD.search(body) is not None
    if request.method != "POST" and str(request.url).partition("?")[0].endswith("/mcp"):
        return False  # a session's channel for notifications, or its closing
    route = route_of(str(request.url))
    adapter = route and adapter_named(route.provider)
    return bool(provider or (route and route.operation) or (adapter and adapter.only_searches))
