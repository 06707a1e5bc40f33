"""What WARC and ARC share: records with a length, in a file that may be gzipped or damaged."""

import io
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, BinaryIO, Literal

from evidence_store.errors import InputError
from evidence_store.web import bodies

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

MAX_HEAD_BYTES = 2**18
"""For the headers of a record, and again for those of the HTTP message inside it."""

_READ_SIZE = 2**14  # Small, since one read of gzip may expand a thousand times.
_MEMBER_START = bodies.GZIP_MAGIC + b"\x08"

Format = Literal["WARC", "ARC"]


@dataclass(frozen=True, slots=True)
class Record:
    format: Format
    number: int
    """The place in the file, from 1."""
    fields: dict[str, str]
    """The WARC headers, by lower-case name."""
    block: bytes
    whole: bool
    """False when the block is too large to hold, so that only its start is here."""


class DamageError(Exception):
    """The record being read is unusable, but later ones may be sound."""


def damaged(format: Format, number: int, cause: str) -> InputError:
    return InputError(f"{format} record {number} was skipped: {cause}.")


def broken_off(format: Format, number: int, reader: io.BufferedReader) -> InputError:
    return InputError(
        f"The {format} file breaks off in record {number}, after {reader.raw.tell():,} bytes "
        "of uncompressed data. The records before it were read. Copy the file again."
    )


def open_records(stream: BinaryIO) -> io.BufferedReader:
    """The uncompressed data. A read raises `DamageError` or `EOFError` where the gzip is bad."""
    return io.BufferedReader(_Pieces(_decompressed(stream)))


def read_block(reader: io.BufferedReader, length: int) -> tuple[bytes, bool]:
    """A record's block, and whether that is the whole of it."""
    whole = length <= bodies.MAX_BODY_BYTES + MAX_HEAD_BYTES
    block = reader.read(length if whole else MAX_HEAD_BYTES)
    unread = length - len(block)
    while unread:
        if not (skipped := reader.read(min(unread, MAX_HEAD_BYTES))):
            raise EOFError
        unread -= len(skipped)
    return block, whole


def _decompressed(stream: BinaryIO) -> Iterator[bytes | Exception]:
    reads = iter(partial(stream.read, _READ_SIZE), b"")
    first = next(reads, b"") + next(reads, b"")
    pieces = chain([first.removeprefix(BOM_UTF8)], reads)
    return _gunzipped(pieces) if first.startswith(bodies.GZIP_MAGIC) else pieces


def _gunzipped(pieces: Iterator[bytes]) -> Iterator[bytes | Exception]:
    """The data of each gzip member. After a damaged member, the next one is sought."""
    data = b""
    while data := (data or next(pieces, b"")):
        if not (data := data.lstrip(b"\0")):  # Tape archives and some writers pad with zeros.
            continue
        member = zlib.decompressobj(31)
        held = b""  # A member's last piece waits until its checksum has passed.
        try:
            while data:
                if piece := member.decompress(data):
                    yield held
                    held = piece
                data = b"" if member.eof else next(pieces, b"")
        except zlib.error:
            yield DamageError("its gzip data is damaged")
            data = _next_member(data[1:], pieces)
        else:
            yield held
            if not member.eof:
                yield EOFError()
            data = member.unused_data


def _next_member(data: bytes, pieces: Iterator[bytes]) -> bytes:
    while (start := data.find(_MEMBER_START)) < 0:
        if not (more := next(pieces, b"")):
            return b""
        data = data[-2:] + more
    return data[start:]


class _Pieces(io.RawIOBase):
    """A file over an iterator. An exception among the pieces is raised once, in its place."""

    def __init__(self, pieces: Iterator[bytes | Exception]) -> None:
        self._pieces = pieces
        self._piece = io.BytesIO()
        self._position = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: "WriteableBuffer", /) -> int:
        while not (size := self._piece.readinto(buffer)):
            piece = next(self._pieces, None)
            if piece is None:
                break
            if isinstance(piece, Exception):
                raise piece
            self._piece = io.BytesIO(piece)
        self._position += size
        return size
