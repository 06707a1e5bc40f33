"""An archive's copy that arrived as any other page does, given its own URL and time back."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from evidence_store.errors import InputError
from evidence_store.models.captures import Capture, Redirect, Via
from evidence_store.models.mementos import Replay, archive_of, stamp_of, time_of
from evidence_store.models.receipts import Failure
from evidence_store.models.urls import normalise, web_url
from evidence_store.times import shown
from evidence_store.web.archives.mementos import captured_at
from evidence_store.web.archives.trust import WAYBACK, Trusted
from evidence_store.web.links import linked

Other = TypeVar("Other")

# The Wayback Machine writes the first into a page's head, and the second into its toolbar.
_SCRIPT = re.compile(rb'''__wm\.wombat\(\s*"(https?://[^"]+)"\s*,\s*"(\d{14})"''')
_TOOLBAR = re.compile(rb"""id=["']?wm-ipp-print[^<>]*>\s*The Wayback Machine - ([^\s<]+)""")
_PYWB = re.compile(
    rb'wbinfo\.url = "([^"]+)";\s*wbinfo\.timestamp = "(\d{14})";[^<]{0,200}?'
    rb'wbinfo\.prefix = (?:decodeURI\()?"([^"]+)"'
)
_OWN_PAGE = re.compile(rb"<title>\s*(?:Internet Archive:? )?Wayback Machine\s*</title>")
_SAME_DAY = timedelta(days=1)


def redated(arrivals: Iterable[Other], trusted: Trusted) -> Iterator[Other | Capture | Failure]:
    for arrival in arrivals:
        if not isinstance(arrival, Capture):
            yield arrival
            continue
        try:
            yield from as_captured(arrival, trusted)
        except InputError as error:
            yield Failure(source=arrival.filename or arrival.url, message=str(error))


def toolbar_in(body: bytes) -> Replay | None:
    """The capture that a page says it is. Any page can say so."""
    if found := _TOOLBAR.search(body):
        replay = Replay.of(found[1].replace(b"&amp;", b"&").decode(errors="replace"))
    elif found := _PYWB.search(body):
        original, stamp, base = (part.decode(errors="replace") for part in found.groups())
        replay = Replay.of(f"{base}{stamp}/{original}")
    elif found := _SCRIPT.search(body):
        replay = Replay.of(f"{WAYBACK}{found[2].decode()}/{found[1].decode(errors='replace')}")
    else:
        return None
    return replay if replay and replay.is_exact else None


def as_captured(capture: Capture, trusted: Trusted) -> Iterator[Capture]:
    if capture.memento_url:
        yield capture
    elif not (memento := _as_memento(capture, trusted)):
        _check_toolbar(capture)
        yield capture
    else:
        # A link that now leads into an archive is still a redirect of today.
        if capture.redirects and not trusted.base_for(capture.url):
            led = {"http_status": capture.redirects[0].status, "headers": {}, "body": b""}
            yield capture.model_copy(update=led | {"raw": None, "screenshot": None})
        yield memento


def _as_memento(capture: Capture, trusted: Trusted) -> Capture | None:
    is_redirect = 300 <= (capture.http_status or 0) < 400 and capture.http_status != 304
    served = capture.url if is_redirect else capture.final_url
    if not trusted.base_for(served) or (capture.body is None and not capture.revisit):
        return None
    replay, headers = trusted.replay(served), capture.headers
    toolbar = replay and toolbar_in(capture.body or b"")
    original = linked(headers.get("link", ""), "original")
    time: datetime | None
    if time := captured_at(headers):
        original = original or (replay and replay.original)
    elif replay and toolbar:
        # The page itself can hold such words, so they only complete what its address says.
        is_same = _same_page(toolbar.original, normalise(replay.original))
        if not is_same or (replay.is_exact and toolbar.stamp != replay.stamp):
            raise InputError(
                f"Its toolbar names another capture, {toolbar.url}. If that is right, give it as "
                "the URL."
            )
        time, original = time_of(toolbar.stamp), toolbar.original
    elif replay and _has_no_head(capture) and not _OWN_PAGE.search(capture.body or b""):
        time, original = time_of(replay.stamp) if replay.is_exact else None, replay.original
    if not (source := web_url(original)) or (not time and not _has_no_head(capture)):
        return None
    now = datetime.now(UTC)
    if time and time > min(now, (capture.fetched_at or now) + _SAME_DAY):
        raise InputError(f"Its address names {shown(time)}, which is after it was saved.")
    if replay and time:
        replay = Replay(replay.base, stamp_of(time), source)
    location = headers.get("location") if is_redirect else None
    if location and (within := trusted.replay(location)):
        location = normalise(within.original)
    hop = Redirect(url=source, status=capture.http_status or 0, location=location or source)
    kept = {name: headers[name] for name in ("content-type", "content-language") if name in headers}
    changed = {
        "url": source,
        "via": Via.SUPPLIED if capture.via is Via.SUPPLIED else Via.ARCHIVE,
        "fetched_at": time,
        "headers": kept | ({"location": location} if location else {}),
        "redirects": (hop,) if location else (),
        "memento_url": normalise(replay.url) if replay else served,
    }
    return capture.model_copy(update=changed)


def _has_no_head(capture: Capture) -> bool:
    """Otherwise a reply without `Memento-Datetime` is the archive's own, such as an error page."""
    return capture.via in (Via.FILE, Via.SUPPLIED) and not capture.headers.keys() - {"content-type"}


def _check_toolbar(capture: Capture) -> None:
    """Neither the caller's date nor the page's can be preferred, so they must agree."""
    if capture.via not in (Via.FILE, Via.SUPPLIED) or not capture.fetched_at:
        return
    toolbar = toolbar_in(capture.body or b"")
    if toolbar and _same_page(toolbar.original, capture.url):
        time = time_of(toolbar.stamp)
        if abs(capture.fetched_at - time) > _SAME_DAY:
            raise InputError(
                f"It says that {archive_of(toolbar.url)} made this copy on {shown(time)}. "
                f"If so, give its address there as the URL: {toolbar.url}"
            )


def _same_page(original: str, url: str) -> bool:
    def bare(address: str) -> str:
        return address.partition("://")[2].removeprefix("www.").rstrip("/").lower()

    return bare(normalise(original)) == bare(url)
