"""One page that cannot be read in time stops no other, and nothing is lost with it."""

import subprocess
import sys
import threading
import time
from concurrent.futures import Future

import psutil
import pytest

from evidence_store import InputError
from evidence_store.intake import reextraction, workers
from evidence_store.intake.worker_process import Worker
from tests.support.pages import URL, ingest, page, warc

HEAVY = "https://heavy.example/"
SENTENCE = "Refunds take 30 days."
LONG = page(SENTENCE, *(f"<p>Rule {n} is <b>in</b> force.</p>" for n in range(40_000)))
THREE = warc(
    (URL, "2026-01-01", page(SENTENCE)),
    (HEAVY, "2026-01-01", LONG),
    (URL, "2026-01-02", page(SENTENCE, "Fees are due.")),
)


def readers(process=None):
    children = (process or psutil.Process()).children()
    return [c for c in children if c.status() != "zombie" and "worker_process" in str(c.cmdline())]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variable", "value", "limit"),
    [("EVIDENCE_READ_SECONDS", "1", "1 seconds"), ("EVIDENCE_READ_MIB", "150", "150 MiB")],
)
def test_a_page_past_a_limit_is_reported_kept_and_read_later(
    store, run, tmp_path, monkeypatch, variable, value, limit
):
    (path := tmp_path / "three.warc").write_bytes(THREE)
    with monkeypatch.context() as patch:
        patch.setenv(variable, value)
        said = run("ingest", str(path)).stderr
        assert f"{HEAVY}: reading was stopped: past the limit of {limit}" in said
        assert store.govern("Fees are due.").verdict == "verified"
        assert store.govern(SENTENCE, url=HEAVY).verdict != "verified"
        assert len(store.reextract().stopped) == 1
    assert list(store.reextract().judged_differently.values()) == ["content"]
    assert store.govern(SENTENCE, url=HEAVY).verdict == "verified"
    assert store.reextract().reread == 0
    assert store.verify().ok


@pytest.mark.slow
@pytest.mark.parametrize(("kills", "quality"), [(1, "content"), (2, "error")])
def test_a_killed_worker_gets_one_more_try(store, kills, quality):
    ingest(store, warc((URL, "2025-12-01", page(SENTENCE))))

    def kill_those_that_work():
        spent = {each: sum(each.cpu_times()[:2]) for each in readers()}
        left = kills
        while left:
            time.sleep(0.02)
            for each in readers():
                if left and sum(each.cpu_times()[:2]) - spent.get(each, 0.5) > 1:
                    each.kill()
                    spent[each], left = 1e9, left - 1

    threading.Thread(target=kill_those_that_work, daemon=True).start()
    assert [s.quality for s in ingest(store, THREE).snapshots] == ["content", quality, "content"]


@pytest.mark.slow
def test_a_worker_ends_with_its_parent(store, tmp_path):
    (path := tmp_path / "three.warc").write_bytes(THREE)
    script = "import sys, evidence_store; evidence_store.Store(sys.argv[1]).ingest(sys.argv[2])"
    with subprocess.Popen([sys.executable, "-c", script, store.path, path]) as parent:
        while not (found := readers(psutil.Process(parent.pid))):
            time.sleep(0.02)
        parent.kill()
    while any(each.is_running() and each.status() != "zombie" for each in found):
        time.sleep(0.02)
    assert store.verify().ok


def test_what_is_ready_does_not_wait_for_a_slow_page(monkeypatch):
    monkeypatch.setattr(workers, "_GROUP_SECONDS", 0)
    results = [Future(), Future()]
    results[0].set_result(None)
    groups = workers.in_groups([0, 1], results.__getitem__)
    assert next(groups) == [0]
    results[1].set_result(None)
    assert list(groups) == [[1]]


def test_a_limit_that_is_no_number_is_named(store, monkeypatch):
    monkeypatch.setenv("EVIDENCE_READ_SECONDS", "soon")
    with pytest.raises(InputError, match="EVIDENCE_READ_SECONDS is 'soon'"):
        ingest(store, warc((URL, "2026-01-01", page(SENTENCE))))


@pytest.mark.slow
def test_a_stopped_rereading_brings_back_no_older_version(store, monkeypatch):
    old = "Refunds take 90 days."
    ingest(store, warc((URL, "2026-01-01", page(old)), (URL, "2026-02-01", LONG)))
    store.cite(old, url=URL, quote=old, as_of="2026-01-02")
    monkeypatch.setattr(reextraction, "extractor", lambda: "next")
    monkeypatch.setenv("EVIDENCE_READ_SECONDS", "1")
    assert len(store.reextract().stopped) == 1
    assert store.govern(old).verdict == "superseded"


def test_what_python_prints_as_it_starts_does_not_stop_a_worker(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("print('Welcome', end='')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    worker = Worker()
    assert worker.run(len, "four", None) == 4
    worker.end()
