"""Every error that the library raises on purpose. Each message names the cause and the fix.

EvidenceError
├── InputError          the caller can fix it  (exit status 2)
├── QuoteRefusedError   a quote is not on its page (exit status 1)
└── StoreError          the store cannot do it now (exit status 3)
    ├── JudgeError
    ├── StoreMissingError
    ├── StoreBusyError
    └── StoreFormatError
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from evidence_store.models.passages import Location


class EvidenceError(Exception):
    """The root of the tree."""


class InputError(EvidenceError, ValueError):
    """An argument or a file is not usable as given."""


class QuoteRefusedError(EvidenceError):
    """A citation was refused. `location` holds what the page says instead."""

    def __init__(self, message: str, location: "Location") -> None:
        super().__init__(message)
        self.location = location


class StoreError(EvidenceError):
    """The store could not be read or written."""


class JudgeError(StoreError):
    """A judge could not be reached, or gave no usable reply."""


class StoreMissingError(StoreError):
    """There is no store to read. Only a write creates one."""


class StoreBusyError(StoreError):
    """Another program holds the database."""


class StoreFormatError(StoreError):
    """The store was written in a format that this release does not know."""
