"""Listening on loopback, and nowhere else."""

import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from evidence_store import InputError, Store

from .access import Access
from .app import LOOPBACK, application


def serve(store: Store, port: int, reviewer: str | None, ready: Callable[[str], None]) -> None:
    """Until interrupted. `ready` is told the address once requests are accepted."""
    access = Access(reviewer) if reviewer else None
    config = uvicorn.Config(
        application(store, access),
        log_level="warning",
        proxy_headers=False,
        lifespan="off",
        ws="none",
    )
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        reason = (error.strerror or "").partition(" (")[0]
        raise InputError(
            f"Port {port} cannot be used: {reason}. Name another with --port, or 0 for a free one."
        ) from None
    with listener, suppress(KeyboardInterrupt):
        ready(f"http://{LOOPBACK}:{listener.getsockname()[1]}{access.root if access else ''}/")
        uvicorn.Server(config).run([listener])
