"""Which captures an archive has of a page: by its CDX index, or else by its TimeMap."""

import json
import re
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple
from urllib.parse import urlencode, urljoin

from evidence_store.models.mementos import Replay, stamp_of, time_of
from evidence_store.models.urls import web_url
from evidence_store.web.archives.session import MissingError, Reply, Session
from evidence_store.web.errors import FetchError
from evidence_store.web.headers import http_time
from evidence_store.web.links import linked, links

PAGE_ROWS = 10_000
MOST_ROWS = 200_000
_MOST_PAGES = 500

_ROW = re.compile(r"\S+ ((?:19|20)\d{12}) (\S.*)")
_COLUMNS = ("url", "mime", "status", "digest")


class Listed(NamedTuple):
    """A capture, as the archive's list has it."""

    time: datetime
    original: str
    """Lists ignore scheme, case and `www`, so this may be another page than was asked for."""
    address: str
    """Where to download it."""
    status: int | None = None
    """None for a revisit, and in a TimeMap."""
    digest: str | None = None


class Period(NamedTuple):
    start: datetime | None = None
    end: datetime | None = None

    def has(self, time: datetime) -> bool:
        return (self.start or time) <= time <= (self.end or time)


class Lister:
    def __init__(self, session: Session) -> None:
        self._session = session
        # The Wayback Machine's index, then pywb's.
        self._indexes = [urljoin(session.base, path) for path in ("../cdx/search/cdx", "cdx")]

    def captures(self, url: str, period: Period) -> list[Listed]:
        """Oldest first. Raises `FetchError` if there is no whole list."""
        found: dict[Listed, None] = {}
        for row in self._from_index(url, period) or self._from_timemap(url):
            if period.has(row.time):
                found[row] = None
            if len(found) > MOST_ROWS:
                raise FetchError(
                    f"It has more than {MOST_ROWS:,} captures. Take a part, with --from and --to."
                )
        return sorted(found, key=lambda row: row.time)

    def _from_index(self, url: str, period: Period) -> Iterator[Listed] | None:
        asked = {"url": url, "limit": str(PAGE_ROWS), "showResumeKey": "true"}
        asked |= {name: stamp_of(at) for name, at in zip(("from", "to"), period, strict=True) if at}
        for index in list(self._indexes):
            try:
                reply = self._session.listing(f"{index}?{urlencode(asked)}")
            except MissingError:
                continue
            if reply.status == 403 and b"AccessControl" in reply.body:
                raise MissingError(f"{self._session.name} does not give this site out.")
            if _is_index(reply):
                self._indexes = [index]
                return self._pages(index, asked, reply)
        return None

    def _pages(self, index: str, asked: dict[str, str], reply: Reply) -> Iterator[Listed]:
        """Every row, since collapsing or filtering would drop the unchanged sightings."""
        seen: list[dict[str, str]] = []
        while True:
            if not _is_index(reply):
                raise FetchError(f"{self._session.name} broke its list off (HTTP {reply.status}).")
            lines, _, key = reply.body.decode(errors="replace").replace("\r", "").partition("\n\n")
            rows = [found for line in lines.split("\n") if (found := _ROW.fullmatch(line))]
            yield from filter(None, (self._row(*found.groups()) for found in rows))
            if key.strip():
                onward = {"resumeKey": key.strip()}
            elif len(rows) >= PAGE_ROWS:  # pywb gives no key
                onward = {"from": rows[-1][1]}
            else:
                return
            if onward in seen or len(seen) > _MOST_PAGES:
                raise FetchError(f"The list of {self._session.name} does not end.")
            seen.append(onward)
            reply = self._session.listing(f"{index}?{urlencode(asked | onward)}")

    def _row(self, stamp: str, rest: str) -> Listed | None:
        try:
            named = (
                json.loads(rest)
                if rest[0] == "{"
                else dict(zip(_COLUMNS, rest.split(), strict=False))
            )
        except ValueError:
            return None
        original, status, digest = (
            str(named.get(name, "-")) for name in ("url", "status", "digest")
        )
        if not web_url(original):
            return None
        return Listed(
            time_of(stamp),
            original,
            Replay(self._session.base, stamp, original).raw_url,
            int(status) if re.fullmatch(r"[1-9][0-9][0-9]", status) else None,
            None if digest == "-" else digest,
        )

    def _from_timemap(self, url: str) -> Iterator[Listed]:
        session = self._session
        waiting, seen = [self._timemap(url)], set[str]()
        while waiting:
            if not _is_timemap(reply := waiting.pop()) or len(seen) > _MOST_PAGES:
                raise FetchError(f"{session.name} broke its TimeMap off (HTTP {reply.status}).")
            text = reply.body.decode(errors="replace")
            seen.add(reply.url)
            for target, parameters in links(text, "memento"):
                address = self._own(target, reply)
                if address and (time := http_time(parameters.get("datetime", ""))):
                    replay = Replay.of(address)
                    if replay and replay.is_exact:
                        yield Listed(time, replay.original, replay.raw_url)
                    else:
                        yield Listed(time, linked(text, "original") or url, address)
            for link in links(text, "timemap"):
                is_same_kind = "link-format" in link.parameters.get("type", "link-format")
                if (page := self._own(link.target, reply)) and is_same_kind and page not in seen:
                    seen.add(page)
                    waiting.append(session.listing(page))

    def _timemap(self, url: str) -> Reply:
        """At one of the usual places, or where the TimeGate says."""
        session, none = self._session, None
        for path in ("timemap/link/", "timemap/", ""):
            try:
                reply = session.listing(session.base + path + url)
            except MissingError:
                continue
            if page := not path and self._own(
                linked(reply.headers.get("link", ""), "timemap"), reply
            ):
                reply = session.listing(page)
            if _is_timemap(reply):
                return reply
            if reply.status == 404 and "link-format" in reply.headers.get("content-type", ""):
                none = reply._replace(status=200, body=b"")
        if none:
            return none
        raise MissingError(
            f"{session.base} gives no CDX list and no TimeMap for it. Either it has no capture, "
            "or --archive is not what stands before the time in its captures' addresses."
        )

    def _own(self, target: str | None, reply: Reply) -> str | None:
        """An aggregator lists other archives' captures too, and those are not trusted."""
        if not target or not web_url(target, reply.url):
            return None
        address = target if "://" in target[:8] else urljoin(reply.url, target)
        return address if self._session.owns(address) else None


def _is_index(reply: Reply) -> bool:
    first_line = reply.body.split(b"\n", 1)[0].decode(errors="replace").strip()
    is_page = "html" in reply.headers.get("content-type", "")
    return reply.status == 200 and bool(_ROW.fullmatch(first_line) if first_line else not is_page)


def _is_timemap(reply: Reply) -> bool:
    if reply.status != 200 or "memento-datetime" in reply.headers:
        return False
    return not reply.body or bool(re.match(rb"\s*<[^<>]*>\s*;", reply.body))
