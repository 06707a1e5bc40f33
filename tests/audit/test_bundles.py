import io
import json
import socket
import zipfile

import pytest
from warcio.archiveiterator import ArchiveIterator

from evidence_store import Store, StoreError
from evidence_store.audit import keys, notes
from evidence_store.audit.bundles import layout
from evidence_store.db.records import sha256
from evidence_store.intake import snapshots
from evidence_store.intake.worker_process import Worker
from tests.audit import own_verifier
from tests.audit.tampering import copy_of, messages, tamper
from tests.support.commands import Runner
from tests.support.pages import URL, page, see

OLD = "You can return goods within 30 days of delivery."
NEW = OLD.replace("30", "14")
CLAIM = "Goods can be returned for 30 days."
UNRELATED = "The xylophone ferry sails at noon."
FERRY = "https://xylophone.example/"


@pytest.fixture(scope="module")
def story(new_store, tmp_path_factory):
    store, folder = new_store(), tmp_path_factory.mktemp("bundles")
    for url, text in ((URL, OLD), (FERRY, UNRELATED)):
        store.record({"requestId": url, "results": [{"id": "1", "url": url, "text": text}]})
        see(store, "2026-01-01", page(text.replace("goods", "<b>goods</b>"), "Café 😀"), url=url)
        store.authority(url, tier="original")
    store.cite(UNRELATED, url=FERRY, quote=UNRELATED)
    store.checkpoint(folder / "older")
    Store(store.path, actor="bob").signoff(store.cite(CLAIM, url=URL, quote=OLD).id)
    id = store.check(text=f"{CLAIM} [1]\n\n[1]: {URL}", as_of="2026-01-02", save=True).answer_id
    see(store, "2026-02-01", page(NEW))
    return store, store.bundle(id, folder / "answer.zip", against=folder / "older")


@pytest.fixture
def store(story, tmp_path):
    return copy_of(story[0], tmp_path / "store")


@pytest.fixture
def made(story):
    return story[1]


@pytest.fixture
def files(made):
    return unzipped(made.path)


@pytest.fixture
def check(tmp_path):
    def zip_and_verify(files, *, sign=False):
        if sign:  # as the bundle's own maker could
            del files["manifest"]
            lines = [layout.FORMAT, *(f"{sha256(files[name])}  {name}" for name in sorted(files))]
            origin = files["checkpoint"].decode().split()[0]
            files["manifest"] = notes.sign(lines, origin, keys.signer(None, tmp_path).key).encode()
        with zipfile.ZipFile(path := tmp_path / "other.zip", "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return Store(tmp_path / "none").verify(path)

    return zip_and_verify


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_it_verifies_with_no_store_no_key_and_no_network(made, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setattr(socket, "socket", None)
    run = Runner(Store(tmp_path / "none"))
    assert "only against the key that it carries" in run("verify", made.path).stdout
    found = run.json("verify", made.path, "--key", made.checkpoint.key)
    assert (found["quotes"], found["checkpoint"]["trust"]) == (2, "named")
    assert [claim["verdict"] for claim in found["subject"]["claims"]] == ["verified", "superseded"]
    assert list(tmp_path.iterdir()) == []


def test_a_verifier_written_from_the_document_agrees(made):
    assert own_verifier.verify(made.path, made.checkpoint.key) == {OLD, NEW}


def test_it_holds_nothing_of_other_matters(files):
    assert [name for name, content in files.items() if b"xylophone" in content] == []
    kinds = {json.loads(line)["record"]["kind"] for line in files["records.jsonl"].splitlines()}
    assert kinds >= {"answer", "citation", "signoff", "authority", "snapshot", "text", "call"}


def test_the_standard_files_are_sound(files):
    for record in ArchiveIterator(io.BytesIO(files["pages.warc"]), check_digests="raise"):
        assert b"You can return" in record.content_stream().read()
    graph = json.loads(files["prov.json"])
    known = {*graph["entity"], *graph["activity"], *graph["agent"]}
    for relation in ("wasDerivedFrom", "wasGeneratedBy", "wasAttributedTo", "wasInfluencedBy"):
        links = graph[relation].values()
        ends = {end for link in links for role, end in link.items() if role != "prov:type"}
        assert ends <= known


def test_damage_to_every_file_is_named(files, check):
    assert len(files) == 10
    for name, content in files.items():
        middle = len(content) // 2
        flipped = content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]
        for damaged in (files | {name: flipped}, {n: c for n, c in files.items() if n != name}):
            assert [problem.file for problem in check(damaged).problems] == [name]
    assert "extra.html is not in the manifest" in messages(check(files | {"extra.html": b""}))


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("pages.warc", "30 days", "90 days", "is not the recorded snap_"),
        ("records.jsonl", '"tier":"original"', '"tier":"official"', "does not match its digest"),
        ("records.jsonl", '"proof":["', '"proof":["AAAA', "not in the checkpoint's tree"),
        ("records.jsonl", '"rows"', '"rose"', "records.jsonl is malformed"),
        ("annotations.json", "30 days", "90 days", "not at its place"),
        ("subject.json", "30 days of", "90 days of", "verified, without its quote"),
        ("subject.json", '"superseded"', '"verified"', "verified, without its quote"),
        ("payloads/", "30 days", "90 days", "is not the payload"),
    ],
)
def test_even_its_maker_cannot_alter_the_evidence(files, check, name, old, new, words):
    name = next(each for each in files if each.startswith(name))
    files[name] = files[name].replace(old.encode(), new.encode())
    assert words in messages(check(files, sign=True))


def test_a_recorded_text_that_the_bytes_do_not_bear_out_is_caught(store, tmp_path, monkeypatch):
    real = snapshots.read_capture
    with monkeypatch.context() as patch:
        lie = {"body": page("Everything here is free.").encode()}
        patch.setattr(Worker, "is_possible", lambda: False)  # so that this process reads
        patch.setattr(snapshots, "read_capture", lambda got: real(got.model_copy(update=lie)))
        see(store, "2026-03-01", page("Nothing here is free."))
    with pytest.raises(StoreError, match="not in the page's bytes"):
        store.bundle("Everything here is free.", tmp_path / "lie.zip")
    assert not (tmp_path / "lie.zip").exists()


def test_it_is_held_against_the_reviewers_key_and_checkpoint(store, made, tmp_path):
    assert store.verify(made.path, against=made.path.with_name("older")).ok
    other = store.checkpoint(tmp_path / "same", key=tmp_path / "other.pem")
    assert store.verify(made.path, against=other.path).ok
    assert "was signed by" in messages(store.verify(made.path, key=other.key))
    tamper(store, "UPDATE record.ledger SET actor = 'mallory' WHERE seq = 2")
    store.checkpoint(other.path)
    assert "another history" in messages(store.verify(made.path, against=other.path))
    store.authority("shop.example", tier="official")
    store.checkpoint(other.path)
    assert "made with --against" in messages(store.verify(made.path, against=other.path))


def test_claims_in_words_and_erased_evidence_can_be_bundled(store, tmp_path):
    run, path = Runner(store), tmp_path / "claim.zip"
    made = run.json("bundle", NEW, "-o", path, "--no-payloads")
    assert (made["subject"]["id"], made["payloads"], store.verify(path).quotes) == (None, 0, 1)
    store.erase(URL, reason="Made up.", yes=True, payloads=True)
    made = store.bundle(CLAIM, path, as_of="2026-01-02")
    assert {claim.caveats for claim in made.subject.claims} == {("erased",)}
    assert not any(b"return goods" in content for content in unzipped(path).values())


def test_verify_shows_caveats_reviews_and_what_an_erasure_changed(new_store, tmp_path):
    run = Runner(store := new_store())
    see(store, "2026-01-10", page("You can return goods within 30 days."))
    offered = {"claim": "Returns take 30 days.", "url": URL, "quote": "within 30 days"}
    saved = store.check([offered], save=True).answer_id
    Store(store.path, actor="dana").signoff(saved, reject=True, reason="Too vague.")
    older = store.checkpoint(tmp_path / "older").path
    store.bundle(saved, tmp_path / "a.zip", against=older)
    shown = run("verify", tmp_path / "a.zip", "--against", older).stdout
    assert all(part in shown for part in ("unreviewed", "by dana: Too vague.", "Your checkpoint"))
    assert "Too vague." in run("answer", saved).stdout
    store.erase(URL, reason="A court order.", yes=True)
    store.bundle(saved, tmp_path / "b.zip")
    assert "as verified, on evidence that" in run("verify", tmp_path / "b.zip").stdout


def test_bad_input_names_its_fix(run, tmp_path):
    path = tmp_path / "bundle.zip"
    assert "use `report`" in run("bundle", URL, "-o", path, status=2).stderr
    assert "`cite` a passage" in run("bundle", "Nobody says so.", "-o", path, status=2).stderr
    assert "no bundle at" in run("verify", path, status=2).stderr
    path.write_text("Not a zip.")
    assert "cannot be unpacked" in run("verify", path, status=1).stdout
