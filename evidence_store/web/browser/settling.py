"""Waiting until a page has all its text."""

import asyncio
import time
from contextlib import suppress

from playwright.async_api import CDPSession, Error

from evidence_store.web import bodies
from evidence_store.web.browser import limits, scripts
from evidence_store.web.browser.navigation import Navigation
from evidence_store.web.browser.traffic import Traffic

_LOOK_SECONDS = 0.1
_QUIET_SECONDS = 0.5
# For a page that has a timer running, or says that it is loading. Many do so for ever.
_PATIENT_SECONDS = 4.5


class Settling:
    def __init__(self, session: CDPSession, navigation: Navigation, traffic: Traffic) -> None:
        self._session, self._navigation, self._traffic = session, navigation, traffic
        self._sizes: set[tuple[int, int]] = set()
        """Of its text so far. A clock or a slide show soon has no new ones."""
        self._last_change = time.monotonic()

    async def rest(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            with suppress(Error):  # it is between two documents
                if not self._navigation.is_under_way and await self._is_at_rest():
                    return

    async def browse(self) -> None:
        """Until scrolling brings nothing more."""
        for _ in range(limits.MAX_SCROLLS + 1):
            known = len(self._sizes)
            with suppress(Error):
                await scripts.call(self._session, "browse")
            await self.rest()
            if len(self._sizes) == known:
                return
        raise limits.exceeded(limits.MAX_SCROLLS, "times that scrolling brings more")

    async def _is_at_rest(self) -> bool:
        # Timers first: one that fires between the two looks has then done its work.
        has_timers = await scripts.has_timers(self._session)
        state = await scripts.call(self._session, "state")
        if state["markup"] > bodies.MAX_BODY_BYTES:
            raise bodies.TooLargeError
        size = self._navigation.requests, state["size"]
        if size not in self._sizes or not state["parsed"]:
            self._sizes.add(size)
            self._last_change = time.monotonic()
        expects_more = has_timers or state["busy"]
        quiet = time.monotonic() - max(self._last_change, self._traffic.last_news)
        is_loading = self._traffic.awaited or self._navigation.is_under_way
        return not is_loading and quiet >= (_PATIENT_SECONDS if expects_more else _QUIET_SECONDS)
