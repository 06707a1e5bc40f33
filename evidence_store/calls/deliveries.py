"""Taking in a webhook delivery. One whose signature fails is kept, and nothing in it counts."""

import os
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from evidence_store.calls.background_write import BackgroundWrite
from evidence_store.db.database import Database
from evidence_store.errors import InputError, StoreError
from evidence_store.intake.exchanges import ParsedCall
from evidence_store.models.calls import Exchange
from evidence_store.models.deliveries import Delivery
from evidence_store.models.receipts import Fate
from evidence_store.providers import configured_keys, mask
from evidence_store.providers.parts.jobs import WEBHOOK
from evidence_store.providers.saved import delivery_in
from evidence_store.providers.webhooks import signature_in, verify


def as_it_arrived(
    body: bytes, headers: Mapping[str, str], at: datetime | None, account: str | None
) -> Exchange:
    if not isinstance(body, bytes):
        raise InputError("A signature covers the very bytes that arrived. Pass those.")
    payload, head = delivery_in(body)
    head |= {name.lower(): value for name, value in headers.items()}
    return Exchange(payload=payload, headers=head, retrieved_at=at, account=account)


def take_delivery(
    database: Database, actor: str, arrived: Exchange, secret: str | None
) -> Delivery:
    if secret is None:
        signed = signature_in(arrived.headers, arrived.payload or b"")
        secret = os.environ.get(f"{signed and signed.provider}_WEBHOOK_SECRET".upper(), "").strip()
    signature = verify(arrived.headers, arrived.payload or b"", secret)
    named = {"provider": signature.provider, "operation": WEBHOOK, "signature": signature}
    exchange = mask(arrived.model_copy(update=named), (secret, *configured_keys()))
    receipt = BackgroundWrite(database, actor, lambda: [exchange]).receipt()
    if receipt.failures:  # it must not be acknowledged, so that the provider sends it again
        raise StoreError(f"{receipt.trouble} {receipt.failures[0].message}")
    [taken], first = receipt.calls, None
    if taken.fate is Fate.ADDED:
        with suppress(StoreError), database.reading() as reader:
            first = reader.value(
                "SELECT duplicate_of FROM payloads.redeliveries($up_to) WHERE call_id = $id",
                id=taken.id,
            )
    return Delivery(
        call=taken,
        signature=signature,
        duplicate_of=taken.id if taken.fate is Fate.KNOWN else first,
        events=ParsedCall.of(exchange).parse.job_events,
        trouble=receipt.trouble,
    )
