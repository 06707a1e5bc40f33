"""`Store`: getting pages and responses in, and reading pages back."""

import os
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path

from evidence_store.models.passages import Hints, Location
from evidence_store.models.receipts import Progress, Receipt, Recheck
from evidence_store.models.sources import Diff, Excerpt, History, PageText, Reextraction
from evidence_store.store.front import Front, StrPath, several
from evidence_store.times import When, by_end_of, duration, from_start_of


class Pages(Front):
    def ingest(
        self,
        paths: StrPath | Iterable[StrPath],
        *,
        provider: str | None = None,
        request: StrPath | None = None,
        status: int | None = None,
        retrieved_at: When | None = None,
        account: str | None = None,
        url: str | None = None,
        fetched_at: When | None = None,
        jobs: int = 1,
        progress: Progress | None = None,
    ) -> Receipt:
        """Take in provider responses, WARC and HAR files, saved pages, and folders of them.

        `provider`, `request` (a file), `status`, `retrieved_at` and `account` fill in what a
        response does not say itself. A saved page needs its `url`, and `fetched_at` to be on a
        timeline. A bad file is listed in the receipt's `failures`, and the rest goes in.
        """
        from evidence_store.intake import files, pipeline

        context = files.Context.of(
            url=url,
            fetched_at=from_start_of(fetched_at),
            request=Path(request) if request else None,
            provider=provider,
            http_status=status,
            retrieved_at=from_start_of(retrieved_at),
            account=account,
        )
        named = [paths] if isinstance(paths, str | os.PathLike) else paths
        arrivals = files.arrivals([Path(path) for path in named], context, self.path)
        return pipeline.take_in(self._database, self.actor, arrivals, jobs=jobs, progress=progress)

    def fetch(
        self,
        urls: str | Iterable[str],
        *,
        allow_private: bool = False,
        ignore_robots: bool = False,
        timeout: float = 30,
        progress: Progress | None = None,
    ) -> Receipt:
        """Fetch pages, and keep each as a snapshot. A failed fetch is a snapshot too."""
        from evidence_store.intake import fetching

        rules = fetching.Rules(allow_private, not ignore_robots, timeout)
        return fetching.fetch(self._database, self.actor, several(urls), rules, progress)

    def recheck(
        self,
        *,
        older_than: str | timedelta | None = None,
        allow_private: bool = False,
        ignore_robots: bool = False,
        timeout: float = 30,
        progress: Progress | None = None,
    ) -> Recheck:
        """Fetch cited sources again, and list the verdicts that changed since the last recheck.

        With a judge, each new version is searched for the claims that rest on its source.
        """
        from evidence_store.intake import fetching, rechecking

        rules = fetching.Rules(allow_private, not ignore_robots, timeout)
        return rechecking.recheck(
            self._database, self.actor, duration(older_than), rules, progress, self._opinions()
        )

    def reextract(
        self, url: str | None = None, *, jobs: int = 1, progress: Progress | None = None
    ) -> Reextraction:
        """Read stored bodies again after an upgrade, and list the verdicts that changed.

        Texts, qualities, versions, sightings and quotations are all brought up to date.
        """
        from evidence_store.intake import reextraction

        self._drain()
        return reextraction.reextract(self._database, self.actor, url, jobs, progress)

    def history(self, url: str) -> History:
        """Every snapshot and version of a source."""
        from evidence_store.pages import history

        with self._reading() as reader:
            return history.history(reader, url)

    def text(self, url: str, *, as_of: When | None = None) -> PageText:
        """The text of the last content snapshot at or before a time."""
        from evidence_store.pages import history

        with self._reading() as reader:
            return history.page_text(reader, url, by_end_of(as_of))

    def read(
        self,
        url: str,
        *,
        heading: str | None = None,
        start: int | None = None,
        length: int = 4000,
        as_of: When | None = None,
    ) -> Excerpt:
        """A part of a page's text, by heading or by range, with a list of its sections."""
        from evidence_store.pages import excerpting

        with self._reading() as reader:
            return excerpting.excerpt(reader, url, by_end_of(as_of), heading, start, length)

    def locate(
        self,
        quote: str,
        *,
        url: str,
        as_of: When | None = None,
        heading: str | None = None,
        prefix: str | None = None,
        suffix: str | None = None,
        occurrence: int | None = None,
    ) -> Location:
        """Whether a quote is in the last content snapshot at or before a time."""
        from evidence_store.pages import locate

        hints = Hints(heading=heading, prefix=prefix, suffix=suffix, occurrence=occurrence)
        with self._reading() as reader:
            return locate.locate(reader, quote, url, by_end_of(as_of), hints)

    def diff(
        self,
        url: str | None = None,
        *,
        since: When | None = None,
        match: str | None = None,
        from_version: int | None = None,
        to_version: int | None = None,
    ) -> Diff:
        """What changed from version to version, in one source or in all."""
        from evidence_store.pages.diff import diff

        with self._reading() as reader:
            return diff(reader, url, from_start_of(since), match, (from_version, to_version))
