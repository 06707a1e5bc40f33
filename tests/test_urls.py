import contextlib
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evidence_store.errors import InputError
from evidence_store.models.urls import has_credentials, normalise, source_url, web_url


@pytest.mark.parametrize(
    ("typed", "source"),
    [
        ("HTTPS://Shop.Example:443/a/../Terms#top", "https://shop.example/Terms"),
        ("https://app.example/#/terms#refunds", "https://app.example/#/terms"),
        ("https://app.example/#/terms:~:text=Refunds", "https://app.example/#/terms"),
        ("https://app.example/#!/a?utm_id=1&token=x", "https://app.example/#!/a?token=REDACTED"),
        (
            "https://app.example/#/access_token=secret",
            "https://app.example/#/access_token=REDACTED",
        ),
        ("https://app.example/#/a;token=secret/b", "https://app.example/#/a;token=REDACTED/b"),
        (f"https://app.example/#/cb?code={'x' * 32}", "https://app.example/#/cb?code=REDACTED"),
        ("https://app.example/#/", "https://app.example/"),
        ("https://app.example/api.json#/paths", "https://app.example/api.json"),
        (" shop.example/terms ", "https://shop.example/terms"),
        ("localhost:8000", "https://localhost:8000/"),
        ("https://bücher.example/ä", "https://xn--bcher-kva.example/%C3%A4"),
        ("https://shop.example/?b=2&utm_source=x&a=1", "https://shop.example/?b=2&a=1"),
        ("https://shop.example/?gclid=1", "https://shop.example/"),
        ("http://www.shop.example/a/?ref=main", "http://www.shop.example/a/?ref=main"),
    ],
)
def test_a_url_is_changed_as_little_as_will_do(typed, source):
    assert source_url(typed) == source


@pytest.mark.parametrize(
    ("url", "kept"),
    [
        ("https://ann:secret@shop.example/", ""),
        ("https://secret@shop.example/", ""),
        ("https://shop.example/?API_KEY=secret&page=2", "?API_KEY=REDACTED&page=2"),
        ("https://shop.example/?%74oken=secret", "?%74oken=REDACTED"),
        ("https://shop.example/?next=/a?token=secret", "?next=/a?token=REDACTED"),
        ("https://shop.example/?to=%3Fsig%3Dsecret%26n%3D1", "?to=%3Fsig%3DREDACTED%26n%3D1"),
    ],
)
def test_credentials_are_masked(url, kept):
    assert normalise(url) == f"https://shop.example/{kept}"
    assert has_credentials(url)
    assert not has_credentials(normalise(url))


@pytest.mark.parametrize(
    "url",
    [
        "ftp://ann:secret@shop.example/",
        "ann:secret@shop.example/terms",
        "https://ann:sec/ret@shop.example/",
        "https://[/?token=secret",
        "https://[/#access_token=secret",
        "https://shop.example/\ud800",
        "",
    ],
)
def test_a_refusal_quotes_no_secret(url):
    with pytest.raises(InputError, match="not a web address") as refusal:
        normalise(url)
    assert "sec" not in str(refusal.value)


PIECES = [*"/?&=#%@:. é", "%26", "%3F", "%3D", "token", "utm_id", "a"]


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_normalising_twice_changes_nothing(rest):
    once = normalise(f"https://shop.example/{rest}")
    assert normalise(once) == once


LABELS = st.lists(st.sampled_from([*"aZ0-.", "xn--", "0x", "example"]), max_size=6).map("".join)
PATHS = st.lists(st.sampled_from([*"/aZ0._~-", "/..", "/./", "%2e"]), max_size=6).map("".join)


@settings(max_examples=500)
@given(LABELS, st.sampled_from(["example", "1", "0x1", "Example", ""]), PATHS)
def test_a_url_that_skips_the_parser_is_what_the_parser_would_give(labels, last, path):
    url = f"https://{labels}.{last}/{path}"
    assert web_url(url) == web_url(url, base="https://other.example/")


def cases(data, name):
    listed = json.loads((data / "conformance/url" / name).read_bytes())
    return [case for case in listed if isinstance(case, dict)]


def test_the_whatwg_url_cases(data):
    """Only http(s) URLs are accepted, and they lose only their user, password and fragment."""
    wrong = []
    for case in cases(data, "urltestdata.json"):
        expected = None
        if case.get("protocol") in ("http:", "https:"):
            expected = re.sub(r"^(https?://)[^/]*@", r"\1", case["href"]).partition("#")[0]
        if web_url(case["input"], case["base"]) != expected:
            wrong.append(case["input"])
    assert wrong == []


def test_the_whatwg_host_cases(data):
    wrong = [
        case["input"]
        for case in cases(data, "toascii.json")
        if web_url(f"https://{case['input']}/x")
        != (case["output"] and f"https://{case['output']}/x")
    ]
    assert wrong == []


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from(["", "https://", "https://a.example/?"]), st.text(st.characters()))
def test_any_string_is_a_source_or_is_refused(start, rest):
    with contextlib.suppress(InputError):
        assert source_url(start + rest).startswith(("http://", "https://"))
