"""Our own scripts in the page."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

from playwright.async_api import CDPSession, Error


@cache
def source(name: str) -> str:
    return (files("evidence_store.web.browser") / name).read_text("utf-8")


async def call(session: CDPSession, name: str, *arguments: object) -> Any:
    """A function of page.js. Raises Playwright's `Error` if the page goes away meanwhile."""
    frame = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
    world = await session.send("Page.createIsolatedWorld", {"frameId": frame, "worldName": "ours"})
    order = {
        "expression": f"{source('page.js')}.{name}(...{json.dumps(arguments)})",
        "contextId": world["executionContextId"],
        "awaitPromise": True,
        "returnByValue": True,
    }
    done = await session.send("Runtime.evaluate", order)
    if "exceptionDetails" in done:
        raise Error(f"{name} failed in the page")
    return done["result"].get("value")


async def has_timers(session: CDPSession) -> bool:
    done = await session.send("Runtime.evaluate", {"expression": "window.__waitingTimers > 0"})
    return done["result"].get("value") is True
