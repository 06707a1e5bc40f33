"""A typed secret stays with its origin, wherever a server repeats it."""

from ada_url import URL
from hypothesis import given
from hypothesis import strategies as st

from evidence_store.web.credentials import UrlCredentials

SECRET = "made-up-secret"
PIECES = [*"/?&=%. ", "token=", "next=", SECRET]


@given(
    st.sampled_from([f"https://ann:{SECRET}@a.example/", f"https://a.example/?token={SECRET}"]),
    st.lists(st.sampled_from(PIECES), max_size=8).map("".join),
)
def test_no_redirect_takes_a_secret_to_another_origin(typed, rest):
    credentials = UrlCredentials(URL(typed))
    onward = credentials.follow(URL(f"https://b.example/{rest}"))
    assert SECRET not in onward.href
    assert credentials.headers(onward) == {}
