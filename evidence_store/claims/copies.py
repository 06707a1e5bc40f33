"""Caveats about the copies of a page, where the resolver has nothing to hang them on."""

import json
from collections.abc import Iterable
from datetime import datetime

from evidence_store.db.reader import Reader
from evidence_store.models.captures import Quality
from evidence_store.models.claims import Caveat, Evidence
from evidence_store.pages.snapshots import fetches_of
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
        "download. If you trust that archive, take it in again with --archive, and retract "
        f"{governing.snapshot_id}."
    )
    return [Caveat(code="untrusted_archive", message=message)]


def supplied_otherwise(reader: Reader, urls: Iterable[str], as_of: datetime) -> list[Caveat]:
    """For a claim with no verdict, whose support may be in a supplied copy that does not count."""
    held = fetches_of(reader, urls, versions=False)
    latest = {f.source: f for f in held if f.fetched_at and f.fetched_at <= as_of}
    return [
        Caveat(
            code="supplied_differs",
            message=f"A later supplied copy of {url} ({last.id}) differs, and does not count.",
        )
        for url, last in latest.items()
        if last.yields and last.quality == Quality.DOUBTFUL
    ][:1]
