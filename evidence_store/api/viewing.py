"""`Store`: reading what it holds of a page."""

from evidence_store.api.base import Base, StrPath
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
        in_force: bool = False,
        heading: str | None = None,
        prefix: str | None = None,
        suffix: str | None = None,
        occurrence: int | None = None,
    ) -> Location:
        """Say whether a quote was on a page at a time."""
        from evidence_store.pages import locate

        hints = Hints(heading=heading, prefix=prefix, suffix=suffix, occurrence=occurrence)
        with self._reading() as reader:
            return locate.locate(reader, quote, url, by_end_of(as_of), hints, in_force)

    @command("history https://example.com/terms", tool=READS)
    def history(self, url: str) -> History:
        """List a source's snapshots and versions."""
        from evidence_store.pages import history

        with self._reading() as reader:
            return history.history(reader, url)

    @command("text https://example.com/terms --as-of 2026-03-01")
    def text(self, url: str, *, as_of: When | None = None, in_force: bool = False) -> PageText:
        """Give the text of the last content snapshot at or before a time."""
        from evidence_store.pages import history

        with self._reading() as reader:
            return history.page_text(reader, url, by_end_of(as_of), in_force)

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
        in_force: bool = False,
    ) -> Excerpt:
        """Give a part of a page, with a list of its sections.

        Pick it by heading or by range.
        """
        from evidence_store.pages import excerpting

        with self._reading() as reader:
            return excerpting.excerpt(
                reader, url, by_end_of(as_of), heading, start, length, in_force
            )

    @command(
        "diff https://example.com/terms",
        "diff --since 2026-01-01 --match 'train OR retain'",
        "diff --since 2026-01-01 --until 2026-03-31 -o digest.html",
        tool=READS,
        options={
            "since": Option("Only changes that were first seen from then on.", "T"),
            "until": Option("Only changes that were first seen by then.", "T"),
            "match": Option("Only changes whose words or headings match, as in `find`.", "TEXT"),
            "from_version": Option("Compare this version with a later one.", flags="--from"),
            "to_version": Option("Compare this version with an earlier one.", flags="--to"),
        },
    )
    def diff(
        self,
        url: str | None = None,
        *,
        since: When | None = None,
        until: When | None = None,
        match: str | None = None,
        from_version: int | None = None,
        to_version: int | None = None,
        output: StrPath | None = None,
    ) -> Diff:
        """Show the words that changed, in one source or in all.

        With an output file, it writes them as one HTML page: by issuer, those that touch a claim
        first.
        """
        from evidence_store.db.files import write_durably
        from evidence_store.export.outputs import output_file
        from evidence_store.index.matching import matcher
        from evidence_store.pages.diff import diff

        path = output_file(self._database, output) if output else None
        start, end = from_start_of(since), by_end_of(until)
        matches = matcher(match) if match else None
        with self._database.reading_apart() if path else self._reading() as reader:
            found = diff(reader, url, start, matches, (from_version, to_version), end)
            if path:
                from evidence_store.review.digest import digest

                write_durably(path, digest(reader, found, start, end, match, url).encode())
        return found
