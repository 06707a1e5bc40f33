"""A local, append-only store that says which source, version and date govern a claim."""

from importlib import import_module
from typing import TYPE_CHECKING

from evidence_store.errors import (
    EvidenceError,
    InputError,
    JudgeError,
    QuoteRefusedError,
    StoreBusyError,
    StoreError,
    StoreFormatError,
    StoreMissingError,
)

if TYPE_CHECKING:
    from evidence_store.api import Store
    from evidence_store.api.asynchronous import AsyncStore
    from evidence_store.judging.judges import Judge, Opinion
    from evidence_store.judging.pairs import Pair

__all__ = [
    "AsyncStore",
    "EvidenceError",
    "InputError",
    "Judge",
    "JudgeError",
    "Opinion",
    "Pair",
    "QuoteRefusedError",
    "Store",
    "StoreBusyError",
    "StoreError",
    "StoreFormatError",
    "StoreMissingError",
]

_LAZY = {
    "AsyncStore": "api.asynchronous",
    "Judge": "judging.judges",
    "Opinion": "judging.judges",
    "Pair": "judging.pairs",
    "Store": "api",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """`--help`, and workers that only read pages, should not pay for loading DuckDB."""
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
