"""A body as its difference from another one, in a form that `zstd -d --patch-from` reads.

The file begins with a skippable frame (RFC 8878, 3.1.2) that holds the name of that base.
"""

import re
import struct

import zstandard

_NAME_DIGITS = 64
_SKIPPABLE = struct.pack("<II", 0x184D2A50, _NAME_DIGITS)
_HEADER = re.compile(re.escape(_SKIPPABLE) + b"([0-9a-f]{%d})" % _NAME_DIGITS)
HEADER_BYTES = len(_SKIPPABLE) + _NAME_DIGITS

# Deltas are made under the writer's lock, so the level is low and large bodies get none.
_LEVEL = 3
LARGEST_BODY = 8 << 20


def base_of(packed: bytes) -> str | None:
    """None for a whole body."""
    header = _HEADER.match(packed)
    return header[1].decode() if header else None


def delta(body: bytes, base_name: str, base: bytes) -> bytes:
    window = max(zstandard.WINDOWLOG_MIN, (len(base) + len(body)).bit_length())
    parameters = zstandard.ZstdCompressionParameters.from_level(
        _LEVEL,
        window_log=window,
        hash_log=window - 2,  # the level's own table is too small to find all of a long base
        chain_log=window - 2,
        write_checksum=True,  # so that stock tools notice a wrong base
    )
    compressor = zstandard.ZstdCompressor(dict_data=_raw(base), compression_params=parameters)
    return _SKIPPABLE + base_name.encode() + compressor.compress(body)


def patched(packed: bytes, base: bytes) -> bytes:
    return zstandard.ZstdDecompressor(_raw(base)).decompress(packed[HEADER_BYTES:])


def _raw(base: bytes) -> zstandard.ZstdCompressionDict:
    return zstandard.ZstdCompressionDict(base, zstandard.DICT_TYPE_RAWCONTENT)
