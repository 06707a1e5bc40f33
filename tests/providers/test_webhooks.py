"""Saved deliveries and their signatures, for any body and any headers."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evidence_store.providers.saved import delivery_in
from evidence_store.providers.webhooks import delivery_id, verify
from tests.calls.wire import SECRET, signed

PROVIDERS = st.sampled_from(["exa", "parallel", "valyu"])


def saved(provider, body, line_end="\r\n"):
    headers = {"Content-Length": len(body)} | signed(provider, body)
    lines = ["POST /hook HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
    return line_end.join([*lines, "", ""]).encode() + body


def is_valid(data):
    body, headers = delivery_in(data)
    return verify(headers, body, SECRET).valid


@given(
    PROVIDERS,
    st.binary(min_size=1, max_size=12),
    st.sampled_from([b"", b"\xef\xbb\xbf"]),
    st.sampled_from(["\r\n", "\n", " \n"]),
    st.sampled_from([b"", b"\n", b" \r\n\r\n"]),
)
def test_a_request_saved_by_an_editor_keeps_its_body(provider, body, mark, line_end, ending):
    data = mark + saved(provider, body, line_end) + ending
    assert delivery_in(data)[0] == body
    assert is_valid(data)


@pytest.mark.parametrize("body", [b"{} {}", b"{ }", b"{"])
def test_a_stated_length_excuses_no_other_change(body):
    assert not is_valid(saved("exa", b"{}").removesuffix(b"{}") + body)


PIECES = st.sampled_from(["t=", "v1=", "v1,", "sha256=", *", =é\ud800", "1772445600", "9" * 5000])


@given(PROVIDERS, st.lists(PIECES, max_size=6).map("".join), st.binary(max_size=12))
def test_no_made_up_header_is_a_signature(provider, value, body):
    headers = dict.fromkeys(signed(provider, body), value)
    assert not verify(headers, body, SECRET).valid
    assert (delivery_id(headers, body) is None) == (not value.strip())
