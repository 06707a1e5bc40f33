"""The quick way to encode rows gives the bytes of the recipe."""

from datetime import UTC

from hypothesis import given
from hypothesis import strategies as st

from evidence_store.db.records import canonical, canonical_rows, plain
from evidence_store.models.calls import View

texts = st.lists(st.sampled_from([*'a"é\\\n\x1f\x7f\0\ud800😀', "u0000"])).map("".join)
cells = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(allow_nan=False),
    st.decimals(-1000, 1000),
    st.datetimes(timezones=st.just(UTC)),
    st.binary(),
    st.sampled_from(View),
    texts,
    st.lists(texts),
)


@given(st.lists(st.dictionaries(st.sampled_from("cab"), cells), max_size=3))
def test_rows_are_encoded_by_the_recipe(rows):
    assert canonical_rows(rows) == canonical([plain(row) for row in rows]).encode()
