"""Requests to one archive, inside its rate limits."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic, sleep
from typing import NamedTuple

from ada_url import URL

from evidence_store.models.captures import Capture
from evidence_store.models.mementos import Replay, archive_of
from evidence_store.models.urls import web_url
from evidence_store.web.archives.mementos import capture_in, captured_at
from evidence_store.web.bodies import BodyError
from evidence_store.web.client import Client
from evidence_store.web.connections import Budget
from evidence_store.web.errors import FetchError, RefusedError
from evidence_store.web.headers import REDIRECT_STATUSES
from evidence_store.web.throttle import retry_after

# Four fifths of what the Wayback Machine allows one address. It blocks those who ignore a 429.
LISTINGS_A_MINUTE = 24
PLAYBACK_DELAY_SECONDS = 60 / 480
PAUSE_SECONDS = 60
LONGEST_PAUSE_SECONDS = 300
TRIES = 3

_TOO_MANY = 429
_RETRY_SECONDS = 2
_MOST_JUMPS = 5
_listed_at: dict[str, deque[float]] = {}
"""By archive, for the whole process: an MCP server makes many runs."""


class StayAwayError(Exception):
    """No more may be asked of the archive for now."""


class MissingError(FetchError):
    """The archive answered, and does not have it or does not give it out."""


class Reply(NamedTuple):
    url: str
    status: int
    headers: dict[str, str]
    body: bytes

    @property
    def location(self) -> str | None:
        """For a redirect of the archive's own."""
        location = self.headers.get("location") if self.status in REDIRECT_STATUSES else None
        return URL(location, self.url).href if location and web_url(location, self.url) else None


@dataclass
class Session:
    base: str
    client: Client
    timeout: float
    tell: Callable[[str], None] = lambda _: None
    """Says why nothing happens for a while."""

    @property
    def name(self) -> str:
        return archive_of(self.base)

    def owns(self, url: str) -> bool:
        return URL(url).host == URL(self.base).host

    def listing(self, url: str) -> Reply:
        recent = _listed_at.setdefault(self.base, deque(maxlen=LISTINGS_A_MINUTE))
        if len(recent) == recent.maxlen and (wait := recent[0] + 60 - monotonic()) > 0:
            self._wait(wait, "to stay inside its rate limit")
        recent.append(monotonic())
        return self._within(url)

    def capture(self, url: str, original: str) -> Capture:
        """The one at an address or, where the archive jumps there, the nearest."""
        reply = self._within(url)
        if capture := capture_in(*reply, original):
            return capture
        if b"excluded from the Wayback" in reply.body or reply.status in (403, 451):
            raise MissingError(f"{self.name} does not give this page out.")
        if "memento-datetime" in reply.headers:
            raise MissingError(f"{self.name} gives it no time that lies in the past.")
        raise MissingError(f"{self.name} has no such capture (HTTP {reply.status}).")

    def _within(self, url: str) -> Reply:
        """Follows the archive's own redirects. An archived one may point at the live site."""
        for _ in range(_MOST_JUMPS):
            reply = self._get(url)
            if captured_at(reply.headers) or not (target := reply.location):
                return reply
            if not self.owns(target):
                raise MissingError(f"{self.name} redirects to another host, {URL(target).host}.")
            replay = Replay.of(target) if "id_/" in url else None
            url = replay.raw_url if replay else target
        raise MissingError(f"{self.name} redirects in a loop.")

    def _get(self, url: str) -> Reply:
        for tries_left in reversed(range(TRIES)):
            try:
                with self.client.get(URL(url), {}, Budget(self.timeout)) as response:
                    is_own = not captured_at(response.headers)
                    is_busy = is_own and (response.status == _TOO_MANY or response.status >= 500)
                    if not is_busy:
                        return Reply(url, response.status, response.headers, response.read())
            except RefusedError:
                raise
            except (FetchError, BodyError) as error:
                trouble, pause = str(error), None
            else:
                trouble = f"{self.name} answered with HTTP {response.status}."
                pause = retry_after(response.headers)
                if response.status == _TOO_MANY and pause is None:
                    pause = PAUSE_SECONDS
            if pause is not None and (not tries_left or pause > LONGEST_PAUSE_SECONDS):
                raise StayAwayError(f"{trouble} It asks for a pause of {pause:,.0f} seconds.")
            if tries_left:
                self._wait(_RETRY_SECONDS if pause is None else pause, f"since {trouble[:-1]}")
        raise FetchError(trouble)

    def _wait(self, seconds: float, why: str) -> None:
        self.tell(f"waiting {seconds:.0f} seconds for {self.name}, {why}")
        sleep(seconds)
