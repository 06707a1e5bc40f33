"""Undo a body's content encodings, within a size limit, or say why there is no whole body."""

import re
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Protocol

import brotli
import zstandard

MAX_BODY_BYTES = 64 * 2**20
"""Before and after decompression. Long specifications are about 15 MB."""

MAX_ENCODINGS = 3

ACCEPTED_ENCODINGS = "gzip, deflate, br, zstd"
GZIP_MAGIC = b"\x1f\x8b"

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_PIECE = 2**20
_ZLIB_INPUT = 4096  # Deflate expands about 1,000 times at most,
_ZSTD_INPUT = 128  # and zstd 32,768 times, so one step of either makes about 4 MB.
_PLAIN = re.compile(rb"%PDF-|(?:\xef\xbb\xbf)?[\t\n\r -~][^\x00-\x08\x0e-\x1a\x1c-\x1f]*\Z")
_WHOLE_RANGE = re.compile(r"bytes 0-\d+/(\d+)")


class BodyError(Exception):
    """There is no whole body. The message goes into the capture."""


class CutOffError(BodyError):
    def __init__(self) -> None:
        super().__init__("The body was cut off before its end.")


class TooLargeError(BodyError):
    def __init__(self) -> None:
        super().__init__(f"The body is larger than the limit of {MAX_BODY_BYTES // 2**20} MiB.")


class _Stream(Protocol):
    """What zlib's and zstandard's decompression objects have in common."""

    @property
    def eof(self) -> bool: ...
    @property
    def unused_data(self) -> bytes: ...
    def decompress(self, data: bytes, /) -> bytes: ...


def gather(pieces: Iterable[bytes]) -> bytes:
    """Join the pieces, reading no further than the limit."""
    kept = []
    size = 0
    for piece in pieces:
        size += len(piece)
        if size > MAX_BODY_BYTES:
            raise TooLargeError
        kept.append(piece)
    return b"".join(kept)


def decode(body: bytes, content_encoding: str) -> bytes:
    """Undo each encoding named. Archivers and proxies often decode and leave the header on."""
    names = content_encoding.lower().replace(",", " ").split()
    if len(names) > MAX_ENCODINGS:
        raise BodyError(f"The body is encoded more than {MAX_ENCODINGS} times over.")
    for name in reversed(names):
        if body and name not in ("identity", "none"):
            body = _decode_once(body, name)
    return body


def is_encoding(name: str) -> bool:
    return name in _DECODERS


def require_whole(status: int | None, headers: dict[str, str], body: bytes) -> None:
    """A 206 is a part of the page, unless its range happens to cover all of it."""
    if status == 206:
        whole = _WHOLE_RANGE.fullmatch(headers.get("content-range", ""))
        if not whole or whole[1] != str(len(body)):
            raise BodyError("The response holds only a part of the body (HTTP 206).")


def recorded(payload: bytes, headers: dict[str, str]) -> bytes:
    """The body that another program recorded, out of its chunks but perhaps still encoded."""
    transfer = headers.get("transfer-encoding", "").lower()
    content = headers.get("content-encoding", "")
    body = decode(payload, f"{content} {transfer.replace('chunked', '')}")
    # A decoder notices a cut by itself, and the length of a body decoded earlier is unknown.
    declared = headers.get("content-length", "")
    codings = f"{content} {transfer}".lower().replace(",", " ").split()
    coded = any(name == "chunked" or is_encoding(name) for name in codings)
    if not coded and declared.isdecimal() and len(body) < float(declared):
        raise CutOffError
    return body


def _decode_once(body: bytes, name: str) -> bytes:
    magic, decoder = _DECODERS.get(name, (b"", _unknown))
    if not body.startswith(magic[: len(body)]):
        return body
    try:
        return gather(decoder(body))
    except (zlib.error, brotli.error, zstandard.ZstdError, LookupError, CutOffError) as error:
        if not magic and _PLAIN.match(body[:1024]):
            return body
        if isinstance(error, CutOffError):
            raise
        raise BodyError(f"The body could not be decoded as {name[:20]!r}.") from error


def _gzip(body: bytes) -> Iterator[bytes]:
    position = 0
    while body.startswith(GZIP_MAGIC, position):
        position = yield from _frame(zlib.decompressobj(31), body, position, _ZLIB_INPUT)
    if not position:
        raise CutOffError


def _deflate(body: bytes) -> Iterator[bytes]:
    # RFC 9110 means zlib's format, but some servers send the bare stream.
    wrapped = body[0] & 0x0F == 8 and int.from_bytes(body[:2]) % 31 == 0
    end = yield from _frame(zlib.decompressobj(15 if wrapped else -15), body, 0, _ZLIB_INPUT)
    if end < len(body) and not wrapped:
        raise zlib.error("text that only began like a deflate stream")


def _zstd(body: bytes) -> Iterator[bytes]:
    decompressor = zstandard.ZstdDecompressor(max_window_size=MAX_BODY_BYTES)
    position = 0
    while position < len(body):
        position = yield from _frame(decompressor.decompressobj(), body, position, _ZSTD_INPUT)


def _frame(stream: _Stream, body: bytes, start: int, step: int) -> Generator[bytes, None, int]:
    """Decompress one frame in small steps, and return where it ends."""
    for position in range(start, len(body), step):
        piece = body[position : position + step]
        yield stream.decompress(piece)
        if stream.eof:
            return position + len(piece) - len(stream.unused_data)
    raise CutOffError


def _brotli(body: bytes) -> Iterator[bytes]:
    stream = brotli.Decompressor()
    yield stream.process(body, output_buffer_limit=_PIECE)
    while not stream.is_finished():
        if not (piece := stream.process(b"", output_buffer_limit=_PIECE)):
            raise CutOffError
        yield piece


def _unknown(body: bytes) -> Iterator[bytes]:
    raise LookupError


_DECODERS: dict[str, tuple[bytes, Callable[[bytes], Iterator[bytes]]]] = {
    "gzip": (GZIP_MAGIC, _gzip),
    "x-gzip": (GZIP_MAGIC, _gzip),
    "deflate": (b"", _deflate),
    "br": (b"", _brotli),
    "zstd": (_ZSTD_MAGIC, _zstd),
}
