"""`Store`: getting pages and responses in."""

import os
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path

from evidence_store.api.base import Base, StrPath, several
from evidence_store.api.commands import FETCHES, Option, command
from evidence_store.models.receipts import Progress, Receipt, Recheck
from evidence_store.models.sources import Reextraction
from evidence_store.times import When, duration, from_start_of


class Ingesting(Base):
    task = "Record"

    @command(
        "ingest responses/ crawl.warc.gz",
        "ingest terms.html --url https://example.com/terms --fetched-at 2026-03-01",
        progress="Read",
        options={
            "url": Option("For a saved page: where it is from.", "U"),
            "fetched_at": Option("For a saved page: when it was saved.", "T"),
            "provider": Option("For a response whose shape does not say.", "P"),
            "request": Option("A file with the request that was sent.", "FILE"),
            "status": Option("The response's HTTP status.", within=(100, 599)),
            "retrieved_at": Option("When the response arrived.", "T"),
        },
    )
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
        """Take in provider responses, WARC and HAR files, saved pages and folders.

        Each file is recognised by its content, and - is standard input. A bad file is reported, and
        the rest goes in. Taking the same thing in twice adds nothing.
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

    @command(
        "fetch https://example.com/terms",
        "fetch --list urls.txt",
        tool=FETCHES,
        progress="Fetched",
        exit_status="3 if a server could not be reached.",
    )
    def fetch(
        self,
        urls: str | Iterable[str],
        *,
        allow_private: bool = False,
        ignore_robots: bool = False,
        timeout: float = 30,
        progress: Progress | None = None,
    ) -> Receipt:
        """Fetch pages, and keep each as a snapshot.

        A failed fetch is kept too. Only a snapshot whose quality is `content` can back a claim.
        """
        from evidence_store.intake import fetching

        rules = fetching.Rules(allow_private, not ignore_robots, timeout)
        return fetching.fetch(self._database, self.actor, several(urls), rules, progress)

    @command(
        "recheck --older-than 7d",
        judged=True,
        progress="Fetched",
        options={
            "older_than": Option("Leave out sources that were seen within this period.", "7d")
        },
        exit_status="1 if a verdict has changed, otherwise 3 if a source could not be read or "
        "judged.",
    )
    def recheck(
        self,
        *,
        older_than: str | timedelta | None = None,
        allow_private: bool = False,
        ignore_robots: bool = False,
        timeout: float = 30,
        progress: Progress | None = None,
    ) -> Recheck:
        """Fetch cited sources again, and list the verdicts that changed since last time.

        With a judge, each new version is searched for the claims that rest on its source.
        """
        from evidence_store.intake import fetching, rechecking

        rules = fetching.Rules(allow_private, not ignore_robots, timeout)
        return rechecking.recheck(
            self._database, self.actor, duration(older_than), rules, progress, self._opinions()
        )

    @command("reextract", progress="Read")
    def reextract(
        self, url: str | None = None, *, jobs: int = 1, progress: Progress | None = None
    ) -> Reextraction:
        """Read stored pages again after an upgrade, and list the verdicts that changed.

        Texts, qualities, versions, sightings and quotations are brought up to date, by appending.
        It can be interrupted, and run again.
        """
        from evidence_store.intake import reextraction

        self._drain()
        return reextraction.reextract(self._database, self.actor, url, jobs, progress)
