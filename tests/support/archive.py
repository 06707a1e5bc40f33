"""A made-up web archive on loopback, which answers in the Wayback Machine's shapes."""

import hashlib
import re
from base64 import b32encode
from email.utils import format_datetime
from typing import NamedTuple
from urllib.parse import parse_qsl

from evidence_store.models.mementos import time_of
from tests.support.pages import URL
from tests.support.server import Reply, redirect


class Kept(NamedTuple):
    stamp: str
    body: str
    status: int = 200
    url: str = URL
    location: str | None = None

    @property
    def digest(self):
        return b32encode(hashlib.sha1(self.body.encode()).digest()).decode()


class AnyPath:
    """In place of a server's routes."""

    def __init__(self, answer):
        self.get = lambda *_: answer


class Archive:
    def __init__(self, server, page_rows=1000):
        self.server, self.page_rows = server, page_rows
        self.base = server.url("/web/")
        self.kept = []
        self.has_index = True
        self.interruptions = []
        """Replies that the next requests for captures get instead. None lets one pass."""
        server.routes = AnyPath(self._answer)

    def keep(self, day, *said, **more):
        self.kept.append(Kept(day.replace("-", "").ljust(14, "0"), *said, **more))
        self.kept.sort(key=lambda kept: kept.stamp)

    @property
    def downloads(self):
        return [found[1] for path in self.server.paths if (found := re.match(r"/web/(\d+)", path))]

    def backfill(self, store, url=URL, **options):
        return store.backfill(url, archive=self.base, allow_private=True, **options)

    def _answer(self, request):
        if request.path == "/cdx/search/cdx" and self.has_index:
            return self._index(dict(parse_qsl(request.target.partition("?")[2])))
        if found := re.fullmatch(r"/web/timemap/link/(?:(\d+)/)?(.+)", request.target):
            return self._timemap(int(found[1] or 0), found[2])
        if found := re.fullmatch(r"/web/(\d+)id_/(.+)", request.target):
            return (self.interruptions and self.interruptions.pop(0)) or self._play(*found.groups())
        return Reply("Not found", 404)

    def _of(self, url):
        def key(address):
            return re.sub(r"^https?://(www\.)?|:80\b", "", address.lower())

        return [kept for kept in self.kept if key(kept.url) == key(url)]

    def _index(self, asked):
        rows, seen = [], set()
        for kept in self._of(asked["url"]):
            kind = (
                "warc/revisit -"
                if (kept.digest, kept.status) in seen
                else f"text/html {kept.status}"
            )
            seen.add((kept.digest, kept.status))
            if asked.get("from", "0") <= kept.stamp <= asked.get("to", "9"):
                rows.append(f"key)/ {kept.stamp} {kept.url} {kind} {kept.digest} 100\n")
        end = (start := int(asked.get("resumeKey", 0))) + self.page_rows
        key = f"\n{end}\n" if end < len(rows) else ""
        return Reply("".join(rows[start:end]) + key, headers={"Content-Type": "text/plain"})

    def _timemap(self, start, url):
        held, end = self._of(url), start + self.page_rows
        links = [f'<{url}>; rel="original"'] + [
            f'<{self.base}{kept.stamp}/{kept.url}>; rel="memento"; datetime="{_date(kept)}"'
            for kept in held[start:end]
        ]
        links += [f'<{self.base}timemap/link/{end}/{url}>; rel="timemap"'] * (end < len(held))
        return Reply(",\n".join(links), headers={"Content-Type": "application/link-format"})

    def _play(self, stamp, url):
        if not (held := self._of(url)):
            return Reply("Not in the archive", 404)
        kept = min(held, key=lambda k: (abs(time_of(k.stamp) - time_of(stamp)), k.url != url))
        if kept.stamp != stamp:
            return redirect(f"/web/{kept.stamp}id_/{kept.url}")
        headers = {"Memento-Datetime": _date(kept), "Link": f'<{kept.url}>; rel="original"'}
        if kept.location:
            headers["Location"] = f"/web/{stamp}id_/{kept.location}"
        return Reply(kept.body, kept.status, headers)


def _date(kept):
    return format_datetime(time_of(kept.stamp), usegmt=True)
