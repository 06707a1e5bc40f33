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
from typing import Any, BinaryIO, cast

from evidence_store.errors import InputError
from evidence_store.formats.arc_records import ARC_MAGIC
from evidence_store.formats.har import read_har
from evidence_store.formats.saved_pages import saved_page
from evidence_store.formats.text_files import content
from evidence_store.formats.wacz import ZIP_MAGIC, is_wacz, open_zip, read_wacz
from evidence_store.formats.warc import read_arc, read_warc
from evidence_store.intake.pipeline import Item
from evidence_store.models.base import storable
from evidence_store.models.calls import Exchange
from evidence_store.models.receipts import Failure, PassedOver
from evidence_store.models.urls import source_url
from evidence_store.providers import configured_keys, exchanges_in, is_text_reply, mask, parse
from evidence_store.providers.wire.encoding import BOM, DecodedPayload
from evidence_store.web.bodies import GZIP_MAGIC

STDIN = "-"
MAX_FILE_BYTES = 512 << 20
"""For a file that is read whole. WARC, ARC, WACZ, and JSON Lines in UTF-8, may be of any size."""
MAX_PAYLOAD_BYTES = 64 << 20

_HEAD_BYTES = 4096
_LINES_TRIED = 20
_RESPONSE = re.compile(r"\s*(?:[{\[]|HTTP/\d|(?:data|event|id):|: )")
_HAR = re.compile(r'\s*\{\s*"log"\s*:\s*\{')
# What a browser's "Save page" puts beside the page.
_ASSETS = re.compile(r"(.+)[_-](?:files|Dateien|fichiers|archivos|file|bestanden|arquivos)")
_LEFT_BY_SYSTEMS = ("Thumbs.db", "desktop.ini", "__MACOSX")
_ARCHIVES = (ZIP_MAGIC, b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")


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
            call["request"] = _request(request)
        if provider := call["provider"]:
            call["provider"] = str(provider).strip().lower()
        given = {name: storable(v) if isinstance(v, str) else v for name, v in call.items()}
        return cls(url, fetched_at, {name: v for name, v in given.items() if v is not None})


def _request(path: Path) -> str:
    """A JSON body, or else a query string. It is part of the call's id, so it stays as it is."""
    text = storable(DecodedPayload.of(content(path, "Check --request.")).text.lstrip(BOM))
    if not text.strip() or re.search(r"^[ \t]*\{", text, re.MULTILINE):
        _json(text, str(path), "Give --request the body that was sent.")
    return text


def arrivals(paths: Sequence[Path], context: Context, store: Path) -> Iterator[Item | Failure]:
    if context.url:
        source_url(context.url)
        if len(paths) != 1 or paths[0].is_dir():
            raise InputError("--url names one saved page. Give it one file.")
        if context.call:
            raise InputError(
                "--url is for a saved page, and does not go with a response's options."
            )
    named = set(paths)
    return chain.from_iterable(
        _in_file(path, context) if path in named else _in_folder(path, context)
        for path in _files(paths, store)
    )


def _in_folder(path: Path, context: Context) -> Iterator[Item | Failure]:
    """Labels and logs lie beside archives. Their lines must not be recorded as calls."""
    found = _in_file(path, context)
    if path.suffix.lower() in (".jsonl", ".ndjson"):
        first = list(islice(found, _LINES_TRIED))
        if first and all(map(_is_no_response, first)):
            message = "Its lines are no provider's responses. To keep them, name the file itself."
            return iter([PassedOver(source=storable(str(path)), message=message)])
        return chain(first, found)
    return found


def _is_no_response(item: Item | Failure) -> bool:
    return isinstance(item, Exchange) and not (item.request or parse(item).provider)


def _files(paths: Iterable[Path], store: Path) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        # A folder that cannot be listed is passed on, and reported when it cannot be read.
        unlisted: list[OSError] = []
        for folder, subfolders, names in os.walk(path, onerror=unlisted.append):
            pages = {Path(name).stem for name in names if ".htm" in Path(name).suffix.lower()}
            subfolders[:] = [
                name
                for name in _shown(subfolders)
                if not ((assets := _ASSETS.fullmatch(name)) and assets[1] in pages)
                and Path(folder, name).resolve() != store
            ]
            yield from (Path(folder, name) for name in _shown(names))
        yield from (Path(error.filename) for error in unlisted)


def _shown(names: list[str]) -> list[str]:
    return sorted(n for n in names if not n.startswith(".") and n not in _LEFT_BY_SYSTEMS)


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
    zipped = head.startswith(GZIP_MAGIC)
    if zipped:
        head = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(head, _HEAD_BYTES)
    start = head.removeprefix(BOM_UTF8).lstrip()
    if start.startswith(b"WARC/"):
        _refuse_url("A WARC", context)
        yield from read_warc(stream)
        return
    if start.startswith(ARC_MAGIC):
        _refuse_url("An ARC file", context)
        yield from read_arc(stream)
        return
    if head.startswith(ZIP_MAGIC):
        # A ZIP is read from its end, so one from gzip or a pipe has to be held whole.
        unzipped = cast(BinaryIO, gzip.GzipFile(fileobj=stream)) if zipped else stream
        held = stream if stream.seekable() and not zipped else io.BytesIO(_whole(unzipped, []))
        yield from _in_zip(held, name, context)
        return
    plain, lines = cast(BinaryIO, gzip.GzipFile(fileobj=stream)) if zipped else stream, []
    if not context.url and start.startswith(b"{"):
        lines = _first_lines(plain)
        if _is_json_lines(lines):
            yield from _by_line(chain(lines, _lines(plain)), context)
            return
    yield from _in_whole(_whole(plain, lines), name, context)


def _refuse_url(kind: str, context: Context) -> None:
    if context.url:
        raise InputError(f"{kind} names its own URLs and times. Leave out --url.")


def _in_zip(stream: BinaryIO, name: str, context: Context) -> Iterator[Item | InputError]:
    archive = open_zip(stream)
    if archive and is_wacz(archive):
        _refuse_url("A WACZ", context)
        return read_wacz(archive)
    if not archive and not context.url:
        raise InputError("Its ZIP data is damaged or cut short. Copy it again.")
    stream.seek(0)
    return _in_whole(_whole(stream, []), name, context)


def _in_whole(data: bytes, name: str, context: Context) -> Iterator[Item | InputError]:
    start = DecodedPayload.of(data[:_HEAD_BYTES]).text.lstrip(BOM)
    filename = None if name == STDIN else name.removesuffix(".gz")
    if page := saved_page(data, start, filename, context.url, context.fetched_at):
        yield page
    elif _HAR.match(start):
        yield from read_har(
            _json(DecodedPayload.of(data).text.lstrip(BOM), "The HAR", "Export it again.")
        )
    elif _is_office_file(data):
        raise InputError(
            "It is an office file, which names no web address. Ingest it alone, with --url and "
            "--fetched-at."
        )
    elif data.startswith(_ARCHIVES) or data.startswith(b"ustar", 257):
        raise InputError("It is an archive of a kind that is not read. Unpack it, or use gzip.")
    elif len(data) <= _HEAD_BYTES and not start.strip():
        raise InputError("There is nothing in it. Save or export it again.")
    elif (
        _RESPONSE.match(start)
        or is_text_reply(start)
        or not start.strip()
        or ".json" in name.lower()
    ):
        yield from (_in_context(exchange, context) for exchange in exchanges_in(data))
    elif "provider" in context.call:
        yield _in_context(Exchange(payload=data), context)
    else:
        raise InputError(
            "It is not a WARC, WACZ, ARC or HAR file, or a provider's JSON. If it is a saved page, "
            "ingest it alone, with --url and --fetched-at."
        )


def _is_office_file(data: bytes) -> bool:
    return data.startswith(b"PK") and b"[Content_Types].xml" in data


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
            message, placed = re.subn(r"line 1\b", f"line {number}", str(error), count=1)
            yield InputError(message if placed else f"Line {number}: {message}")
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


def _json(text: str, what: str, advice: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{what} is not valid JSON ({error}). {advice}") from None


def _in_context(exchange: Exchange, context: Context) -> Exchange | InputError:
    if len(exchange.payload or b"") > MAX_PAYLOAD_BYTES:
        return InputError(
            f"A response is larger than the limit of {MAX_PAYLOAD_BYTES >> 20} MiB. "
            "If it holds several, save them as an array or as JSON Lines."
        )
    missing = {name: v for name, v in context.call.items() if getattr(exchange, name) is None}
    return mask(exchange.model_copy(update=missing), configured_keys())
