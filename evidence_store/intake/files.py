"""What is in the files that someone wants to ingest, judged by their content."""

import gzip
import io
import json
import os
import re
import shutil
import sys
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO, cast

from evidence_store.errors import InputError
from evidence_store.intake.har import read_har
from evidence_store.intake.pipeline import Item
from evidence_store.intake.warc import read_warc
from evidence_store.models.base import storable
from evidence_store.models.calls import Exchange
from evidence_store.models.captures import Capture, Via
from evidence_store.models.receipts import Failure
from evidence_store.models.urls import has_credentials, normalise, web_url, with_scheme
from evidence_store.providers import configured_keys, exchanges_in, mask
from evidence_store.providers.wire.encoding import BOM, Decoded

STDIN = "-"
MAX_FILE_BYTES = 512 << 20
"""For a file that is read whole. WARC, and JSON Lines in UTF-8, may be of any size."""

_HEAD_BYTES = 4096
_GZIP = b"\x1f\x8b"
_RESPONSE = re.compile(r"\s*(?:[{\[]|HTTP/\d|(?:data|event|id):|: )")
_HAR = re.compile(r'\s*\{\s*"log"\s*:\s*\{')
_SAVED_FROM = re.compile(
    r"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(https?://\S+)"
)
# What a browser's "Save page" puts beside the page.
_ASSETS = re.compile(r".+[_-](?:files|Dateien|fichiers|archivos)")


@dataclass(frozen=True)
class Context:
    """What the caller says about the files."""

    url: str | None
    fetched_at: datetime | None
    call: Mapping[str, object]
    """Fields of an `Exchange`, for responses that do not bring their own."""

    @classmethod
    def of(
        cls, *, url: str | None, fetched_at: datetime | None, request: Path | None, **call: object
    ) -> "Context":
        if request:
            try:
                call["request"] = Decoded.of(request.read_bytes()).text.lstrip(BOM)
            except OSError as error:
                raise InputError(f"{request}: {error.strerror}. Check --request.") from None
        if provider := call["provider"]:
            call["provider"] = str(provider).strip().lower()
        return cls(url, fetched_at, {name: v for name, v in call.items() if v is not None})


def arrivals(paths: Sequence[Path], context: Context, store: Path) -> Iterator[Item | Failure]:
    if context.url:
        normalise(with_scheme(context.url))
        if len(paths) != 1 or paths[0].is_dir():
            raise InputError("--url names one saved page. Give it one file.")
        if context.call:
            raise InputError(
                "--url is for a saved page, and does not go with a response's options."
            )
    return (arrival for path in _files(paths, store) for arrival in _in_file(path, context))


def _files(paths: Iterable[Path], store: Path) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        # A folder that cannot be listed is passed on, and reported when it cannot be read.
        unlisted: list[OSError] = []
        for folder, subfolders, names in os.walk(path, onerror=unlisted.append):
            subfolders[:] = sorted(
                name
                for name in subfolders
                if not (name.startswith(".") or _ASSETS.fullmatch(name))
                and Path(folder, name).resolve() != store
            )
            yield from (Path(folder, name) for name in sorted(names) if not name.startswith("."))
        yield from (Path(error.filename) for error in unlisted)


def _in_file(path: Path, context: Context) -> Iterator[Item | Failure]:
    name = storable(str(path))
    try:
        with _standard_input() if name == STDIN else path.open("rb") as stream:
            for found in _in_stream(cast(io.BufferedReader, stream), path.name, context):
                failed = isinstance(found, InputError)
                yield Failure(source=name, message=str(found)) if failed else cast(Item, found)
    except InputError as error:
        yield Failure(source=name, message=str(error))
    except (gzip.BadGzipFile, EOFError, zlib.error):
        yield Failure(source=name, message="Its gzip data is damaged or cut short. Copy it again.")
    except OSError as error:
        yield Failure(source=name, message=f"{error.strerror}. Check the path.")


@contextmanager
def _standard_input() -> Iterator[BinaryIO]:
    """Spooled, because a pipe may hand over too few bytes at once to tell what they are."""
    with TemporaryFile() as spool:
        shutil.copyfileobj(sys.stdin.buffer, spool)
        spool.seek(0)
        yield spool


def _in_stream(
    stream: io.BufferedReader, name: str, context: Context
) -> Iterator[Item | InputError]:
    head = stream.peek(_HEAD_BYTES)[:_HEAD_BYTES]
    zipped = head.startswith(_GZIP)
    if zipped:
        head = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(head, _HEAD_BYTES)
    if head.lstrip().startswith(b"WARC/"):
        if context.url:
            raise InputError("A WARC names its own URLs and times. Leave out --url.")
        yield from read_warc(stream)
        return
    content, lines = cast(BinaryIO, gzip.GzipFile(fileobj=stream)) if zipped else stream, []
    if not context.url and head.removeprefix(BOM_UTF8).lstrip().startswith(b"{"):
        lines = _first_lines(content)
        if _is_json_lines(lines):
            yield from _by_line(chain(lines, _lines(content)), context)
            return
    data = _whole(content, lines)
    start = Decoded.of(data[:_HEAD_BYTES]).text.lstrip(BOM)
    saved_from = _SAVED_FROM.search(start)
    if url := context.url or (saved_from and web_url(saved_from[1]) and saved_from[1]):
        yield _saved_page(data, with_scheme(url), name.removesuffix(".gz"), context.fetched_at)
    elif _HAR.match(start):
        yield from read_har(_har_document(data))
    elif _RESPONSE.match(start) or not start.strip() or ".json" in name.lower():
        yield from (_in_context(exchange, context) for exchange in exchanges_in(data))
    elif "provider" in context.call:
        yield _in_context(Exchange(payload=data), context)
    else:
        raise InputError(
            "It is not a WARC, a HAR or a provider's JSON. If it is a saved page, ingest it "
            "alone, with --url and --fetched-at."
        )


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    while line := stream.readline(MAX_FILE_BYTES + 1):
        _check_size(len(line))
        yield line


def _first_lines(stream: BinaryIO) -> list[bytes]:
    """Up to the second that is not blank."""
    found, worded = [], 0
    for line in islice(_lines(stream), _HEAD_BYTES):
        found.append(line)
        if (worded := worded + bool(line.strip())) == 2:
            break
    return found


def _is_json_lines(lines: list[bytes]) -> bool:
    worded = [line.removeprefix(BOM_UTF8).strip() for line in lines if line.strip()]
    return len(worded) == 2 and worded[0].endswith(b"}") and worded[1].startswith(b'{"')


def _by_line(lines: Iterable[bytes], context: Context) -> Iterator[Item | InputError]:
    """So that a file of any size fits in memory, and one bad line does not sink the rest."""
    for number, line in enumerate(lines, 1):
        try:
            response = line.removeprefix(BOM_UTF8).strip()
            found = exchanges_in(response) if response else []
        except InputError as error:
            yield InputError(re.sub(r"line 1\b", f"line {number}", str(error), count=1))
        else:
            yield from (_in_context(exchange, context) for exchange in found)


def _whole(stream: BinaryIO, begun: list[bytes]) -> bytes:
    pieces, size = list(begun), sum(map(len, begun))
    while piece := stream.read(1 << 20):
        pieces.append(piece)
        _check_size(size := size + len(piece))
    return b"".join(pieces)


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"It holds more than {MAX_FILE_BYTES >> 20} MiB in one piece. Split it.")


def _saved_page(body: bytes, url: str, name: str, fetched_at: datetime | None) -> Capture:
    return Capture(
        url=normalise(url),
        via=Via.FILE,
        fetched_at=fetched_at,
        body=body,
        filename=None if name == STDIN else storable(name),
        masked=has_credentials(url),
    )


def _har_document(data: bytes) -> Mapping[str, object]:
    try:
        return cast(Mapping[str, object], json.loads(Decoded.of(data).text.lstrip(BOM)))
    except (ValueError, RecursionError) as error:
        raise InputError(f"The HAR is not valid JSON ({error}). Export it again.") from None


def _in_context(exchange: Exchange, context: Context) -> Exchange:
    missing = {name: v for name, v in context.call.items() if getattr(exchange, name) is None}
    return mask(exchange.model_copy(update=missing), configured_keys())
