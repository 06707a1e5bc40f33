"""Bytes to text and back, so that any slice of the text gives the very bytes it came from."""

import json
from dataclasses import dataclass
from typing import Self

BOM = "\ufeff"


@dataclass(frozen=True, slots=True)
class DecodedPayload:
    text: str
    """With its byte order mark, if it has one."""
    codec: str
    errors: str
    tail: bytes = b""
    """Half a character, left by a cut."""

    @classmethod
    def of(cls, data: bytes) -> Self:
        codec = json.detect_encoding(data)
        if not codec.startswith("utf-16"):
            return cls(data.decode("utf-8", "surrogateescape"), "utf-8", "surrogateescape")
        if codec == "utf-16":  # which would swallow the mark
            codec = "utf-16-le" if data.startswith(b"\xff") else "utf-16-be"
        whole = len(data) - len(data) % 2
        return cls(
            data[:whole].decode(codec, "surrogatepass"), codec, "surrogatepass", data[whole:]
        )

    def encode(self, text: str) -> bytes:
        return text.encode(self.codec, self.errors)
