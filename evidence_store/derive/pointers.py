"""Passages as the record keeps them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from evidence_store.anchoring.document import Span
from evidence_store.anchoring.locating import Parts
from evidence_store.db.records import Row, derived_id
from evidence_store.db.writer import Writer
from evidence_store.pages.texts import document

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


def append_passages(writer: Writer, pointers: Iterable[Pointer]) -> None:
    by_id = {pointer.id: pointer for pointer in pointers}
    held = writer.held("passages", by_id) if by_id else set()
    for id, pointer in by_id.items():
        if id not in held:
            quoted = selectors(document(writer, pointer.text_id).whole, *pointer.parts[0])
            writer.append("passage", id, passages={"id": id, **vars(pointer), **quoted})


def selectors(whole: str, start: int, end: int) -> dict[str, str]:
    return {
        "exact": whole[start:end],
        "prefix": whole[max(0, start - _AFFIX) : start],
        "suffix": whole[end : end + _AFFIX],
    }
