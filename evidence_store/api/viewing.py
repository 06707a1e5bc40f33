"""`Store`: reading what it holds of a page."""

from evidence_store.api.base import Base
from evidence_store.api.commands import READS, Option, command
from evidence_store.models.passages import Hints, Location
from evidence_store.models.sources import Diff, Excerpt, History, PageText
from evidence_store.times import When, by_end_of, from_start_of


class Viewing(Base):
    task = "Read pages"

    @command(
        "locate 'within 30 days' --url https://example.com/terms --as-of 2026-03-01",
        exit_status="1 unless the quote is present.",
    )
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
        """Say whether a quote is in the last content snapshot at or before a time."""
        from evidence_store.pages import locate

        hints = Hints(heading=heading, prefix=prefix, suffix=suffix, occurrence=occurrence)
        with self._reading() as reader:
            return locate.locate(reader, quote, url, by_end_of(as_of), hints)

    @command("history https://example.com/terms", tool=READS)
    def history(self, url: str) -> History:
        """List a source's snapshots and versions."""
        from evidence_store.pages import history

        with self._reading() as reader:
            return history.history(reader, url)

    @command("text https://example.com/terms --as-of 2026-03-01")
    def text(self, url: str, *, as_of: When | None = None) -> PageText:
        """Give the text of the last content snapshot at or before a time."""
        from evidence_store.pages import history

        with self._reading() as reader:
            return history.page_text(reader, url, by_end_of(as_of))

    @command(
        "read https://example.com/terms --heading Refunds",
        tool=READS,
        options={
            "heading": Option("Only the section under this heading.", "TEXT"),
            "start": Option(
                "The offset to start at, such as a `next_start`. Default: the main text."
            ),
            "length": Option("How many characters at most."),
        },
    )
    def read(
        self,
        url: str,
        *,
        heading: str | None = None,
        start: int | None = None,
        length: int = 4000,
        as_of: When | None = None,
    ) -> Excerpt:
        """Give a part of a page, by heading or by range, with a list of its sections."""
        from evidence_store.pages import excerpting

        with self._reading() as reader:
            return excerpting.excerpt(reader, url, by_end_of(as_of), heading, start, length)

    @command(
        "diff https://example.com/terms",
        "diff --since 2026-01-01 --match arbitration",
        options={
            "since": Option("Only changes that were first seen from then on.", "T"),
            "match": Option("Only changes with this in their words or headings.", "TEXT"),
            "from_version": Option("Compare this version with a later one.", flags="--from"),
            "to_version": Option("Compare this version with an earlier one.", flags="--to"),
        },
    )
    def diff(
        self,
        url: str | None = None,
        *,
        since: When | None = None,
        match: str | None = None,
        from_version: int | None = None,
        to_version: int | None = None,
    ) -> Diff:
        """Show the words that changed, in one source or in all."""
        from evidence_store.pages.diff import diff

        with self._reading() as reader:
            return diff(reader, url, from_start_of(since), match, (from_version, to_version))
