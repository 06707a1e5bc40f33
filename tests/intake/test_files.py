"""`ingest`, on files as people really have them."""

import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evidence_store import Store
from evidence_store.intake.files import Context, arrivals
from tests.support.commands import Runner
from tests.support.office import zipped
from tests.support.pages import URL, page, warc

RESPONSE = {"requestId": "made-up", "results": [{"id": URL, "url": URL, "title": "Café"}]}
TEXT = json.dumps(RESPONSE, indent=2, ensure_ascii=False)


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        f"[{TEXT}]".encode(),
        f"\n{json.dumps(RESPONSE)}\n\n".encode(),
        gzip.compress(TEXT.encode(), mtime=0),
        json.dumps({"provider": "exa", "status": 200, "response": RESPONSE}).encode(),
        f"HTTP/2 200\r\ncontent-type: application/json\r\n\r\n{TEXT}".encode(),
    ],
    ids=["plain", "bom", "powershell", "array", "lines", "gzip", "envelope", "curl"],
)
@pytest.mark.parametrize("way", ["file", "stdin"])
def test_a_response_reads_alike_however_it_was_saved(store, run, tmp_path, content, way):
    (path := tmp_path / 'l\'été "1".json').write_bytes(content)
    [call] = run.json("ingest", path if way == "file" else "-", input=content)["calls"]
    assert (call["provider"], call["outcome"]) == ("exa", "ok")
    assert store.sql("SELECT url, title FROM leads") == [{"url": URL, "title": "Café"}]


def test_one_bad_file_does_not_sink_a_folder(store, run, tmp_path):
    (folder := tmp_path / "in" / "deeper").mkdir(parents=True)
    (folder / "a.json").write_text(TEXT[:-9], encoding="utf-8")
    (folder / "b.json").write_text(TEXT, encoding="utf-8")
    (folder / "c.json").write_text('{"no": "known shape"}')
    (folder / "d.html").write_text(page())
    whole = warc((URL, "2026-01-10", page()), (URL, "2026-02-10", page("More.")))
    (folder / "e.warc").write_bytes(whole[:-60])
    taken = run.json("ingest", folder.parent, tmp_path / "missing.json", status=2)
    assert [call["outcome"] for call in taken["calls"]] == ["ok", "unparsed"]
    assert len(taken["snapshots"]) == 1
    messages = [failure["message"] for failure in taken["failures"]]
    for message, cause in zip(messages, ["cut short", "--url", "byte", "No such"], strict=True):
        assert cause in message
    assert store.sql("SELECT payload FROM calls WHERE outcome = 'unparsed'") == [
        {"payload": b'{"no": "known shape"}'}
    ]


def test_one_bad_line_does_not_sink_json_lines(store, tmp_path):
    lines = [json.dumps(RESPONSE | {"requestId": str(n)}) for n in range(3)]
    text = "\r\n".join([lines[0], "", lines[1][:-5], lines[2]])
    (path := tmp_path / "calls.jsonl").write_text(text, encoding="utf-8-sig", newline="")
    [failure] = store.ingest(path).failures
    assert "at line 3," in failure.message
    assert [
        row["payload"].decode() for row in store.sql("FROM calls ORDER BY request_id")
    ] == lines[::2]


def test_options_fill_in_what_a_response_does_not_say(store, run, tmp_path):
    (response := tmp_path / "response.json").write_text(TEXT, encoding="utf-8")
    (request := tmp_path / "request.json").write_text('{"query": "cafés"}', encoding="utf-8")
    said = ["--request", request, "--status", "200", "--retrieved-at", "1 March 2026 09:30"]
    assert "Added 0 snapshots and 1 call." in run("ingest", response, *said).stdout
    assert "1 already held" in run("ingest", response, *said).stdout
    assert run.json("sql", "SELECT query, http_status, retrieved_at FROM calls") == [
        {"query": "cafés", "http_status": 200, "retrieved_at": "2026-03-01T09:30:00Z"}
    ]


def test_a_long_run_reports_its_progress_and_can_use_several_processes(store, tmp_path):
    captures = [(f"{URL}/{n}", "2026-01-10", page(f"Clause {n} applies.")) for n in range(20)]
    (path := tmp_path / "many.warc").write_bytes(warc(*captures))
    done = []
    store.ingest(path, jobs=2, progress=lambda count, _: done.append(count))
    assert (done == sorted(done), set(done)) == (True, set(range(1, 21)))


@pytest.mark.parametrize("sent", ["", '{"query": "q",}', '```json\n{"query": "q"}\n```'])
def test_a_broken_request_is_refused(run, tmp_path, sent):
    (request := tmp_path / "request.json").write_text(sent)
    assert "not valid JSON" in run("ingest", "-", "--request", request, input=TEXT, status=2).stderr


def test_a_zip_is_named_as_such(run):
    assert "Unpack it" in run("ingest", "-", input=zipped({"a.json": TEXT}), status=2).stderr
    assert "cut short" in run("ingest", "-", input=b"PK\x03\x04", status=2).stderr


def test_an_empty_file_is_not_taken_for_a_response(run):
    assert "Save or export it again" in run("ingest", "-", input=b"\r\n", status=2).stderr


@given(
    count=st.integers(1, 4),
    indent=st.sampled_from([None, 1]),
    between=st.sampled_from(["\n", "\r\n", " \n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    pack=st.sampled_from([bytes, gzip.compress]),
)
def test_any_run_of_responses_gives_each_of_them(
    tmp_path_factory, count, indent, between, encoding, pack
):
    responses = [RESPONSE | {"requestId": str(n)} for n in range(count)]
    text = between.join(json.dumps(r, indent=indent, ensure_ascii=False) for r in responses)
    path = tmp_path_factory.getbasetemp() / "responses"
    path.write_bytes(pack(text.encode(encoding)))
    found = arrivals([path], Context(None, None, {}), path.parent)
    assert [json.loads(exchange.payload) for exchange in found] == responses


def test_a_store_and_its_files_may_have_any_name(tmp_path):
    (folder := tmp_path / "l'été [1]; %41 $a").mkdir()
    (folder / "Conditions d'été.html").write_text(page("Refunds take 30 days."))
    run = Runner(Store(folder / "my store's"))
    run("ingest", *folder.glob("*.html"), "--url", URL, "--fetched-at", "1 March 2026")
    assert run.json("govern", "Refunds take 30 days.")["verdict"] == "verified"
    assert run.json("verify")["ok"]


def test_an_argument_that_is_not_utf_8_is_storable(store, run):
    run("ingest", "-", "--account", "caf\udce9", input=TEXT)
    assert store.sql("SELECT account FROM calls") == [{"account": "caf\ufffd"}]


def test_a_log_in_a_folder_is_passed_over_unless_it_is_named(store, run, tmp_path):
    (folder := tmp_path / "crawl").mkdir()
    (folder / "labels.jsonl").write_text('{"label": "a"}\n{"label": "b"}\n')
    (folder / "calls.jsonl").write_text('{"a": 1}\n{"requestId": "made-up", "results": []}\n')
    assert "labels.jsonl: Its lines are no provider's" in run("ingest", folder).stderr
    assert len(store.sql("FROM calls")) == 2
    assert len(store.ingest(folder / "labels.jsonl").calls) == 2
