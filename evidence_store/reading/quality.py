"""Whether a capture shows the document. HTTP 200 proves transport only."""

import re
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import urlsplit

from evidence_store.models.captures import Capture, Quality
from evidence_store.models.texts import BlockKind, Text
from evidence_store.reading.document import Document


class Judgement(NamedTuple):
    quality: Quality
    reason: str | None = None


_GONE = (404, 410)
# 999 is not HTTP, but is what some sites answer to crawlers.
_BLOCKED = (401, 402, 403, 407, 418, 423, 429, 451, 511, 999)
_WHOLE = (200, 201, 203)
_HOME = re.compile(
    r"(?:/[a-z]{2}(?:[-_][a-z]{2,4})?)?(?:/(?:index|default|home)(?:\.\w+)?)?/?", re.I
)
_SIGN_IN = re.compile(r"(?:^|[/.])(?:log-?in|sign[-_]?in|sso|authorize|consent)(?:[/.]|$)", re.I)
# No wall or error page has more main text than this.
_LONGEST_NOTICE = 2000


def judge_transport(capture: Capture) -> Judgement | None:
    """What went wrong before the body could matter, if anything did."""
    status = capture.http_status
    if status in _GONE:
        return Judgement(Quality.GONE, _status_line(status))
    if status in _BLOCKED:
        return Judgement(Quality.BLOCKED, _status_line(status))
    if capture.body is None:
        return Judgement(Quality.UNREACHABLE, capture.error or "no body arrived")
    # A 304 that has a body was given the one of the capture that it confirms.
    if status is None or status in _WHOLE or (status == 304 and capture.body):
        return None
    if 300 <= status < 400:
        target = capture.final_url if capture.redirects else capture.headers.get("location")
        return Judgement(
            Quality.EMPTY, f"redirects to {target}" if target else _status_line(status)
        )
    return Judgement(Quality.EMPTY if status in (204, 205) else Quality.ERROR, _status_line(status))


def judge_document(document: Document, capture: Capture) -> Judgement:
    from evidence_store.reading.notices import find_notice

    if document.missing:
        return Judgement(Quality.EMPTY, document.missing)
    if _sent_home(capture):
        return Judgement(Quality.ERROR, f"redirected to the home page, {capture.final_url}")
    if len(document.text.main) <= _LONGEST_NOTICE:
        if _sent_to_sign_in(capture):
            return Judgement(Quality.BLOCKED, f"redirected to a sign-in page, {capture.final_url}")
        if notice := find_notice(document):
            return Judgement(notice.kind.quality, f"{notice.kind.label}: {notice.evidence}")
    if not _says_something(document.text):
        scripted = document.tree is not None and document.tree.find(".//script") is not None
        return Judgement(Quality.EMPTY, "no text until scripts run" if scripted else "no text")
    return Judgement(Quality.CONTENT)


def _status_line(status: int) -> str:
    try:
        return f"HTTP {status} {HTTPStatus(status).phrase}"
    except ValueError:
        return f"HTTP {status}"


def _sent_home(capture: Capture) -> bool:
    asked, final = urlsplit(capture.url), urlsplit(capture.final_url)
    if _HOME.fullmatch(asked.path) or not _HOME.fullmatch(final.path):
        return False
    # Documents also move to a host of their own, and short links lead to other sites' roots.
    return _site(asked.hostname or "").endswith(_site(final.hostname or "")) or (
        asked.path.count("/") > 1 and asked.path.strip("/").split("/")[-1] not in final.netloc
    )


def _site(host: str) -> str:
    return host.removeprefix("www.")


def _sent_to_sign_in(capture: Capture) -> bool:
    asked, final = (urlsplit(url) for url in (capture.url, capture.final_url))
    return bool(_SIGN_IN.search(final.netloc + final.path)) and not _SIGN_IN.search(
        asked.netloc + asked.path
    )


def _says_something(text: Text) -> bool:
    """A title alone is what a shell shows while it waits for its content."""
    return any(
        block.main and any(map(str.isalnum, block.text))
        for block in text.blocks
        if block.kind is not BlockKind.HEADING or len(block.text.split()) > 5
    )
