"""Cut an ARC file, the forerunner of WARC, into the records that a WARC would hold.

warcio's parser knows only version 1, and misreads a media type with a space in it. Its iterator
has the faults that `warc_records.py` names.
"""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO

from evidence_store.errors import InputError
from evidence_store.formats.record_streams import (
    MAX_HEAD_BYTES,
    DamageError,
    Record,
    broken_off,
    damaged,
    open_records,
    read_block,
)

ARC_MAGIC = b"filedesc://"

# URL (perhaps with spaces), IP address, date, media type, five more in version 2, and length.
_START = re.compile(
    rb"([A-Za-z][\w+.-]{0,30}:.*?) \S{1,64} (\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)?\d{0,4} "
)
_CUT_HEADER = re.compile(rb"h|ht|htt|https?|[a-z]+:[^\n]*")
_LENGTH = re.compile(rb" (\d{1,18}) ?\r?\n\Z")


def read_arc_records(stream: BinaryIO) -> Iterator[Record | InputError]:
    """Every whole record in order, with an error in the place of each stretch of damage."""
    reader = open_records(stream)
    number = 0
    held: Record | None = None  # With no digests, only what follows shows that its length is right.
    lost = False
    while True:
        try:
            line = reader.readline(MAX_HEAD_BYTES)
            if line and not line.strip():
                continue
            header = _header(line)
            if line and not header:
                if _CUT_HEADER.fullmatch(line) and not reader.peek(1):
                    raise EOFError
                if not lost:
                    number += not held
                    yield damaged("ARC", number, "its length, or a header line, is wrong")
                held, lost = None, True
                continue
            if held:
                yield held
            if not header:
                return
            held, lost = None, False
            if line.startswith(ARC_MAGIC):
                _skip_description(reader, header[1])
                number += 1
                continue
            block, whole = read_block(reader, header[1])
            _end_record(reader)
            number += 1
            held = Record("ARC", number, header[0], block, whole)
        except (DamageError, EOFError) as error:
            if held:
                yield held
            if isinstance(error, EOFError):
                yield broken_off("ARC", number + 1, reader)
                return
            if not lost:
                number += 1
                yield damaged("ARC", number, str(error))
            held, lost = None, True


def _header(line: bytes) -> tuple[dict[str, str], int] | None:
    """The fields, under their names in WARC, and the length."""
    length = _LENGTH.search(line[-32:])
    if not length or not (start := _START.match(line)):
        return None
    url, *date = (part.decode(errors="replace") for part in start.groups(b"00"))
    fields = {
        "warc-type": "response",
        "warc-target-uri": url,
        "warc-date": "{}-{}-{}T{}:{}:{}Z".format(*date),
    }
    return fields, int(length[1])


def _skip_description(reader: io.BufferedReader, length: int) -> None:
    """By whole lines, since writers disagree on whether the last line ends are counted."""
    while length > len(b"\n\n"):
        if not (line := reader.readline(MAX_HEAD_BYTES)):
            raise EOFError
        length -= len(line)


def _end_record(reader: io.BufferedReader) -> None:
    if reader.peek(1)[:1] not in (b"", b"\r", b"\n"):
        raise DamageError("its length is wrong")
