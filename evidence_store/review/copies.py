"""Which copy of a page to show, and which version was in force on the day asked about."""

from dataclasses import dataclass
from datetime import datetime

from evidence_store.db.reader import Reader
from evidence_store.errors import InputError
from evidence_store.pages.history import content_at
from evidence_store.pages.in_force import InForce, on_day
from evidence_store.pages.snapshots import Fetch, fetches_of, last_content


@dataclass(frozen=True)
class Copy:
    fetch: Fetch
    seen: Fetch | None
    """The last copy by the day asked about."""
    in_force: InForce
    versions: int
    newer_erased: tuple[datetime, ...]


def snapshot(reader: Reader, typed_id: str) -> Fetch:
    id = reader.entry(typed_id, "snapshot")["id"]
    urls = reader.values("SELECT url FROM record.snapshots WHERE id = $id", id=id)
    if not (fetch := next((each for each in fetches_of(reader, urls) if each.id == id), None)):
        raise InputError(f"{id} is retracted, so it is no copy of its page.")
    return fetch


def copy_of(
    reader: Reader,
    url: str,
    as_of: datetime | None,
    version: int | None,
    snapshot_id: str | None,
    governing: bool,
) -> Copy:
    """The snapshot or the version, if one is named. Else the `governing` one, or the last seen."""
    fetch = snapshot(reader, snapshot_id) if snapshot_id else None
    url = url or (fetch.source if fetch else "")
    day = on_day(reader, url, as_of)
    source, fetches, seen, in_force = day.in_force.source, day.fetches, day.seen, day.in_force
    versions = max((each.version or 0 for each in fetches), default=0)
    erased: tuple[datetime, ...] = ()
    # A page can state a start that is earlier than its first copy.
    version = version or (in_force.version if governing or not seen else None)
    if fetch:
        fetch = next((each for each in fetches if each.id == fetch.id), fetch)
    elif version:
        if not (own := [each for each in fetches if each.version == version]):
            raise InputError(f"{source} has no version {version}. It has {versions}.")
        fetch = last_content(own, as_of) or own[0]
    else:
        fetch, erased = content_at(reader, url, as_of)
    return Copy(fetch, seen, in_force, versions, erased)
