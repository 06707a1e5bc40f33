"""A local, append-only store that says which source, version and date govern a claim."""

from typing import TYPE_CHECKING

from evidence_store.errors import (
    EvidenceError,
    InputError,
    QuoteRefusedError,
    StoreBusyError,
    StoreError,
    StoreFormatError,
    StoreMissingError,
)

if TYPE_CHECKING:
    from evidence_store.store import Store

__all__ = [
    "EvidenceError",
    "InputError",
    "QuoteRefusedError",
    "Store",
    "StoreBusyError",
    "StoreError",
    "StoreFormatError",
    "StoreMissingError",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """`--help`, and workers that only read pages, should not pay for loading DuckDB."""
        if name != "Store":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from evidence_store.store import Store

        return Store
