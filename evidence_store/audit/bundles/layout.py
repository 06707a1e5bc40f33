"""A bundle's files and records, as docs/bundles.md gives them."""

from collections.abc import Iterable, Iterator

from evidence_store.db.records import Row

FORMAT = "evidence-store bundle 1"
MANIFEST = "manifest"
CHECKPOINT = "checkpoint"
TIMESTAMP = "checkpoint.tsr"
CONSISTENCY = "consistency.json"
RECORDS = "records.jsonl"
PAGES = "pages.warc"
ANNOTATIONS = "annotations.json"
PROVENANCE = "prov.json"
SUBJECT = "subject.json"
CELLS = "cells.json"
OUTDATED = "outdated.json"
"""Both are apart from the subject, in which an earlier release refuses unknown fields."""
REPORT = "report.html"
ATTACHMENTS = "attachments/"
REQUIRED = (CHECKPOINT, RECORDS, PAGES, ANNOTATIONS, PROVENANCE, SUBJECT, REPORT)


def payload_file(call_id: str) -> str:
    return f"payloads/{call_id}"


class Records:
    """The lines of records.jsonl. Each has a `record`, which is an entry with its `rows`."""

    def __init__(self, lines: Iterable[Row]) -> None:
        self.all: list[Row] = [line["record"] for line in lines]
        self.texts = {
            record["id"]: "\n".join(
                block["text"] for block in record["rows"].get("blocks", ()) if "start" in block
            )
            for record in self.all
            if "texts" in record["rows"]
        }
        self.snapshots = {row["id"]: row for _, row in self.of("snapshots")}
        self.judgements = {row["id"]: row for _, row in self.of("judgements")}
        self.passages = {row["id"]: row for _, row in self.of("passages")}
        self.readings = {(row["snapshot_id"], row["text_id"]) for _, row in self.of("readings")}

    def of(self, table: str) -> Iterator[tuple[Row, Row]]:
        """Each row of a table, with its record."""
        return ((record, row) for record in self.all for row in record["rows"].get(table, ()))
