"""Pointers into a text, and what became of them."""

from enum import StrEnum

from pydantic import AwareDatetime

from evidence_store.models.base import Model
from evidence_store.models.dates import Dated


class Presence(StrEnum):
    PRESENT = "present"
    ALTERED = "altered"
    ABSENT = "absent"
    NO_SNAPSHOT = "no_snapshot"


class Part(Model):
    """Words of a text: `text[start:end] == exact`, counting code points from 0."""

    exact: str
    start: int
    end: int


class Passage(Part):
    """A quote in its place on a page."""

    link: str
    """The page's URL with a text fragment, which a browser scrolls to and highlights."""
    headings: tuple[str, ...]
    lead_in: str | None
    """The condition that the passage stands under, such as "For subscribers outside the US:"."""
    before: str
    after: str
    sentence: str
    """The whole sentences, or the table row, that the quote lies in."""
    title: str | None = None
    table_header: str | None = None
    page: int | None = None
    hidden: bool = False
    uncertain: bool = False
    """A reader may see something else there, so only a person can make it count."""
    further: tuple[Part, ...] = ()
    """The other parts of a quote that was spliced with "..."."""


class Hints(Model):
    """Context that picks one place of a repeated quote."""

    prefix: str | None = None
    suffix: str | None = None
    heading: str | None = None
    occurrence: int | None = None
    """Counts the places that the other hints leave, from 1."""


class Difference(Model):
    """Words of the quote, and those that the page has in their place. Either may be empty."""

    ours: str
    page: str


class MismatchKind(StrEnum):
    VALUE = "value"
    NEGATION = "negation"
    IDENTIFIER = "identifier"
    WORD = "word"
    SCOPE = "scope"
    ROW = "row"
    HIDDEN = "hidden"
    UNCERTAIN = "uncertain"
    PART = "part_of_sentence"
    REJECTED = "rejected"
    JUDGE = "judge"


class Mismatch(Model):
    """A named reason why a passage may not say what a claim says."""

    kind: MismatchKind
    message: str


class Location(Dated):
    """Whether a quote is in the last content snapshot of a source at some time."""

    status: Presence
    url: str
    snapshot_id: str | None = None
    fetched_at: AwareDatetime | None = None
    passage: Passage | None = None
    """The quote when `present`; the page's own wording when `altered`."""
    occurrences: tuple[Passage, ...] = ()
    """Every place of a repeated quote, until context picks one."""
    ambiguous: bool = False
    nearest: str | None = None
    """When not `present`: the page's nearest whole sentence, if any is near at all."""
    differences: tuple[Difference, ...] = ()
    similar_urls: tuple[str, ...] = ()
    """For a URL that is not held: the most alike that are, of the same site."""
    newer_erased: tuple[AwareDatetime, ...] = ()
    """When later snapshots were fetched that would have answered, had they not been erased."""
