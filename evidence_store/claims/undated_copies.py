"""A copy from an archive that was not trusted, and so has the time of its download."""

import json

from evidence_store.db.reader import Reader
from evidence_store.models.claims import Caveat, Evidence
from evidence_store.times import shown
from evidence_store.web.headers import http_time


def untrusted_archive(reader: Reader, governing: Evidence) -> list[Caveat]:
    if governing.memento_url or not governing.snapshot_id:
        return []
    [row] = reader.having("snapshots.id", [governing.snapshot_id], "headers")
    if not (said := http_time(json.loads(row["headers"]).get("memento-datetime", ""))):
        return []
    message = (
        f"Its server calls this an archived copy of {shown(said)}, but it is dated by its "
        "download. If you trust that archive, take it in again with --archive."
    )
    return [Caveat(code="untrusted_archive", message=message)]
