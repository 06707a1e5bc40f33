"""What became of a webhook delivery."""

from evidence_store.models.base import Model
from evidence_store.models.jobs import JobEvent, SignatureCheck
from evidence_store.models.receipts import TakenCall


class Delivery(Model):
    call: TakenCall
    signature: SignatureCheck
    duplicate_of: str | None
    """The call that first brought this delivery. Not known while it waits in the inbox."""
    events: tuple[JobEvent, ...]
    """Empty unless the signature is valid."""
    trouble: str | None = None
    """Why it was queued instead of added."""
