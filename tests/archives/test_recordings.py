"""The Wayback Machine's recorded answers, played back on loopback."""

import gzip
import re
from urllib.parse import parse_qsl, urlsplit

import pytest
import yaml

from evidence_store.models.mementos import Replay, time_of
from evidence_store.web.archives.fetching import fetch_memento
from evidence_store.web.archives.listing import Lister, Period
from evidence_store.web.archives.session import MissingError, Session
from evidence_store.web.client import Client
from tests.support.archive import AnyPath
from tests.support.pages import ingest
from tests.support.server import Reply

HOST = "https://web.archive.org"


def exchanges(data, name):
    text = (data / f"capture/wayback/{name}.yaml").read_text("utf-8")
    return [(e["request"]["uri"], e["response"]) for e in yaml.safe_load(text)["interactions"]]


def key(url):
    """The recordings asked for other page sizes than we do."""
    parts = urlsplit(url)
    is_listing = parts.path.startswith("/cdx")
    return dict(parse_qsl(parts.query)).get("resumeKey") if is_listing else parts[2:4]


@pytest.fixture
def play(data, server):
    def start(name):
        recorded = exchanges(data, name)
        replies = {key(url): response for url, response in recorded}

        def answer(request):
            response = replies[key(request.target)]
            headers = {name.lower(): values[0] for name, values in response["headers"].items()}
            for name in ("transfer-encoding", "content-length", "connection"):
                headers.pop(name, None)
            if "location" in headers:
                headers["location"] = headers["location"].replace(HOST, server.url(""), 1)
            return Reply(response["body"]["string"], response["status"]["code"], headers)

        server.routes = AnyPath(answer)
        session = Session(server.url("/web/"), Client.of(allow_private=True, delay=0), 30)
        return session, recorded[0][0].replace(HOST, server.url(""), 1)

    return start


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("get_memento", [("https://www.fws.gov/birds/", "20171124151315", 200)]),
        ("get_memento_target_window", [("https://www.fws.gov/birds/", "20171124151315", 200)]),
        (
            "get_memento_follows_historical_redirects",
            [
                ("https://www.epa.gov/climatechange", "20200201023757", 301),
                (
                    "https://www.epa.gov/sites/production/files/signpost/cc.html",
                    "20200201024405",
                    200,
                ),
            ],
        ),
        (
            "get_memento_works_on_archived_rate_limit_responses",
            [("http://www.reddit.com/r/PokemonGiveaway", "20150129034904", 429)],
        ),
    ],
)
def test_captures(play, pauses, name, expected):
    session, url = play(name)
    found = list(fetch_memento(Replay.of(url), session))
    assert [(c.url, c.fetched_at, c.http_status) for c in found] == [
        (url, time_of(stamp), status) for url, stamp, status in expected
    ]
    assert found[-1].body.lstrip().lower().startswith(b"<!doctype html>")
    assert not pauses


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("get_memento_raises_blocked_error", "does not give this page out"),
        ("get_memento_raises_no_memento_error", "no such capture"),
    ],
)
def test_answers_that_are_no_captures(play, name, why):
    session, url = play(name)
    [refusal] = fetch_memento(Replay.of(url), session)
    assert why in refusal.reason


def test_archived_redirects_in_a_loop_end(play):
    session, url = play("get_memento_raises_for_mementos_that_redirect_in_a_loop")
    assert [c.http_status for c in fetch_memento(Replay.of(url), session)] == [303, 302]


@pytest.mark.parametrize("name", ["search", "search_multipage", "search_with_date"])
def test_lists_are_read_to_their_ends(data, play, server, name):
    session, _ = play(name)
    pages = [
        gzip.decompress(reply["body"]["string"]).decode() for _, reply in exchanges(data, name)
    ]
    rows = set(re.findall(r"^\S+ (\d{14}) (\S+) \S+ \S+ (\S+)", "".join(pages), re.MULTILINE))
    found = Lister(session).captures("https://any.example/", Period())
    assert {(row.time, row.original, row.digest) for row in found} == {
        (time_of(stamp), url, digest) for stamp, url, digest in rows
    }
    assert len(server.requests) == len(pages)


def test_an_excluded_site(play):
    session, _ = play("search_raises_for_blocked_urls")
    with pytest.raises(MissingError, match="does not give this site out"):
        Lister(session).captures("https://nationalpost.com/health", Period())


def test_a_page_with_the_toolbar_is_the_same_version_as_its_bytes(store, data):
    (_, shown), (_, raw) = exchanges(data, "get_memento_with_mode")
    ingest(store, gzip.decompress(shown["body"]["string"]))
    url = "https://www.fws.gov/birds/"
    ingest(store, gzip.decompress(raw["body"]["string"]), url=url, fetched_at="2018-01-01")
    [version] = store.history(url).versions
    assert (version.first_seen, version.snapshots) == (time_of("20171124151315"), 2)
