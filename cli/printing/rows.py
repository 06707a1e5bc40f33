"""A query's rows, the store at a glance, and what an export wrote."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from evidence_store.models.exports import Export
from evidence_store.models.rows import Status
from evidence_store.query.results import as_text
from evidence_store.times import shown

from ..terminal import Line, bold, count, dim, field, is_terminal, table

_WIDEST_CELL = 70


def rows(found: Sequence[Mapping[str, Any]]) -> Iterator[Line]:
    if found:
        yield from table(list(found[0]), ([_cell(v) for v in row.values()] for row in found))
    yield dim(count(len(found), "row"))


def status(store: Status) -> Iterator[Line]:
    yield bold(store.path)
    recorded = f"the last on {shown(store.last_recorded_at)}"
    yield from field("Ledger", f"{count(store.ledger_position, 'entry', 'entries')}, {recorded}")
    span = [shown(time) for time in (store.first_fetched_at, store.last_fetched_at) if time]
    yield from field(
        "Sources", f"{store.sources:,}" + (f", fetched {' to '.join(span)}" if span else "")
    )
    yield from field("Snapshots", _tally(store.snapshots))
    yield from field("Calls", _tally(store.calls))
    if store.calls:
        known = "None known" if store.spend_usd is None else f"${as_text(store.spend_usd)}"
        unknown = count(store.calls_of_unknown_cost, "call")
        yield from field("Spend", f"{known}, and {unknown} of unknown cost")
    yield from field("Claims", _tally(store.claims))
    yield from field("To review", count(store.unreviewed_citations, "citation"))
    yield from field("Answers", f"{store.answers:,}")
    if store.inbox:
        yield from field("Inbox", f"{store.inbox:,} waiting for the next write", "yellow")
    for command, waiting in store.due.items():
        what = count(waiting, "citation" if command == "judge" else "snapshot")
        yield from field("Due", f"For {what}: evidence-store {command}", "yellow")
    for warning in store.warnings:
        yield from field("Warning", warning, "yellow")
    yield from field("Disk", ", ".join(f"{k} {_size(n)}" for k, n in store.bytes.items()))
    yield from field("Format", f"{store.format_version}, store {store.store_id}")


def export(written: Export) -> Iterator[Line]:
    yield bold(f"Exported the store as of ledger entry {written.ledger_position:,}.")
    yield from field("Store", written.store_id)
    yield from field("Root", written.root)
    if copy := written.duckdb:
        yield from field("DuckDB", f"{copy.path}, {_size(copy.size)}")
    if warc := written.warc:
        yield from field("WARC", f"{warc.path}, {_size(warc.size)}")
        hops = f", and {count(warc.redirects, 'redirect')} on the way" if warc.redirects else ""
        yield from field("", count(warc.snapshots, "snapshot") + hops)
        if warc.set_aside:
            why = "undated, overruled or led astray: kept under a URN, which `ingest` passes over"
            yield from field("", f"{warc.set_aside:,} of them {why}", "yellow")
    if data := written.parquet:
        since = (
            f", last exported at entry {data.previous_position:,}" if data.previous_position else ""
        )
        yield from field("Parquet", data.location + since)
        new = f"{count(data.files_written, 'file')} written with {count(data.rows_written, 'row')}"
        yield from field(
            "", f"{new}, {data.files_kept:,} unchanged, {data.files_removed:,} removed"
        )


def _size(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{size / 1e3:,.0f} kB"


def _cell(value: object) -> object:
    if value is None:
        return dim("NULL")
    text = as_text(value)
    return f"{text[: _WIDEST_CELL - 1]}…" if is_terminal() and len(text) > _WIDEST_CELL else text


def _tally(counts: Mapping[str, int]) -> str:
    parts = ", ".join(f"{number:,} {name}" for name, number in counts.items())
    return f"{sum(counts.values()):,}: {parts}" if counts else "0"
