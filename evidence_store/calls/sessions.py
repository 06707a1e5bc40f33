"""Recording the provider calls of a requests session. requests itself is an optional package."""

from collections.abc import Callable, Iterator
from typing import Any

from evidence_store.calls.tapping import Tap


def wrap_session(session: Any, tap: Callable[[Any], Tap]) -> None:
    # A response hook sees no request that fails, and `mount` would miss adapters mounted later.
    choose = type(session).get_adapter
    session.get_adapter = lambda url: _Adapter(choose(session, url), tap)


class _Adapter:
    """Stands in for the session's own, also for code that sets its `max_retries`."""

    def __init__(self, inner: Any, tap: Callable[[Any], Tap]) -> None:
        vars(self).update(inner=inner, tap=tap)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.inner, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.inner, name, value)

    def send(self, request: Any, *args: Any, **options: Any) -> Any:
        tap = self.tap(request)
        try:
            response = self.inner.send(request, *args, **options)
        except BaseException as error:
            tap.finish(error)
            raise
        if not tap.answered(response, is_redirect=response.is_redirect):
            return response
        if response._content is False:
            _listen(response, tap)
        else:  # a mock or a cache has read the body already
            tap.add(response.content or b"")
            tap.finish()
        return response


def _listen(response: Any, tap: Tap) -> None:
    """`content`, `json` and `iter_lines` all read through `iter_content`."""
    from requests.utils import stream_decode_response_unicode

    read, close = response.iter_content, response.close

    def tapped(pieces: Iterator[bytes]) -> Iterator[bytes]:
        try:
            for piece in pieces:
                tap.add(piece)
                yield piece
        except BaseException as error:
            tap.finish(error)
            raise
        tap.finish()

    def iter_content(chunk_size: int | None = 1, decode_unicode: bool = False) -> Any:
        pieces = tapped(read(chunk_size))
        return stream_decode_response_unicode(pieces, response) if decode_unicode else pieces

    def closing() -> None:
        close()
        tap.finish(GeneratorExit())

    response.iter_content, response.close = iter_content, closing
