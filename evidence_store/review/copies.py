"""Which copy of a page to show, and which version was in force on the day asked about."""

from dataclasses import dataclass
from datetime import datetime

from evidence_store.db.reader import Reader
from evidence_store.errors import InputError
from evidence_store.models.sources import Version
from evidence_store.pages.history import content_at, history
from evidence_store.pages.naming import look_up
from evidence_store.pages.snapshots import Fetch, fetches_of, last_content


@dataclass(frozen=True)
class Copy:
    fetch: Fetch
    seen: Fetch | None
    """The last copy by the day asked about."""
    in_force: Version | None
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
    source, fetches = look_up(reader, url or (fetch.source if fetch else ""))
    versions = history(reader, source).versions
    day = as_of or reader.now
    in_force = next((v for v in reversed(versions) if v.governs and v.governs_from <= day), None)
    seen, erased = last_content(fetches, as_of), tuple[datetime, ...]()
    # A page can state a start that is earlier than its first copy.
    version = version or (in_force.version if in_force and (governing or not seen) else None)
    if fetch:
        fetch = next((each for each in fetches if each.id == fetch.id), fetch)
    elif version:
        if not (own := [each for each in fetches if each.version == version]):
            raise InputError(f"{source} has no version {version}. It has {len(versions)}.")
        fetch = last_content(own, as_of) or own[0]
    else:
        fetch, erased = content_at(reader, url, as_of)
    return Copy(fetch, seen, in_force, len(versions), erased)
