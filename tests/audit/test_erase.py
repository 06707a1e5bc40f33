import json
import signal
import stat
import subprocess
import sys

import pytest

from evidence_store import InputError, Store
from evidence_store.db.inbox import Inbox, InboxEntry
from evidence_store.db.objects import Objects
from evidence_store.db.pending_wipes import PendingWipes
from evidence_store.models.captures import Capture
from tests.audit.tampering import copy_of, places_of, tamper
from tests.support.clients import StockClient
from tests.support.pages import URL, page, see

pytestmark = pytest.mark.slow

MARKER = "zq7quokka41"
SECRET = f"The customer {MARKER} owes the shop 300 crowns."
RETURNS = "You can return goods within 30 days of delivery."
CLAIM = "Somebody has a debt of 300 crowns."
OTHER = "https://ferry.example/fares"
FARE = "A single crossing costs 12 crowns."
WHY = {"reason": "A made-up request."}
# Dies at the nth time that a file is renamed or removed.
DYING = """
import os, signal, sys
from evidence_store import Store
left = int(sys.argv[3])
def dying(function):
    def call(*arguments, **options):
        global left
        if (left := left - 1) < 0:
            os.kill(os.getpid(), signal.SIGKILL)
        return function(*arguments, **options)
    return call
os.replace, os.unlink = dying(os.replace), dying(os.unlink)
Store(sys.argv[1]).erase(sys.argv[2], reason="Made up.", yes=True, payloads=True)
"""


def search_result(url, text):
    return {"requestId": url, "results": [{"id": "1", "url": url, "text": text}]}


@pytest.fixture(scope="module")
def _planted(new_store):
    store = new_store()
    see(store, "2026-01-01", page(RETURNS, SECRET, f"Effective date: 1 January 2026, {MARKER}"))
    see(store, "2026-02-01", page(RETURNS, SECRET.replace("300", "400"), title=MARKER))
    see(store, "2026-01-01", page(FARE, title="Fares"), url=OTHER)
    store.record(search_result(URL, f"{SECRET} Also {MARKER} never pays for anything."))
    store.record(search_result("https://mirror.example/", f"Seen:\n{SECRET}"))
    store.record(search_result(OTHER, FARE))
    quoted = {"url": URL, "quote": SECRET, "as_of": "2026-01-02"}
    cited = store.cite(CLAIM, **quoted)
    Store(store.path, actor="bob").signoff(cited.id, reason=f"I know {MARKER}.")
    store.cite(SECRET, **quoted)
    store.retract(store.cite(f"{MARKER} is broke.", **quoted).id, reason=f"{MARKER} paid.")
    store.cite(FARE, url=OTHER, quote=FARE)
    store.cite("Someone is in debt.", url="https://later.example/", quote=SECRET)
    saved = {"save": True, "as_of": "2026-01-01T12:00Z"}
    store.check(text=f"{SECRET} [1] {CLAIM} [1]\n\n[1]: {URL}", question="Who owes?", **saved)
    store.check(text=f"{CLAIM} [1]\n\n[1]: {URL}", question="Any debts?", **saved)
    store.check(text=f"{FARE} [1] By the way: *{SECRET}*\n\n[1]: {OTHER}", **saved)
    store.find(MARKER)
    return store


@pytest.fixture
def store(_planted, tmp_path):
    return copy_of(_planted, tmp_path / "store")


def test_a_marker_is_in_no_table_and_no_file(store, tmp_path):
    store.checkpoint(tmp_path / "kept")
    waiting = Capture(url=URL, via="file", body=page(SECRET).encode())
    Inbox(store.path).put(InboxEntry(actor="bob", item=waiting))
    (store.path / "inbox/1-damaged.json").write_text(f'{{"url":"{URL}","error":"{MARKER}')
    folder = next(store.path.glob("objects/*"))
    for scratch in (store.path / ".evidence.duckdb.1.tmp", store.path / "inbox/.2.tmp"):
        scratch.write_text(MARKER)
    (folder / ".a.zst.3.tmp").write_text(MARKER)
    held = places_of(MARKER, store)
    assert held >= {"blocks", "changes", "passages", "sightings", "echoes", "citations", "claims"}
    assert held >= {"texts", "answers", "calls", "lead_texts", "lead_checks", "evidence.duckdb"}

    store.erase(URL, **WHY, yes=True, payloads=True)

    assert places_of(MARKER, store) == set()
    # Only the answer that stays still names the source, in its link.
    assert places_of(URL, store) == {"answers", "answer_claims", "evidence.duckdb"}
    assert store.find(MARKER).hits == ()
    assert places_of(MARKER, store) == set()
    found = store.verify(against=tmp_path / "kept")
    assert (found.ok, found.warnings) == (True, ())
    assert [(past.actor, past.reason) for past in found.erasures] == [("alice", WHY["reason"])]
    assert store.govern(FARE).verdict == "verified"
    assert store.govern(FARE).governing.found_by


def test_a_preview_changes_nothing_and_tells_what_the_erasure_does(run, store):
    before = store.verify().records
    assert "add --yes" in run("erase", URL, "--reason", "Made up.").stdout
    preview = store.erase(URL, **WHY)
    assert (store.verify().records, (store.path / "index").exists()) == (before, True)
    done = store.erase(URL, **WHY, yes=True)
    assert done == preview.model_copy(update={"id": done.id, "done": True})
    assert [each.kind for each in done.kept] == ["snapshot", "call", "call"]
    assert CLAIM in [each.summary for each in done.affected]
    assert places_of(MARKER, store) == {"calls", "lead_texts", "evidence.duckdb"}
    store.erase(URL, **WHY, yes=True, payloads=True)
    assert "already" in run("erase", URL, "--reason", "Again.", "--yes").stdout


def test_answers_say_erased_and_everything_goes_on_working(run, store):
    answers = {row["question"]: row["id"] for row in store.sql("FROM answers")}
    [secret] = store.sql("SELECT id FROM claims WHERE claim = ?", [SECRET])
    store.erase(URL, **WHY, yes=True, payloads=True)

    for claim in (CLAIM, SECRET, secret["id"]):
        ruling = store.govern(claim, as_of="2026-01-01T12:00Z")
        assert (ruling.verdict, [c.code for c in ruling.caveats]) == ("unverified", ["erased"])
    assert store.sql("SELECT verdict, caveats FROM governing() WHERE claim = ?", [CLAIM]) == [
        {"verdict": "unverified", "caveats": ["erased"]}
    ]
    kept, gone = store.answer(answers["Any debts?"]), store.answer(answers["Who owes?"])
    assert (kept.text[:8], gone.text) == ("Somebody", "[erased]")
    assert [claim.claim for claim in gone.claims] == ["[erased]", CLAIM]
    for answer in (kept, gone):
        assert {claim.verdict_then for claim in answer.claims} == {"verified"}
        assert "erased:" in run("answer", answer.id).stdout
    assert "erased" in store.report(kept.id).html
    assert store.history(URL).snapshots == store.diff().revisions == ()
    assert "Snapshots of 2026-01-01 12:00 UTC, 2026-02-01" in run("history", URL).stdout
    assert "was erased by alice" in run("signoff", gone.id, status=2).stderr
    assert store.sql("SELECT records['snapshot'] AS n FROM erasures") == [{"n": 2}]


@pytest.mark.parametrize("table", ["calls", "claims", "citations", "answers"])
def test_one_record_can_be_erased_by_its_id(store, table):
    [row] = store.sql(f"SELECT id FROM record.{table} ORDER BY seq LIMIT 1")
    assert row["id"] in [each.id for each in store.erase(row["id"], **WHY, yes=True).erased]
    assert store.sql(f"FROM record.{table} WHERE id = ?", [row["id"]]) == []
    assert store.verify().ok
    assert len(store.history(URL).versions) == 2
    assert store.govern(SECRET, as_of="2026-01-01T12:00Z").verdict == "verified"


def test_it_survives_being_killed_at_every_step(store, tmp_path):
    store.checkpoint(tmp_path / "kept")
    store.erase(store.sql("SELECT id FROM calls")[0]["id"], **WHY, yes=True)  # and the index
    outcomes = []
    for step in range(99):
        copy = copy_of(store, tmp_path / str(step))
        ended = subprocess.run([sys.executable, "-c", DYING, copy.path, URL, str(step)])
        if ended.returncode != -signal.SIGKILL:
            break
        found = copy.verify(against=tmp_path / "kept")
        assert found.ok
        outcomes.append(erased := len(found.erasures) == 2)
        if erased:
            assert found.warnings or not places_of(MARKER, copy)
            copy.authority("shop.example", tier="official")  # any write finishes it
        else:
            assert len(copy.history(URL).snapshots) == 2
            copy.erase(URL, **WHY, yes=True, payloads=True)
        assert places_of(MARKER, copy) == set()
    assert (ended.returncode, set(outcomes)) == (0, {False, True})


def test_the_new_file_keeps_its_mode_and_an_analysts_view_past_an_open_client(store):
    tamper(store, "CREATE VIEW mine AS SELECT count(*) AS n FROM snapshots")
    (file := store.path / "evidence.duckdb").chmod(0o640)
    with StockClient(file, old=False):
        store.erase(URL, **WHY, yes=True, payloads=True)
    assert (stat.S_IMODE(file.stat().st_mode), store.sql("FROM mine")) == (0o640, [{"n": 1}])
    assert places_of(MARKER, store) == set()
    with StockClient(file, old=True) as client:
        assert client("SELECT actor, records['snapshot'] FROM erasures") == [["alice", 2]]
        assert client("SELECT count(*) FROM verdicts WHERE 'erased' IN caveats") == [[2]]


def test_a_hold_blocks_erasure_until_it_is_released(run, store):
    [answer] = store.sql("SELECT id FROM answers WHERE question = 'Any debts?'")
    first = store.history(URL).snapshots[0].id
    store.hold(OTHER, reason="Another matter.")
    holds = [
        store.hold(target, reason="A made-up dispute.") for target in (URL, first, answer["id"])
    ]
    assert not store.hold(URL, reason="A made-up dispute.").added
    assert len(json.loads(run("hold", "--json").stdout)) == 4
    for hold in holds:
        assert "Blocked by" in run("erase", first, "--reason", "Made up.").stdout
        refusal = run("erase", first, "--reason", "Made up.", "--yes", status=2).stderr
        assert f"release {hold.id}" in refusal
        run("release", hold.id, "--reason", "Settled.")
    assert store.erase(first, **WHY, yes=True).done


def test_a_reason_that_quotes_it_is_refused_or_listed(store):
    with pytest.raises(InputError, match="The reason quotes"):
        store.erase(URL, reason=f"It says: {SECRET}")
    rule = store.authority("shop.example", tier="excluded", reason=SECRET)
    assert rule.id in [each.id for each in store.erase(URL, **WHY).kept]


def test_bad_input_names_its_fix(run, store):
    rule = store.authority("shop.example", tier="official").id
    for target, reason, fix in [
        ("https://nowhere.example/", "Made up.", "holds nothing of"),
        ("https://mirror.example/", "Made up.", "Add --payloads"),
        ("snap_0123456789", "Made up.", "Check the id"),
        (rule, "Made up.", "Give the id of a snapshot"),
        (URL, " ", "needs a reason"),
    ]:
        assert fix in run("erase", target, "--reason", reason, "--yes", status=2).stderr


def test_what_others_write_while_the_file_is_copied_is_kept(store, monkeypatch):
    copy, late = PendingWipes.copy, "Late fares are doubled."

    def copy_then_write(wipes, connection, path):
        made = copy(wipes, connection, path)
        see(store, "2026-03-01", page(late), url=OTHER)
        store.cite("Fares double when late.", url=OTHER, quote=late)
        assert wipes.pending  # that write did not wait for a copy of its own
        return made

    monkeypatch.setattr(PendingWipes, "copy", copy_then_write)
    store.erase(URL, **WHY, yes=True, payloads=True)
    assert store.govern("Fares double when late.").verdict == "verified"
    assert (places_of(MARKER, store), store.verify().ok) == (set(), True)


def test_what_arrives_after_the_first_scans_is_erased_too(store, monkeypatch):
    bases = Objects.bases

    def scan_then_write(objects, known):
        found = bases(objects, known)
        monkeypatch.undo()
        store.record(search_result("https://late.example/", f"Seen late:\n{SECRET}"))
        return found

    monkeypatch.setattr(Objects, "bases", scan_then_write)
    store.erase(URL, **WHY, yes=True, payloads=True)
    assert (places_of(MARKER, store), store.verify().ok) == (set(), True)
