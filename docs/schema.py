"""Writes sql.md from the COMMENTs of a new store. Run by `make docs`."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evidence_store import Store
from evidence_store.db import connections, schema

Row = dict[str, Any]

_OPENING = """\
# Schema reference

<!-- Written by `make docs`. Edit the comments in schema/, or docs/schema.py. -->

The views and macros of the `main` schema are the interface for analysts.
[analysts.md](analysts.md) says how to connect, and [cookbook.md](cookbook.md) has queries. The
database has the same words as COMMENTs, but for the macros' parameters and columns. The `record`
schema, at the end, holds the rows as they were appended. The other schemas hold rules, and are no
interface.
"""
_RELATIONS = """
    SELECT schema_name, view_name AS name, comment FROM duckdb_views() WHERE NOT internal
    UNION ALL
    SELECT schema_name, table_name, comment FROM duckdb_tables()
    ORDER BY name
"""
_COLUMNS = """
    SELECT schema_name, table_name, column_name, data_type, comment FROM duckdb_columns()
    WHERE NOT internal ORDER BY column_index
"""
_MACROS = """
    SELECT function_name AS name, parameters, comment FROM duckdb_functions()
    WHERE schema_name = 'main' AND NOT internal ORDER BY name
"""

# DuckDB keeps no COMMENT on a macro's parameters or columns.
_PARAMETERS = {
    "as_of": "The date asked about. A bare date is the end of that day, UTC. "
    "Default: `known_at`, or else now.",
    "known_at": "Hides all that was recorded later.",
    "max_age": "An interval. A `verified` that was last seen longer ago becomes `unverified`.",
    "min_authority": "A tier. A `verified` from a lower one becomes `unverified`.",
    "min_assurance": "A level of assurance. A `verified` below it becomes `unverified`.",
    "require_review": "Whether a `verified` that no one has signed off becomes `unverified`.",
    "claim_ids": "A list of claims. Default: all.",
    "merged": "Whether neighbours that differ only in their version are one row.",
}
_VERDICT = (
    "verified, contradicted, disputed, superseded, not_yet_effective, undetermined, unverified or "
    "no_evidence."
)
_MACRO_COLUMNS: dict[str, tuple[tuple[str, ...], dict[str, str]]] = {
    "blocks_at": (
        ("blocks",),
        {
            "url": "The source.",
            "version": "The version that was last seen by `as_of`. It may not govern yet.",
            "fetched_at": "When it was last seen by then.",
        },
    ),
    "blocks_in_force": (
        ("blocks", "versions"),
        {
            "url": "The source.",
            "version": "The version in force at `as_of`.",
            "fetched_at": "When the copy that is shown was made. It may be after `as_of`.",
        },
    ),
    "cells": (
        ("verdicts",),
        {
            "subject": "The issuer, site or source that the claim is held to.",
            "answer": "yes, no, mixed, not_stated or unknown.",
            "announced_for": "When an announced version starts that may change the answer.",
            "verdict": _VERDICT,
        },
    ),
    "governing": (
        ("verdicts", "claims"),
        {
            "verdict": _VERDICT,
            "authority": "The source's tier: original, official, secondary or unrated.",
            "issuer": "Who publishes the source, by its authority rule.",
            "basis": "cited (by an actor), judged (found by the store) or quoted (word for word).",
            "judge": "The judge of the passage, if it has one.",
            "score": "How sure that judge is, from 0 to 1, if it says.",
            "via": "How the snapshot was obtained, as in `snapshots`.",
            "memento_url": "For a web archive's copy: its address there.",
            "current_wording": "What the governing version says in place of an altered passage.",
            "first_seen": "When that version was first seen.",
            "snapshot_id": "The snapshot that the verdict rests on.",
            "sha256": "SHA-256 of that snapshot's body.",
            "ledger_position": "The last ledger entry that the verdict took into account.",
            "resolver_version": "The version of the rules.",
        },
    ),
    "verdict_intervals": (
        ("verdicts", "claims"),
        {
            "valid_from": "The interval's first microsecond.",
            "valid_to": "Its last microsecond, so that BETWEEN finds exactly one row.",
            "verdict": _VERDICT,
        },
    ),
}
"""The views whose columns of the same name mean the same, and the words for the others."""

JOINS = [
    ("calls.id", "leads.call_id"),
    ("calls.id", "proofs.call_id"),
    ("calls.id", "costs.call_id"),
    ("calls.id", "lead_evidence.call_id"),
    ("calls.id", "job_events.call_id"),
    ("jobs.job_id", "job_events.job_id"),
    ("snapshots.id", "lead_evidence.snapshot_id"),
    ("snapshots.id", "dates.snapshot_id"),
    ("snapshots.id", "passages.snapshot_id"),
    ("snapshots.text_id", "blocks.text_id"),
    ("versions.url,version", "snapshots.url,version"),
    ("versions.url,version", "changes.url,version"),
    ("versions.url,version", "verdicts.url,version"),
    ("passages.id", "citations.passage_id"),
    ("claims.id", "citations.claim_id"),
    ("claims.id", "verdicts.claim_id"),
    ("claims.id", "answer_claims.claim_id"),
    ("answers.id", "answer_claims.answer_id"),
    ("citations.id", "signoffs.target_id"),
]


def reference(store: Store) -> str:
    relations, columns = store.sql(_RELATIONS), store.sql(_COLUMNS)
    macros = store.sql(_MACROS)
    views = [each for each in relations if each["schema_name"] == "main"]
    links = [f"[`{each['name']}()`](#{each['name']})" for each in macros]
    links += [f"[`{each['name']}`](#{each['name']})" for each in views]
    lines = [_OPENING, " · ".join(links), "", "## How the main views join", "", *_diagram()]
    lines += ["## Macros", "", *(line for m in macros for line in _macro(store, m, columns))]
    for heading, name in (("Views", "main"), ("Tables", "record")):
        lines += [f"## {heading}", ""]
        for relation in (each for each in relations if each["schema_name"] == name):
            title = f"{name}.{relation['name']}".removeprefix("main.")
            lines += [f"### {title}", "", _escaped(relation["comment"]), ""]
            lines += _columns(_of(columns, name, relation["name"]))
    return "\n".join(lines)


def _diagram() -> Iterator[str]:
    yield from ("```mermaid", "flowchart LR")
    for one, other in JOINS:
        (parent, _), (child, key) = one.split("."), other.split(".")
        yield f'    {parent} -->|"{key.replace(",", ", ")}"| {child}'
    yield from ("```", "", "Each arrow names the columns of the view that it points to.", "")


def _macro(store: Store, macro: Row, columns: list[Row]) -> Iterator[str]:
    name = macro["name"]
    body = next(body for _, each, body in schema.statements() if each == name)
    defaults = dict(re.findall(r"(\w+) := (\w+)", body.partition("AS TABLE")[0]))
    yield from (f"### {name}", "", _escaped(macro["comment"]), "")
    yield from _table(
        ("Parameter", "Meaning"),
        [(f"`{each} := {defaults[each]}`", _PARAMETERS[each]) for each in macro["parameters"]],
    )
    views, own = _MACRO_COLUMNS[name]
    words = {c["column_name"]: c["comment"] for v in views[::-1] for c in _of(columns, "main", v)}
    yield from _columns(
        [
            c | {"data_type": c["column_type"], "comment": (words | own)[c["column_name"]]}
            for c in store.sql(f"DESCRIBE FROM {name}()")
        ]
    )


def _of(columns: list[Row], schema_name: str, table: str) -> list[Row]:
    return [c for c in columns if (c["schema_name"], c["table_name"]) == (schema_name, table)]


def _columns(columns: list[Row]) -> Iterator[str]:
    rows = [
        (
            f"`{column['column_name']}`",
            f"`{column['data_type'].replace('TIMESTAMP WITH TIME ZONE', 'TIMESTAMPTZ')}`",
            _escaped(column["comment"]),
        )
        for column in columns
    ]
    return _table(("Column", "Type", "Meaning"), rows)


def _table(header: tuple[str, ...], rows: list[Any]) -> Iterator[str]:
    yield from (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
    yield ""


def _escaped(words: str) -> str:
    return re.sub(r"([|<*])", r"\\\1", words)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        connections.create(Path(folder, "evidence.duckdb"), "docs")
        Path(__file__).with_name("sql.md").write_text(reference(Store(folder)), encoding="utf-8")


if __name__ == "__main__":
    main()
