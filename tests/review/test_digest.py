"""`diff`: its period, its matching and its digest."""

import base64
import hashlib

import lxml.html
import pytest

from evidence_store import InputError
from tests.support.pages import URL, page, see

ZOO = "https://zoo.example/terms"
KEEP, TRAIN = "We retain logs for 30 days.", "We are training models on public posts."


@pytest.fixture(scope="module")
def held(new_store):
    store = new_store()
    see(store, "2026-01-10", page("The mascot is Otter."))
    see(store, "2026-02-10", page("The mascot is Heron.", TRAIN))
    see(store, "2026-01-10", page("Feed no animal.", KEEP), url=ZOO)
    hostile = "Feed no &lt;script&gt;animal."
    see(store, "2026-03-10", page(hostile, KEEP.replace("30", "90")), url=ZOO)
    store.authority("zoo.example", tier="official", issuer="Zoo <i>Ltd</i>")
    store.cite(KEEP, url=ZOO, quote=KEEP, as_of="2026-01-10")
    store.ignore(URL, text=r"mascot is \w+", reason="It rotates")
    return store


@pytest.mark.parametrize(
    ("match", "urls"),
    [
        ("train OR retain", [URL, ZOO]),
        ("trained model", [URL]),
        ('"public posts" OR "days logs"', [URL]),
        ("etain log", [ZOO]),
        ("retain elephants", []),
    ],
)
def test_match_takes_the_syntax_of_find_or_any_part_of_the_text(held, match, urls):
    assert [revision.url for revision in held.diff(match=match).revisions] == urls


def test_until_takes_in_the_whole_day(held):
    assert [revision.url for revision in held.diff(until="2026-02-10").revisions] == [URL]
    with pytest.raises(InputError, match="before --since"):
        held.diff(since="2026-03-01", until="2026-02-01")


def test_the_digest_puts_claims_first_and_keeps_text_as_text(held, tmp_path):
    held.diff(since="2026-01-01", output=tmp_path / "digest.html")
    root = lxml.html.parse(tmp_path / "digest.html").getroot()
    assert [each.text_content() for each in root.cssselect("h2, h3")] == [
        *("Zoo <i>Ltd</i>", "Changes that touch a claim", "Other changes"),
        *("shop.example", "Changes", "Ignored as noise"),
    ]
    assert "Superseded" in root.cssselect(".digest-claim")[0].text_content()
    assert root.cssselect("script, i, [src]") == []
    [style] = root.cssselect("style")
    hashed = base64.b64encode(hashlib.sha256(style.text.encode()).digest()).decode()
    assert ".digest-change" in style.text
    assert hashed in root.cssselect("meta[http-equiv=Content-Security-Policy]")[0].get("content")


def test_a_quiet_period_has_a_digest_too(run, tmp_path):
    run("diff", "--until", "2020-01-01", "-o", tmp_path / "digest.html")
    assert "no such change" in (tmp_path / "digest.html").read_text("utf-8")
