"""WARC records and WACZ files, written byte by byte so that a test can get them wrong."""

import base64
import gzip
import hashlib
import io
import json
import zipfile

from evidence_store.models.captures import Capture

URL = "https://shop.example/terms"
PAGE = b"<p>Refunds take 30 days.</p>"
PACKINGS = {
    "plain": b"".join,
    "by record": lambda records: b"".join(map(gzip.compress, records)),
    "whole": lambda records: gzip.compress(b"".join(records)),
}


def record(block, kind="response", url=URL, **fields):
    named = {"Type": kind, "Target_URI": url, "Date": "2026-03-01T09:30:00Z"} | fields
    lines = [f"WARC-{name.replace('_', '-')}: {value}" for name, value in named.items() if value]
    head = "\r\n".join(["WARC/1.1", *lines, f"Content-Length: {len(block)}"])
    return head.encode() + b"\r\n\r\n" + block + b"\r\n\r\n"


def http(body=PAGE, *headers, status="200 OK"):
    return "\r\n".join([f"HTTP/1.1 {status}", *headers, "", ""]).encode() + body


def chunked(body):
    pieces = [body[:5], body[5:], b""]
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in pieces)


def bodies_of(results):
    return [result.body if isinstance(result, Capture) else "error" for result in results]


def sha1(data):
    return f"sha1:{base64.b32encode(hashlib.sha1(data).digest()).decode()}"


def sha256(data):
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def digested(body=PAGE, **fields):
    block = http(body, "Content-Type: text/html")
    return record(block, Block_Digest=sha1(block), Payload_Digest=sha1(body), **fields)


def wacz_members(archives):
    resources = [{"path": path, "hash": sha256(data)} for path, data in archives.items()]
    manifest = json.dumps({"profile": "data-package", "resources": resources}).encode()
    digest = json.dumps({"path": "datapackage.json", "hash": sha256(manifest)}).encode()
    return archives | {"datapackage.json": manifest, "datapackage-digest.json": digest}


def zip_of(members, method=zipfile.ZIP_STORED):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return output.getvalue()


def wacz(archives, method=zipfile.ZIP_STORED):
    return zip_of(wacz_members(archives), method)
