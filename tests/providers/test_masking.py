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


@pytest.mark.parametrize(
    "name",
    ["key", "Key", "accessKey", "api-token", "subscription_key", "x-auth-token", "auth", "appid"],
)
@pytest.mark.parametrize("secret", ["planted%2F0123", "planted", "plantedplantedplanted"])
def test_an_endpoints_credential_goes_with_every_echo(name, secret):
    target = f"/v1?q=what's new&{name}={secret}&page=2"
    echo = {
        "next": f"https://api.example{target}",
        "error": "Bad key " + secret.replace("%2F", "/"),
    }
    if secret == "planted":  # alone, it could be a word of the page
        del echo["error"]
    error = f"Max retries exceeded with url: {target} (Caused by a time-out)"
    result = masked(exchange(echo, echo, endpoint=f"GET api.example{target}", error=error))
    assert result.endpoint == f"GET api.example/v1?q=what's new&{name}=REDACTED&page=2"
    assert masked(Exchange(payload=None, error=error)).error == error.replace(secret, "REDACTED")


@pytest.mark.parametrize(
    "fields",
    [
        {"request": "q=fares&key=planted"},
        {"request": '{"q": "fares", "key": "planted", "token": "planted"}'},
        {"request": '{"auth": {"api_token": "planted", "secretKey": "planted"}}'},
        {"error": "Illegal header value b'Bearer planted-0123'"},
        {"endpoint": "GET https://a.example/?url=https%3A%2F%2Fb.example%3Ftoken%3Dplanted"},
        {"endpoint": "GET https://a.example/api/search?code=planted0123456789abcdef=="},
        {"endpoint": "GET https://me:planted-1@a.example/", "error": "planted-1 is wrong"},
        {"payload": b'{"data": {"screenshot": "https://s.example/a?Signature=planted"}}'},
    ],
)
def test_other_places_of_a_credential(fields):
    assert masked(Exchange(**{"payload": None} | fields)).masked


def test_a_key_that_selects_content_stays():
    page = "https://a.example/help?key=fares-2026"
    request = {"url": page, "params": {"arguments": {"key": "fares-2026"}}, "page_token": "p-2"}
    for endpoint in (
        f"GET https://r.jina.ai/{page}",
        "GET https://api.example/?keyword=a&sort_key=b&pageToken=c&monkey=d&code=NO",
    ):
        original = exchange({"results": [{"url": page}]}, request, endpoint=endpoint)
        assert mask(original) == original
