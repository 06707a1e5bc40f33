"""A whole answer: what checking it found, and how a saved one stands now."""

from enum import StrEnum

from pydantic import AwareDatetime, Field

from evidence_store.models.base import Model
from evidence_store.models.cells import Cell, CellAnswer
from evidence_store.models.claims import Caveat, Ruling, Verdict
from evidence_store.models.passages import Location
from evidence_store.models.receipts import Receipt


class Place(Model):
    """Where a sentence stands in its answer."""

    under: tuple[str, ...] = ()
    """Its headings, its lead-ins, and what its first word stands for, the nearest last."""
    whole: str | None = None
    """The claim that it makes there, if it cannot stand alone."""
    lead_ins: tuple[str, ...] = ()
    """Those that are part of `whole`."""
    is_fragment: bool = False
    """An item of a list that is no sentence."""
    header: tuple[str, ...] = ()
    """For a row."""


class Statement(Model):
    """A claim of an answer, with what the answer offers for it."""

    claim: str
    urls: tuple[str, ...] = ()
    quote: str | None = None
    """All of `quotes`, joined with an ellipsis."""
    quotes: tuple[str, ...] = ()
    """The passages of one citation."""
    as_of: AwareDatetime | None = None
    """Its own date. None is the answer's."""
    scope: dict[str, str] = Field(default_factory=dict)
    undefined: tuple[str, ...] = ()
    """Its references, such as [2], for which the answer gives no URL."""
    sentence: str | None = None
    """The sentence that it is one dated part of."""
    ended_by: AwareDatetime | None = None
    """For such a part: by when the sentence says that it no longer held."""
    link_words: str | None = None
    """A link's words that end it, and that its writer may have meant as a label."""
    place: Place = Place()
    written: str | None = None
    """Its own words, when `claim` is the whole that they make in their place."""


class AnswerProblem(StrEnum):
    """Why a claim fails its answer, whatever its verdict."""

    QUOTE_REFUSED = "quote_refused"
    JUDGE_FAILED = "judge_failed"
    WRONG_LINK = "wrong_link"
    NOT_ENDED = "not_ended"
    UNDEFINED_REFERENCE = "undefined_reference"
    MISQUOTED = "misquoted"
    MISPLACED = "misplaced"

    @property
    def message(self) -> str:
        return {
            self.QUOTE_REFUSED: "The quote that it offered was refused.",
            self.JUDGE_FAILED: "The judge failed.",
            self.WRONG_LINK: "Another page backed it, and the linked one did not.",
            self.NOT_ENDED: "No source showed that it had ended when the answer says it did.",
            self.UNDEFINED_REFERENCE: "The answer gave no page for one of its references.",
            self.MISQUOTED: "The linked page did not have the words in quotation marks.",
            self.MISPLACED: "The answer put it under something that the page does not say it of.",
        }[self]


class CheckedClaim(Ruling):
    urls: tuple[str, ...]
    """The sources that the answer gives for it."""
    quote: str | None = None
    refusal: Location | None = None
    """What the page has instead, when the quote is not on it."""
    problems: tuple[str, ...] = ()
    """What is wrong with the answer's own reference, whatever the verdict."""
    problem_codes: tuple[AnswerProblem, ...] = ()
    sentence: str | None = None
    """For one dated part of a sentence: the sentence."""

    @property
    def ok(self) -> bool:
        return self.verdict is Verdict.VERIFIED and not self.problems


class UnretrievedLink(Model):
    url: str
    reason: str


class UnsupportedValue(Model):
    value: str
    sentence: str


class Check(Model):
    ok: bool
    verdicts: dict[Verdict, int]
    """How many claims have each."""
    claims: tuple[CheckedClaim, ...]
    uncited: tuple[str, ...]
    """Sentences with no link or reference, and on which a judge found nothing."""
    remarks: tuple[str, ...] = ()
    """Sentences that a judge finds to state no fact. They fail nothing."""
    unread: tuple[str, ...] = ()
    """Headings, lead-ins, questions, labels and code that were taken for no claim."""
    unretrieved: tuple[UnretrievedLink, ...]
    unsupported_values: tuple[UnsupportedValue, ...]
    """Numbers, dates and identifiers that no cited passage has."""
    issuers: tuple[str, ...]
    """Who stands behind the verified claims. A source with no issuer goes by its domain."""
    cited_issuers: tuple[str, ...]
    """Who stands behind the links, whether or not they back anything."""
    as_of: AwareDatetime
    ledger_position: int
    answer_id: str | None = None
    """When it was saved."""
    fetched: Receipt | None = None


class AnswerClaim(Model):
    claim_id: str
    claim: str
    urls: tuple[str, ...]
    verdict_then: Verdict
    """As recorded when the answer was saved."""
    verdict_now: Verdict
    changed: bool
    then: Ruling
    """Worked out again from the record as it was."""
    now: Ruling
    problem_codes: tuple[AnswerProblem, ...] = ()
    """As recorded when the answer was saved."""
    cell_then: CellAnswer | None = None
    """For a matrix: its cell's answer when it was saved."""
    cell: Cell | None = None
    """And the cell now."""


class Signoff(Model):
    id: str
    reviewer: str
    approved: bool
    reason: str | None
    recorded_at: AwareDatetime


class Answer(Model):
    id: str
    question: str | None
    text: str
    call_id: str | None
    actor: str
    recorded_at: AwareDatetime
    as_of: AwareDatetime
    ledger_position: int
    ok: bool
    """Whether it passed when it was saved."""
    retracted: bool
    changed: bool
    """Whether any verdict is different now. For a matrix: any cell."""
    claims: tuple[AnswerClaim, ...]
    signoffs: tuple[Signoff, ...]
    caveats: tuple[Caveat, ...] = ()
    """Says `erased` if its words are gone, or some of its evidence."""
    matrix_by: str | None = None
    """For a saved matrix, whose cells are the claims: issuer or source."""
