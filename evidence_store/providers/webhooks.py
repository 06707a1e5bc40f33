"""Webhook deliveries: who signed them, and which are the same delivery again."""

import base64
import hashlib
import hmac
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from evidence_store.errors import InputError
from evidence_store.models.jobs import KeyConvention, SignatureCheck
from evidence_store.providers.wire.dates import instant
from evidence_store.providers.wire.node import Node


@dataclass(frozen=True, slots=True)
class _Signed:
    """What a delivery's headers claim."""

    provider: str
    timestamp: str
    signatures: list[str]
    message_id: str | None = None
    """Only in the Standard Webhooks scheme, which signs it too, and writes base64."""


def verify(headers: Mapping[str, str], body: bytes, secret: str) -> SignatureCheck:
    """Check a delivery's HMAC. `body` must be the bytes that arrived, untouched.

    Deliveries are often ingested long after they came, so their age is reported and not judged.
    """
    signed = _signed(headers)
    if signed is None:
        return SignatureCheck(valid=False, detail="It has no signature header that is known.")
    if not secret:
        variable = f"{signed.provider.upper()}_WEBHOOK_SECRET"
        raise InputError(f"The webhook secret is empty. Set ${variable} to the one issued to you.")
    prefix = (
        [signed.timestamp] if signed.message_id is None else [signed.message_id, signed.timestamp]
    )
    message = b".".join([*map(_bytes, prefix), body])
    for convention, key in _keys(signed, secret):
        digest = hmac.digest(key, message, "sha256")
        expected = digest.hex().encode() if signed.message_id is None else base64.b64encode(digest)
        if any(hmac.compare_digest(expected, _bytes(each)) for each in signed.signatures):
            return SignatureCheck(
                valid=True,
                detail="The signature matches.",
                provider=signed.provider,
                key_convention=convention,
                signed_at=instant(Node.parse(signed.timestamp)),
            )
    return SignatureCheck(
        valid=False,
        detail="The signature does not match: the secret is another, or the body was changed.",
        provider=signed.provider,
    )


def signer(headers: Mapping[str, str]) -> str | None:
    """The provider in whose scheme a delivery claims to be signed."""
    signed = _signed(headers)
    return signed.provider if signed else None


def delivery_id(headers: Mapping[str, str], body: bytes) -> str | None:
    """What a signed delivery shares with its retries. None if the headers are not a delivery's."""
    signed = _signed(headers)
    if signed is None:
        return None
    named = Node(signed.message_id).text
    if signed.provider == "exa":
        named = Node.parse(body.decode(errors="replace"))["id"].text
    # Valyu names no delivery, so only the very same bytes are known to be a repeat.
    return f"{signed.provider}:{named or hashlib.sha256(body).hexdigest()}"


def _signed(headers: Mapping[str, str]) -> _Signed | None:
    found = {name.lower(): value.strip() for name, value in headers.items()}
    if exa := found.get("exa-signature"):
        parts = [part.strip() for part in exa.split(",")]
        return _Signed("exa", "".join(_after("t=", parts)), _after("v1=", parts))
    if standard := found.get("webhook-signature"):
        timestamp, signatures = found.get("webhook-timestamp", ""), _after("v1,", standard.split())
        return _Signed("parallel", timestamp, signatures, found.get("webhook-id", ""))
    if valyu := found.get("x-webhook-signature"):
        return _Signed(
            "valyu", found.get("x-webhook-timestamp", ""), [valyu.removeprefix("sha256=")]
        )
    return None


def _keys(signed: _Signed, secret: str) -> Iterator[tuple[KeyConvention, bytes]]:
    yield KeyConvention.LITERAL, _bytes(secret)
    if signed.provider == "parallel":  # its documentation says one thing and its cookbook the other
        with suppress(ValueError):
            encoded = secret.removeprefix("whsec_").rstrip("=")
            if key := base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True):
                yield KeyConvention.BASE64, key


def _after(prefix: str, parts: list[str]) -> list[str]:
    return [part.removeprefix(prefix) for part in parts if part.startswith(prefix)]


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")
