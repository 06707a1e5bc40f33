"""`Store`: looking up prior evidence."""

from collections.abc import Iterable
from datetime import timedelta

from evidence_store.models.claims import Tier
from evidence_store.models.hits import Found, HitKind
from evidence_store.store.front import Front, member, several
from evidence_store.times import When, by_end_of, duration


class Searching(Front):
    def find(
        self,
        text: str,
        *,
        limit: int = 10,
        offset: int = 0,
        as_of: When | None = None,
        url_prefix: str | Iterable[str] = (),
        kind: str | Iterable[str] = (),
        max_age: str | timedelta | None = None,
        min_authority: str | None = None,
        per_source: bool = False,
    ) -> Found:
        """Search pages, leads, claims, saved answers and earlier queries. Any text is a query.

        Words are stemmed and optional, "quoted words" must stand together, and OR separates
        alternatives. `per_source` gives one row for every source, whatever `limit` is.
        """
        from evidence_store.claims.assertions import authority_prefix
        from evidence_store.search import coverage, finding, index

        filters = finding.Filters(
            by_end_of(as_of),
            [authority_prefix(prefix) for prefix in several(url_prefix)],
            [member(HitKind, one) for one in several(kind)],
            duration(max_age),
            member(Tier, min_authority) if min_authority else None,
        )
        with index.searching(self._database) as opened:
            if per_source:
                return coverage.per_source(*opened, text, filters)
            return finding.find(*opened, text, filters, range(offset, offset + limit))
