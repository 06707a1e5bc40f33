"""Puts the certificates of a timestamp in the order that a strict DER reader insists on."""

from collections.abc import Iterator
from typing import NamedTuple

# Which child to take at each level: TimeStampResp, its token, the token's content, SignedData.
_TO_SIGNED_DATA = (0, 1, 1, 0)
_CERTIFICATES_AND_CRLS = (0xA0, 0xA1)


class _Element(NamedTuple):
    start: int
    content: int
    end: int


def with_sorted_certificates(response: bytes) -> bytes:
    """CMS allows any order, and OpenSSL sends the signer first. No signature covers the order.

    Only whole certificates change places. What cannot be read is left for the reader to refuse.
    """
    result, parent = bytearray(response), _Element(0, 0, len(response))
    try:
        for index in _TO_SIGNED_DATA:
            parent = list(_children(response, parent))[index]
        for field in _children(response, parent):
            if response[field.start] in _CERTIFICATES_AND_CRLS:
                members = (response[each.start : each.end] for each in _children(response, field))
                result[field.content : field.end] = b"".join(sorted(members))
    except IndexError:
        return response
    return bytes(result)


def _children(data: bytes, parent: _Element) -> Iterator[_Element]:
    start = parent.content
    while start < parent.end:
        length, content = data[start + 1], start + 2
        if length & 0x80:  # the long form, which says how many bytes hold the length
            content += length & 0x7F
            length = int.from_bytes(data[start + 2 : content])
        if content + length > parent.end:
            raise IndexError("an element runs past its parent")
        yield _Element(start, content, content + length)
        start = content + length
