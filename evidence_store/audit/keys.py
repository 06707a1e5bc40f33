"""The signing key. It lives outside the store, away from whoever can alter that."""

import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from evidence_store.audit.notes import Verifier
from evidence_store.db.files import sync
from evidence_store.errors import InputError
from evidence_store.models.audit import Trust


@dataclass(frozen=True)
class Signer:
    key: Ed25519PrivateKey
    path: Path
    created: bool


@dataclass(frozen=True)
class Expected:
    """The public key that a signature should be by."""

    public: bytes
    trust: Trust
    source: str


def signer(typed: str | None, store: Path) -> Signer:
    named = _named(typed)
    if named and Verifier.parsed(named):
        raise InputError("A verifier key cannot sign. Name the private key's file with --key.")
    path = Path(named).expanduser() if named else _default()
    if path.resolve().is_relative_to(store):
        raise InputError(
            f"{path} is inside the store, where whoever alters the record could sign it again. "
            "Name a file elsewhere with --key."
        )
    created = not path.exists() and _create(path)
    return Signer(_private(path), path, created)


def expected(typed: str | None) -> Expected | None:
    """From a verifier key, a file that holds one, or a private key's file. Nothing is created."""
    if not (named := _named(typed)):
        return _expected(_default(), Trust.DEFAULT) if _default().is_file() else None
    if verifier := Verifier.parsed(named):
        return Expected(verifier.public, Trust.NAMED, "the key that you named")
    if not (path := Path(named).expanduser()).is_file():
        raise InputError(
            f"{named} is neither a file nor a verifier key. Give the key's file, or the key that "
            "`checkpoint` printed."
        )
    return _expected(path, Trust.NAMED)


def _expected(path: Path, trust: Trust) -> Expected:
    verifier = Verifier.parsed(path.read_text(encoding="utf-8", errors="replace").strip())
    public = verifier.public if verifier else _private(path).public_key().public_bytes_raw()
    return Expected(public, trust, f"the key in {path}")


def _named(typed: str | None) -> str | None:
    return typed or os.environ.get("EVIDENCE_KEY")


def _default() -> Path:
    folder = os.environ.get("XDG_CONFIG_HOME") or os.environ.get("APPDATA") or "~/.config"
    return Path(folder, "evidence-store", "signing-key.pem").expanduser()


def _private(path: Path) -> Ed25519PrivateKey:
    with suppress(ValueError, TypeError, UnsupportedAlgorithm):
        if isinstance(key := pem.load_pem_private_key(path.read_bytes(), None), Ed25519PrivateKey):
            return key
    raise InputError(
        f"{path} is not an Ed25519 private key in PEM without a password. Name another file with "
        "--key; `checkpoint` makes one that does not exist yet."
    )


def _create(path: Path) -> bool:
    """False if another process was first: a link, unlike a rename, never replaces a key."""
    content = Ed25519PrivateKey.generate().private_bytes(
        pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption()
    )
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent) as scratch:  # its mode is 600
            scratch.write(content)
            scratch.flush()
            os.fsync(scratch.fileno())
            try:
                os.link(scratch.name, path)
            except OSError:  # FAT and some shares have no links. This too refuses to replace.
                path.touch(0o600, exist_ok=False)
                path.write_bytes(content)
                sync(path)
        sync(path.parent)
    except OSError as error:
        if isinstance(error, FileExistsError) and path.is_file():
            return False
        raise InputError(
            f"The key {path} cannot be made: {error.strerror}. Name another place with --key."
        ) from error
    return True
