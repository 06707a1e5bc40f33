"""Render one URL in a browser of its own, and make a capture of whatever happens."""

import asyncio
from base64 import b64decode
from contextlib import suppress
from urllib.parse import unquote

from ada_url import URL
from playwright.async_api import CDPSession, Error, HttpCredentials, Page

from evidence_store.errors import InputError
from evidence_store.models.captures import Capture, Refusal
from evidence_store.web import bodies
from evidence_store.web.browser import dom, limits, scripts
from evidence_store.web.browser.chromium import Chromium, Running, through
from evidence_store.web.browser.markup import to_html
from evidence_store.web.browser.navigation import Navigation
from evidence_store.web.browser.proxy import GuardingProxy, hang_up, listening
from evidence_store.web.browser.settling import Settling
from evidence_store.web.browser.traffic import Traffic
from evidence_store.web.client import Client
from evidence_store.web.connections import Budget
from evidence_store.web.errors import FetchError, RefusedError
from evidence_store.web.robots import Robots

_WATCH_SECONDS = 0.1
_SCREENSHOT_QUALITY = 50
_CRASHED = "The browser stopped while it showed the page. The page may need too much memory."


async def visit(
    typed: URL, chromium: Chromium, client: Client, robots: Robots | None, timeout: float
) -> Capture | Refusal:
    proxy = GuardingProxy(client, timeout)
    async with (
        listening(hang_up) as dead_end,
        listening(proxy.serve) as port,
        chromium.running(dead_end) as running,
    ):
        page = await _new_page(running, port, typed)
        budget = Budget(timeout)
        navigation = Navigation(typed, client, robots, budget, proxy)
        try:
            made = await _Visit(running, page, navigation, proxy, budget).run()
        except RefusedError as error:
            if not navigation.redirects:
                return Refusal(url=navigation.source, reason=str(error))
            made = {"error": f"A redirect was not followed: {error}"}
        except (FetchError, bodies.BodyError) as error:
            answer = navigation.answer
            # A page that says "not found" says so however little of it loads.
            is_refusal = answer and answer.status >= 400 and answer.body is not None
            made = {"body": answer.body} if answer and is_refusal else {"error": str(error)}
        return navigation.capture(tool=running.tool, **made)


async def _new_page(running: Running, port: int, typed: URL) -> Page:
    name, password = unquote(typed.username), unquote(typed.password)
    login = HttpCredentials(username=name, password=password, origin=typed.origin)
    context = await running.browser.new_context(
        proxy=through(port),
        viewport={"width": limits.WIDTH, "height": limits.HEIGHT},
        user_agent=running.user_agent,
        locale="en-US",
        timezone_id="UTC",
        reduced_motion="reduce",
        service_workers="block",
        accept_downloads=False,
        http_credentials=login if name or password else None,
    )
    await context.add_init_script(scripts.source("timers.js"))
    return await context.new_page()


_Fields = dict[str, bytes | str | None]


class _Visit:
    def __init__(
        self,
        running: Running,
        page: Page,
        navigation: Navigation,
        proxy: GuardingProxy,
        budget: Budget,
    ) -> None:
        self._running, self._page, self._navigation = running, page, navigation
        self._proxy, self._budget = proxy, budget
        self._traffic = Traffic(page, navigation, proxy)
        self._copying: Budget | None = None
        self._has_crashed = False
        page.on("crash", self._crashed)

    async def run(self) -> _Fields:
        """The capture's fields. The first to end decides: the page, a file instead, or a limit."""
        ended = self._navigation.ended
        rendering, watching = map(asyncio.create_task, (self._render(), self._enforce_limits()))
        try:
            await asyncio.wait((ended, rendering, watching), return_when=asyncio.FIRST_COMPLETED)
            if ended.done():
                ended.result()
                return {"body": self._navigation.body}
            return (watching if watching.done() else rendering).result()
        except Error:
            raise FetchError(_CRASHED) from None
        except (LookupError, ValueError, ArithmeticError, RecursionError) as error:
            # A hostile page's odd values must not end the run for the other URLs.
            if isinstance(error, InputError):
                raise
            raise FetchError(f"The page could not be copied ({type(error).__name__}).") from None
        finally:
            for each in (ended, rendering, watching):
                each.cancel()
            await asyncio.gather(ended, rendering, watching, return_exceptions=True)

    async def _render(self) -> _Fields:
        navigation, page = self._navigation, self._page
        session = await page.context.new_cdp_session(page)
        await navigation.watch(session)
        address = URL(navigation.hops[0].href)
        address.username = address.password = ""
        await session.send("Page.navigate", {"url": address.href})
        settling = Settling(session, navigation, self._traffic)
        while True:
            await settling.rest()
            requests = navigation.requests
            await settling.browse()
            self._copying = Budget(limits.COPYING_SECONDS)
            try:
                document, screenshot = await dom.take(page, session), await _screenshot(session)
            except Error:
                if navigation.requests == requests:
                    raise
            self._copying = None
            if navigation.requests == requests:
                break
        self._traffic.require_whole()
        navigation.routed_to(document.url)
        body = navigation.credentials.hide(
            to_html(document, Budget(limits.COPYING_SECONDS))
        ).encode()
        if len(body) > bodies.MAX_BODY_BYTES:
            raise bodies.TooLargeError
        return {"body": body, "raw": navigation.body, "screenshot": screenshot}

    async def _enforce_limits(self) -> _Fields:
        """Ends only by raising."""
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            if self._traffic.requests > limits.MAX_REQUESTS:
                raise limits.exceeded(limits.MAX_REQUESTS, "requests")
            if self._proxy.loaded_bytes > limits.MAX_LOADED_BYTES:
                raise limits.exceeded(limits.MAX_LOADED_BYTES >> 20, "MiB loaded")
            if self._running.memory() > limits.MAX_MEMORY_BYTES:
                raise limits.exceeded(limits.MAX_MEMORY_BYTES >> 20, "MiB of memory")
            if self._has_crashed or not self._running.browser.is_connected():
                raise FetchError(_CRASHED)
            if not self._navigation.is_waiting:
                self._require_time()

    def _require_time(self) -> None:
        budget = self._copying or self._budget
        with suppress(FetchError):
            budget.left()
            return
        if self._navigation.is_under_way:
            raise budget.exceeded()
        awaited = self._traffic.awaited
        state = f"still waiting for {awaited}" if awaited else "still busy"
        raise FetchError(f"Timed out: after {budget.seconds:g} seconds the page was {state}.")

    def _crashed(self, _: Page) -> None:
        self._has_crashed = True


async def _screenshot(session: CDPSession) -> bytes:
    size = (await session.send("Page.getLayoutMetrics"))["cssContentSize"]
    height = min(max(size["height"], limits.HEIGHT), limits.SCREENSHOT_HEIGHT)
    order = {
        "format": "webp",
        "quality": _SCREENSHOT_QUALITY,
        "captureBeyondViewport": height > limits.HEIGHT,
        "clip": {"x": 0, "y": 0, "width": limits.WIDTH, "height": height, "scale": 1},
    }
    return b64decode((await session.send("Page.captureScreenshot", order))["data"])
