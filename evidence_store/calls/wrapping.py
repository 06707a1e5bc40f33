"""Recording the provider calls that an httpx client makes, while they go on as before."""

import logging
import re
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from anyio import to_thread

from evidence_store.calls.background_write import BackgroundWrite
from evidence_store.db.database import Database
from evidence_store.errors import InputError
from evidence_store.models.calls import Exchange, Outcome
from evidence_store.providers import parse, route_of
from evidence_store.providers.parsing import BROKEN_OFF
from evidence_store.providers.proofs.transport import GIVEN_UP
from evidence_store.providers.registry import adapter_named, adapters
from evidence_store.providers.transcripts import Transcript, library_of

_JSON_RPC = re.compile(rb'"jsonrpc"\s*:')
_MCP_METHOD = re.compile(rb'"method"\s*:\s*"tools/(?:list|call)"')
_MAY_BE_AN_ANSWER = re.compile(r"json|event-stream")
# On a host that is not known, a longer body is taken for a download, and is not held in memory.
_MOST_UNKNOWN_BYTES = 8 << 20
_UNRECOGNISED = (Outcome.UNPARSED, Outcome.UNCERTAIN, Outcome.ERROR)

_log = logging.getLogger(__name__)


def wrap(client: Any, database: Database, actor: str, known: Exchange) -> None:
    """Wrapping a client again replaces the first wrapping."""
    library = library_of(client)
    if not (library and isinstance(client, library.Client | library.AsyncClient)):
        raise InputError(
            f"A {type(client).__name__} is not an httpx or httpx2 client. Give an SDK a wrapped "
            "one, as in http_client=store.wrap(httpx.Client()), or pass responses to `record`."
        )
    # No public hook sees a request that fails, and a client's transport cannot be read back.
    if not (choose := getattr(type(client), "_transport_for_url", None)):
        raise InputError(
            f"{library.__name__} {library.__version__} cannot be wrapped, and nothing would be "
            "recorded. Upgrade evidence-store, or pass responses to `record`."
        )

    adapters()  # loading them reads files, which the first request must not do on an event loop

    def tap(request: Any) -> _Tap:
        return _Tap(database, actor, known, request)

    # Every request passes here, through whichever proxy or mount, before any hook can raise.
    client._transport_for_url = lambda url: _Transport(choose(client, url), tap)


class _Tap:
    """One request on its way. None of its methods raises."""

    def __init__(self, database: Database, actor: str, known: Exchange, request: Any) -> None:
        self._database, self._actor = database, actor
        self._transcript = Transcript(request, known)
        self._addressed = _is_addressed(request, known.provider)
        self._wanted, self._size = True, 0
        self._keeping: BackgroundWrite | None = None

    def answered(self, response: Any, mixin: type, base: str) -> bool:
        """Whether there is a body still to come."""
        self._transcript.response = response
        readable = _MAY_BE_AN_ANSWER.search(response.headers.get("content-type", ""))
        self._wanted = bool(self._addressed or readable) and not response.has_redirect_location
        if self._wanted and not response.is_closed:
            kind = _stream_class(mixin, getattr(library_of(response), base))
            response.stream = kind(response.stream, self)
            return True
        return False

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
    with suppress(RuntimeError):  # the body of an upload cannot be read twice
        if _JSON_RPC.search(request.content):
            return _MCP_METHOD.search(request.content) is not None
    if request.method != "POST" and request.url.path.endswith("/mcp"):
        return False  # a session's channel for notifications, or its closing
    route = route_of(str(request.url))
    adapter = route and adapter_named(route.provider)
    return bool(provider or (route and route.operation) or (adapter and adapter.only_searches))


@dataclass(frozen=True)
class _Transport:
    inner: Any
    tap: Callable[[Any], _Tap]

    def handle_request(self, request: Any) -> Any:
        tap = self.tap(request)
        try:
            response = self.inner.handle_request(request)
        except BaseException as error:
            tap.end(error)
            tap.wait()
            raise
        if not tap.answered(response, _Stream, "SyncByteStream"):
            tap.end()
            tap.wait()
        return response

    async def handle_async_request(self, request: Any) -> Any:
        tap = self.tap(request)
        try:
            response = await self.inner.handle_async_request(request)
        except BaseException as error:
            tap.end(error)
            if isinstance(error, Exception):  # a cancellation is not held up
                await tap.await_kept()
            raise
        if not tap.answered(response, _AsyncStream, "AsyncByteStream"):
            tap.end()
            await tap.await_kept()
        return response


@dataclass(eq=False)
class _Tapped:
    inner: Any
    tap: _Tap


class _Stream(_Tapped):
    def __iter__(self) -> Iterator[bytes]:
        try:
            for piece in self.inner:
                self.tap.add(piece)
                yield piece
        except BaseException as error:
            self.tap.end(error)
            raise
        self.tap.end()

    def close(self) -> None:
        self.tap.end(GeneratorExit())
        self.inner.close()
        self.tap.wait()


class _AsyncStream(_Tapped):
    async def __aiter__(self) -> AsyncIterator[bytes]:
        try:
            async for piece in self.inner:
                self.tap.add(piece)
                yield piece
        except BaseException as error:
            self.tap.end(error)
            raise
        self.tap.end()

    async def aclose(self) -> None:
        self.tap.end(GeneratorExit())
        await self.inner.aclose()
        await self.tap.await_kept()


@cache
def _stream_class(mixin: type, base: type) -> type:
    """Each library insists on its own base class."""
    return type(mixin.__name__, (mixin, base), {})
