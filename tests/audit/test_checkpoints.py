import json
import re
import stat
from base64 import b64decode
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from evidence_store import StoreError
from evidence_store.audit import checkpoints, notes
from evidence_store.db.records import digest, sha256
from tests.audit.tampering import copy_of, messages, tamper


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    return tmp_path / "config/evidence-store/signing-key.pem"


@pytest.fixture
def kept(store, tmp_path):
    store.authority("shop.example", tier="official")
    store.checkpoint(path := tmp_path / "kept")
    return path


def test_it_works_with_no_options_and_says_whose_key_signed(run, config, tmp_path):
    assert "It is new" in run("checkpoint", "-o", tmp_path / "kept").stdout
    assert stat.S_IMODE(config.stat().st_mode) == 0o600
    assert run("checkpoint").stdout == (tmp_path / "kept").read_text()
    run("authority", "add", "shop.example", "--tier", "official")
    assert "Good, by your own key" in run("verify", "--against", tmp_path / "kept").stdout
    config.unlink()
    assert "only against the key that it" in run("verify", "--against", tmp_path / "kept").stdout
    assert not config.exists()


def test_the_notes_are_those_of_the_specification():
    """The example of Go's x/mod/sumdb/note, which c2sp.org/signed-note describes."""
    verifier = "PeterNeumann+c74f20a3+ARpc2QcUPDhMQegwxbzhKqiBfsVkmqq/LDE4izWy10TW"
    assert notes.Verifier.parsed(verifier).id.hex() == "c74f20a3"
    key = Ed25519PrivateKey.generate()
    text, _, line = notes.sign(["a line"], "name", key).partition("\n\n")
    dash, name, signature = line.split()
    assert (dash, name) == ("—", "name")
    key.public_key().verify(b64decode(signature)[4:], f"{text}\n".encode())


def test_every_edit_of_a_note_is_refused(kept):
    note = kept.read_bytes()
    for at in range(len(note)):
        for put in (bytes([note[at] ^ 1]), b"", note[at : at + 1] * 2):
            with pytest.raises(notes.BadNoteError):
                checkpoints.opened(note[:at] + put + note[at + 1 :], None)


def test_an_edited_note_fails_the_command(run, kept):
    kept.write_text(kept.read_text().replace("\n2\n", "\n1\n"))
    assert "does not match its signature" in run("verify", "--against", kept, status=1).stdout


def test_a_witness_may_add_its_signature(store, kept):
    kept.write_text(f"{kept.read_text()}— witness.example AAAAAAAA\n")
    assert store.verify(against=kept).ok


def test_a_note_by_another_key_needs_that_key_named(store, kept, tmp_path, monkeypatch):
    made = store.checkpoint(kept, key=tmp_path / "other.pem")
    assert f"was signed by {made.key}" in messages(store.verify(against=kept))
    (tmp_path / "public").write_text(f"{made.key}\n")
    for key in (made.key, tmp_path / "public", made.key_file):
        assert store.verify(against=kept, key=key).checkpoint.trust == "named"
    monkeypatch.setenv("EVIDENCE_KEY", str(made.key_file))
    assert store.verify(against=kept).ok


def test_a_shortened_history_shows_against_a_checkpoint(store, kept):
    tamper(store, "DELETE FROM record.authorities; DELETE FROM record.ledger WHERE seq = 2")
    assert store.verify().ok
    assert "shortened" in messages(store.verify(against=kept))
    store.authority("shop.example", tier="original")
    assert "rewritten" in messages(store.verify(against=kept))


def test_another_stores_checkpoint_is_named(store, kept, tmp_path):
    other = copy_of(store, tmp_path / "other")
    tamper(other, "UPDATE record.format SET store_id = 'other'")
    assert "and this is other" in messages(other.verify(against=kept))


def test_a_ledger_with_a_hole_is_not_signed(store, kept):
    tamper(store, "DELETE FROM record.ledger WHERE seq = 1")
    with pytest.raises(StoreError, match="Run `verify`"):
        store.checkpoint()


def test_bad_input_names_its_fix(run, store, kept, tmp_path):
    for words, fix in [
        (["checkpoint", "--key", store.path / "key.pem"], "inside the store"),
        (["checkpoint", "--key", kept], "not an Ed25519 private key"),
        (["checkpoint", "-o", tmp_path], "is a folder"),
        (["checkpoint", "-o", store.path / "evidence.duckdb"], "own database"),
        (["checkpoint", "--tsa", "https://tsa.example"], "with -o"),
        (["checkpoint", "-o", kept, "--tsa", "tsa"], "not an authority's URL"),
        (["verify", "--against", tmp_path / "none"], "checkpoint -o FILE"),
        (["verify", "--against", kept, "--key", "none"], "neither a file nor"),
        (["verify", "--key", kept], "--against"),
    ]:
        assert fix in run(*words, status=2).stderr


def test_the_documents_example_is_the_recipe():
    document = (Path(__file__).parents[2] / "docs/storage.md").read_text(encoding="utf-8")
    record, expected = re.search(r'^(\{"actor".*)\n(\w{64})$', document, re.MULTILINE).groups()
    entry = json.loads(record)
    assert digest(entry, entry.pop("rows")) == sha256(record.encode()) == expected
