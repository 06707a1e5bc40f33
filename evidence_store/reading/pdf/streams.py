"""How far a PDF's streams expand. pdfium inflates each whole, and has no setting to limit that."""

import re
import zlib
from contextlib import suppress

from evidence_store.reading.limits import MAX_BODY_BYTES, MAX_PDF_BYTES, enforce

_STREAM = re.compile(rb">>\s*stream\r?\n")
_IMAGE = re.compile(rb"/Subtype\s*/Image")
_LONGEST_DICTIONARY = 2048
_STEP = 4096  # Deflate expands about 1,000 times at most.


def check_expansion(body: bytes) -> None:
    """Pictures are never inflated, so they do not count."""
    total = position = 0
    while stream := _STREAM.search(body, position):
        position = stream.end()
        dictionary = body[max(0, position - _LONGEST_DICTIONARY) : position].rpartition(b"obj")[2]
        if _IMAGE.search(dictionary):
            continue
        inflater, size = zlib.decompressobj(), 0
        with suppress(zlib.error):  # It is not deflated, or it is for pdfium to judge.
            while not inflater.eof and (piece := body[position : position + _STEP]):
                size += len(inflater.decompress(piece))
                position += len(piece) - len(inflater.unused_data)
                enforce(MAX_BODY_BYTES, size, "bytes in a PDF stream")
        enforce(MAX_PDF_BYTES, total := total + size, "bytes in a PDF's streams")
