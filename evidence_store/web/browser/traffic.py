"""What a page has asked for, and whether all that its text may depend on has arrived."""

import re
import time
from functools import cache

from ada_url import URL
from playwright.async_api import Error, Frame, Page, Request, Response
from publicsuffixlist import PublicSuffixList

from evidence_store.web.browser.navigation import Navigation
from evidence_store.web.browser.proxy import GuardingProxy
from evidence_store.web.errors import FetchError, RefusedError

_NEEDED = {
    "script": "a script",
    "stylesheet": "a style sheet",
    "xhr": "data",
    "fetch": "data",
    "document": "a frame",
}
_TRY_LATER = (408, 429)
# The page or the browser's rules stopped it, as they do for every visitor.
_ON_PURPOSE = re.compile(r"ERR_ABORTED|ERR_BLOCKED|ERR_UNSAFE|ERR_UNKNOWN_URL|^(?!net::)")
_ABSENT = re.compile(r"The name \S+ could not be resolved|The proxy did not connect.*HTTP 40[34]")


class Traffic:
    def __init__(self, page: Page, navigation: Navigation, proxy: GuardingProxy) -> None:
        self._page, self._navigation, self._proxy = page, navigation, proxy
        self.requests = 0
        self.last_news = time.monotonic()
        """When something last arrived for the first time. Polling brings no news."""
        self._pending: set[Request] = set()
        self._arrived: set[str] = set()
        self._failures: dict[str, str] = {}
        page.context.on("request", self._asked)
        page.context.on("response", self._answered)
        page.context.on("requestfinished", self._ended)
        page.context.on("requestfailed", self._failed)
        page.on("framedetached", self._forget)

    @property
    def awaited(self) -> str | None:
        return next(map(_described, self._pending), None)

    def require_whole(self) -> None:
        for failure in self._failures.values():
            raise FetchError(f"The page loaded only in part: {failure}.")

    def _asked(self, request: Request) -> None:
        self.requests += 1
        if self._is_needed(request):
            self._pending.add(request)

    def _answered(self, response: Response) -> None:
        request = response.request
        if self._is_top(request):
            if "location" not in response.headers:  # it replaces the page that asked for the rest
                self._pending.clear()
                self._failures.clear()
        elif request in self._pending:
            if response.status >= 500 or response.status in _TRY_LATER:
                self._fail(request, f"HTTP {response.status}")
            else:
                self._failures.pop(request.url, None)
            if "event-stream" in response.headers.get("content-type", ""):
                self._ended(request)

    def _ended(self, request: Request) -> None:
        if request in self._pending:
            self._pending.remove(request)
            if (name := request.url.partition("?")[0]) not in self._arrived:
                self._arrived.add(name)
                self.last_news = time.monotonic()

    def _failed(self, request: Request) -> None:
        code = request.failure or ""
        if self._is_top(request):
            self._navigation.failed(code)
        elif request in self._pending and not self._is_lost_for_good(request, code):
            self._fail(request, code)
        self._ended(request)

    def _forget(self, frame: Frame) -> None:
        self._pending = {request for request in self._pending if _frame_of(request) is not frame}

    def _fail(self, request: Request, why: str) -> None:
        self._failures[request.url] = f"{_described(request)} failed with {why}"

    def _is_lost_for_good(self, request: Request, code: str) -> bool:
        """Most pages name some tracker that is gone, or that the user's network blocks."""
        if _ON_PURPOSE.search(code):
            return True
        failure = self._proxy.failures.get(URL(request.url).hostname)
        is_absent = isinstance(failure, RefusedError) or bool(_ABSENT.search(str(failure)))
        return not self._is_own(request) and (is_absent or code == "net::ERR_FAILED")

    def _is_needed(self, request: Request) -> bool:
        if request.resource_type not in _NEEDED or not request.url.startswith("http"):
            return False
        # What is posted to other sites is nearly always a visitor count.
        return not self._is_top(request) and (request.method == "GET" or self._is_own(request))

    def _is_own(self, request: Request) -> bool:
        return site_of(request.url) == site_of(self._navigation.final_url)

    def _is_top(self, request: Request) -> bool:
        return request.is_navigation_request() and _frame_of(request) is self._page.main_frame


def _frame_of(request: Request) -> Frame | None:
    try:
        return request.frame
    except Error:  # a service worker's request has none
        return None


def site_of(url: str) -> str:
    host = URL(url).hostname
    return host if host[-1] in "]0123456789" else _suffixes().privatesuffix(host) or host


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList()


def _described(request: Request) -> str:
    return f"{_NEEDED[request.resource_type]} from {URL(request.url).hostname}"
