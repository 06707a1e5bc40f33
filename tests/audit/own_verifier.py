"""A verifier of bundles by docs/bundles.md alone. It uses nothing of evidence_store's."""

import html
import json
import re
import zipfile
from base64 import b64decode
from hashlib import sha256

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from warcio.archiveiterator import ArchiveIterator

URN = "urn:evidence-store:"


def canonical(value):
    return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode()


def opened(note, key):
    text, signatures = note.rsplit(b"\n\n", 1)
    public = Ed25519PublicKey.from_public_bytes(b64decode(key.split("+", 2)[2])[1:])
    public.verify(b64decode(signatures.split()[2])[4:], text + b"\n")
    return text.decode().split("\n")[:-1]


def root_of(node, index, size, proof):
    last = size - 1
    for sibling in map(b64decode, proof):
        while index == last and index % 2 == 0 and index:
            index, last = index // 2, last // 2
        node = sha256(b"\x01" + (sibling + node if index % 2 else node + sibling)).digest()
        index, last = index // 2, last // 2
    return node if last == 0 else None


def squeezed(text):
    return re.sub(r"[\s|]", "", text)


def verify(path, key):
    """Return the quotes, or raise."""
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
        with archive.open("pages.warc") as warc:
            pages = {
                r.rec_headers["WARC-Record-ID"]: r.raw_stream.read() for r in ArchiveIterator(warc)
            }
    form, *listed = opened(files.pop("manifest"), key)
    assert form == "evidence-store bundle 1"
    assert listed == [f"{sha256(files[name]).hexdigest()}  {name}" for name in sorted(files)]
    _, size, root = opened(files["checkpoint"], key)

    records, readings = {}, set()
    for line in map(json.loads, files["records.jsonl"].splitlines()):
        record = line["record"]
        assert sha256(canonical(record)).hexdigest() == line["digest"]
        leaf = {name: record[name] for name in ("actor", "kind", "recorded_at", "seq", "write_end")}
        node = sha256(b"\x00" + canonical(leaf | {"digest": line["digest"]})).digest()
        assert root_of(node, record["seq"] - 1, int(size), line["proof"]) == b64decode(root)
        records[URN + record.get("id", "")] = rows = record["rows"]
        readings |= {(URN + r["snapshot_id"], URN + r["text_id"]) for r in rows.get("readings", [])}

    quotes = set()
    for target in (item["target"] for item in json.loads(files["annotations.json"])["items"]):
        snapshot, text, (quote, place) = (
            target["state"]["cached"],
            target["scope"],
            target["selector"],
        )
        body = pages[f"<{snapshot}>"]
        assert sha256(body).hexdigest() == records[snapshot]["snapshots"][0]["sha256"]
        assert (snapshot, text) in readings
        whole = "\n".join(block["text"] for block in records[text]["blocks"] if "start" in block)
        assert whole[place["start"] : place["end"]] == quote["exact"]
        assert squeezed(quote["exact"]) in squeezed(
            html.unescape(re.sub("<[^>]*>", "", body.decode()))
        )
        quotes.add(quote["exact"])
    return quotes
