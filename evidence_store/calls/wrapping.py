"""Recording the provider calls that a client makes, while they go on as before."""

import sys
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from evidence_store.calls.sessions import wrap_session
from evidence_store.calls.tapping import Tap
from evidence_store.db.database import Database
from evidence_store.errors import InputError
from evidence_store.models.calls import Exchange
from evidence_store.providers.registry import adapters
from evidence_store.providers.transcripts import library_of


def wrap(client: Any, database: Database, actor: str, known: Exchange) -> None:
    """Wrapping a client again replaces the first wrapping."""
    adapters()  # loading them reads files, which the first request must not do on an event loop
    tap = partial(Tap, database, actor, known)
    if _is_a(client, "requests", "Session"):
        wrap_session(client, tap)
    elif _is_a(client, "exa_py", "AsyncExa"):
        _wrap_exa(client, tap)
    else:
        _wrap_httpx(client, tap)


def _is_a(client: object, package: str, name: str) -> bool:
    """Without importing the package: whoever has such a client has done so."""
    return isinstance(client, getattr(sys.modules.get(package), name, ()))


def _wrap_exa(exa: Any, tap: Callable[[Any], Tap]) -> None:
    """It takes no HTTP client, and makes a new one after each `aclose`."""
    kind = vars(type(exa)).get("_unwrapped", type(exa))

    def client(self: Any) -> Any:
        _wrap_httpx(http := kind.client.fget(self), tap)
        return http

    client(exa)  # so that what cannot be wrapped is refused now
    exa.__class__ = type(kind.__name__, (kind,), {"client": property(client), "_unwrapped": kind})


def _wrap_httpx(client: Any, tap: Callable[[Any], Tap]) -> None:
    library = library_of(client)
    if not (library and isinstance(client, library.Client | library.AsyncClient)):
        raise InputError(
            f"A {type(client).__name__} is not an httpx or httpx2 client, a requests session or an "
            "AsyncExa. Give an SDK a wrapped one, as in http_client=store.wrap(httpx.Client()), "
            "or pass responses to `record`."
        )
    # No public hook sees a request that fails, and a client's transport cannot be read back.
    if not (choose := getattr(type(client), "_transport_for_url", None)):
        raise InputError(
            f"{library.__name__} {library.__version__} cannot be wrapped, and nothing would be "
            "recorded. Upgrade evidence-store, or pass responses to `record`."
        )
    # Every request passes here, through whichever proxy or mount, before any hook can raise.
    client._transport_for_url = lambda url: _Transport(choose(client, url), tap)


@dataclass(frozen=True)
class _Transport:
    inner: Any
    tap: Callable[[Any], Tap]

    def handle_request(self, request: Any) -> Any:
        tap = self.tap(request)
        try:
            response = self.inner.handle_request(request)
        except BaseException as error:
            tap.finish(error)
            raise
        if not _listen(response, tap, _Stream, "SyncByteStream"):
            tap.finish()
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
        if not _listen(response, tap, _AsyncStream, "AsyncByteStream"):
            tap.end()
            await tap.await_kept()
        return response


def _listen(response: Any, tap: Tap, mixin: type, base: str) -> bool:
    """Whether there is a body still to come."""
    if not tap.answered(response, is_redirect=response.has_redirect_location) or response.is_closed:
        return False
    kind = _stream_class(mixin, getattr(library_of(response), base))
    response.stream = kind(response.stream, tap)
    return True


@dataclass(eq=False)
class _Tapped:
    inner: Any
    tap: Tap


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
