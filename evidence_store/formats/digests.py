"""The digests that archives state, in the spellings that their writers use."""

import base64
import hashlib
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

_UNLABELLED = ("md5", "sha1", "sha256", "sha512")
"""What a bare value may be. Its length tells which."""
_LABELLED = (*_UNLABELLED, "sha224", "sha384", "sha3_256", "sha3_512", "blake2b", "blake2s")

_new = partial(hashlib.new, usedforsecurity=False)  # or a FIPS system would refuse MD5
_BY_LABEL = {name.replace("_", ""): name for name in _LABELLED}
_SIZES = {name: _new(name).digest_size for name in _LABELLED}
_SPELLINGS: tuple[Callable[[str], bytes], ...] = (
    bytes.fromhex,
    lambda text: base64.b32decode(text + "=" * (-len(text) % 8), casefold=True),
    lambda text: base64.b64decode(text + "=" * (-len(text) % 4), b"-_", validate=True),
)


@dataclass(frozen=True, slots=True)
class Digest:
    readings: frozenset[tuple[str, bytes]]
    """Each algorithm and value that it may mean. There is nearly always one."""

    @classmethod
    def parse(cls, written: str) -> "Digest | None":
        """None if it cannot be checked: an unknown algorithm, or a value of the wrong length."""
        label, _, value = written.strip().rpartition(":")
        label = re.sub(r"^urn:|[-_ ]", "", label.lower())
        if label and label not in _BY_LABEL:
            return None
        names = [_BY_LABEL[label]] if label else _UNLABELLED
        readings: set[tuple[str, bytes]] = set()
        for decode in _SPELLINGS:
            with suppress(ValueError):
                raw = decode(value.strip().rstrip("="))
                readings.update((name, raw) for name in names if len(raw) == _SIZES[name])
        return cls(frozenset(readings)) if readings else None

    def matches(self, pieces: Iterable[bytes]) -> bool:
        hashes: dict[str, Any] = {name: _new(name) for name, _ in self.readings}
        for piece in pieces:
            for running in hashes.values():
                running.update(piece)
        return any(hashes[name].digest() == value for name, value in self.readings)
