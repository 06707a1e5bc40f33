"""Which source a typed URL names."""

from collections.abc import Sequence

from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.models.mementos import Replay, is_under, spellings, time_of
from evidence_store.models.urls import source_url, without_route
from evidence_store.pages.snapshots import Fetch, fetches_of

_MOST_HOPS = 10


def look_up(
    reader: Reader, typed: str, *, versions: bool = True, whole: bool = False
) -> tuple[str, list[Fetch]]:
    """The source that a URL names, and its snapshots.

    A URL that has only ever redirected names the page at the end of its redirects. A capture's
    address at an archive names its page, whose snapshots end with that capture unless `whole`.
    """
    url = source = source_url(typed)
    own = found = fetches_of(reader, [url], versions=versions)
    until = None
    for _ in range(_MOST_HOPS):
        if memento := memento_at(reader, source, found):
            source, until = memento["url"], None if whole else memento["fetched_at"]
        elif any(fetch.is_content for fetch in found):
            # An archived redirect leads to a capture that may be later than itself.
            first = next(fetch.fetched_at for fetch in found if fetch.is_content)
            end = until and max(until, first or until)
            return source, [f for f in found if not (end and f.fetched_at and f.fetched_at > end)]
        elif hops := [f.final_url for f in found if f.final_url != source and _is_redirect(f)]:
            if leads_home(reader, url, hops[-1]):
                break
            source = hops[-1]
        elif not found and _was_stored_without_route(reader, source):
            source = without_route(source)
        else:
            break
        found = fetches_of(reader, [source], versions=versions)
        url, own = (source, found) if memento else (url, own)
    return url, own


def leads_home(reader: Reader, url: str, target: str) -> bool:
    """Such a redirect says that a page is gone, not where it went."""
    query = "SELECT resolver.is_home($target) AND NOT resolver.is_home($url)"
    return bool(reader.value(query, target=target, url=url))


def memento_at(reader: Reader, url: str, own: Sequence[Fetch]) -> Row | None:
    """The snapshot that an archive's address stands for: as there, the nearest in time."""
    columns = "seq, id, url, fetched_at, memento_url"
    if replay := Replay.of(url):
        held = reader.having("snapshots.url", spellings(replay.original), columns)
        held = [row for row in held if is_under(row["memento_url"] or "", replay.base)]
    else:
        held = [] if own else reader.having("snapshots.memento_url", [url], columns)
    asked = time_of(replay.stamp) if replay else reader.now
    return min(
        (row for row in held if row["seq"] <= reader.up_to),
        key=lambda row: abs((row["fetched_at"] or reader.now) - asked),
        default=None,
    )


def _was_stored_without_route(reader: Reader, source: str) -> bool:
    """Format 1 dropped every fragment, and its pages are still found by the URLs as given."""
    return "#" in source and bool(
        reader.value(
            "SELECT count(*) FROM record.snapshots WHERE url = $url AND seq < "
            "(SELECT min(seq) FROM record.format WHERE format_version > 1)",
            url=without_route(source),
        )
    )


def _is_redirect(fetch: Fetch) -> bool:
    return 300 <= (fetch.http_status or 0) < 400
