"""What is kept of headers, whatever a server sends."""

from hypothesis import given
from hypothesis import strategies as st

from evidence_store.web.headers import KEPT, MAX_VALUE_LENGTH, by_name, kept_headers

NAMES = st.sampled_from(["Location", "ETag", "VARY", "Set-Cookie", "Authorization", "x"])
PIECES = ["https://ann:secret@a.example/", "?token=secret", "//", "\0", "\ud800", " ", "a" * 1500]
VALUES = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)


@given(st.lists(st.tuples(NAMES, VALUES), max_size=6))
def test_any_headers_leave_only_what_may_be_stored(pairs):
    kept = kept_headers(by_name(pairs), "https://b.example/")
    assert set(kept) <= KEPT
    assert kept.pop("location", "https://").startswith("https://")
    for value in kept.values():
        assert len(value) <= MAX_VALUE_LENGTH and b"\0" not in value.encode()
