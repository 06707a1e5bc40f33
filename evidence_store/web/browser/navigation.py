"""The page's own address: each hop is checked and recorded, and the server's bytes are kept."""

import asyncio
import re
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from ada_url import URL
from playwright.async_api import CDPSession, Error

from evidence_store.models.captures import Capture, Redirect, Via
from evidence_store.models.urls import has_credentials, normalise, web_url
from evidence_store.web import bodies
from evidence_store.web.background import in_background
from evidence_store.web.browser.proxy import GuardingProxy
from evidence_store.web.client import Client
from evidence_store.web.connections import Budget
from evidence_store.web.credentials import UrlCredentials
from evidence_store.web.errors import FetchError
from evidence_store.web.headers import REDIRECT_STATUSES, by_name, kept_headers
from evidence_store.web.retrying import tries_again
from evidence_store.web.robots import Robots
from evidence_store.web.visit import MAX_REDIRECTS

Event = dict[str, Any]

_HTML = ("text/html", "application/xhtml+xml")
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")
_NO_CONTENT = (204, 205)


@dataclass
class Answer:
    status: int
    headers: dict[str, str]
    body: bytes | None = None

    @property
    def is_download(self) -> bool:
        kind = self.headers.get("content-disposition", "").lower()
        return kind.startswith("attachment") or self.status in _NO_CONTENT

    @property
    def is_page(self) -> bool:
        """Whether a browser shows it as HTML."""
        kind = self.headers.get("content-type", "").partition(";")[0].strip().lower()
        is_html = kind in _HTML or (not kind and _MARKUP.match(self.body or b""))
        return bool(self.body and is_html) and not self.is_download


class Navigation:
    def __init__(
        self,
        typed: URL,
        client: Client,
        robots: Robots | None,
        budget: Budget,
        proxy: GuardingProxy,
    ) -> None:
        self._client, self._robots, self._budget, self._proxy = client, robots, budget, proxy
        self.credentials = UrlCredentials(typed)
        self.source = normalise(typed.href)
        self.hops = [typed]
        self.redirects: list[Redirect] = []
        self.answer: Answer | None = None
        """The last hop's, once its headers have arrived."""
        self.requests, self._tries = 0, 1
        self.is_under_way = True
        self.is_waiting = False
        """For robots.txt or the throttle, which the timeout does not count."""
        self.ended: asyncio.Future[None] = asyncio.Future()
        """Done if there is no page to render: the answer is a file, or this has the error."""
        self._shown: tuple[Answer, URL, int] | None = None
        """The page on the screen, its address, and the number of redirects that led to it."""

    @property
    def final_url(self) -> str:
        return self.redirects[-1].location if self.redirects else self.source

    @property
    def body(self) -> bytes | None:
        return self.answer.body if self.answer else None

    async def watch(self, session: CDPSession) -> None:
        top = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]

        async def paused(event: Event) -> None:
            command, more = "continueRequest", Event()
            try:
                if event["frameId"] == top:
                    is_answer = "responseStatusCode" in event or "responseErrorReason" in event
                    step = self._answered(session, event) if is_answer else self._asked(event)
                    command, more = await step
            except Exception as error:
                if not self.ended.done():
                    self.ended.set_exception(error)
            if not self.ended.done():
                with suppress(Error):  # the page has gone elsewhere meanwhile
                    await session.send(f"Fetch.{command}", {"requestId": event["requestId"]} | more)

        session.on("Fetch.requestPaused", paused)
        stages = [{"resourceType": "Document", "requestStage": s} for s in ("Request", "Response")]
        await session.send("Fetch.enable", {"patterns": stages})

    def routed_to(self, shown: str) -> None:
        """Note where a script has taken an app, as to its sign-in page, without any request."""
        if not web_url(shown) or (url := URL(shown)).origin != self.hops[-1].origin:
            raise FetchError("The page went on to something that is not a web address.")
        now, before = URL(normalise(shown)), URL(normalise(self.hops[-1].href))
        # Apps add a query, a slash or their first route to the address of the very same page.
        is_other_route = before.hash and now.hash.partition("?")[0] != before.hash.partition("?")[0]
        if is_other_route or now.pathname.rstrip("/") != before.pathname.rstrip("/"):
            self._hop(url)

    def capture(self, **fields: Any) -> Capture:
        headers = kept_headers(self.answer.headers, self.final_url) if self.answer else {}
        return Capture(
            url=self.source,
            via=Via.RENDER,
            fetched_at=datetime.now(UTC),
            http_status=self.answer.status if self.answer else None,
            headers={name: self.credentials.hide(value) for name, value in headers.items()},
            redirects=tuple(self.redirects),
            masked=any(has_credentials(hop.href) for hop in self.hops),
            **fields,
        )

    async def _asked(self, event: Event) -> tuple[str, Event]:
        request = event["request"]
        url = URL(request["url"] + request.get("urlFragment", ""))
        self.is_under_way = True
        self.requests += 1
        if self.requests > 1:
            self._hop(onward := self.credentials.follow(url))
            if onward.href != url.href and self.requests <= MAX_REDIRECTS:
                # Our secret was copied into another origin's address.
                return _sent_on(onward.href)
        self.answer = None
        if self.requests > MAX_REDIRECTS + 1:
            raise FetchError(f"It redirects more than {MAX_REDIRECTS} times.")
        self.is_waiting = True
        try:
            await asyncio.shield(asyncio.wrap_future(in_background(lambda: self._admit(url))))
        finally:
            self.is_waiting = False
        if not (own := self.credentials.headers(url)):
            return "continueRequest", {}
        headers = request["headers"] | own
        return "continueRequest", {"headers": [{"name": k, "value": v} for k, v in headers.items()]}

    def _admit(self, url: URL) -> None:
        # Before robots.txt, so that a refused address is reported as that.
        self._client.guard.addresses(url.hostname, self._budget.left())
        self._client.throttle.check(url.hostname)
        with self._budget.paused():
            if self._robots:
                self._robots.check(url)
            with self._client.throttle.slot(url.hostname):
                pass

    def _hop(self, url: URL) -> None:
        """A script's or a refresh's hop has the status of the page that it left, mostly 200."""
        location = normalise(self.credentials.hidden(url).href)
        if location != self.final_url:
            status = self.answer.status if self.answer else 200
            self.redirects.append(Redirect(url=self.final_url, status=status, location=location))
        self.hops.append(url)

    async def _answered(self, session: CDPSession, event: Event) -> tuple[str, Event]:
        if "responseErrorReason" in event:
            return "continueRequest", {}  # `failed` then hears the precise reason
        headers = by_name((each["name"], each["value"]) for each in event["responseHeaders"])
        answer = self.answer = Answer(event["responseStatusCode"], headers)
        if answer.status in REDIRECT_STATUSES and "location" in headers:
            if not web_url(headers["location"], event["request"]["url"]):
                raise FetchError("It redirects to something that is not a web address.")
            return "continueRequest", {}
        if tries_again(self._client, self.hops[-1], answer.status, headers, self._tries):
            self._tries += 1
            return _sent_on(event["request"]["url"])
        if answer.is_download and self._shown:  # a person would still see the page
            self.answer, address, count = self._shown
            del self.redirects[count:]
            self.hops.append(address)
            self.is_under_way = False
            return "failRequest", {"errorReason": "Aborted"}
        answer.body = await _body(session, event, answer)
        if answer.is_page:
            self._shown = answer, self.hops[-1], len(self.redirects)
            self.is_under_way = False
        elif not self.ended.done():
            self.ended.set_result(None)
        return "continueRequest", {}

    def failed(self, code: str) -> None:
        """The browser could not load the page itself. `code` is like `net::ERR_CERT_REVOKED`."""
        if "ERR_ABORTED" in code or self.ended.done():
            return
        host = self.hops[-1].hostname
        known: Exception | None = self._proxy.failures.get(host) if "SOCKS" in code else None
        if code.endswith(("CONTENT_LENGTH_MISMATCH", "INCOMPLETE_CHUNKED_ENCODING")):
            known = bodies.CutOffError()
        self.ended.set_exception(
            known or FetchError(f"The browser could not load it from {host}: {code}.")
        )


def _sent_on(url: str) -> tuple[str, Event]:
    headers = [{"name": "Location", "value": url}]
    return "fulfillRequest", {"responseCode": 307, "responseHeaders": headers, "body": ""}


async def _body(session: CDPSession, event: Event, answer: Answer) -> bytes:
    if answer.status in _NO_CONTENT:
        return b""
    try:
        got = await session.send("Fetch.getResponseBody", {"requestId": event["requestId"]})
    except Error:
        raise bodies.CutOffError from None
    body: bytes = b64decode(got["body"]) if got["base64Encoded"] else got["body"].encode()
    if len(body) > bodies.MAX_BODY_BYTES:
        raise bodies.TooLargeError
    bodies.require_whole(answer.status, answer.headers, body)
    return body
