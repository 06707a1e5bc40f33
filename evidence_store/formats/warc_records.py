"""Cut a WARC file into records, going on past damage.

warcio parses the headers, but not the framing: its iterator stops at the first bad record,
refuses a file that is gzipped whole, takes a cut-off record for a whole one, and prints warnings.
"""

import io
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, BinaryIO

from warcio.statusandheaders import StatusAndHeadersParser

from evidence_store.errors import InputError
from evidence_store.web import bodies
from evidence_store.web.headers import by_name

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

MAX_HEAD_BYTES = 2**18
"""For the headers of a record, and again for those of the HTTP message inside it."""

_READ_SIZE = 2**14  # Small, since one read of gzip may expand a thousand times.
_MEMBER_START = bodies.GZIP_MAGIC + b"\x08"
_VERSION_LINE = re.compile(rb"WARC/\d\.\d+\r?\n")
_CUT_VERSION_LINE = re.compile(rb"W|WA|WAR|WARC(?:/[\d.]*\r?)?")
_LENGTH = re.compile(r"[0-9]{1,18}")


@dataclass(frozen=True, slots=True)
class Record:
    number: int
    """The place in the file, from 1."""
    fields: dict[str, str]
    """The WARC headers, by lower-case name."""
    block: bytes
    whole: bool
    """False when the block is too large to hold, so that only its start is here."""


class _DamageError(Exception):
    """The record being read is unusable, but later ones may be sound."""


def read_records(stream: BinaryIO) -> Iterator[Record | InputError]:
    """Every whole record in order, with an error in the place of each stretch of damage."""
    reader: io.BufferedReader = io.BufferedReader(_Pieces(_decompressed(stream)))
    number = 1
    lost = False  # One error is enough for all that lies between two sound records.
    while True:
        try:
            line = reader.readline(MAX_HEAD_BYTES)
            if not line:
                return
            if _VERSION_LINE.fullmatch(line):
                number += lost
                lost = False
                yield _record(reader, line, number)
                number += 1
            elif _CUT_VERSION_LINE.fullmatch(line):
                raise EOFError
            elif line.strip():
                raise _DamageError("it does not begin with a WARC version line")
        except _DamageError as damage:
            if not lost:
                yield InputError(f"WARC record {number} was skipped: {damage}.")
            lost = True
        except EOFError:
            yield InputError(
                f"The WARC file breaks off in record {number}, after {reader.raw.tell():,} bytes "
                "of uncompressed data. The records before it were read. Copy the file again."
            )
            return


def parse_head(head: bytes) -> tuple[str, dict[str, str]]:
    """The first line and the headers of a WARC record or an HTTP message."""
    parsed = StatusAndHeadersParser([], verify=False).parse(io.BytesIO(head))
    return f"{parsed.protocol} {parsed.statusline}", by_name(parsed.headers)


def _record(reader: io.BufferedReader, version_line: bytes, number: int) -> Record:
    head = bytearray(version_line)
    while (line := reader.readline(MAX_HEAD_BYTES)).strip():
        head += line
        if len(head) > MAX_HEAD_BYTES:
            raise _DamageError(f"its headers are past the limit of {MAX_HEAD_BYTES >> 10} KiB")
    if not line:
        raise EOFError
    _, fields = parse_head(bytes(head))
    if not _LENGTH.fullmatch(fields.get("content-length", "")):
        raise _DamageError("it has no valid Content-Length")

    length = int(fields["content-length"])
    whole = length <= bodies.MAX_BODY_BYTES + MAX_HEAD_BYTES
    block = reader.read(length if whole else MAX_HEAD_BYTES)
    unread = length - len(block)
    while unread:
        if not (skipped := reader.read(min(unread, MAX_HEAD_BYTES))):
            raise EOFError
        unread -= len(skipped)
    _end_record(reader)
    return Record(number, fields, block, whole)


def _end_record(reader: io.BufferedReader) -> None:
    """Two line ends close a record. Some writers leave fewer, but none leaves anything else."""
    for _ in range(2):
        if b"WARC/".startswith(reader.peek(5)[:5]):
            return
        if reader.readline(MAX_HEAD_BYTES).strip():
            raise _DamageError("its Content-Length is wrong")


def _decompressed(stream: BinaryIO) -> Iterator[bytes | Exception]:
    reads = iter(partial(stream.read, _READ_SIZE), b"")
    first = next(reads, b"") + next(reads, b"")
    pieces = chain([first], reads)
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
            yield _DamageError("its gzip data is damaged")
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
