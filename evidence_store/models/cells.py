"""What one subject says on one statement of a matrix."""

from enum import StrEnum

from pydantic import AwareDatetime

from evidence_store.models.base import Model
from evidence_store.models.claims import Assurance, Verdict


class CellAnswer(StrEnum):
    YES = "yes"
    NO = "no"
    MIXED = "mixed"
    NOT_STATED = "not_stated"
    """An absence stands for every document that is in force."""
    UNKNOWN = "unknown"

    @property
    def words(self) -> str:
        return self.replace("_", " ")


SIDES = {
    Verdict.VERIFIED: CellAnswer.YES,
    Verdict.CONTRADICTED: CellAnswer.NO,
    Verdict.DISPUTED: CellAnswer.MIXED,
}
"""The verdicts that answer a cell by themselves."""


class Cell(Model):
    statement: str
    """As it was given."""
    subject: str
    """The issuer, or the source's URL."""
    as_of: AwareDatetime
    answer: CellAnswer
    url: str | None = None
    version: int | None = None
    quote: str | None = None
    """For `unknown`, this is only the best passage."""
    since: AwareDatetime | None = None
    """From when the answer has been this without a break, as far as the copies show."""
    assurance: Assurance | None = None
    claim: str
    """The statement with the issuer's name filled in."""
    claim_id: str | None = None
    """None when it is not recorded."""
    verdict: Verdict
    changed_from: CellAnswer | None = None
    """The answer on the date before, if that was another."""
    or_earlier: bool = False
    """The answer before `since` is unknown, so it may have been so for longer."""
    announced_for: AwareDatetime | None = None
    """When an announced version starts that may change the answer."""
    becomes: CellAnswer | None = None
    """The answer from then on, by what is recorded, if that is another."""
    reason: str
    next_step: str | None = None
    caveats: tuple[str, ...] = ()
    link: str | None = None
    """To the quote on the page."""
    counter_quote: str | None = None
    """For `mixed`: the passage that says otherwise."""
    counter_url: str | None = None
    """The source of that passage, which may be another than `url`."""
    counter_version: int | None = None
    counter_link: str | None = None
    last_seen: AwareDatetime | None = None
    snapshot_id: str | None = None
    rests_on: tuple[str, ...] = ()
    """The recorded citations, judgements or absences that a reviewer would sign off."""
    outdates: tuple[str, ...] = ()
    """In a saved answer: the approvals of the matrix that were given when it had another answer."""


class CellChange(Model):
    subject: str
    before: CellAnswer
    answer: CellAnswer
