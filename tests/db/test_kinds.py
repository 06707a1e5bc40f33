from evidence_store.db import queries, schema
from evidence_store.db.kinds import KINDS


def test_every_table_belongs_to_one_kind():
    tables = [table for kind in KINDS.values() for table in kind.tables]
    assert sorted([*tables, "ledger"]) == sorted(schema.columns())


def test_every_table_that_the_resolver_reads_says_which_rows():
    joined = {name.split(".")[0] for kind in KINDS.values() for name in kind.resolver_reads}
    assert queries.TABLES - joined == {"retractions"}


def test_ids_have_the_prefix_of_their_kind(demo_store):
    found = demo_store.sql("SELECT DISTINCT kind, split_part(id, '_', 1) AS prefix FROM ledger")
    assert len(found) > 10
    assert [row for row in found if KINDS[row["kind"]].prefix != row["prefix"]] == []
