from datetime import UTC, datetime, timedelta

import pytest

from tests.support.pages import page, see
from tests.support.server import Reply


class Site:
    """One page on a loopback server."""

    def __init__(self, store, server):
        self.store, self.server, self.url = store, server, server.url("/terms")

    def serve(self, *parts, **options):
        self.server.routes["/terms"] = Reply(page(*parts, **options))

    def saw(self, days_ago, *parts, **options):
        """Brings a copy in from an archive file, which is quicker than a fetch."""
        when = datetime.now(UTC) - timedelta(days=days_ago)
        return see(self.store, f"{when:%FT%T}Z", page(*parts, **options), url=self.url)

    def recheck(self, **options):
        return self.store.recheck(allow_private=True, ignore_robots=True, **options)

    def news(self, **options):
        """A run that fetches nothing."""
        return self.store.recheck(older_than="900d", **options)


@pytest.fixture
def site(store, server):
    return Site(store, server)
