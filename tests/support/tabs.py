"""A real `serve`, and a browser's tab on it."""

import json
import signal
import subprocess
from contextlib import contextmanager
from urllib.parse import urljoin

from tests.support.commands import COMMAND

WIDE, PHONE = {"width": 1200, "height": 900}, {"width": 320, "height": 640}


@contextmanager
def tab_on(browser, url, **options):
    """Fails if a page asks for anything from elsewhere, or trips its own security policy."""
    origin, requests, complaints = urljoin(url, "/") if url.startswith("http") else url, [], []
    with browser.new_context(viewport=WIDE, **options) as context:
        context.on("request", lambda request: requests.append(request.url))
        context.on("console", lambda message: complaints.append(message.text))
        context.on("weberror", lambda error: complaints.append(str(error.error)))
        yield context.new_page()
    assert [url for url in requests if not url.startswith(origin) or "/planted" in url] == []
    assert complaints == []


@contextmanager
def served(store, *options):
    command = [*COMMAND, "serve", "--port", "0", "--json", "--store", str(store.path), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield json.loads(process.stdout.readline())["url"]
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
