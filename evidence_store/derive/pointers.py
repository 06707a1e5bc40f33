"""Passages as the record keeps them."""

from collections.abc import Sequence
from dataclasses import dataclass

from evidence_store.anchoring.document import Document, Span
from evidence_store.anchoring.locating import Parts
from evidence_store.db.records import Row, derived_id
from evidence_store.db.writer import Writer

# The length that the W3C selectors of Hypothesis and others use for a prefix and a suffix.
_AFFIX = 32


@dataclass(frozen=True)
class Pointer:
    snapshot_id: str
    text_id: str
    parts: Parts

    @classmethod
    def of(cls, row: Row) -> "Pointer":
        return cls(row["snapshot_id"], row["text_id"], as_parts(row["parts"]))

    @property
    def id(self) -> str:
        return derived_id("pass", self.text_id, self.parts)


def as_parts(stored: Sequence[Sequence[int]]) -> Parts:
    return tuple(Span(*part) for part in stored)


def append_passage(writer: Writer, pointer: Pointer, page: Document) -> None:
    if writer.held("passages", [pointer.id]):
        return
    quoted = selectors(page.whole, *pointer.parts[0])
    writer.append("passage", pointer.id, passages={"id": pointer.id, **vars(pointer), **quoted})


def selectors(whole: str, start: int, end: int) -> dict[str, str]:
    return {
        "exact": whole[start:end],
        "prefix": whole[max(0, start - _AFFIX) : start],
        "suffix": whole[end : end + _AFFIX],
    }
