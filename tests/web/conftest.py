"""A made-up internet. Whatever address the fetcher dials, it reaches only our loopback server."""

import socket

import httpcore
import pytest

from evidence_store.web.fetching import fetch_all
from tests.support.server import Server


class Internet:
    PUBLIC = "93.184.216.34"

    def __init__(self, server):
        self.server = server
        self.names = {}
        """Answers by host name. Any other name has the address `PUBLIC`."""
        self.lookups = []
        self.dialled = []
        self.slept = []

    def resolve(self, host):
        self.lookups.append(host)
        answer = self.names.get(host, [self.PUBLIC])
        return answer() if callable(answer) else answer

    def connect(self, address, port, timeout):
        self.dialled.append(address)
        return httpcore.SyncBackend().connect_tcp("127.0.0.1", self.server.port, timeout)

    def fetch_all(self, urls, **options):
        defaults = {"robots": False, "delay": 0, "resolver": self.resolve, "connect": self.connect}
        return list(fetch_all(urls, sleep=self.slept.append, **defaults | options))

    def fetch(self, url, **options):
        (result,) = self.fetch_all([url], **options)
        return result


@pytest.fixture(autouse=True)
def fence(monkeypatch):
    """Even a fetcher that ignored `resolver` and `connect` could not leave this machine."""
    real = socket.getaddrinfo

    def loopback_only(host, *args, **kwargs):
        assert host == "127.0.0.1", f"a test tried to reach {host}"
        return real(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.fixture
def internet(server):
    return Internet(server)
