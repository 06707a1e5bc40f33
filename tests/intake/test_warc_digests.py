import base64
import gzip
import hashlib
import io
import shutil
import subprocess

import pytest

from evidence_store.errors import InputError
from evidence_store.formats.warc import read_warc
from tests.support.archive_files import (
    PACKINGS,
    PAGE,
    URL,
    bodies_of,
    chunked,
    digested,
    http,
    record,
    sha1,
)
from tests.support.pages import ingest, page, warc
from tests.support.server import Reply, redirect

ZIPPED = gzip.compress(PAGE)
SPELLINGS = {
    "hex": bytes.hex,
    "HEX": lambda raw: raw.hex().upper(),
    "base32": lambda raw: base64.b32encode(raw).decode(),
    "bare base32": lambda raw: base64.b32encode(raw).decode().lower().rstrip("="),
    "base64": lambda raw: base64.b64encode(raw).decode(),
    "base64url": lambda raw: base64.urlsafe_b64encode(raw).decode().rstrip("="),
}


def read(data):
    return list(read_warc(io.BytesIO(data)))


def altered(data):
    assert b"30 days" in data
    return data.replace(b"30 days", b"90 days")


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
@pytest.mark.parametrize(
    ("label", "name"),
    [
        *[(f"{name}:", name) for name in ("md5", "sha1", "sha256", "sha512")],
        ("SHA-256:", "sha256"),
        ("sha3-256:", "sha3_256"),
        ("urn:sha1:", "sha1"),
        ("", "sha1"),
    ],
)
def test_either_digest_in_any_spelling_tells_an_altered_record(label, name, spell):
    for field, data in [("Block_Digest", http()), ("Payload_Digest", PAGE)]:
        sound = record(http(), **{field: label + spell(hashlib.new(name, data).digest())})
        results = read(sound + altered(sound) + sound)
        assert bodies_of(results) == [PAGE, "error", PAGE]
        assert f"record 2 was skipped: its copy of {URL}" in str(results[1])


@pytest.mark.parametrize(
    "hashed", [chunked(ZIPPED), ZIPPED, PAGE], ids=["raw", "unchunked", "decoded"]
)
def test_a_payload_may_be_hashed_at_any_stage(hashed):
    headers = ["Transfer-Encoding: chunked", "Content-Encoding: gzip"]
    blocks = [http(chunked(body), *headers) for body in (ZIPPED, gzip.compress(altered(PAGE)))]
    data = b"".join(record(block, Payload_Digest=sha1(hashed)) for block in blocks)
    assert bodies_of(read(data)) == [PAGE, "error"]


def test_an_altered_status_is_told_by_the_block_digest():
    assert bodies_of(read(digested().replace(b"200 OK", b"410 OK"))) == ["error"]


def test_a_new_block_digest_does_not_cover_for_an_old_payload_digest():
    block = altered(http())
    data = record(block, Block_Digest=sha1(block), Payload_Digest=sha1(PAGE))
    assert bodies_of(read(data)) == ["error"]


@pytest.mark.parametrize(
    "sound",
    [
        record(http(), Payload_Digest="blake3:" + "0" * 64),
        record(http(), Payload_Digest="sha1:-"),
        record(http(b"<p>"), Payload_Digest=sha1(PAGE), Truncated="length"),
        record(http(b""), "revisit", Payload_Digest=sha1(PAGE), Block_Digest=sha1(b"")),
        record(PAGE, "resource", Payload_Digest=sha1(PAGE)),
        record(http(http(), status="103 Early Hints"), Payload_Digest=sha1(http())),
    ],
)
def test_these_raise_no_alarm(sound):
    (capture,) = read(sound)
    assert capture.url == URL


@pytest.mark.parametrize("pack", PACKINGS.values(), ids=PACKINGS)
def test_an_altered_record_backs_nothing_and_the_others_go_in(store, run, pack):
    first = altered(warc((URL, "2026-01-10", page("Refunds take 30 days."))))
    repeat = record(b"", "revisit", Refers_To_Date="2026-01-10T12:00:00Z")
    other = warc((f"{URL}/delivery", "2026-01-10", page("Delivery is free.")))

    taken = run.json("ingest", "-", input=pack([first, repeat, other]), status=2)

    assert [snapshot["url"] for snapshot in taken["snapshots"]] == [f"{URL}/delivery"]
    assert "altered" in taken["failures"][0]["message"]
    assert store.govern("Refunds take 90 days.").verdict != "verified"
    assert store.govern("Delivery is free.").verdict == "verified"


def test_our_own_export_raises_no_alarm(demo_store, tmp_path):
    ingest(demo_store, warc((URL, "2026-01-10", page(), 200, {"ETag": '"é ü"'})))
    demo_store.export(warc=tmp_path / "out.warc")
    data = (tmp_path / "out.warc").read_bytes()
    assert b"WARC-Block-Digest" in data
    assert {type(found).__name__ for found in read(data)} == {"Capture"}


def test_no_real_file_raises_an_alarm(data):
    results = [found for path in data.rglob("*.warc*") for found in read(path.read_bytes())]
    assert len(results) > 300
    assert [found for found in results if isinstance(found, InputError)] == []


@pytest.mark.skipif(not shutil.which("wget"), reason="needs wget")
def test_wgets_files_pass_until_they_are_altered(server, tmp_path):
    close = ["Connection: close", "Transfer-Encoding: chunked"]
    server.routes |= {
        "/plain": Reply(PAGE),
        "/chunked": [http(chunked(PAGE), *close)],
        "/zipped": [http(chunked(ZIPPED), *close, "Content-Encoding: gzip")],
        "/moved": redirect("/plain"),
    }

    def wget(name, *options):
        fixed = ["--no-config", "--no-proxy", "-q", "-O", "page", "--no-warc-compression"]
        urls = map(server.url, [*server.routes, "/missing"])
        subprocess.run(["wget", *fixed, f"--warc-file={name}", *options, *urls], cwd=tmp_path)
        return (tmp_path / f"{name}.warc").read_bytes()

    first = wget("first", "--warc-cdx", "--compression=auto")
    assert bodies_of(read(first)) == [PAGE, PAGE, PAGE, b"", PAGE, b"Not found"]
    assert bodies_of(read(altered(first))) == ["error", "error", PAGE, b"", "error", b"Not found"]
    assert all(found.revisit for found in read(wget("again", "--warc-dedup=first.cdx"))[:3])
