"""What `backfill` brought in."""

from collections.abc import Iterator

from evidence_store.models.backfills import Backfill, BackfilledSource
from evidence_store.models.receipts import Fate
from evidence_store.times import shown

from ..terminal import Line, Styled, bold, count, field


def backfill(done: Backfill) -> Iterator[Line]:
    for source in done.sources:
        yield bold(source.url)
        yield from _source(source)
        yield ""
    if done.stopped:
        yield Styled(f"Stopped: {done.stopped}", "yellow")
    again = " Run it again to go on." * bool(
        done.stopped or any(source.left for source in done.sources)
    )
    yield f"Added {count(done.counts[Fate.ADDED], 'snapshot')} from {done.archive}.{again}"


def _source(source: BackfilledSource) -> Iterator[Line]:
    if source.unlisted:
        yield from field("No list", source.unlisted, "yellow")
    elif not (source.first_capture and source.last_capture):
        yield from field(
            "Captures", "The archive lists none. Check the URL, the period and --archive."
        )
    else:
        period = " to ".join(dict.fromkeys(map(shown, (source.first_capture, source.last_capture))))
        yield from field("Captures", f"{source.captures:,}, {period}")
        yield from field(
            "Held",
            f"{source.held:,}, after {count(source.downloaded, 'download')} and "
            f"{count(source.sightings, 'unchanged sighting')}",
        )
        yield from field("Versions", f"{source.versions:,}")
    yield from field("Left", count(source.left, "capture") if source.left else None, "yellow")
    if source.missing:
        first = source.missing_examples[0]
        example = f"{source.missing:,}, such as {first.source}: {first.message}"
        yield from field("Missing", example, "yellow")
    for url, captures in source.other_spellings.items():
        yield from field("Not taken", f"{count(captures, 'capture')} of {url}, another source")
