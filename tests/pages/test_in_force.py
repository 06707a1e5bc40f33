"""The version in force, beside the copy that was seen."""

import asyncio

import pytest
from evidence_store.cli.mcp.serving import server
from evidence_store.cli.mcp.tools import Permissions

from evidence_store import InputError, QuoteRefusedError
from tests.support.mcp import Agent
from tests.support.pages import URL, page, see

WORDINGS = {
    1: "We will not use your notes to train models.",
    2: "We may use your notes to train models.",
    3: "We sell your notes to those who train models.",
}
OLD, NEW = WORDINGS[1], WORDINGS[2]
NOTICE = "2026-02-15"


@pytest.fixture(scope="module")
def held(new_store):
    """Version 2 is announced, version 3 is seen after its start, and then the page goes."""
    store = new_store()
    see(store, "2026-01-10", page(OLD, effective="20 January 2026"))
    see(store, "2026-02-10", page(NEW, effective="1 March 2026"))
    see(store, "2026-04-10", page(WORDINGS[3], effective="1 April 2026"))
    see(store, "2026-05-10", "Not found", status=404)
    see(store, "2026-06-10", page(WORDINGS[3], effective="1 April 2026"))
    store.supersede(URL, by="https://shop.example/new", from_="2026-07-01")
    return store


@pytest.mark.parametrize(
    ("day", "seen", "version", "why"),
    [
        ("2026-01-01", None, None, "first seen"),
        ("2026-01-15", 1, None, "none had taken effect"),
        ("2026-01-25", 1, 1, None),
        (NOTICE, 2, 1, "Version 1 was"),
        ("2026-03-01", 2, 2, None),
        ("2026-04-05", 2, 3, "Version 3 was"),
        ("2026-05-20", 3, None, "gone"),
        ("2026-06-20", 3, 3, None),
        ("2026-07-20", 3, None, "replaced"),
    ],
)
def test_every_way_of_reading_agrees(held, day, seen, version, why):
    rows = held.sql("FROM blocks_in_force(as_of := $day) WHERE text LIKE '%train%'", {"day": day})
    wanted = [(version, WORDINGS[version])] if version else []
    assert [(row["version"], row["text"]) for row in rows] == wanted
    hits = held.find("train", as_of=day, in_force=True).hits
    assert [(hit.version, hit.quote) for hit in hits if hit.in_force] == wanted
    assert len(hits) == len(wanted)
    [row] = held.find("train", as_of=day, in_force=True, per_source=True).sources
    assert (row.version, row.status) == (version, "match" if version else "no_snapshot")
    located = held.locate(WORDINGS[version or 1], url=URL, as_of=day, in_force=True)
    assert located.status == ("present" if version else "no_snapshot")
    for read in (held.text, held.read):
        if version:
            assert WORDINGS[version] in read(URL, as_of=day, in_force=True).text
        else:
            with pytest.raises(InputError, match=why):
                read(URL, as_of=day, in_force=True)

    for shown in (
        [
            held.text(URL, as_of=day),
            held.read(URL, as_of=day),
            held.locate(WORDINGS[seen], url=URL, as_of=day),
            held.find("train", as_of=day).hits[0],
            held.find("train", as_of=day, per_source=True).sources[0],
        ]
        if seen
        else []
    ):
        assert (shown.in_force, shown.version_in_force) == (seen == version, version)
        assert why in shown.in_force_note if why else shown.in_force_note is None


def test_a_hit_has_the_governing_date_and_not_a_stale_date_line(store, run):
    see(store, "2026-01-10", page(OLD, effective="1 January 2026"))
    see(store, "2026-03-10", page(NEW, effective="1 January 2026"))
    said = run("find", "train models", "--in-force").stdout
    assert "version 2, from 2026-03-10" in said and "2026-01-01" not in said
    agent = Agent(store, brief=True)
    [hit] = agent("find", text="train models", in_force=True)["hits"]
    assert hit["since"].startswith("2026-03-10") and "2026-01-01" not in str(hit)


def test_citing_and_the_line_for_people(store, run):
    see(store, "2026-01-10", page(OLD))
    see(store, "2026-02-10", page(NEW, effective="1 March 2026"))
    for words in (
        ("text", URL),
        ("read", URL),
        ("find", "train"),
        ("find", "train", "--per-source"),
        ("locate", "your notes", "--url", URL),
        ("cite", "They use notes.", "--url", URL, "--quote", "use your notes"),
    ):
        assert "not in force on 2026-02-15" in run(*words, "--as-of", NOTICE).output
        assert "not in force" not in run(*words, "--as-of", NOTICE, "--in-force").output

    asked = {"claim": OLD, "url": URL, "quote": OLD, "as_of": NOTICE, "in_force": True}
    cited = asyncio.run(server(store, Permissions()).call_tool("cite", asked)).structured_content
    assert (cited["counts"], cited["in_force"]) == (True, True)
    with pytest.raises(QuoteRefusedError, match="not in this version"):
        store.cite(**asked | {"quote": NEW})
    with pytest.raises(QuoteRefusedError, match="No version"):
        store.cite(**asked | {"as_of": "2026-01-01"})
