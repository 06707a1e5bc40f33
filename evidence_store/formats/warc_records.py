"""Cut a WARC file into records, going on past damage.

warcio parses the headers, but not the framing: its iterator stops at the first bad record,
refuses a file that is gzipped whole, takes a cut-off record for a whole one, and prints warnings.
"""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO

from warcio.statusandheaders import StatusAndHeadersParser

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
from evidence_store.web.headers import by_name

_VERSION_LINE = re.compile(rb"WARC/\d\.\d+\r?\n")
_CUT_VERSION_LINE = re.compile(rb"W|WA|WAR|WARC(?:/[\d.]*\r?)?")
_LENGTH = re.compile(r"[0-9]{1,18}")


def read_records(stream: BinaryIO) -> Iterator[Record | InputError]:
    """Every whole record in order, with an error in the place of each stretch of damage."""
    reader = open_records(stream)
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
                raise DamageError("it does not begin with a WARC version line")
        except DamageError as damage:
            if not lost:
                yield damaged("WARC", number, str(damage))
            lost = True
        except EOFError:
            yield broken_off("WARC", number, reader)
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
            raise DamageError(f"its headers are past the limit of {MAX_HEAD_BYTES >> 10} KiB")
    if not line:
        raise EOFError
    _, fields = parse_head(bytes(head))
    if not _LENGTH.fullmatch(fields.get("content-length", "")):
        raise DamageError("it has no valid Content-Length")

    block, whole = read_block(reader, int(fields["content-length"]))
    _end_record(reader)
    return Record("WARC", number, fields, block, whole)


def _end_record(reader: io.BufferedReader) -> None:
    """Two line ends close a record. Some writers leave fewer, but none leaves anything else."""
    for _ in range(2):
        if b"WARC/".startswith(reader.peek(5)[:5]):
            return
        if reader.readline(MAX_HEAD_BYTES).strip():
            raise DamageError("its Content-Length is wrong")
