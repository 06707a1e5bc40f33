"""An agent's loop: ask the store, search, fetch, cite, and check the answer.

    python examples/agent.py

It needs no key and no network. The search response and the site are made up, and the site is
served on loopback. Where a real agent would ask its model, this one takes the best sentence.
"""

import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from evidence_store import QuoteRefusedError, Store

PAGE = b"""<html><title>Refunds</title><main><h1>Refunds</h1>
<p>This shop is made up. You can return an order within 14 days of delivery.</p></main></html>"""


def search(url: str) -> dict[str, object]:
    """A paid search. Its excerpt is stale, as excerpts often are."""
    excerpt = "You can return an order within 30 days of delivery."
    return {"requestId": "made-up", "results": [{"id": url, "url": url, "highlights": [excerpt]}]}


def answer(store: Store, question: str, site: str) -> str:
    if not store.find(question, kind="passage").hits:
        store.record(search(site), request={"query": question}, retrieved_at="now")
        [lead] = store.find(question, kind="lead").hits
        assert lead.url
        store.fetch(lead.url, allow_private=True)
        try:
            store.cite("Returns are open for 30 days.", url=lead.url, quote=lead.text)
        except QuoteRefusedError as refusal:
            print(f"The excerpt is stale. The page says: {refusal.location.nearest}")

    hit = store.find(question, kind="passage").hits[0]
    assert hit.url and hit.quote
    claim = "Returns are open for 14 days."
    store.cite(claim, url=hit.url, quote=hit.quote)
    ruling = store.govern(claim)
    print(f"{ruling.verdict}: {ruling.reason}")

    text = f"{claim} [1]\n\n[1]: {hit.url}"
    checked = store.check(text=text, question=question, save=True)
    print(f"The answer {'passed' if checked.ok else 'failed'}, and is {checked.answer_id}.")
    return text


class Site(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(404 if self.path == "/robots.txt" else 200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(PAGE)

    def log_message(self, *_: object) -> None:
        pass


if __name__ == "__main__":
    with HTTPServer(("127.0.0.1", 0), Site) as server, tempfile.TemporaryDirectory() as folder:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        store = Store(folder, actor="example-agent")
        store.authority("127.0.0.1", tier="original", issuer="The made-up shop")
        site = f"http://127.0.0.1:{server.server_port}/refunds"
        print(answer(store, "How long do I have to return an order?", site))
        server.shutdown()
