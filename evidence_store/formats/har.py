"""Read the pages in an HTTP Archive (HAR 1.2), as browsers' developer tools save it."""

import base64
import hashlib
import re
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from evidence_store.errors import InputError
from evidence_store.formats.archived import archive_time, archived_capture, is_web_address
from evidence_store.formats.har_cache import was_answered_locally
from evidence_store.models.base import storable
from evidence_store.models.captures import Capture, Revisit, Via
from evidence_store.models.urls import normalise
from evidence_store.web import bodies
from evidence_store.web.headers import NOT_MODIFIED, REDIRECT_STATUSES, by_name

_BOM_LENGTH = 3  # Counted in a text's size, but dropped when the browser decoded it.
_WIDE_CHARSET = re.compile(r"utf-?(?:16|32)|2022", re.IGNORECASE)


class _Part(BaseModel):
    """The fields that we read. Tools add many of their own."""

    model_config = ConfigDict(defer_build=True, coerce_numbers_to_str=True)


class _Header(_Part):
    name: str
    value: str | None = None


class _Request(_Part):
    method: str
    url: str


class _Content(_Part):
    size: float | None = None
    media_type: str | None = Field(None, alias="mimeType")
    text: Any = None  # As `str`, pydantic would refuse the lone surrogates that browsers write.
    encoding: str | None = None


class _Response(_Part):
    status: int = Field(le=999)
    headers: list[_Header] = []
    content: _Content = Field(default_factory=lambda: _Content.model_validate({}))
    redirect_url: str | None = Field(None, alias="redirectURL")


class _Entry(_Part):
    started: str = Field(alias="startedDateTime")
    request: _Request
    response: _Response
    fulfilled: bool | None = Field(None, alias="_wasFulfilled")


def read_har(document: Mapping[str, Any]) -> Iterator[Capture | InputError]:
    """A capture for each answer to a GET, and an error for each entry that cannot be read."""
    log = document.get("log")
    entries = log.get("entries") if isinstance(log, Mapping) else None
    if not isinstance(log, Mapping) or not isinstance(entries, list):
        yield InputError("This is not a HAR file: it has no list at log.entries.")
        return
    passed_over = 0
    for number, fields in enumerate(entries, 1):
        try:
            entry = _Entry.model_validate(fields)
            if entry.request.method.upper() == "GET" and is_web_address(entry.request.url):
                yield _capture(entry, was_answered_locally(fields, log))
            else:
                passed_over += 1
        except ValidationError as error:
            # Only the field's name: pydantic's own message would quote cookies.
            field = ".".join(map(str, error.errors()[0]["loc"])) or "content"
            yield InputError(f"HAR entry {number} was skipped: its {field} is missing or invalid.")
        except InputError as error:
            yield InputError(f"HAR entry {number} was skipped: {error}")
    if passed_over == len(entries):
        yield InputError("The HAR holds no GET of a web address. Record it while the page loads.")


def _capture(entry: _Entry, answered_locally: bool) -> Capture:
    if entry.fulfilled:
        raise InputError("a Playwright route supplied its answer, so it is not the site's.")
    url, response = entry.request.url, entry.response
    if not (started := archive_time(entry.started)):
        raise InputError("its startedDateTime is not a time with a zone.")
    status = response.status
    if status < 100:
        return archived_capture(url, Via.HAR, started, None, {}, error="No response arrived.")

    # What the browser took from its cache without asking was fetched at some unknown time.
    fetched_at = None if answered_locally and status != NOT_MODIFIED else started
    headers = _headers(response)
    try:
        body = _body(response, headers)
        bodies.require_whole(status, headers, body)
    except bodies.BodyError as error:
        if status != NOT_MODIFIED:
            return archived_capture(url, Via.HAR, fetched_at, status, headers, error=str(error))
        body = b""
    if status == NOT_MODIFIED:
        # Where the browser saved its cached copy, that says which body the server confirmed.
        sha256 = hashlib.sha256(body).hexdigest() if body else None
        revisit = Revisit(url=normalise(url), sha256=sha256)
        return archived_capture(url, Via.HAR, fetched_at, status, headers, revisit=revisit)
    if body and not response.content.encoding:
        headers["content-type"] = _as_utf8(headers.get("content-type", ""))
    return archived_capture(url, Via.HAR, fetched_at, status, headers, body=body)


def _headers(response: _Response) -> dict[str, str]:
    implied = {"content-type": response.content.media_type, "location": response.redirect_url}
    written = by_name((header.name, header.value or "") for header in response.headers)
    return {name: value for name, value in implied.items() if value} | written


def _body(response: _Response, headers: dict[str, str]) -> bytes:
    content = response.content
    if not content.text or not isinstance(content.text, str):
        if response.status in REDIRECT_STATUSES or headers.get("content-length") == "0":
            return b""
        raise bodies.BodyError("The HAR file holds no body for it. Save the HAR with content.")

    if not content.encoding:
        body = storable(content.text).encode()
    elif content.encoding.lower() == "base64":
        body = _from_base64(content.text)
    else:
        raise InputError("its body has an encoding other than base64.")
    if len(body) > bodies.MAX_BODY_BYTES:
        raise bodies.TooLargeError
    # Firefox cuts long bodies off, and only the size shows it.
    comparable = content.encoding or not _WIDE_CHARSET.search(headers.get("content-type", ""))
    if comparable and len(body) + _BOM_LENGTH < (content.size or 0):
        raise bodies.CutOffError
    return body


def _from_base64(text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise InputError("its body is not valid base64.") from None


def _as_utf8(content_type: str) -> str:
    """The browser has decoded the text, so the charset that the page names no longer applies."""
    return f"{content_type.partition(';')[0].strip()}; charset=utf-8"
