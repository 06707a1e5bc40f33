"""Listening on loopback, and nowhere else."""

from collections.abc import Callable

from evidence_store import Store

from ..listening import listen
from .access import Access
from .app import LOOPBACK, application


def serve(store: Store, port: int, reviewer: str | None, ready: Callable[[str], None]) -> None:
    """Until interrupted. `ready` is told the address once requests are accepted."""
    access = Access(reviewer) if reviewer else None
    listen(
        application(store, access),
        (LOOPBACK, port),
        lambda bound: ready(f"http://{LOOPBACK}:{bound}{access.root if access else ''}/"),
        refusal=lambda reason: (
            f"Port {port} cannot be used: {reason}. Name another with --port, or 0 for a free one."
        ),
        lifespan="off",
    )
