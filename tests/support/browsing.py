"""A made-up internet for the browser. Whatever it dials, it reaches only our two servers."""

import httpcore

from evidence_store.models.texts import Visibility
from evidence_store.reading import read
from evidence_store.web.browser import render_all
from tests.support.server import Reply

SITE = "http://shop.example"


class Web:
    PUBLIC, PRIVATE = "93.184.216.34", "10.0.0.7"

    def __init__(self, public, private):
        self.public, self.private, self.routes = public, private, public.routes
        self.names = {"shop.example": self.PUBLIC, "cdn.example": self.PUBLIC}
        self.names["intranet.example"] = self.PRIVATE
        self.lookups = []

    def resolve(self, host):
        self.lookups.append(host)
        if host not in self.names:
            raise OSError("no such name")
        return [self.names[host]]

    def connect(self, address, port, timeout):
        server = self.public if address == self.PUBLIC else self.private
        return httpcore.SyncBackend().connect_tcp("127.0.0.1", server.port, timeout)

    def render_all(self, urls, **options):
        seams = {"resolver": self.resolve, "connect": self.connect}
        return list(
            render_all(urls, **{"robots": False, "delay": 0, "timeout": 90} | seams | options)
        )

    def render(self, html=None, url=f"{SITE}/terms", **options):
        if html is not None:
            self.routes["/terms"] = Reply(html)
        [result] = self.render_all([url], **options)
        return result


def typed(kind, body, status=200):
    return Reply(body, status, {"Content-Type": kind, "Access-Control-Allow-Origin": "*"})


def seen(capture):
    """The blocks that may verify."""
    assert capture.body, capture.error
    return [b.text for b in read(capture).text.blocks if b.visibility is Visibility.VISIBLE]
