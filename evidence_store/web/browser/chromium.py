"""Finding, starting and ending the system's Chromium."""

import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version

import psutil
from playwright.async_api import Browser, Error, Playwright, ProxySettings, async_playwright

from evidence_store.errors import InputError
from evidence_store.web.transport import PRODUCT

VARIABLE = "EVIDENCE_CHROMIUM"
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_ARGUMENTS = (
    # WebRTC sends UDP past any proxy. The flag's `--force-` form does not stop that.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    # It asks Google about each page's forms, and does so through the page's own proxy.
    "--autofill-server-url=https://nowhere.invalid/",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
# The browser runs strangers' code, so it is not told the user's keys.
_INHERITED = (
    *("PATH", "HOME", "TMPDIR", "TEMP", "TMP", "LANG", "LD_LIBRARY_PATH", "FONTCONFIG_", "XDG_"),
    *("CHROME_DEVEL_SANDBOX", "SYSTEMROOT", "WINDIR", "USERPROFILE", "LOCALAPPDATA", "PROGRAM"),
)


def through(port: int) -> ProxySettings:
    """Without this bypass rule, loopback and link-local addresses go around a proxy."""
    return {"server": f"socks5://127.0.0.1:{port}", "bypass": "<-loopback>"}


@dataclass(frozen=True)
class Running:
    browser: Browser
    process: psutil.Process
    user_agent: str

    @property
    def tool(self) -> str:
        return f"Chromium {self.browser.version}"

    def memory(self) -> int:
        """Bytes. Its processes share the program's own pages, which are left out."""
        total = 0
        for process in self.processes():
            with suppress(psutil.Error):
                used = process.memory_info()
                total += used.rss - getattr(used, "shared", 0)
        return total

    def processes(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return [*self.process.children(recursive=True), self.process]
        return []


@dataclass
class Chromium:
    path: str
    sandbox: bool

    @classmethod
    def find(cls) -> "Chromium":
        named = os.environ.get(VARIABLE)
        if path := next(filter(None, map(shutil.which, [named] if named else _NAMES)), None):
            # Chromium has no sandbox for root.
            return cls(path, sandbox=not hasattr(os, "geteuid") or os.geteuid() != 0)
        if named:
            raise InputError(f"${VARIABLE} is {named!r}, which is not a program.")
        raise InputError(
            f"--render needs Chromium or Chrome. Install one, or name it in ${VARIABLE}."
        )

    @asynccontextmanager
    async def running(self, dead_end: int) -> AsyncIterator[Running]:
        """What the browser asks for by itself, such as updates, goes to the port `dead_end`."""
        async with async_playwright() as playwright:
            browser = await self._launch(playwright, dead_end)
            session = await browser.new_browser_cdp_session()
            processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
            own = next(each["id"] for each in processes if each["type"] == "browser")
            agent = (await session.send("Browser.getVersion"))["userAgent"]
            running = Running(browser, psutil.Process(own), f"{agent} {PRODUCT}/{version(PRODUCT)}")
            try:
                yield running
            finally:
                # A page that never yields would hold up a polite close.
                for process in running.processes():
                    with suppress(psutil.Error):
                        process.kill()
                with suppress(Error):
                    await browser.close()  # removes its profile

    async def _launch(self, playwright: Playwright, dead_end: int) -> Browser:
        try:
            return await playwright.chromium.launch(
                executable_path=self.path,
                chromium_sandbox=self.sandbox,
                args=_ARGUMENTS,
                ignore_default_args=["--disable-popup-blocking"],
                proxy=through(dead_end),
                env={k: v for k, v in os.environ.items() if k.upper().startswith(_INHERITED)},
            )
        except Error as error:
            # As in a container that allows no user namespaces.
            if self.sandbox and "sandbox" in error.message.lower():
                self.sandbox = False
                return await self._launch(playwright, dead_end)
            reason = error.message.partition("\n")[0]
            raise InputError(
                f"{self.path} could not be started as a browser ({reason}). "
                f"Name Chromium or Chrome in ${VARIABLE}."
            ) from error
