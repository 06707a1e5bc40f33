"""The tokens file: on each line an actor, its bearer token, and its powers.

No message here repeats a word of the file, since any word may be a token in the wrong place.
"""

import hashlib
import hmac
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from evidence_store.errors import InputError
from evidence_store.formats.text_files import MAX_BYTES, text_of

READ_ONLY = "read-only"

# RFC 6750's characters, and enough of them that guessing is hopeless.
_TOKEN = re.compile(r"[A-Za-z0-9._~+/-]{32,}=*")
_WORD = re.compile(r"""["“]([^"“”]*)["”]|['‘]([^'‘’]*)['’]|(#.*)|([^\s,;]+)""")
_ACTOR = re.compile(r"\w[\w .@+/'’-]*")
_FORM = "Write each line as: ACTOR TOKEN [POWER...]"


@dataclass(frozen=True)
class Holder:
    actor: str
    powers: frozenset[str]
    digest: bytes = field(repr=False)
    """Of its token, which is not kept."""


def read_holders(path: Path, powers: Collection[str]) -> list[Holder]:
    try:
        with path.open("rb") as file:
            return holders_in(file.read(MAX_BYTES + 1), powers)
    except OSError as error:  # the path is not repeated: it may be a token, given by mistake
        raise InputError(f"The tokens file cannot be read: {error.strerror}.") from None


def holders_in(data: bytes, powers: Collection[str]) -> list[Holder]:
    lines: dict[bytes, int] = {}
    holders = []
    for number, line in enumerate(text_of(data).split("\n"), 1):
        words = [(a or b or plain).strip() for a, b, note, plain in _WORD.findall(line) if not note]
        if not (words := [word for word in words if word]):
            continue
        try:
            if line.lstrip().startswith(";"):  # its writer may think that the token is revoked
                raise InputError("A comment starts with #.")
            holder = _holder(words, powers)
            if (first := lines.setdefault(holder.digest, number)) != number:
                raise InputError(f"Line {first} has the same token. Give each line its own.")
        except InputError as error:
            raise InputError(f"Line {number} of the tokens file: {error}") from None
        holders.append(holder)
    if not holders:
        raise InputError(f"The tokens file names no one. {_FORM}")
    return holders


def holder_of(token: bytes, holders: Iterable[Holder]) -> Holder | None:
    """It takes as long for any token: all digests are compared, each in constant time."""
    digest = hashlib.sha256(token).digest()
    matches = [holder for holder in holders if hmac.compare_digest(holder.digest, digest)]
    return matches[0] if matches else None


def _holder(words: list[str], powers: Collection[str]) -> Holder:
    actor, token, *named = [*words, ""] if len(words) == 1 else words
    actor = actor.removesuffix(":")
    # An actor's name is recorded for good, so a token must never be taken for one.
    if _TOKEN.search(actor) or not _ACTOR.fullmatch(actor):
        raise InputError(f"The first word must be a name, shorter than a token. {_FORM}")
    if not _TOKEN.fullmatch(token):
        raise InputError(
            "The second word must be a token of 32 or more letters and digits, such as "
            f"`openssl rand -hex 24` makes. Put a name with spaces in quotes. {_FORM}"
        )
    known = {power.replace("-", "_"): power for power in (*powers, READ_ONLY)}
    given = {known.get(word.lower().replace("-", "_"), "") for word in named}
    if "" in given:
        raise InputError(f"A power is not one of: {', '.join(known.values())}.")
    if READ_ONLY in given and given - {READ_ONLY, "sql"}:
        raise InputError(f"{READ_ONLY} does not go with a power that writes.")
    return Holder(actor, frozenset(given), hashlib.sha256(token.encode()).digest())
