"""From an archive's reply to the capture that it stands for."""

from datetime import UTC, datetime

from evidence_store.models.captures import Capture, Redirect, Via
from evidence_store.models.mementos import Replay, stamp_of
from evidence_store.models.urls import has_credentials, normalise, web_url
from evidence_store.web import bodies
from evidence_store.web.headers import REDIRECT_STATUSES, http_time, kept_headers
from evidence_store.web.links import linked

_ORIGINAL = "x-archive-orig-"


def captured_at(headers: dict[str, str]) -> datetime | None:
    """Only a reply that has this is a capture, whatever its status."""
    time = http_time(headers.get("memento-datetime", ""))
    return time if time and time <= datetime.now(UTC) else None


def capture_in(
    url: str, status: int, headers: dict[str, str], body: bytes, original: str
) -> Capture | None:
    """`original` is what was asked for. The reply may name another spelling, or another page."""
    if not (time := captured_at(headers)):
        return None
    replay = Replay.of(url) if "id_/" in url else None
    named = (linked(headers.get("link", ""), "original"), replay and replay.original, original)
    original = next(each for each in named if each and web_url(each))
    source = normalise(original)
    # The others, such as Date, describe today's transfer.
    sent = {n.removeprefix(_ORIGINAL): v for n, v in headers.items() if n.startswith(_ORIGINAL)}
    sent |= {name: headers[name] for name in ("content-type",) if name in headers}
    redirects = []
    if status in REDIRECT_STATUSES and (location := _target(url, headers, original)):
        sent["location"] = location
        redirects.append(Redirect(url=source, status=status, location=location))
    found: dict[str, object]
    try:
        found = {"body": body if redirects else _whole(status, sent, headers, body)}
    except bodies.BodyError as error:
        found = {"error": str(error)}
    return Capture(
        url=source,
        via=Via.ARCHIVE,
        fetched_at=time,
        http_status=status,
        headers=kept_headers(sent, original),
        redirects=tuple(redirects),
        masked=has_credentials(original),
        memento_url=normalise(Replay(replay.base, stamp_of(time), source).url if replay else url),
    ).model_copy(update=found)


def _target(url: str, headers: dict[str, str], original: str) -> str | None:
    location = headers.get("location")
    replay, within = Replay.of(url), Replay.of(web_url(location, url) or "")
    is_rewritten = replay and within and replay.base.split("/")[2] == within.base.split("/")[2]
    return web_url(within.original if within and is_rewritten else location, original)


def _whole(status: int, sent: dict[str, str], headers: dict[str, str], body: bytes) -> bytes:
    if "truncated" in headers.get("warning", ""):
        raise bodies.BodyError("The archive marks this capture as truncated.")
    body = bodies.recorded(body, sent)
    bodies.require_whole(status, sent, body)
    return body
