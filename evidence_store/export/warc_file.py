"""Every snapshot that stands, in a WARC 1.1 file."""

import json
from collections import Counter
from pathlib import Path

from warcio.warcwriter import WARCWriter

from evidence_store.db.files import replacing
from evidence_store.db.objects import ATTACHMENTS, Objects
from evidence_store.db.records import Row, plain
from evidence_store.export.frozen import Frozen
from evidence_store.export.warc_writing import URN, write_attachment, write_snapshot
from evidence_store.models.exports import Archive, Moment
from evidence_store.query.results import rows_of
from evidence_store.web.headers import NOT_MODIFIED, REDIRECT_STATUSES

_NOT_MODIFIED_PROFILE = "http://netpreserve.org/warc/1.1/revisit/server-not-modified"
_SNAPSHOTS = """
    WITH standing AS MATERIALIZED (
        SELECT
            s.*, v.recorded_at, r.media_type,
            s.via IN ('fetch', 'render') AND s.url <> s.final_url AS redirected,
            -- Those that a reader, who has only the record, might take for the page at that time.
            s.fetched_at IS NULL OR v.quality <> 'content' AND (
                redirected AND v.quality IN ('blocked', 'error')
                    AND coalesce(s.http_status < 400, false)
                OR s.id IN (
                    SELECT snapshot_id FROM record.qualities WHERE overruled
                        AND id NOT IN (FROM resolver.retracted(resolver.position_at(NULL)))
                )
            ) AS set_aside
        FROM record.snapshots AS s
        JOIN snapshots AS v USING (id)
        JOIN (
            SELECT snapshot_id, arg_max(media_type, seq) AS media_type
            FROM record.readings GROUP BY snapshot_id
        ) AS r ON r.snapshot_id = s.id
    ),
    -- A revisit names its original by URL and time, so those must fit only one.
    originals AS (
        SELECT min(id) AS id, final_url, fetched_at FROM standing
        WHERE NOT set_aside GROUP BY ALL HAVING count(*) = 1
    )
    SELECT s.*, o.final_url AS original_url, o.fetched_at AS original_time
    FROM standing AS s LEFT JOIN originals AS o ON o.id = s.revisit_of
    ORDER BY s.fetched_at NULLS LAST, s.seq
"""


def write(frozen: Frozen, moment: Moment, path: Path) -> Archive:
    counts = Counter(snapshots=0, redirects=0, set_aside=0)
    with replacing(path) as scratch, scratch.open("wb") as file:
        writer = WARCWriter(file, gzip=path.suffix.lower() == ".gz", warc_version="1.1")
        about = {"software": "evidence-store", **moment.model_dump(mode="json")}
        writer.write_record(writer.create_warcinfo_record(path.name, about))
        for row in map(plain, rows_of(frozen.connection.execute(_SNAPSHOTS))):
            if redirected := row["redirected"] and not row["set_aside"]:
                _write_redirect(writer, row)
            _write_page(writer, row, frozen.reader.objects)
            counts.update(snapshots=1, redirects=redirected, set_aside=row["set_aside"])
    return Archive(path=path, size=path.stat().st_size, **counts)


def _write_redirect(writer: WARCWriter, row: Row) -> None:
    """One record for the whole chain, since the addresses on the way are no sources."""
    hops = json.loads(row["redirects"])
    write_snapshot(
        writer,
        {"id": f"{row['id']}.redirect", "headers": json.dumps({"location": row["final_url"]})},
        b"",
        url=row["url"],
        date=row["fetched_at"],
        # A hop that a script made has the status of the page that ran it.
        status=hops[0]["status"] if hops[0]["status"] in REDIRECT_STATUSES else 302,
        fields={"Evidence-Store-Redirects": json.dumps(hops)},
    )


def _write_page(writer: WARCWriter, row: Row, objects: Objects) -> None:
    body = objects.get(row["sha256"]) if "sha256" in row else b""
    # An archived redirect has a final URL too, but its body is the redirect's own.
    url = row["final_url" if row["redirected"] else "url"]
    status, kind = row.get("http_status"), "response"
    fields = {} if "sha256" in row else {"WARC-Truncated": "unspecified"}
    if row["set_aside"]:
        url, status, fields["Evidence-Store-URL"] = URN + row["id"], None, row["url"]
    if status == NOT_MODIFIED and "original_url" in row:
        kind, body = "revisit", b""
        fields = {
            "WARC-Profile": _NOT_MODIFIED_PROFILE,
            "WARC-Refers-To": f"<{URN}{row['revisit_of']}>",
            "WARC-Refers-To-Target-URI": row["original_url"],
            "WARC-Refers-To-Date": row["original_time"],
        }
    elif status == NOT_MODIFIED:
        status = None
    date = row.get("fetched_at") or row["recorded_at"]
    write_snapshot(
        writer,
        row,
        body,
        url=url,
        date=date,
        status=status,
        media_type=row.get("media_type"),
        kind=kind,
        fields=fields,
    )
    for field, column in ATTACHMENTS.items():
        if column in row:
            write_attachment(writer, row["id"], field, objects.get(row[column]), date)
