"""Fetch one URL: follow its redirects, and make a capture of whatever happens."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime

from ada_url import URL

from evidence_store.models.captures import Capture, Previous, Redirect, Refusal, Revisit, Via
from evidence_store.models.urls import has_credentials, normalise
from evidence_store.web.bodies import BodyError
from evidence_store.web.client import Client, redirect_target
from evidence_store.web.connections import Budget
from evidence_store.web.credentials import UrlCredentials
from evidence_store.web.errors import FetchError, RefusedError
from evidence_store.web.headers import NOT_MODIFIED, kept_headers
from evidence_store.web.retrying import get_patiently
from evidence_store.web.robots import Robots
from evidence_store.web.transport import Response

MAX_REDIRECTS = 10

_SENDABLE = re.compile(r"[!-~](?:[ -~]*[!-~])?")


class Visit:
    """The state of one URL's fetch, from hop to hop."""

    def __init__(
        self,
        typed: URL,
        client: Client,
        robots: Robots | None,
        previous: Mapping[str, Previous],
        timeout: float,
    ) -> None:
        self._client = client
        self._robots = robots
        self._source = normalise(typed.href)
        self._previous = previous.get(self._source)
        self._budget = Budget(timeout)
        self._credentials = UrlCredentials(typed)
        self._hops = [typed]
        self._redirects: list[Redirect] = []
        self._response: Response | None = None
        """The last hop's, once its headers have arrived."""

    def run(self) -> Capture | Refusal:
        try:
            while not (capture := self._hop()):
                self._check_progress()
        except RefusedError as error:
            if not self._redirects:
                return Refusal(url=self._source, reason=str(error))
            return self._capture(error=f"A redirect was not followed: {error}")
        except (FetchError, BodyError) as error:
            return self._capture(error=str(error))
        return capture

    @property
    def _final_url(self) -> str:
        return self._redirects[-1].location if self._redirects else self._source

    def _hop(self) -> Capture | None:
        """Make one request. None means that it was redirected."""
        url = self._hops[-1]
        # Before robots.txt, so that a refused host is reported as that.
        self._client.guard.addresses(url.hostname, self._budget.left())
        self._client.throttle.check(url.hostname)
        if self._robots:
            with self._budget.paused():
                self._robots.check(url)
        conditions = self._conditions()
        headers = self._credentials.headers(url) | conditions
        with get_patiently(self._client, url, headers, self._budget) as response:
            self._response = response
            if target := redirect_target(url, response):
                self._redirect(response.status, self._credentials.follow(target))
                return None
            if response.status != NOT_MODIFIED:
                return self._capture(body=response.read())
        if not (conditions and self._previous):
            raise FetchError("The server answered 304 Not Modified, though it was not asked.")
        earlier = self._previous
        return self._capture(
            revisit=Revisit(url=self._source, fetched_at=earlier.fetched_at, sha256=earlier.sha256)
        )

    def _conditions(self) -> dict[str, str]:
        """Validators mean something only at the URL that gave them."""
        if not self._previous or self._previous.final_url != self._final_url:
            return {}
        validators = {
            "If-None-Match": self._previous.etag,
            "If-Modified-Since": self._previous.last_modified,
        }
        return {name: v for name, v in validators.items() if v and _SENDABLE.fullmatch(v)}

    def _redirect(self, status: int, target: URL) -> None:
        location = normalise(self._credentials.hidden(target).href)
        self._redirects.append(Redirect(url=self._final_url, status=status, location=location))
        self._hops.append(target)
        self._response = None

    def _check_progress(self) -> None:
        *earlier, latest = (hop.href for hop in self._hops)
        if latest in earlier:
            raise FetchError("It redirects in a loop. The site may insist on cookies.")
        if len(self._redirects) > MAX_REDIRECTS:
            raise FetchError(f"It redirects more than {MAX_REDIRECTS} times.")

    def _capture(
        self, *, body: bytes | None = None, error: str | None = None, revisit: Revisit | None = None
    ) -> Capture:
        response = self._response
        headers = kept_headers(response.headers, self._final_url) if response else {}
        return Capture(
            url=self._source,
            via=Via.FETCH,
            fetched_at=datetime.now(UTC),
            http_status=response.status if response else None,
            headers={name: self._credentials.hide(value) for name, value in headers.items()},
            redirects=tuple(self._redirects),
            body=body,
            error=error,
            revisit=revisit,
            masked=any(has_credentials(hop.href) for hop in self._hops),
        )
