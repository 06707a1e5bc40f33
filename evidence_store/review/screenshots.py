"""The pictures of rendered pages, as a report embeds them."""

from base64 import b64encode
from collections.abc import Iterable
from typing import NamedTuple

from evidence_store.db.reader import Reader
from evidence_store.errors import StoreError
from evidence_store.export.warc_writing import picture_type

MOST_BYTES = 1 << 20
"""Of all pictures in one report. Its first is shown whatever its size."""


class Screenshot(NamedTuple):
    sha256: str
    address: str | None
    """A `data:` URL, which only ever has a raster format. None if it is not shown."""
    why_not: str = ""


def screenshots(reader: Reader, snapshot_ids: Iterable[str]) -> dict[str, Screenshot]:
    """Of the snapshots that have one. The first come first."""
    ids = list(dict.fromkeys(snapshot_ids))
    names = dict(
        reader.values(
            "SELECT (id, screenshot_sha256) FROM record.snapshots"
            " WHERE id IN (SELECT unnest($ids::VARCHAR[])) AND screenshot_sha256 IS NOT NULL",
            ids=ids,
        )
    )
    found, used = {}, 0
    for id, name in ((id, names[id]) for id in ids if id in names):
        try:
            content = reader.objects.get(name)
        except StoreError:
            found[id] = Screenshot(name, None, "is missing or damaged")
            continue
        if not (kind := picture_type(content)):
            found[id] = Screenshot(name, None, "is in no known format")
        elif used and used + len(content) > MOST_BYTES:
            found[id] = Screenshot(name, None, "is left out, to keep this report small")
        else:
            used += len(content)
            found[id] = Screenshot(name, f"data:{kind};base64,{b64encode(content).decode()}")
    return found
