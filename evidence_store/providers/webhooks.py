"""Webhook deliveries: who signed them, and which are the same delivery again."""

import base64
import hashlib
import hmac
from collections.abc import Iterator, Mapping
from contextlib import suppress

from evidence_store.errors import InputError
from evidence_store.models.jobs import KeyConvention, SignatureCheck
from evidence_store.providers.adapter import Signature
from evidence_store.providers.registry import adapters
from evidence_store.providers.wire.dates import instant
from evidence_store.providers.wire.node import Node


def verify(headers: Mapping[str, str], body: bytes, secret: str) -> SignatureCheck:
    """Check a delivery's HMAC. `body` must be the bytes that arrived, untouched.

    Deliveries are often ingested long after they came, so their age is reported and not judged.
    """
    signed = signature_in(headers, body)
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
        if any(hmac.compare_digest(expected, _bytes(each)) for each in signed.digests):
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


def delivery_id(headers: Mapping[str, str], body: bytes) -> str | None:
    """What a signed delivery shares with its retries. None if the headers are not a delivery's."""
    signed = signature_in(headers, body)
    if signed is None:
        return None
    return f"{signed.provider}:{signed.delivery_id or hashlib.sha256(body).hexdigest()}"


def signature_in(headers: Mapping[str, str], body: bytes) -> Signature | None:
    """The signature that a delivery claims to have, unchecked."""
    found = {name.lower(): value.strip() for name, value in headers.items()}
    return next(filter(None, (each.webhook_signature(found, body) for each in adapters())), None)


def _keys(signed: Signature, secret: str) -> Iterator[tuple[KeyConvention, bytes]]:
    yield KeyConvention.LITERAL, _bytes(secret)
    if (
        signed.message_id is not None
    ):  # Standard Webhooks decodes the secret, but not all senders do
        with suppress(ValueError):
            encoded = secret.removeprefix("whsec_").rstrip("=")
            if key := base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True):
                yield KeyConvention.BASE64, key


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")
