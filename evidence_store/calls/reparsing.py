"""Reading stored payloads again, after an adapter was fixed or installed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from evidence_store.calls.proofs import call_named
from evidence_store.db import schema
from evidence_store.db.database import Database
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row, plain
from evidence_store.db.writer import Rows
from evidence_store.intake.exchanges import append_parses, parse_records, stored_calls
from evidence_store.models.calls import OutcomeChange, Reparse
from evidence_store.models.receipts import Progress

# Each batch takes the lock anew, which bounds memory and lets other writers in between.
_BATCH = 250


def reparse(
    database: Database,
    actor: str,
    typed_ids: Sequence[str],
    provider: str | None,
    progress: Progress | None,
) -> Reparse:
    """Append a parse only where it would differ from the current one."""
    with database.reading() as reader:
        ids = [call_named(reader, typed) for typed in typed_ids] or reader.values(
            "SELECT call_id FROM resolver.parses($up_to)"
            " WHERE $provider IS NULL OR provider = $provider ORDER BY seq",
            provider=provider,
        )
    changes: list[OutcomeChange] = []
    for start in range(0, len(ids), _BATCH):
        with database.writing(actor, create=False) as writer:
            held = _held(writer, ids[start : start + _BATCH])
            calls = stored_calls(writer, held)
            fresh = parse_records(writer, calls)
            stored = _stored(writer, [row["seq"] for row in held.values()], fresh)
            changed = [
                call
                for call, record in zip(calls, fresh, strict=True)
                if _as_stored(record) != stored[held[call.id]["seq"]]
            ]
            append_parses(writer, changed)
        changes += [
            OutcomeChange(
                call_id=call.id,
                adapter=call.parse.adapter,
                before=held[call.id]["outcome"],
                outcome=call.parse.outcome,
            )
            for call in changed
        ]
        if progress:
            progress(min(start + _BATCH, len(ids)), "provider responses")
    return Reparse(read=len(ids), changed=tuple(changes))


def _held(reader: Reader, ids: Sequence[str]) -> dict[str, Row]:
    rows = reader.rows(
        "SELECT call_id, seq, outcome FROM resolver.parses($up_to)"
        " WHERE call_id IN (SELECT unnest($ids::VARCHAR[]))",
        ids=ids,
    )
    return {row["call_id"]: row for row in rows}


def _stored(
    reader: Reader, seqs: list[int], like: Sequence[Mapping[str, Rows]]
) -> dict[int, dict[str, list[Row]]]:
    records: dict[int, dict[str, list[Row]]] = {seq: defaultdict(list) for seq in seqs}
    for table in {table for record in like for table in record}:
        order = "ORDER BY seq, n" if "n" in schema.columns()[table] else ""
        query = f"FROM record.{table} WHERE seq IN ({', '.join(map(str, seqs))}) {order}"
        for row in reader.rows(query):
            records[row["seq"]][table].append(plain(row | {"seq": None, "n": None}))
    return records


def _as_stored(record: Mapping[str, Rows]) -> dict[str, list[Row]]:
    return {
        table: [plain(row) for row in ([rows] if isinstance(rows, Mapping) else rows)]
        for table, rows in record.items()
        if rows
    }
