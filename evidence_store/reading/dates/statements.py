"""A date as a page states it, before it is weighed against the others."""

from dataclasses import dataclass
from enum import IntEnum, auto

from evidence_store.language.written_dates import WrittenDate
from evidence_store.models.dates import DateRole


class Certainty(IntEnum):
    """How surely a statement is about the whole page. The lowest number stands highest."""

    OPENING = auto()
    """A label or sentence at the head of the document, where a reader looks for it."""
    JSON_LD = auto()
    META = auto()
    MICRODATA = auto()
    BODY = auto()
    """A label or sentence further down."""
    MARKUP = auto()
    DATELINE = auto()
    """A byline, or a date set apart beside the headline."""
    VAGUE = auto()
    """A field such as `date`, or the day a PDF file was made, that may mean something else."""
    ASIDE = auto()
    """Hidden, far outside the main text, or about one section. Kept, but never chosen."""


@dataclass(frozen=True, slots=True)
class Phrase:
    """What the words around a date say of it."""

    role: DateRole
    basis: str
    """`label`, `sentence` or `dateline`."""
    language: str | None
    qualified: bool = False


@dataclass(frozen=True, slots=True)
class DateStatement:
    role: DateRole
    written: WrittenDate
    raw: str
    basis: str
    place: str
    standing: Certainty
    block: int | None = None
    language: str | None = None
    """The language of the label, which may not be the one that the page declares."""
    qualified: bool = False
    """It holds for some readers only. It can stop another date being chosen, but cannot win."""
