"""A block as a format's reader first finds it, before its context is known."""

from collections.abc import Hashable
from dataclasses import dataclass

from evidence_store.models.texts import BlockKind, Visibility


@dataclass(slots=True, eq=False)
class RawBlock:
    text: str
    kind: BlockKind = BlockKind.PARAGRAPH
    level: int = 0
    """A heading's rank, 1 being the highest."""
    depth: int = 0
    """How many lists and tables the markup puts it in."""
    indent: int = 0
    """In plain text, tells nested bullets apart."""
    prominent: bool = False
    """Set off like a title, though not marked up as one."""
    introduces: bool = False
    """A caption or a term: whatever its wording, it leads into what lies deeper."""
    scope: tuple[Hashable, ...] = ()
    """The asides and panels around it, outermost first. A heading ends where its panel does."""
    table_header: str | None = None
    page: int | None = None
    main: bool = True
    visibility: Visibility = Visibility.VISIBLE
    reference_marks: tuple[str, ...] = ()
    """Each one that the markup shows to be one, as often as it does."""
