"""Read the pages in a WARC file (ISO 28500), or in an ARC file."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import BinaryIO

from evidence_store.errors import InputError
from evidence_store.formats.arc_records import read_arc_records
from evidence_store.formats.archived import archive_time, archived_capture, is_web_address
from evidence_store.formats.digests import Digest
from evidence_store.formats.record_streams import MAX_HEAD_BYTES, DamageError, Record, damaged
from evidence_store.formats.warc_records import parse_head, read_records
from evidence_store.models.base import storable
from evidence_store.models.captures import Capture, Revisit, Via
from evidence_store.models.urls import normalise, web_url
from evidence_store.web import bodies
from evidence_store.web.headers import NOT_MODIFIED

PAIRING_WINDOW = 8
"""How many records of its own kind may lie between a response and its request."""

_HEAD_END = re.compile(rb"\r?\n\r?\n")
_STATUS_LINE = re.compile(r"HTTP/[\d.]+ +([1-9][0-9][0-9])(?: |$)")
_CHUNK_SIZE = re.compile(rb"([0-9a-fA-F]{1,16})[ \t]*(?:;[^\r\n]*)?\r\n")


def read_warc(stream: BinaryIO) -> Iterator[Capture | InputError]:
    """A capture for each answer to a GET, and an error for each record that cannot be read.

    The file may be plain, gzipped by record or gzipped whole. The stream need not seek.
    """
    return _captures(_answers_to_get(read_records(stream)))


def read_arc(stream: BinaryIO) -> Iterator[Capture | InputError]:
    """As `read_warc`. An ARC file holds no requests, so each answer is taken for a GET's."""
    return _captures(_answers_to_get(read_arc_records(stream)))


def _captures(records: Iterable[Record | InputError]) -> Iterator[Capture | InputError]:
    for record in records:
        if isinstance(record, InputError):
            yield record
            continue
        try:
            _check_digests(record)
            yield _capture(record)
        except DamageError as damage:
            yield damaged(record.format, record.number, str(damage))
        except InputError as error:
            yield InputError(f"{record.format} record {record.number} was skipped: {error}")


@dataclass(slots=True)
class _Answer:
    record: Record | InputError
    request: Record | None = None


def _answers_to_get(records: Iterable[Record | InputError]) -> Iterator[Record | InputError]:
    """Drop the answers to other methods. Writers put the request before or after its answer."""
    requests: deque[Record] = deque(maxlen=PAIRING_WINDOW)
    answers: deque[_Answer] = deque()
    for record in records:
        if isinstance(record, InputError):
            answers.append(_Answer(record))
        elif record.fields.get("warc-type") == "request":
            waiting = (a for a in reversed(answers) if not a.request and _pair(record, a.record))
            if answer := next(waiting, None):
                answer.request = record
            else:
                requests.append(record)
        elif _is_page(record):
            request = next((r for r in reversed(requests) if _pair(r, record)), None)
            if request:
                requests.remove(request)
            answers.append(_Answer(record, request))
        while answers and (answers[0].request or len(answers) > PAIRING_WINDOW):
            yield from _if_get(answers.popleft())
    for answer in answers:
        yield from _if_get(answer)


def _is_page(record: Record) -> bool:
    kind = record.fields.get("warc-type")
    url = _target(record)
    return kind in ("response", "resource", "revisit") and (not url or is_web_address(url))


def _pair(request: Record, answer: Record | InputError) -> bool:
    if isinstance(answer, InputError):
        return False
    links = [record.fields.get("warc-concurrent-to") for record in (request, answer)]
    ids = [record.fields.get("warc-record-id") for record in (request, answer)]
    if any(links):
        return any(link and link in ids for link in links) and _target(request) == _target(answer)
    return _target(request) == _target(answer)


def _if_get(answer: _Answer) -> Iterator[Record | InputError]:
    method = answer.request.block[:20].split()[:1] if answer.request else []
    if method in ([], [b"GET"]):
        yield answer.record


def _target(record: Record, field: str = "warc-target-uri") -> str:
    return record.fields.get(field, "").strip("<>")  # Wget 1.19 wrote the brackets.


def _check_digests(record: Record) -> None:
    """Raises `DamageError` if one does not match."""
    if not record.whole:
        return
    fields = record.fields
    is_revisit = fields["warc-type"] == "revisit"
    block = Digest.parse(fields.get("warc-block-digest", ""))
    if block and is_revisit and block.matches([]):  # Wget writes that of an empty block.
        block = None
    if block and not block.matches([record.block]):
        raise _altered(record, "WARC-Block-Digest")
    # Here a payload digest is that of a body which the record does not hold.
    if is_revisit or _is_partial(record):
        return
    payload = Digest.parse(fields.get("warc-payload-digest", ""))
    if payload and not any(payload.matches([form]) for form in _payload_forms(record)):
        raise _altered(record, "WARC-Payload-Digest")


def _payload_forms(record: Record) -> Iterator[bytes]:
    """The standard means the body out of its chunks. Many tools hash it earlier, and some later."""
    _, headers, payload = _message(record)
    yield payload
    with suppress(bodies.BodyError):
        yield (unchunked := _unchunked(payload, headers))
        yield bodies.recorded(unchunked, headers)
    first_head = _HEAD_END.search(record.block, 0, MAX_HEAD_BYTES)
    if first_head and record.fields["warc-type"] == "response":
        yield record.block[first_head.end() :]  # warcio takes an interim head for the head.


def _altered(record: Record, field: str) -> DamageError:
    page = web_url(_target(record)) or "a page"
    return DamageError(f"its copy of {page} does not match its {field}, so it was altered")


def _capture(record: Record) -> Capture:
    fields = record.fields
    if not (url := _target(record)):
        raise InputError("it has no WARC-Target-URI.")
    if not (fetched_at := archive_time(fields.get("warc-date", ""))):
        raise InputError(f"it has no valid {'WARC-Date' if record.format == 'WARC' else 'date'}.")
    status, headers, payload = _message(record)
    digest = storable(fields.get("warc-payload-digest", "")) or None

    if status == NOT_MODIFIED or "server-not-modified" in fields.get("warc-profile", ""):
        # Any digest here is that of the empty body.
        revisit = _revisit(record, None)
        return archived_capture(url, Via.WARC, fetched_at, NOT_MODIFIED, headers, revisit=revisit)
    if fields["warc-type"] == "revisit":
        revisit = _revisit(record, digest)
        return archived_capture(url, Via.WARC, fetched_at, status, headers, revisit=revisit)
    try:
        body = _body(record, headers, payload)
        bodies.require_whole(status, headers, body)
    except bodies.BodyError as error:
        return archived_capture(url, Via.WARC, fetched_at, status, headers, error=str(error))
    return archived_capture(
        url, Via.WARC, fetched_at, status, headers, body=body, warc_digest=digest
    )


def _revisit(record: Record, digest: str | None) -> Revisit:
    return Revisit(
        url=normalise(_target(record, "warc-refers-to-target-uri") or _target(record)),
        fetched_at=archive_time(record.fields.get("warc-refers-to-date", "")),
        warc_digest=digest,
    )


def _message(record: Record) -> tuple[int | None, dict[str, str], bytes]:
    """The status, headers and payload. A resource has no status, and a revisit may have none."""
    kind, block = record.fields["warc-type"], record.block
    if kind == "resource":
        media_type = record.fields.get("content-type")
        return None, {"content-type": media_type} if media_type else {}, block
    if kind == "revisit" and not block.strip():
        return None, {}, b""
    start = 0
    while block.startswith(b"HTTP/", start):
        head_end = _HEAD_END.search(block, start, MAX_HEAD_BYTES)
        if not head_end and (kind != "revisit" or len(block) > MAX_HEAD_BYTES):
            break
        end = head_end.end() if head_end else len(block)
        first_line, headers = parse_head(block[start:end])
        if not (status := _STATUS_LINE.match(first_line)):
            break
        if int(status[1]) >= 200:  # Interim responses, such as 103 Early Hints, come first.
            return int(status[1]), headers, block[end:]
        start = end
    raise InputError("it holds no HTTP response.")


def _is_partial(record: Record) -> bool:
    return "warc-truncated" in record.fields or "warc-segment-number" in record.fields


def _body(record: Record, headers: dict[str, str], payload: bytes) -> bytes:
    if _is_partial(record):
        raise bodies.BodyError("The archive marks this record as truncated or split.")
    if not record.whole or len(payload) > bodies.MAX_BODY_BYTES:
        raise bodies.TooLargeError
    return bodies.recorded(_unchunked(payload, headers), headers)


def _unchunked(payload: bytes, headers: dict[str, str]) -> bytes:
    # Some archivers store the body unchunked, and leave the header on.
    if "chunked" in headers.get("transfer-encoding", "").lower() and _CHUNK_SIZE.match(payload):
        return b"".join(_chunks(payload))
    return payload


def _chunks(payload: bytes) -> Iterator[bytes]:
    position = 0
    while size_line := _CHUNK_SIZE.match(payload, position):
        if not (size := int(size_line[1], 16)):
            return
        end = size_line.end() + size
        if payload[end : end + 2] != b"\r\n":
            break
        yield payload[size_line.end() : end]
        position = end + 2
    raise bodies.CutOffError
