"""`Store`: getting pages and responses in."""

import os
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path

from evidence_store.api.base import Base, StrPath, several
from evidence_store.api.commands import FETCHES, Option, Tool, command
from evidence_store.errors import InputError
from evidence_store.models.backfills import Backfill
from evidence_store.models.receipts import Progress, Receipt
from evidence_store.models.sources import Reextraction
from evidence_store.times import When, by_end_of, duration, from_start_of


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
        archive: str | Iterable[str] = (),
        progress: Progress | None = None,
    ) -> Receipt:
        """Take in responses, web archives, saved pages and folders.

        It reads providers' responses, and WARC, WACZ, ARC and HAR files.
        Each file is recognised by its content, and - is standard input. A bad file is reported, and
        the rest goes in. Taking the same thing in twice adds nothing.
        """
        from evidence_store.formats.mementos import redated
        from evidence_store.intake import files, pipeline
        from evidence_store.web.archives.trust import Trusted

        context = files.Context.of(
            url=url,
            fetched_at=from_start_of(fetched_at),
            request=Path(request) if request else None,
            provider=provider,
            http_status=status,
            retrieved_at=from_start_of(retrieved_at),
            account=account,
        )
        arrivals = files.arrivals(_paths(paths), context, self.path)
        arrivals = redated(arrivals, Trusted.of(several(archive)))
        return pipeline.take_in(self._database, self.actor, arrivals, jobs=jobs, progress=progress)

    @command(
        tool=Tool(writes=True, needs_allow=True),
        options={
            "url": Option("Where the page is, after any redirects."),
            "content": Option("The whole page, unchanged: HTML, Markdown or text."),
            "content_type": Option("Such as text/markdown. By default, told from the content."),
            "fetched_at": Option("When the copy was made, if not now."),
            "tool": Option("What made the copy, such as firecrawl."),
        },
    )
    def add_page(
        self,
        url: str,
        content: str | bytes,
        *,
        content_type: str | None = None,
        fetched_at: When | None = None,
        tool: str | None = None,
    ) -> Receipt:
        """Keep a page that you already hold, so that it can be cited. Try `fetch` first.

        The content may also be the whole reply of Firecrawl or Jina. It is its supplier's word:
        answers say so, and it never displaces a copy that the store got in another way.
        """
        from evidence_store.formats.mementos import as_captured
        from evidence_store.formats.supplied import supplied_page
        from evidence_store.intake import pipeline
        from evidence_store.web.archives.trust import Trusted

        page = supplied_page(url, content, content_type, from_start_of(fetched_at), tool)
        return pipeline.take_in(self._database, self.actor, [*as_captured(page, Trusted.of())])

    @command(
        "fetch https://example.com/terms",
        "fetch --list urls.txt --render",
        tool=FETCHES,
        options={"render": Option("Run the page's scripts, in a browser.")},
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
        render: bool = False,
        proxy: str | None = None,
        archive: str | Iterable[str] = (),
        progress: Progress | None = None,
    ) -> Receipt:
        """Fetch pages, and keep each as a snapshot.

        A failed fetch is kept too. Only a snapshot whose quality is `content` can back a claim.
        """
        from evidence_store.intake import fetching

        rules = fetching.Rules.of(allow_private, ignore_robots, timeout, proxy, several(archive))
        urls = several(urls)
        return fetching.fetch(
            self._database, self.actor, urls, rules, progress, rendered=set(urls if render else ())
        )

    @command(
        "backfill https://example.com/terms --from 2025-01-01",
        "backfill https://example.com/terms --every 30d --archive https://arquivo.pt/wayback/",
        tool=FETCHES,
        progress="Downloaded",
        options={
            "archive": Option("A Memento archive. Default: the Wayback Machine.", "BASE"),
            "from_": Option("Only captures from this time on.", "T"),
            "to": Option("Only captures until this time.", "T"),
            "every": Option(
                "Take one capture for each such period, then narrow each change.", "30d"
            ),
            "limit": Option("Stop after so many downloads.", "N", within=(1, None)),
            "timeout": Option("Seconds for each request.", for_agents=False),
        },
        exit_status="3 if the archive could not be asked, or did not give all that it lists.",
    )
    def backfill(
        self,
        urls: str | Iterable[str],
        *,
        archive: str | None = None,
        from_: When | None = None,
        to: When | None = None,
        every: str | timedelta | None = None,
        limit: int | None = None,
        allow_private: bool = False,
        proxy: str | None = None,
        timeout: float = 120,
        progress: Progress | None = None,
    ) -> Backfill:
        """Bring pages' histories in from a web archive.

        That settles what they said in the past.
        Each distinct body is downloaded once, newest first, and every sighting is kept. After a
        stop, run it again: it goes on where it was.
        """
        from evidence_store.intake import backfilling, fetching
        from evidence_store.web.archives.listing import Period
        from evidence_store.web.archives.trust import WAYBACK, base_of

        base = base_of(archive or WAYBACK)
        rules = fetching.Rules.of(allow_private, False, timeout, proxy, [base])
        period = Period(from_start_of(from_), by_end_of(to))
        wanted = backfilling.Wanted(base, period, duration(every), limit)
        self._drain()
        return backfilling.backfill(
            self._database, self.actor, several(urls), wanted, rules, progress
        )

    @command("reextract", progress="Read")
    def reextract(
        self, url: str | None = None, *, jobs: int = 1, progress: Progress | None = None
    ) -> Reextraction:
        """Read stored pages again after an upgrade.

        It lists the verdicts that changed.
        Texts, qualities, versions, sightings and quotations are brought up to date, by appending.
        It can be interrupted, and run again.
        """
        from evidence_store.intake import reextraction

        self._drain()
        return reextraction.reextract(self._database, self.actor, url, jobs, progress)


def _paths(given: StrPath | Iterable[StrPath]) -> list[Path]:
    named = [given] if isinstance(given, str | os.PathLike) else list(given)
    if not all(isinstance(each, str | os.PathLike) for each in named):
        raise InputError(
            "`ingest` takes the paths of files. Give a page that is in memory to `add_page`, "
            "and a provider's response to `record`."
        )
    return [Path(each) for each in named]
