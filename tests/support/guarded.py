"""A made-up shop on loopback, and answers about it."""

import re
from pathlib import Path

from tests.support.pages import page
from tests.support.server import Reply

TRUE = "Refunds are accepted within 30 days of delivery."
FALSE = "Refunds are accepted within 90 days of delivery."
OTHER = "Refunds are accepted within 60 days of delivery."


class Shop:
    def __init__(self, server):
        server.routes["/terms"] = Reply(page(TRUE))
        self.server, self.url = server, server.url("/terms")
        self.right, self.wrong, self.other = map(self.linked, (TRUE, FALSE, OTHER))
        # The search result is wrong, and must not back the wrong answer.
        self.results = [{"title": "Terms", "url": self.url, "snippet": FALSE}]

    def linked(self, sentence):
        return f"{sentence} [1]\n\n[1]: {self.url}"


def leads(store):
    rows = store.sql("SELECT c.operation, l.url FROM leads l JOIN calls c ON c.id = l.call_id")
    return sorted((row["operation"], row["url"]) for row in rows)


def example(language, having):
    """A block of docs/guardrails.md."""
    text = (Path(__file__).parents[2] / "docs/guardrails.md").read_text(encoding="utf-8")
    [code] = [
        c for c in re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S) if having in c
    ]
    return code
