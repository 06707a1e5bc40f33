"""RFC 3161: another party's signed word that a checkpoint existed by a time."""

from hashlib import sha256
from pathlib import Path

import httpx
from cryptography import x509
from rfc3161_client import (
    HashAlgorithm,
    PKIStatus,
    TimestampRequestBuilder,
    VerificationError,
    VerifierBuilder,
    decode_timestamp_response,
)

from evidence_store.audit.der import with_sorted_certificates
from evidence_store.audit.notes import BadNoteError
from evidence_store.errors import InputError, StoreError
from evidence_store.models.audit import Timestamp
from evidence_store.web.services import TROUBLE, http_client

_SECONDS = 30


def stamp(note: bytes, url: str, roots: Path | None) -> tuple[bytes, Timestamp]:
    """The authority's response, checked. Only the note's hash is sent."""
    request = TimestampRequestBuilder(note, HashAlgorithm.SHA256).build()
    try:
        with http_client(_SECONDS) as client:
            headers = {"Content-Type": "application/timestamp-query"}
            response = client.post(url, content=request.as_bytes(), headers=headers)
        if response.is_success:
            return response.content, checked(response.content, note, roots, request.nonce)
        fault = f"it answered with status {response.status_code}"
    except (httpx.InvalidURL, httpx.UnsupportedProtocol):
        raise InputError(f"{url!r} is not an authority's URL. Begin it with https://.") from None
    except TROUBLE as error:
        fault = str(error) or type(error).__name__
    except BadNoteError as error:
        fault = f"its answer {error}"
    raise StoreError(
        f"The timestamp authority gave no timestamp: {fault}. Nothing was written. Check --tsa "
        "and --tsa-cert, or leave them out."
    )


def checked(token: bytes, note: bytes, roots: Path | None, nonce: int | None = None) -> Timestamp:
    """Without roots no signature can be trusted, and none is checked."""
    trusted = _certificates(roots) if roots else None
    try:
        response = decode_timestamp_response(with_sorted_certificates(token))
        if response.status != PKIStatus.GRANTED:
            raise VerificationError("the authority refused")
        said = response.tst_info
        if said.message_imprint.message != sha256(note).digest() or (nonce and nonce != said.nonce):
            raise VerificationError("it answers another request")
        if trusted:
            VerifierBuilder(roots=trusted).build().verify_message(response, note)
        [signed] = response.signed_data.signer_infos
        own = map(x509.load_der_x509_certificate, response.signed_data.certificates)
        signer = (signed.issuer, signed.serial_number)
        [authority] = {c.subject for c in own if (c.issuer, c.serial_number) == signer}
    except (ValueError, VerificationError, x509.InvalidVersion) as error:
        # What follows a colon is OpenSSL's whole stack of errors.
        fault = str(error).partition(":")[0]
        raise BadNoteError(f"is not a good timestamp of this checkpoint ({fault})") from None
    return Timestamp(at=said.gen_time, authority=authority.rfc4514_string(), checked=bool(trusted))


def _certificates(path: Path) -> list[x509.Certificate]:
    try:
        return x509.load_pem_x509_certificates(path.read_bytes())
    except ValueError:
        raise InputError(
            f"{path} holds no certificate in PEM. Give the authority's root with --tsa-cert."
        ) from None
