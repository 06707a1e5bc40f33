"""Reading an exported dataset with none of our code."""

from collections import Counter

import duckdb
import pyarrow.parquet

from evidence_store.query.results import as_json, rows_of

VIEWS = "SELECT view_name FROM duckdb_views() WHERE schema_name = 'main' AND NOT internal"
_SOURCES = {
    "calls": "SELECT * EXCLUDE (request, request_json, payload, payload_json) FROM calls",
    "payloads": "SELECT id AS call_id, request, payload FROM calls",
    "ledger": "SELECT * EXCLUDE (salt) FROM record.ledger",
    "verdict_intervals": "FROM verdict_intervals()",
}


def read(folder, table, store_id="*", columns="* EXCLUDE (store_id)"):
    files = str(folder / table / f"store_id={store_id}" / "*.parquet")
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
        connection.execute("SET TimeZone = 'UTC'")
        return list(rows_of(connection.execute(f"SELECT {columns} FROM read_parquet(?)", [files])))


def bag(rows):
    return Counter(map(as_json, rows))


def assert_mirrors(folder, store):
    """Every table of the store's share has exactly the rows that the store shows now."""
    views = {row["view_name"] for row in store.sql(VIEWS)} - {"verdicts"}
    sources = {name: f"FROM {name}" for name in views} | _SOURCES
    assert {path.name for path in folder.iterdir()} == {*sources, "exports", "_state"}
    [own] = store.sql("SELECT store_id FROM record.format")
    for table, query in sources.items():
        assert bag(read(folder, table, own["store_id"])) == bag(store.sql(query)), table


def everything(folder):
    """All that any file holds, hidden ones too, as text."""
    return "\n".join(
        str(pyarrow.parquet.ParquetFile(path).read().to_pylist())
        if path.read_bytes().endswith(b"PAR1")
        else str(path.read_bytes())
        for path in folder.rglob("*")
        if path.is_file()
    )
