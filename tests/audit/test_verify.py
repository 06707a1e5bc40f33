import pytest

from evidence_store import Store, StoreFormatError
from evidence_store.audit import digests, ledger
from evidence_store.db import schema
from evidence_store.db.database import Database
from evidence_store.db.kinds import KINDS
from evidence_store.db.records import digest
from tests.audit.tampering import copy_of, messages, opened, tamper
from tests.calls.wire import put
from tests.providers.made_up import FARES, NAMES, SENTENCE, fixture
from tests.support.pages import URL, page, see
from tests.support.server import Server

pytestmark = pytest.mark.slow

OLD = "You can return goods within 30 days of delivery."
CHANGED = {
    "VARCHAR": "coalesce({} || 'x', '')",
    "BOOLEAN": "NOT coalesce({}, false)",
    "TIMESTAMPTZ": "coalesce({} + INTERVAL 1 MICROSECOND, now())",
    "BLOB": "coalesce({} || 'x'::BLOB, ''::BLOB)",
    "INTEGER[][]": "list_append({}, [1, 2])",
    "TIMESTAMPTZ[]": "list_append({}, now())",
    "VARCHAR[]": "list_append({}, '')",
    "UINTEGER[]": "list_append({}, 1)",
}
OTHER_NUMBER = "coalesce({} - 1, 0)"


@pytest.fixture(scope="module")
def full(new_store, tmp_path_factory):
    """A made-up store with a row in every table."""
    store = new_store()
    see(store, "2026-03-01", page(SENTENCE), url=FARES)
    put(store, *map(fixture, NAMES))
    first = see(store, "2026-01-01", page(OLD, effective="1 January 2026"))
    see(store, "2026-02-01", page(OLD.replace("30", "14")))
    store.cite(SENTENCE, url=FARES, quote=SENTENCE)
    cited = store.cite(OLD, url=URL, quote=OLD, as_of="2026-01-02")
    Store(store.path, actor="bob").signoff(cited.id)
    store.effective(first, from_="2025-12-01", reason="Made up.")
    store.supersede(URL, by=FARES, from_="2027-01-01")
    store.retract(store.authority("shop.example", tier="official").id, reason="Made up.")
    store.check(text=f"{OLD} [1]\n\n[1]: {URL}", save=True)
    store.hold(URL, reason="Made up.")
    store.cite("Pets travel free.", url=FARES, absent=True)
    store.watch(URL)
    store.mark_seen(cited.id)
    store.ignore(URL, text="Advertisement", reason="Made up.")
    with Server() as hook:
        store.recheck(older_than="900y", notify=f"json://127.0.0.1:{hook.port}/")
    invoice = tmp_path_factory.mktemp("invoice") / "march.csv"
    invoice.write_text("provider,period,amount\nbrave,2026-03,0.01\n")
    store.costs(invoice=invoice)
    see(store, "2026-01-01", page("Ada owes us money."), url=(gone := "https://gossip.example/"))
    store.cite("Ada is in debt.", url=gone, quote="Ada owes us money.")
    store.erase(gone, reason="Made up.", yes=True)
    judging = Store(store.path, actor="alice", judge=lambda claim, evidence: "supports")
    judging.cite("Goods **can** be returned.", url=URL, quote=OLD, as_of="2026-01-02")
    judging.judge()
    return store


@pytest.fixture
def copy(full, tmp_path):
    return copy_of(full, tmp_path / "copy")


def rounds(store):
    """Every column of every table, each in a record of its own, so that none hides another."""
    planned = []
    with opened(store) as client:
        for table in ledger.tables():
            seqs = client.sql(f"SELECT DISTINCT seq FROM record.{table} ORDER BY seq").fetchall()
            assert seqs, f"give the `full` store a row in record.{table}"
            for column in sorted(schema.columns()[table].keys() - {"format_version"}):
                free = ((each, seq) for each in planned for (seq,) in seqs if seq not in each)
                each, seq = next(free, ({}, seqs[0][0]))
                planned += [] if each else [each]
                each[seq] = table, column
    return planned


def damaging(table, column, seq):
    change = CHANGED.get(schema.columns()[table][column], OTHER_NUMBER).format(f'"{column}"')
    change = "-seq" if column == "seq" else change
    row = f"SELECT min(rowid) FROM record.{table} WHERE seq = {seq}"
    return f'UPDATE record.{table} SET "{column}" = {change} WHERE rowid = ({row});'


def test_damage_to_every_column_of_every_table_is_named(full, tmp_path):
    assert full.verify().ok
    for number, damage in enumerate(rounds(full)):
        store = copy_of(full, tmp_path / str(number))
        tamper(store, "".join(damaging(*place, seq) for seq, place in damage.items()))
        problems = store.verify().problems
        for seq, (table, column) in damage.items():
            named = (p for p in problems if abs(p.seq) == seq and f"record.{table}" in p.message)
            assert any(named), (table, column)


@pytest.mark.parametrize("version", [0, 99])
def test_a_damaged_format_version_is_refused_before_anything_is_checked(copy, version):
    tamper(copy, f"UPDATE record.format SET format_version = {version}")
    with pytest.raises(StoreFormatError, match=r"record\.format|has format 99"):
        copy.verify()


@pytest.mark.parametrize("column", schema.columns()["ledger"])
def test_damage_to_the_ledger_is_named_also_in_an_erased_entry(copy, column):
    [row] = copy.sql("SELECT 5 AS live, min(entry) AS erased FROM record.erased")
    tamper(copy, "".join(damaging("ledger", column, seq) for seq in row.values()))
    named = {abs(p.seq) for p in copy.verify().problems if "record.ledger" in p.message}
    assert named >= set(row.values())


def test_an_added_or_a_removed_row_is_named_in_every_table(full, tmp_path):
    for number, change in enumerate(["INSERT INTO {0} FROM {0} WHERE", "DELETE FROM {0} WHERE"]):
        store = copy_of(full, tmp_path / str(number))
        last = {t: f"SELECT max(seq) AS seq FROM record.{t}" for t in ledger.tables()}
        del last["format"]  # without which it is no store at all
        seqs = {table: store.sql(query)[0]["seq"] for table, query in last.items()}
        tamper(
            store, ";".join(f"{change.format(f'record.{t}')} seq = {s}" for t, s in seqs.items())
        )
        assert {problem.seq for problem in store.verify().problems} >= set(seqs.values())


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        ("UPDATE record.blocks SET n = 1 - n WHERE n < 2", "record.blocks"),
        ("UPDATE record.ledger SET seq = 9 - seq WHERE seq IN (4, 5)", "goes back in time"),
        ("DELETE FROM record.ledger WHERE seq = 4", "lacks entries 4 to 4"),
        ("DELETE FROM record.ledger", "is empty"),
        ("INSERT INTO record.ledger FROM record.ledger WHERE seq = 4", "entry 4 twice"),
        ("INSERT INTO record.rechecks VALUES (9999, now(), 1)", "row for entry 9999"),
        ("UPDATE record.snapshots SET fetched_at = 'infinity'", "(snapshot snap_"),
        ("UPDATE record.snapshots SET fetched_at = '20000-01-01'", "(snapshot snap_"),
        ("UPDATE record.snapshots SET sha256 = chr(0)", "(snapshot snap_"),
        ("UPDATE record.ledger SET recorded_at = '-infinity'", "record.ledger"),
        ("UPDATE record.ledger SET seq = 9223372036854775807 WHERE seq = 4", "lacks entries"),
        ("UPDATE record.leads SET score = 'nan'", "record.leads"),
        ("UPDATE record.blocks SET headings = [NULL]", "record.blocks"),
        ("DROP TABLE record.ledger", "table record.ledger was dropped"),
        ("ALTER TABLE record.blocks DROP COLUMN page", "table record.blocks was redefined"),
        ("CREATE OR REPLACE VIEW calls AS SELECT 1 AS id", "view main.calls was redefined"),
        ("DROP VIEW verdicts", "view main.verdicts was dropped"),
        (
            "CREATE OR REPLACE MACRO resolver.tier_rank(tier) AS 1",
            "resolver.tier_rank was redefined",
        ),
        ("CREATE MACRO sha256(x) AS 'x'", "macro main.sha256 is not part"),
        ("CREATE MACRO duckdb_functions() AS TABLE SELECT 1", "main.duckdb_functions is not part"),
    ],
)
def test_other_damage_is_named(copy, sql, words):
    tamper(copy, sql)
    assert words in messages(copy.verify())


def test_a_changed_default_of_a_macro_is_named(copy):
    [rest] = [rest for _, name, rest in schema.statements() if name == "governing"]
    backdated = rest.replace("known_at := NULL", "known_at := '2020-01-01'")
    tamper(copy, f"CREATE OR REPLACE MACRO governing{backdated}")
    assert messages(copy.verify()) == "The macro main.governing was redefined."


def test_an_analysts_own_view_and_table_are_no_problem(copy):
    tamper(copy, "CREATE VIEW mine AS FROM calls; CREATE TABLE notes AS SELECT 1 AS a")
    assert copy.verify().ok


@pytest.mark.parametrize("fault", ["is missing", "cannot be decompressed", "does not match"])
def test_a_lost_or_swapped_body_is_named(copy, fault):
    one, other, *_ = copy.path.glob("objects/*/*")
    if fault == "is missing":
        one.unlink()
    else:
        one.write_bytes(other.read_bytes() if fault == "does not match" else b"not zstd")
    [problem] = copy.verify().problems
    assert problem.id.startswith("snap_")
    assert f"{one} {fault}" in problem.message


@pytest.mark.parametrize("kept", [0.0, 0.5])
def test_a_broken_file_is_a_problem_and_not_a_traceback(copy, kept):
    file = copy.path / "evidence.duckdb"
    content = file.read_bytes()
    file.write_bytes(content[: int(len(content) * kept)].ljust(len(content), b"x"))
    assert str(copy.path) in messages(copy.verify())


def test_duckdb_writes_every_row_as_the_recipe_does(full, monkeypatch):
    monkeypatch.setattr(digests, "_by_the_recipe", pytest.fail)
    monkeypatch.setattr(digests, "_RANGE_BYTES", 100_000)
    assert full.verify().ok


def test_what_duckdb_writes_otherwise_still_verifies(store, tmp_path):
    odd = 'A "bell" \x07, a \x1f, \\u001F, \u2028 and 😀'
    Store(store.path, actor=odd).authority("shop.example", tier="official", reason=odd)
    store.checkpoint(tmp_path / "kept")
    assert store.verify(against=tmp_path / "kept").ok


def test_a_history_rewritten_with_fresh_hashes_shows_only_against_a_checkpoint(copy, tmp_path):
    copy.checkpoint(tmp_path / "kept")
    tamper(copy, "UPDATE record.authorities SET tier = 'original'")
    [row] = copy.sql("SELECT seq FROM record.authorities")
    with Database.at(copy.path).reading() as reader:
        [entry] = ledger.entries(reader, f"seq = {row['seq']}")
        del entry["digest"]
        fresh = digest(entry, ledger.rows_of(reader, [row["seq"]])[row["seq"]])
    tamper(copy, f"UPDATE record.ledger SET digest = '{fresh}' WHERE seq = {row['seq']}")
    assert copy.verify().ok
    assert "rewritten" in messages(copy.verify(against=tmp_path / "kept"))


def test_deleting_a_record_as_an_erasure_would_is_caught(copy):
    tamper(
        copy,
        "UPDATE record.ledger SET salt = NULL, id = NULL WHERE kind = 'retraction';"
        "DELETE FROM record.retractions",
    )
    assert "(retraction) has lost its salt" in messages(copy.verify())


def test_a_well_forged_erasure_is_listed(copy, tmp_path, monkeypatch):
    monkeypatch.setitem(KINDS, "recheck", KINDS["erasure"])  # a forger may use any kind
    copy.checkpoint(tmp_path / "kept")
    with Database.at(copy.path).writing("mallory") as writer:
        [entry] = ledger.entries(writer, "kind = 'retraction'")
        writer.erase(f"seq = {entry['seq']}")
        writer.append(
            "recheck", erased=[{"entry": entry["seq"], "leaf": ledger.leaf_of(entry).hex()}]
        )
    found = copy.verify(against=tmp_path / "kept")
    assert (found.erasures[-1].actor, found.erasures[-1].records) == ("mallory", {"retraction": 1})
    assert found.erasures[-1].seq > found.checkpoint.size
