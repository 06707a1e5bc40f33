"""The text of a page, and how two texts differ."""

from datetime import datetime
from enum import StrEnum

from evidence_store.models.base import Model

CELL_SEPARATOR = " | "


class BlockKind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    LIST_ITEM = "list_item"
    ROW = "row"
    CODE = "code"


class Visibility(StrEnum):
    VISIBLE = "visible"
    HIDDEN = "hidden"
    STRUCK = "struck"
    UNCERTAIN = "uncertain"
    """We cannot tell whether a reader sees it, or in this order. It never verifies alone."""

    @property
    def may_show(self) -> bool:
        return self in (Visibility.VISIBLE, Visibility.UNCERTAIN)


class Block(Model):
    """A heading, paragraph, list item, table row or piece of code, with its context."""

    text: str
    """Never empty, in NFC. Whitespace is collapsed, except in code."""
    kind: BlockKind = BlockKind.PARAGRAPH
    headings: tuple[str, ...] = ()
    """The headings above the block, outermost first. A heading is not above itself."""
    lead_in: str | None = None
    """The words that introduce the block's list or table, outer lists' lead-ins first."""
    table_header: str | None = None
    page: int | None = None
    """The page of a PDF, from 1."""
    main: bool = True
    """False for navigation, banners, comments and other boilerplate, and when hidden or struck."""
    visibility: Visibility = Visibility.VISIBLE
    reference_marks: tuple[str, ...] = ()
    """What in its text only points to a note, such as "[2]". A claim may leave these out."""


class Text(Model):
    """All the text of a body, in reading order."""

    blocks: tuple[Block, ...]
    title: str | None = None
    language: str | None = None

    @property
    def quotable(self) -> tuple[Block, ...]:
        """The blocks that offsets count through. No passage can point at struck-out text."""
        return tuple(b for b in self.blocks if b.visibility is not Visibility.STRUCK)

    @property
    def whole(self) -> str:
        """The string that passages' offsets refer to."""
        return "\n".join(block.text for block in self.quotable)

    @property
    def main(self) -> str:
        return "\n".join(block.text for block in self.quotable if block.main)


class ChangeKind(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    EDITED = "edited"
    MOVED = "moved"


class BlockChange(Model):
    """One block of the main text that differs between two texts."""

    kind: ChangeKind
    headings: tuple[str, ...]
    before: str | None
    after: str | None
    changes_value: bool = False
    changes_negation: bool = False
    cosmetic: bool = False


class Comparison(Model):
    same: bool
    """Whether the two texts are one version: their main wording is the same."""
    changes: tuple[BlockChange, ...] = ()
    shifted_to: datetime | None = None
    """If all that differs is date lines, by one day: the latest day that they name."""
    unrelated: bool = False
    """Whether the later text seems to be another page altogether."""
