"""Captures that seem to be another page than their source's document, and so displace nothing.

Each write decides this anew from the whole history, so the order of arrival does not matter.
"""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import groupby

from evidence_store.db.records import derived_id
from evidence_store.db.writer import Writer
from evidence_store.derive.comparisons import Comparisons
from evidence_store.models.captures import Quality
from evidence_store.pages.snapshots import Fetch

PERSISTS = timedelta(days=7)
REASON = (
    "it seems to be another page than the document before it. It counts once such copies span "
    f"{PERSISTS.days} days, or if a person overrules this"
)


def settle_doubts(
    writer: Writer, fetches: Sequence[Fetch], comparisons: Comparisons
) -> dict[str, Quality]:
    """Append the qualities that change, and return them by snapshot."""
    changed = {}
    dated = (fetch for fetch in fetches if fetch.fetched_at)
    for _, history in groupby(dated, key=lambda fetch: fetch.source):
        for fetch, quality in _qualities(list(history), comparisons):
            if quality != fetch.quality:
                id = derived_id("qual", fetch.id, writer.up_to)
                said = {
                    "quality": quality,
                    "reason": REASON if quality is Quality.DOUBTFUL else None,
                }
                row = {"id": id, "snapshot_id": fetch.id, "overruled": False, **said}
                writer.append("quality", id, qualities=row)
                changed[fetch.id] = quality
    return changed


def _qualities(history: list[Fetch], comparisons: Comparisons) -> Iterator[tuple[Fetch, Quality]]:
    document: Fetch | None = None
    strays: list[Fetch] = []
    for fetch in history:
        # A snapshot is judged in the history of the URL that was asked for.
        is_open = fetch.url == fetch.source and not fetch.overruled
        if is_open and document and comparisons.are_unrelated(document, fetch):
            strays.append(fetch)
            if fetch.fetched_at - strays[0].fetched_at >= PERSISTS:  # type: ignore[operator]
                yield from ((stray, Quality.CONTENT) for stray in strays)
                document, strays = fetch, []
        elif is_open or fetch.is_content:
            yield from ((stray, Quality.DOUBTFUL) for stray in strays)
            yield from [(fetch, Quality.CONTENT)] if is_open else ()
            document, strays = fetch, []
    yield from ((stray, Quality.DOUBTFUL) for stray in strays)
