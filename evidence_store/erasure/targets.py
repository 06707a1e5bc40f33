"""What an erasure or a hold is aimed at."""

import re
from dataclasses import dataclass

from evidence_store.db.reader import Reader
from evidence_store.errors import InputError
from evidence_store.models.mementos import Replay
from evidence_store.models.urls import source_url
from evidence_store.pages.naming import memento_at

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
            return cls._at(reader, source_url(typed))
        entry = reader.entry(typed, *KINDS)
        return cls(entry["kind"], entry["id"])

    @classmethod
    def _at(cls, reader: Reader, url: str) -> "Target":
        """An address at an archive names one capture, and the nearest will not do here."""
        if reader.having("snapshots.url", [url], "id") or not (held := memento_at(reader, url, ())):
            return cls("url", url)
        replay = Replay.of(url)
        if held["memento_url"] not in (url, replay and replay.url):
            raise InputError(f"That is a copy of {held['url']}. Name that URL, or a snapshot's id.")
        return cls("snapshot", held["id"])
