"""A page that the caller already holds, as `add_page` is given it."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from evidence_store.errors import InputError
from evidence_store.models.base import storable
from evidence_store.models.calls import Exchange
from evidence_store.models.captures import Capture, Via
from evidence_store.models.urls import has_credentials, normalise, secrets_in, web_url, with_scheme
from evidence_store.providers import configured_keys, mask
from evidence_store.providers.scraped import page_in
from evidence_store.times import shown
from evidence_store.web.bodies import MAX_BODY_BYTES, TooLargeError

_CLOCKS_DIFFER = timedelta(minutes=5)
_LONGEST_TOOL = 100
_MEDIA_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+(?:\s*;[ -~]{0,200})?", re.ASCII)
_MARKUP = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*+(?:<.*>|\{.*\})\s*+\Z", re.DOTALL)
_MARKDOWN = re.compile(
    rb"^#{1,6} |^(?:===+|[-| :]*---[-| :]*)\r?$|\]\([^\s()]*[ )]|\*\*\S|~~\S|^ *[-*] \S|\\[-.*_\[]",
    re.MULTILINE,
)


def supplied_page(
    url: str,
    content: bytes | str | Mapping[str, object],
    content_type: str | None,
    fetched_at: datetime | None,
    tool: str | None,
) -> Capture:
    """The content may also be a scraper's whole reply, whose cache may be older than the call."""
    source = normalise(url := with_scheme(url))
    given = _as_bytes(content)
    body, status, raw, is_text = given, None, None, isinstance(content, str)
    if scraped := page_in(given):
        _check_address(source, scraped.url, scraped.final_url)
        body, status, raw, is_text = scraped.body, scraped.http_status, _masked(given, url), True
        content_type, tool = scraped.content_type, tool or scraped.provider
        fetched_at = min(filter(None, [fetched_at, scraped.fetched_at]), default=None)
    declared = _declared(content_type, body, is_text=is_text)
    return Capture(
        url=source,
        via=Via.SUPPLIED,
        fetched_at=_no_later_than_now(fetched_at),
        http_status=status,
        headers={"content-type": declared} if declared else {},
        body=body,
        raw=raw,
        tool=" ".join(storable(tool or "").split())[:_LONGEST_TOOL] or None,
        masked=has_credentials(url),
    )


def _as_bytes(content: object) -> bytes:
    if isinstance(content, Mapping):  # a scraper's reply, parsed
        with suppress(TypeError, ValueError):
            if page_in(reply := json.dumps(content).encode()):
                return reply
    if not isinstance(content, str | bytes | bytearray | memoryview):
        raise InputError(f"Give the page as text or bytes, not as {type(content).__name__}.")
    body = storable(content).encode() if isinstance(content, str) else bytes(content)
    if len(body) > MAX_BODY_BYTES:
        raise InputError(str(TooLargeError()))
    if not body.strip():
        raise InputError("The page is empty. Give its text or its bytes.")
    return body


def _masked(reply: bytes, url: str) -> bytes | None:
    return mask(Exchange(payload=reply), (*configured_keys(), *secrets_in(url))).payload


def _check_address(source: str, asked: str | None, served: str | None) -> None:
    """After a redirect the words are those of the page that was served, as is the authority."""
    named = web_url(served) or web_url(asked)
    if named and named.rstrip("/") != source.rstrip("/"):
        raise InputError(f"The reply says that this is the page at {named}. Give that URL.")


def _declared(content_type: str | None, body: bytes, *, is_text: bool) -> str:
    declared = (content_type or "").strip()
    if declared and not _MEDIA_TYPE.fullmatch(declared):
        raise InputError("Write the content type like text/markdown or text/html.")
    # Tools give Markdown, which has no signature for the reader to know it by.
    if not declared and not _MARKUP.match(body) and _MARKDOWN.search(body):
        declared = "text/markdown"
    # Text is decoded already, so the charset that the page names no longer applies.
    return f"{declared.partition(';')[0].strip()}; charset=utf-8" if is_text else declared


def _no_later_than_now(fetched_at: datetime | None) -> datetime:
    now = datetime.now(UTC)
    if fetched_at and fetched_at > now + _CLOCKS_DIFFER:
        raise InputError(f"{shown(fetched_at)} is yet to come. Give the time of the copy.")
    return min(fetched_at or now, now)
