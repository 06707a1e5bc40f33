"""Signed notes with Ed25519 keys, as in c2sp.org/signed-note.

The last line of our notes' text is the signer's verifier key. So anyone can see that a note is
whole, and whoever knows the key can see who signed it.
"""

import re
from base64 import b64decode, b64encode
from dataclasses import dataclass
from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

_ED25519 = b"\x01"
_VERIFIER = re.compile(r"([^\s+]+)\+[0-9a-f]{8}\+([A-Za-z0-9+/]{44})")


class BadNoteError(Exception):
    """Its message ends a sentence that begins with the note's name."""


@dataclass(frozen=True)
class Verifier:
    name: str
    public: bytes

    @classmethod
    def parsed(cls, text: str) -> "Verifier | None":
        if not (found := _VERIFIER.fullmatch(text)):
            return None
        verifier = cls(found[1], b64decode(found[2])[1:])
        return verifier if str(verifier) == text else None

    @property
    def id(self) -> bytes:
        return sha256(f"{self.name}\n".encode() + _ED25519 + self.public).digest()[:4]

    def __str__(self) -> str:
        return f"{self.name}+{self.id.hex()}+{b64encode(_ED25519 + self.public).decode()}"


def sign(lines: list[str], name: str, key: Ed25519PrivateKey) -> str:
    verifier = Verifier(name, key.public_key().public_bytes_raw())
    text = "".join(f"{line}\n" for line in [*lines, f"key {verifier}"])
    return f"{text}\n— {name} {b64encode(verifier.id + key.sign(text.encode())).decode()}\n"


def opened(note: bytes) -> tuple[list[str], Verifier]:
    """A note's lines, and who signed them. Others' signatures, such as witnesses', are ignored."""
    text, _, signatures = note.rpartition(b"\n\n")
    *lines, last = text.decode(errors="replace").split("\n")
    verifier = Verifier.parsed(last.removeprefix("key "))
    if not verifier or not re.fullmatch("(— \\S+ \\S+\n)+".encode(), signatures):
        raise BadNoteError("is not a signed note of evidence-store's, or was edited")
    for line in signatures.splitlines():
        _, name, encoded = line.split()
        try:
            signature = b64decode(encoded, validate=True)
            # Several spellings decode alike, and only one is ours.
            if (name, signature[:4], encoded) == (
                verifier.name.encode(),
                verifier.id,
                b64encode(signature),
            ):
                key = Ed25519PublicKey.from_public_bytes(verifier.public)
                key.verify(signature[4:], text + b"\n")
                return lines, verifier
        except (ValueError, InvalidSignature):
            break
    raise BadNoteError("does not match its signature, so it was edited")
