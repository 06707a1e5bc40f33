import contextlib
import gzip
import tracemalloc
import zlib

import brotli
import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from evidence_store.web import bodies
from evidence_store.web.bodies import BodyError, TooLargeError, decode

PAGE = b"".join(b"<p>Clause %d: refunds take 30 days.</p>\n" % n for n in range(20))
ENCODERS = [
    ("gzip", gzip.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda body: zlib.compress(body, wbits=-15)),
    ("br", lambda body: brotli.compress(body, quality=4)),
    ("zstd", zstandard.compress),
]
each_encoding = pytest.mark.parametrize(("name", "encode"), ENCODERS)


@each_encoding
@settings(derandomize=True, deadline=None, max_examples=50)
@given(body=st.binary(max_size=300), times=st.sampled_from([1, 10_000]))
def test_what_was_encoded_is_decoded(name, encode, body, times):
    assert decode(encode(body * times), name) == body * times


def test_encodings_are_undone_last_first_and_every_frame_is_read():
    assert decode(brotli.compress(gzip.compress(PAGE) * 2), "GZIP, br") == PAGE * 2
    assert decode(zstandard.compress(PAGE) * 2, "zstd") == PAGE * 2


@pytest.mark.parametrize("name", ["gzip", "deflate", "br", "zstd", "identity", "utf-8"])
@pytest.mark.parametrize("body", [PAGE, b"\n" + PAGE, b'{"a": 1}', b"%PDF-1.7\n\x00\x01", b""])
def test_a_body_that_was_already_decoded_is_left_alone(name, body):
    assert decode(body, name) == body


@each_encoding
def test_a_body_cut_anywhere_is_never_passed_off_as_the_page(name, encode):
    encoded = encode(PAGE)
    for size in range(16, len(encoded)):  # A few bytes of any stream may look like text.
        with pytest.raises(BodyError):
            decode(encoded[:size], name)


def test_an_unknown_encoding_is_named():
    with pytest.raises(BodyError, match="compress"):
        decode(b"\x1f\x9d\x90\x00", "compress")


@each_encoding
def test_a_bomb_is_refused_without_being_expanded(name, encode, monkeypatch):
    bomb = encode(bytes(48 * 2**20))
    monkeypatch.setattr(bodies, "MAX_BODY_BYTES", 4 * 2**20)
    tracemalloc.start()
    try:
        with pytest.raises(TooLargeError):
            decode(bomb, name)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 20 * 2**20


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.sampled_from([b"", b"\x1f\x8b\x08", b"\x78\x9c", b"\x28\xb5\x2f\xfd"]),
    st.binary(max_size=40),
    st.lists(st.sampled_from(["gzip", "deflate", "br", "zstd", "x"]), max_size=4).map(",".join),
)
def test_noise_is_decoded_or_refused(start, noise, names):
    with contextlib.suppress(BodyError):
        assert isinstance(decode(start + noise, names), bytes)
