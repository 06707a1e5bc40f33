"""docs/limits.md is true, and past each limit a capped process refuses and says why."""

import gzip
import json
import re
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import pytest

from evidence_store.answers import drafts, markdown
from evidence_store.audit.bundles import checking
from evidence_store.claims.citing import MOST_QUOTES
from evidence_store.formats import record_streams, text_files, url_lists, wacz
from evidence_store.index.find import MOST_HITS
from evidence_store.index.matching import LONGEST_PREFIX
from evidence_store.intake import files
from evidence_store.pages.locate import LONGEST_QUOTE
from evidence_store.reading import limits
from evidence_store.web import bodies, fetching, heads, visit
from evidence_store.web.browser import limits as browser_limits
from tests.support.office import docx
from tests.support.pages import URL, page, see, warc
from tests.support.reading import pdf
from tests.support.server import Reply, redirect

pytestmark = pytest.mark.slow

MIB = 1 << 20
STATED = {
    "A file for `ingest`": {files.MAX_FILE_BYTES},
    "One response": {files.MAX_PAYLOAD_BYTES},
    "The headers of a WARC record": {record_streams.MAX_HEAD_BYTES},
    "A WACZ's `datapackage.json`": {wacz.MAX_MANIFEST_BYTES},
    "Its archives, unzipped": {wacz.MAX_GROWTH},
    "The same, for those": {wacz.MAX_PACKED_GROWTH},
    "WACZ files, one inside": {wacz.MAX_DEPTH},
    "An invoice": {text_files.MAX_BYTES},
    "Rows above": {text_files.MOST_TITLE_ROWS},
    "A line in a list": {url_lists.LONGEST_LINE},
    "A quote or a claim": {LONGEST_QUOTE},
    "Quotes in one": {MOST_QUOTES},
    "An answer": {drafts.MOST_CHARACTERS},
    "Its sentences": {drafts.MOST_CLAIMS},
    "Its nested blocks": {markdown.MAX_NESTING},
    "A bundle": {checking._MOST_BYTES},
    "Hits": {MOST_HITS},
    "Its `--url-prefix`": {LONGEST_PREFIX},
    "`--timeout`": {fetching.MAX_TIMEOUT_SECONDS},
    "A body": {bodies.MAX_BODY_BYTES, limits.MAX_BODY_BYTES},
    "Content encodings": {bodies.MAX_ENCODINGS},
    "Redirects": {visit.MAX_REDIRECTS},
    "The headers of a response": {heads.MAX_HEAD_BYTES},
    "Requests": {browser_limits.MAX_REQUESTS},
    "Bytes sent": {browser_limits.MAX_LOADED_BYTES},
    "Nodes": {browser_limits.MAX_NODES},
    "Memory of the browser": {browser_limits.MAX_MEMORY_BYTES},
    "Times that scrolling": {browser_limits.MAX_SCROLLS},
    "Time to copy": {browser_limits.COPYING_SECONDS},
    "Height of the screenshot": {browser_limits.SCREENSHOT_HEIGHT},
    "A saved page": {limits.MAX_BODY_BYTES},
    "All streams": {limits.MAX_PDF_BYTES},
    "PDF pages": {limits.MAX_PDF_PAGES},
    "Files in a DOCX": {limits.MAX_ZIP_ENTRIES},
    "One part of it": {limits.MAX_BODY_BYTES},
    "All its parts": {limits.MAX_UNPACKED_BYTES},
    "Cells in a workbook": {limits.MAX_CELLS},
    "Tags of HTML": {limits.MAX_TAGS},
    "Nested XML": {limits.MAX_XML_NESTING},
    "Lines of plain text": {limits.MAX_LINES},
    "Lines of Markdown": {limits.MAX_MARKDOWN_LINES},
    "Nested HTML": {limits.MAX_NESTING},
    "Nested Markdown": {limits.MAX_MARKDOWN_NESTING},
    "Table columns": {limits.MAX_TABLE_COLUMNS},
    "Blocks": {limits.MAX_BLOCKS},
    "Characters": {limits.MAX_CHARACTERS},
}
# A guard against a runaway, far above what any of these needs. RLIMIT_AS would count the address
# space that each of DuckDB's threads reserves and never uses.
CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
from evidence_store.cli import main
main()
"""


def test_the_page_states_the_constants():
    text = (Path(__file__).parents[1] / "docs/limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (.+) \| ([\d,]+) ?(\w*) \|$", text.partition("## Growth")[0], re.M)
    units = {"KiB": 1 << 10, "MiB": MIB, "GiB": 1 << 30}
    for (what, number, unit), (start, constants) in zip(rows, STATED.items(), strict=True):
        assert what.startswith(start)
        assert constants == {int(number.replace(",", "")) * units.get(unit, 1)}, what


@pytest.fixture
def capped(store, tmp_path):
    if sys.platform != "linux":
        pytest.skip("only Linux enforces a cap on a process's memory")

    def run(*words, status):
        command = [sys.executable, "-c", CAPPED, "--json", "--store", store.path, *words]
        done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
        assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stderr
        return json.loads(done.stdout)

    return run


def gzip_bomb(mebibytes, start=b""):
    return gzip.compress(start) + gzip.compress(b" " * MIB) * mebibytes


def deflate_bomb(mebibytes):
    """After a full flush each piece stands alone, so one can be repeated."""
    packer = zlib.compressobj()
    first, piece = (packer.compress(b" " * MIB) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    return first + piece * (mebibytes - 1) + b"\x03\x00\0\0\0\0"


def deflated_pdf(*streams):
    body = pdf(*(stream.decode("latin-1") for stream in streams))
    return body.replace(b"<</Length", b"<</Filter/FlateDecode/Length")


def test_files_past_a_limit_are_refused_and_the_rest_goes_in(capped, tmp_path):
    sound = warc((URL, "2026-01-10", page()))
    cases = {
        "a.json.gz": (gzip_bomb(4096, b"["), "more than 512 MiB"),
        "b.json.gz": (gzip_bomb(4096, b"{"), "more than 512 MiB"),
        "c.json.gz": (gzip_bomb(64, b"[1]"), "limit of 64 MiB"),
        "d.json": (b"[" * MIB, "nested too deeply"),
        "e.warc": (b"WARC/1.0\r\n" + b"A: b\r\n" * 50_000 + sound, "limit of 256 KiB"),
    }
    for name, (content, _) in cases.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "deep.json").write_text('{"a": ' * 901 + "1" + "}" * 901)
    taken = capped("ingest", *cases, "deep.json", status=2)
    for failure, (_, message) in zip(taken["failures"], cases.values(), strict=True):
        assert message in failure["message"]
    assert (len(taken["snapshots"]), len(taken["calls"])) == (1, 1)


@pytest.mark.parametrize(
    ("words", "content", "message"),
    [
        (["costs", "--invoice", "file"], None, "limit of 64 MiB"),
        (["costs", "--rates", "file"], None, "limit of 64 MiB"),
        (["fetch", "--list", "file"], None, "limit of 64 MiB"),
        (["ingest", "file", "--request", "file"], None, "limit of 64 MiB"),
        (["costs", "--invoice", "file"], "Title\n" * 21 + "amount\n1", "first 21 rows"),
        (["fetch", "--list", "file"], "a" * 100_001, "100,000 characters"),
        (["check", "file"], "Yes. " * 200_001, "1,000,000 characters"),
        (["check", "file"], "It is free. " * 1001, "1,000 sentences"),
        (["check", "file"], "It is.\n\n" + "- " * 16 + "It is not.", "more than 30 blocks"),
        (["govern", "a" * 20_001], "", "limit is 20,000"),
        (["locate", "a" * 20_001, "--url", URL], "", "limit is 20,000"),
        (["find", "terms", "--url-prefix", URL + "a" * 999], "", "500 characters"),
        (["find", "terms", "--limit", "1001"], "", "first 1,000"),
    ],
    ids=lambda value: " ".join(value)[:20] if isinstance(value, list) else "",
)
def test_an_argument_past_a_limit_is_refused(store, capped, tmp_path, words, content, message):
    see(store, "2026-01-10", page())
    with (tmp_path / "file").open("w") as file:
        file.truncate(4 << 30) if content is None else file.write(content)
    assert message in capped(*words, status=2)["error"]["message"]


def test_a_bundle_that_unpacks_past_the_limit_is_refused(capped, tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w") as archive:
        archive.writestr("manifest", "")
        archive.getinfo("manifest").file_size = 3 << 30
    assert "more than 1 G" in capped("verify", "bomb.zip", status=2)["error"]["message"]


def test_a_fetch_past_a_limit_is_a_snapshot_that_says_so(capped, server):
    server.routes |= {f"/hop{n}": redirect(f"/hop{n + 1}") for n in range(12)} | {
        "/long": Reply(b" " * (64 * MIB + 1)),
        "/bomb": Reply(gzip_bomb(4096), headers={"Content-Encoding": "gzip"}),
        "/onion": Reply(b"x", headers={"Content-Encoding": "gzip, gzip, gzip, gzip"}),
    }
    reasons = {"/hop0": "10 times", "/long": "64 MiB", "/bomb": "64 MiB", "/onion": "3 times"}
    fetch = ["fetch", "--allow-private", *map(server.url, reasons)]
    for snapshot, reason in zip(
        capped(*fetch, status=3)["snapshots"], reasons.values(), strict=True
    ):
        assert (snapshot["quality"], snapshot["sha256"]) == ("unreachable", None)
        assert reason in snapshot["reason"]
    assert "3,600" in capped(*fetch, "--timeout", "3601", status=2)["error"]["message"]


@pytest.mark.parametrize(
    ("name", "make", "unit"),
    [
        ("a.html", lambda: b" " * (64 * MIB + 1), "bytes in a body"),
        ("a.pdf", lambda: deflated_pdf(deflate_bomb(4096)), "bytes in a PDF stream"),
        ("a.pdf", lambda: deflated_pdf(*[deflate_bomb(63)] * 99), "bytes in a PDF's streams"),
        ("a.pdf", lambda: pdf(*[""] * 5001), "PDF pages"),
        ("a.html", lambda: b"<p>a" * 16 * MIB, "HTML tags"),
        ("a.docx", lambda: docx(" " * 64 * MIB), "bytes in one part of a zip, unpacked"),
        ("a.xml", lambda: b"<a>" + b"<b/>" * 15 * MIB, "XML tags"),
        ("a.txt", lambda: b"a\n" * 32 * MIB, "lines"),
        ("a.md", lambda: b"- a\n" * 16 * MIB, "lines of Markdown"),
        ("a.html", lambda: b"<div>" * MIB, "nested elements"),
        ("a.json", lambda: b"[" * MIB, "nested values"),
        ("a.md", lambda: b"> " * 9999 + b"a", "nested blocks"),
        ("a.html", lambda: b"<table><tr>" + b"<th colspan=900>a" * 9999, "table columns"),
        ("a.json", lambda: b"[" + b"1," * MIB + b"1]", "blocks"),
        ("a.json", lambda: json.dumps({"a" * MIB: [1] * 9999}).encode(), "characters of text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_page_past_a_limit_is_kept_and_not_read(capped, tmp_path, name, make, unit):
    (tmp_path / name).write_bytes(make())
    [snapshot] = capped("ingest", name, "--url", URL, status=0)["snapshots"]
    assert snapshot["quality"] == "error" and snapshot["sha256"]
    assert re.fullmatch(rf"past the limit of [\d,]+ {unit}", snapshot["reason"])
