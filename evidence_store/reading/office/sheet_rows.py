"""A sheet's cells and rows, and what can be told of each alone."""

import re
from dataclasses import dataclass
from functools import cached_property

from evidence_store.models.texts import Visibility
from evidence_store.reading.drafts import RawBlock
from evidence_store.reading.typography import ends_with_colon

_PERIOD = re.compile(
    r"(?:19|20)\d\d(?:-\d\d-\d\d)?|(?:\d\d?.)?[A-Z][a-z]{2,8}\W.{2,8}|\d\d?[./]\d\d?[./]\d{2,4}"
)
_FIGURE = re.compile(r"[^\w]{0,3}\d[\d.,\s]*[^\w]{0,3}")


@dataclass(frozen=True, slots=True, eq=False)
class Cell:
    """A merged cell is the same object in each slot that it covers."""

    text: str
    is_number: bool = False
    is_filled: bool = False
    is_bold: bool = False
    is_uncertain: bool = False

    @property
    def is_figure(self) -> bool:
        return self.is_number or _FIGURE.fullmatch(self.text) is not None


Grid = dict[int, dict[int, Cell]]


@dataclass
class Row:
    number: int
    cells: dict[int, Cell]
    after_gap: bool = False

    @cached_property
    def is_lone(self) -> bool:
        return len(set(self.cells.values())) == 1

    @cached_property
    def shape(self) -> frozenset[tuple[int, bool]]:
        return frozenset((column, cell.is_figure) for column, cell in self.cells.items())

    @property
    def stands_out(self) -> bool:
        return all(cell.is_bold or cell.is_filled for cell in self.cells.values())

    @property
    def is_bold(self) -> bool:
        return all(cell.is_bold for cell in self.cells.values())

    @property
    def is_set_off(self) -> bool:
        """Whether a lone cell looks like the title of what follows."""
        is_marked = self.stands_out or self.after_gap or len(self.cells) > 1
        return is_marked or self.first.text.isupper() or ends_with_colon(self.first.text)

    @property
    def first(self) -> Cell:
        return next(iter(self.cells.values()))

    @property
    def is_labels(self) -> bool:
        """Whether it has only words, years and dates, as a header does."""
        return all(not c.is_figure or _PERIOD.fullmatch(c.text) for c in self.cells.values())

    @property
    def visibility(self) -> Visibility:
        is_uncertain = any(cell.is_uncertain for cell in self.cells.values())
        return Visibility.UNCERTAIN if is_uncertain else Visibility.VISIBLE

    def paragraph(self, depth: int = 0, *, introduces: bool = False) -> RawBlock:
        prominent = self.stands_out and not introduces
        draft = RawBlock(self.first.text, depth=depth, prominent=prominent, introduces=introduces)
        draft.visibility = self.visibility
        return draft
