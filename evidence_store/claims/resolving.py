"""Putting a question to the resolver in `schema/`. No rule of the verdict lives here."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from evidence_store.claims.identity import Claim
from evidence_store.derive.echoes import echoes
from evidence_store.derive.quotations import new_quotations, sources_quoting
from evidence_store.derive.sightings import sighting
from evidence_store.errors import InputError
from evidence_store.models.claims import Tier
from evidence_store.resolver import inputs
from evidence_store.resolver.verdicts import verdicts
from evidence_store.storage.reader import Reader
from evidence_store.storage.records import Row


@dataclass(frozen=True)
class Demands:
    """What a `verified` must also meet."""

    max_age: timedelta | None = None
    min_authority: Tier | None = None
    require_review: bool = False

    def __post_init__(self) -> None:
        if self.min_authority is Tier.EXCLUDED:
            raise InputError("An excluded source never counts. Give a higher --min-authority.")

    @classmethod
    def saved_in(cls, answer: Row) -> "Demands":
        age, tier = answer.get("max_age_seconds"), answer.get("min_authority")
        max_age = None if age is None else timedelta(seconds=age)
        return cls(max_age, Tier(tier) if tier else None, answer["require_review"])

    @property
    def row(self) -> Row:
        """As an answer is saved with them."""
        return {
            "max_age_seconds": None if self.max_age is None else int(self.max_age.total_seconds()),
            "min_authority": self.min_authority,
            "require_review": self.require_review,
        }


@dataclass(frozen=True)
class Question:
    claim: Claim
    as_of: datetime
    sources: Sequence[str] | None = None
    demands: Demands = Demands()
    has_leads: bool = False
    """Whether someone has named a source for it."""


def recorded_as(reader: Reader, claim: Claim) -> list[str]:
    """The ids of the recorded claims with the same words, in any scope."""
    rows = inputs.of_claims(reader, [claim.statement]).rows("claims")
    return [r["id"] for r in rows if r["statement"] == claim.statement and r["seq"] <= reader.up_to]


def resolve(reader: Reader, question: Question) -> list[Row]:
    """One row for each source with a verdict, the governing one first; or one row without any."""
    claim, recorded = question.claim, recorded_as(reader, question.claim)
    asked = {
        "claim_id": claim.id,
        "statement": claim.statement,
        "scope_names": claim.scope_names,
        "has_leads": bool(recorded) or question.has_leads,
    }
    return verdicts(
        reader,
        [asked],
        question.as_of,
        supposed={} if recorded else _as_if_recorded(reader, claim),
        sources=question.sources,
        **vars(question.demands),
    )


def _as_if_recorded(reader: Reader, claim: Claim) -> dict[str, list[Row]]:
    """The rows that recording the claim would append. Asking writes nothing."""
    content, quoting = sources_quoting(reader, claim.text)
    found = list(new_quotations(reader, claim.text, quoting))
    if not found:
        return {}
    texts = {
        (quotation.pointer, fetch.first_text_id): fetch
        for fetch in content
        for quotation in found
        if fetch.source == quotation.url
    }
    return {
        "quotations": [quotation.row(claim.statement) for quotation in found],
        "sightings": [
            sighting(reader, pointer, pointer.text_id, fetch, fetch.text_id)
            for (pointer, _), fetch in texts.items()
        ],
        "echoes": list(echoes(reader, [(q.url, q.pointer) for q in found], set())),
    }
