"""Running a web application on a port, until the user stops it."""

import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Literal

import uvicorn
from starlette.types import ASGIApp

from evidence_store.errors import InputError


def listen(
    application: ASGIApp,
    address: tuple[str, int],
    ready: Callable[[int], None],
    *,
    refusal: Callable[[str], str],
    family: socket.AddressFamily = socket.AF_INET,
    lifespan: Literal["auto", "off"] = "auto",
) -> None:
    """`ready` is given the port. `refusal` words the system's reason why it cannot be used."""
    config = uvicorn.Config(
        application, log_level="warning", proxy_headers=False, lifespan=lifespan, ws="none"
    )
    try:
        listener = socket.create_server(address, family=family)
    except OSError as error:
        raise InputError(refusal((error.strerror or "").partition(" (")[0])) from None
    with listener, suppress(KeyboardInterrupt):
        ready(listener.getsockname()[1])
        uvicorn.Server(config).run([listener])
