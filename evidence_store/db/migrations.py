"""Bringing a store of an older format up to this one, in one transaction.

A migration may add tables, and columns at the end of a table. It never changes a row, so every
digest and checkpoint stays valid. Views and macros are then all defined anew.
"""

from importlib.resources import files
from pathlib import Path

from duckdb import DuckDBPyConnection

from evidence_store.db import connections, schema
from evidence_store.db.statements import append_restatement, plain_statement, statement
from evidence_store.db.writer import Writer


def upgrade(connection: DuckDBPyConnection, writer: Writer, version: int) -> None:
    _redefine(connection, version)
    store_id = writer.value("SELECT min(store_id) FROM record.format")
    writer.append("format", format={"format_version": schema.FORMAT_VERSION, "store_id": store_id})
    if version < 2:
        # This cannot wait for `judge`: an answer that misses a citation cannot know that it does.
        for claim in writer.values("SELECT claim FROM record.claims ORDER BY seq"):
            append_restatement(writer, claim)


def upgrade_copy(path: Path) -> None:
    """Make a private copy readable. Its ledger stays that of the store, so it gets no entry."""
    with connections.connect() as connection:
        version = connections.attach(connection, path, read_only=False)
        connection.begin()
        _redefine(connection, version)
        if version < 2:
            # Each restatement borrows the position of its claim.
            for seq, claim in connection.execute("SELECT seq, claim FROM record.claims").fetchall():
                if (marked := statement(claim)) != (plain := plain_statement(claim)):
                    row = [seq, marked, plain]
                    connection.execute("INSERT INTO record.restatements VALUES (?, ?, ?)", row)
        connection.commit()
        connection.execute("CHECKPOINT")


def _redefine(connection: DuckDBPyConnection, version: int) -> None:
    for step in range(version + 1, schema.FORMAT_VERSION + 1):
        connection.execute(script(step))
    current = {name for _, name, _ in schema.statements()}
    for kind, name, _ in schema.statements(version):
        if kind != "TABLE" and name not in current:
            connection.execute(f"DROP {kind} IF EXISTS {name}")
    connections.define(connection, "".join(map(schema.script, schema.RULES)))


def script(version: int) -> str:
    """What turns the tables of the format before into those of this one."""
    return (files("evidence_store.schema") / "migrations" / f"{version}.sql").read_text("utf-8")
