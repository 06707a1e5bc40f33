"""What an erasure or a hold is aimed at."""

import re
from dataclasses import dataclass

from evidence_store.db.reader import Reader
from evidence_store.models.urls import source_url

KINDS = ("snapshot", "call", "claim", "citation", "answer")
_ID = re.compile(r"[a-z]+_[0-9a-f]+")


@dataclass(frozen=True)
class Target:
    kind: str
    """`url`, or one of `KINDS`."""
    name: str

    @classmethod
    def of(cls, reader: Reader, typed: str) -> "Target":
        if not _ID.fullmatch(typed.strip()):
            return cls("url", source_url(typed))
        entry = reader.entry(typed, *KINDS)
        return cls(entry["kind"], entry["id"])
