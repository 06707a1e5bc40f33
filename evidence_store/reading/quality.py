"""Whether a capture shows the document. HTTP 200 proves transport only."""

import re
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import urlsplit

from evidence_store.models.captures import Capture, Quality, Via
from evidence_store.models.texts import BlockKind, Text
from evidence_store.reading.document import ParsedBody
from evidence_store.reading.notices import LONGEST_NOTICE, find_notice
from evidence_store.reading.typography import ends_sentence


class Assessment(NamedTuple):
    quality: Quality
    reason: str | None = None


_GONE = (404, 410)
# 999 is not HTTP, but is what some sites answer to crawlers.
_BLOCKED = (401, 402, 403, 407, 418, 423, 429, 451, 511, 999)
_WALL_HEADERS = ("cf-mitigated", "x-amzn-waf-action")
_WHOLE = (200, 201, 203)
_HOME = re.compile(
    r"(?:/[a-z]{2}(?:[-_][a-z]{2,4})?)?(?:/(?:index|default|home)(?:\.\w+)?)?/?", re.I
)
_NAMES_PAGE = re.compile(r"(?:^|&)(?:p|q|id|page|page_id|title)=")
_SIGN_IN = re.compile(r"(?:^|[/.])(?:log-?in|sign[-_]?in|sso|authorize|consent)(?:[/.]|$)", re.I)
_TRY_RENDER = "; try `fetch --render`"
_MOUNT_POINTS = "//app-root | //div[@id='root' or @id='app' or @id='__next' or @id='__nuxt']"


def judge_transport(capture: Capture) -> Assessment | None:
    """What went wrong before the body could matter, if anything did."""
    status = capture.http_status
    if capture.body is None:
        return Assessment(Quality.UNREACHABLE, capture.error or "no body arrived")
    if status in _GONE:
        return Assessment(Quality.GONE, _status_line(status))
    if status in _BLOCKED:
        return Assessment(Quality.BLOCKED, _status_line(status))
    for name in _WALL_HEADERS:
        if capture.headers.get(name) in ("challenge", "captcha"):
            return Assessment(Quality.BLOCKED, f"a bot wall: {name}: {capture.headers[name]}")
    # A 304 that has a body was given the one of the capture that it confirms.
    if status is None or status in _WHOLE or (status == 304 and capture.body):
        return None
    if 300 <= status < 400:
        target = capture.final_url if capture.redirects else capture.headers.get("location")
        return Assessment(
            Quality.EMPTY, f"redirects to {target}" if target else _status_line(status)
        )
    return Assessment(
        Quality.EMPTY if status in (204, 205) else Quality.ERROR, _status_line(status)
    )


def judge_document(document: ParsedBody, capture: Capture) -> Assessment:
    if document.missing:
        return Assessment(Quality.EMPTY, document.missing)
    if _sent_home(capture):
        return Assessment(Quality.ERROR, f"redirected to the home page, {capture.final_url}")
    is_short = len(document.text.main) <= LONGEST_NOTICE
    if is_short and _sent_to_sign_in(capture):
        return Assessment(Quality.BLOCKED, f"redirected to a sign-in page, {capture.final_url}")
    if notice := find_notice(document):
        is_empty = notice.kind.quality is Quality.EMPTY
        advice = _TRY_RENDER if is_empty and _awaits_scripts(document, capture) else ""
        return Assessment(notice.kind.quality, f"{notice.kind.label}: {notice.evidence}{advice}")
    if not _says_something(document.text) or (is_short and _is_shell(document)):
        if _awaits_scripts(document, capture):
            return Assessment(Quality.EMPTY, f"no text until scripts run{_TRY_RENDER}")
        return Assessment(Quality.EMPTY, "no text")
    return Assessment(Quality.CONTENT)


def _awaits_scripts(document: ParsedBody, capture: Capture) -> bool:
    has_scripts = document.tree is not None and document.tree.find(".//script") is not None
    return has_scripts and capture.via is not Via.RENDER


def _status_line(status: int) -> str:
    try:
        return f"HTTP {status} {HTTPStatus(status).phrase}"
    except ValueError:
        return f"HTTP {status}"


def _sent_home(capture: Capture) -> bool:
    asked, final = urlsplit(capture.url), urlsplit(capture.final_url)
    if _HOME.fullmatch(asked.path) or not _HOME.fullmatch(final.path):
        return False
    if _NAMES_PAGE.search(final.query):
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


def _is_shell(document: ParsedBody) -> bool:
    """An application's mount point is still empty, and there are only labels around it."""
    if document.tree is None:
        return False
    main = [block for block in document.text.blocks if block.main]
    if any(ends_sentence(block.text) or block.kind is BlockKind.ROW for block in main):
        return False
    return any(not mount.text_content().strip() for mount in document.tree.xpath(_MOUNT_POINTS))


def _says_something(text: Text) -> bool:
    """A title alone is what a shell shows while it waits for its content."""
    return any(
        block.main and any(map(str.isalnum, block.text))
        for block in text.blocks
        if block.kind is not BlockKind.HEADING or len(block.text.split()) > 5
    )
