import json

import pytest

from evidence_store.models.calls import Exchange
from evidence_store.providers import configured_keys, keys_in, mask
from tests.providers.made_up import NAMES, exchange, fixture, stream

KEY = "planted/key+0123"


def masked(original, keys=()):
    once = mask(original, keys)
    assert mask(once, keys) == once
    assert "planted" not in repr(once).replace("\\x00", "")
    return once


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_configured_key_goes_wherever_it_stands_and_nothing_else_changes(codec):
    text = '{ "error" : "bad key %s é",\r\n "n": 1.50}'
    result = masked(
        Exchange(
            payload=(text % KEY.replace("/", "\\/")).encode(codec),
            endpoint="GET https://api.example/?k=planted%2Fkey%2B0123&q=a+b",
            request=KEY,
            error=KEY,
            account=KEY,
            headers={"x-request-id": KEY},
        ),
        [f"{KEY}\n"],
    )
    assert result.payload == (text % "REDACTED").encode(codec)
    assert result.endpoint == "GET https://api.example/?k=REDACTED&q=a+b"
    assert result.masked == ("key",)


def test_headers_are_cut_to_the_allow_list():
    headers = {"Set-Cookie": KEY, "Authorization": KEY, "X-Odd": KEY, "Retry-After": "3"}
    result = masked(Exchange(payload=None, headers=headers))
    assert result.headers == {"retry-after": "3"}
    assert result.masked == ("header:authorization", "header:set-cookie")


def test_a_key_that_was_sent_in_a_header_goes_from_the_response():
    keys = keys_in({"Authorization": f"Bearer {KEY}", "Accept": "application/json"})
    result = masked(exchange({"error": f"{KEY} may not ask for application/json"}), keys)
    assert result.payload == b'{"error": "REDACTED may not ask for application/json"}'


def test_credentials_in_urls_go_and_their_echo_too():
    url = "https://me:planted-1@a.example/x?page=2&token=planted-2#top"
    result = masked(exchange({"results": [{"url": url}]}, {"urls": [url]}, endpoint=f"GET {url}"))
    clean = "https://REDACTED@a.example/x?page=2&token=REDACTED#top"
    assert result.endpoint == f"GET {clean}"
    assert json.loads(result.request) == {"urls": [clean]}
    assert json.loads(result.payload) == {"results": [{"url": clean}]}


def test_secret_fields_of_a_request_go():
    server = {"authorization_token": "planted", "headers": {"X-Team-Key": "planted", "Accept": "a"}}
    result = masked(
        exchange({}, {"api_key": "planted", "mcp_servers": [server], "max_tokens": "9"})
    )
    assert result.masked == ("field:X-Team-Key", "field:api_key", "field:authorization_token")
    assert '"Accept": "a"' in result.request
    assert '"max_tokens": "9"' in result.request


@pytest.mark.parametrize(
    "payload",
    [
        b'{"webhookSecret": "planted\\"x"}',
        b'{"webhook_secret":"planted',
        b'{"log": {"headers": {"x-api-key": "planted"}}}',
        b'{"screenshot_url": "https://s.example/a?v=1\\u0026X-Amz-Signature=planted"}',
        stream({"response": {"tools": [{"type": "mcp", "authorization": "planted"}]}}),
    ],
)
def test_secret_fields_of_a_response_go_even_when_it_is_cut_or_streamed(payload):
    assert len(masked(Exchange(payload=payload)).masked) == 1


def test_a_page_about_secrets_is_kept_whole():
    page = 'Send {"api_key": "sk-abc123456789", "webhookSecret": "x"} to https://a.example/?token=1'
    schema = {"properties": {"api_key": {"type": "string"}, "headers": {"type": "object"}}}
    response = {"text": page, "output": {"authorization": "granted"}, "tools": [schema]}
    original = exchange(response, {"query": page})
    assert mask(original, ["Send", ""]) == original


def test_only_the_fixtures_with_secrets_change():
    changed = [name for name in NAMES if mask(fixture(name)) != fixture(name)]
    assert changed == ["exa-monitor", "valyu-contents_job-accepted"]


def test_configured_keys_come_from_the_providers_variables():
    assert configured_keys({"EXA_API_KEY": KEY, "VALYU_API_KEY": "", "HOME": "/home"}) == (KEY,)


def test_a_url_that_is_not_utf8_loses_only_its_secret():
    payload = b'{"request": {"url": "https://a.example/?caf\xe9=1&token=planted"}}'
    assert mask(Exchange(payload=payload)).payload == payload.replace(b"planted", b"REDACTED")
