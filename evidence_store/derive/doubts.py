"""Captures that displace nothing: those that seem to be another page than their source's document,
plain copies of a page that scripts change, and supplied copies that differ from the store's own.

Each write decides this anew from the whole history, so the order of arrival does not matter.
"""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import groupby

from evidence_store.db.records import derived_id
from evidence_store.db.writer import Writer
from evidence_store.derive.comparisons import Comparisons
from evidence_store.models.captures import Quality, Via
from evidence_store.pages.snapshots import Fetch

PERSISTS = timedelta(days=7)
_SUPPLIED = (
    "it was supplied, and differs from the store's own copy before it. If a new fetch does not "
    "settle that, a person can `overrule` this"
)
_UNRENDERED = "scripts change this page, and they were not run. Fetch it with --render"
_ANOTHER_PAGE = (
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
        for fetch, doubt in _doubts(list(history), comparisons):
            quality = Quality.DOUBTFUL if doubt else Quality.CONTENT
            if quality != fetch.quality:
                id = derived_id("qual", fetch.id, writer.up_to)
                said = {"quality": quality, "reason": doubt, "overruled": False}
                writer.append("quality", id, qualities={"id": id, "snapshot_id": fetch.id, **said})
                changed[fetch.id] = quality
    return changed


def _doubts(history: list[Fetch], comparisons: Comparisons) -> Iterator[tuple[Fetch, str | None]]:
    document: Fetch | None = None
    strays: list[Fetch] = []
    for fetch in sorted(history, key=lambda fetch: (fetch.fetched_at, fetch.via == Via.SUPPLIED)):
        # A snapshot is judged in the history of the URL that was asked for.
        is_open = fetch.url == fetch.source and not fetch.overruled
        if fetch.yields and document:
            if is_open:
                yield fetch, None if comparisons.are_same(document, fetch) else _SUPPLIED
        elif is_open and document and comparisons.is_unrendered(document, fetch):
            yield fetch, _UNRENDERED
        elif is_open and document and _is_stray(fetch, document, comparisons):
            strays.append(fetch)
            if fetch.fetched_at - strays[0].fetched_at >= PERSISTS:  # type: ignore[operator]
                yield from ((stray, None) for stray in strays)
                document, strays = fetch, []
        elif is_open or fetch.is_content:
            yield from ((stray, _ANOTHER_PAGE) for stray in strays)
            yield from [(fetch, None)] if is_open else ()
            document, strays = fetch, []
    yield from ((stray, _ANOTHER_PAGE) for stray in strays)


def _is_stray(fetch: Fetch, document: Fetch, comparisons: Comparisons) -> bool:
    """A supplier's word casts no doubt on what the store has seen for itself."""
    outranks = document.via == Via.SUPPLIED and fetch.via != Via.SUPPLIED
    return not outranks and comparisons.are_unrelated(document, fetch)
