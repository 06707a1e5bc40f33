"""`backfill` against a real pywb on loopback, which serves real page histories."""

import json
import socket
import subprocess
import time
from pathlib import Path

import httpx
import pytest

from evidence_store.web.archives import listing
from tests.support.pages import ingest

PYWB = Path(__file__).parents[2] / ".venv/pywb/bin"
NAMES = ["github-terms-of-service", "tinder-terms-of-service", "doubao-terms-of-service"]


@pytest.fixture(scope="module", params=[True, False], ids=["exact", "nearest"])
def archive(request, data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pywb")
    files = [data / f"histories/{name}.warc.gz" for name in NAMES]
    for words in (["init", "web"], ["add", "web", *files]):
        subprocess.run([PYWB / "wb-manager", *words], cwd=folder, check=True, capture_output=True)
    (folder / "config.yaml").write_text(json.dumps({"redirect_to_exact": request.param}))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    words = [PYWB / "wayback", "-b", "127.0.0.1", "-p", str(port)]
    with subprocess.Popen(words, cwd=folder, stderr=subprocess.DEVNULL) as server:
        while not _answers(port):
            assert server.poll() is None
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/web/"
        server.terminate()


def _answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def seen(store, url):
    held = store.history(url)
    return held.versions, [(s.id, s.quality, s.version) for s in held.snapshots]


@pytest.mark.parametrize("name", NAMES)
def test_it_gives_the_same_history_as_the_warc(new_store, data, archive, name):
    expected, store = new_store(), new_store()
    [url] = {s.url for s in expected.ingest(data / f"histories/{name}.warc.gz").snapshots}
    [done] = store.backfill(url, archive=archive, allow_private=True).sources
    assert done.versions > 1
    assert seen(store, url) == seen(expected, url)
    assert store.backfill(url, archive=archive, allow_private=True).sources[0].downloaded == 0


def test_a_page_that_was_saved_from_it_names_its_capture(new_store, data, archive):
    store = new_store()
    first = new_store().ingest(data / f"histories/{NAMES[0]}.warc.gz").snapshots[0]
    saved = httpx.get(f"{archive}{first.fetched_at:%Y%m%d%H%M%S}mp_/{first.url}", trust_env=False)
    [taken] = ingest(store, saved.content, archive=archive).snapshots
    assert (taken.url, taken.fetched_at) == (first.url, first.fetched_at)


def test_its_timemap_and_its_pages_of_a_list(new_store, data, archive, monkeypatch):
    expected, paged, mapped = new_store(), new_store(), new_store()
    [url] = {s.url for s in expected.ingest(data / f"histories/{NAMES[0]}.warc.gz").snapshots}
    monkeypatch.setattr(listing, "PAGE_ROWS", 3)
    paged.backfill(url, archive=archive, allow_private=True)
    monkeypatch.setattr(listing.Lister, "_from_index", lambda *_: None)
    mapped.backfill(url, archive=archive, allow_private=True)
    assert seen(paged, url) == seen(mapped, url) == seen(expected, url)

    [fetched] = (
        new_store().fetch(f"{archive}2024/{url}", archive=archive, allow_private=True).snapshots
    )
    assert fetched.id in {snapshot.id for snapshot in expected.history(url).snapshots}
