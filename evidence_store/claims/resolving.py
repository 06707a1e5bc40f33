"""Putting a question to the resolver in `schema/`. No rule of the verdict lives here."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from evidence_store.claims.identity import Claim
from evidence_store.derive.echoes import echoes
from evidence_store.derive.quotations import new_quotations, sources_quoting
from evidence_store.derive.sightings import sighting
from evidence_store.errors import InputError
from evidence_store.models.claims import Tier
from evidence_store.storage import schema
from evidence_store.storage.reader import Reader
from evidence_store.storage.records import Row, canonical, plain

_HANDED = ("quotations", "sightings", "echoes")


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
    query = "SELECT id FROM record.claims WHERE statement = $statement AND seq <= $up_to"
    return reader.values(query, statement=claim.statement)


def resolve(reader: Reader, question: Question, recorded: list[str] | None = None) -> list[Row]:
    """One row for each source with a verdict, the governing one first; or one row without any."""
    claim, demands = question.claim, question.demands
    recorded = recorded_as(reader, claim) if recorded is None else recorded
    handed = {} if recorded else _as_if_recorded(reader, claim)
    if not (recorded or handed or question.has_leads) and (row := _nothing_bears(reader, claim)):
        return [row]
    tables = [f"handed_{table}" if handed else f"record.{table}" for table in _HANDED]
    return reader.rows(
        f"""
        WITH questions AS (
            SELECT
                $id AS claim_id, $statement AS statement, $scope::VARCHAR[] AS scope_names,
                $has_leads AS has_leads, $as_of::TIMESTAMPTZ AS as_of
        ){"".join(map(_as_table, handed))}
        SELECT *, resolver.version() AS resolver_version
        FROM resolver.verdicts(
            'questions', {", ".join(map(repr, tables))}, $up_to,
            $sources::VARCHAR[], $max_age::INTERVAL, $min_authority::VARCHAR, $require_review
        )
        ORDER BY place
        """,
        id=claim.id,
        statement=claim.statement,
        scope=claim.scope_names,
        has_leads=bool(recorded) or question.has_leads,
        as_of=question.as_of,
        sources=question.sources,
        max_age=demands.max_age,
        min_authority=demands.min_authority and demands.min_authority.value,
        require_review=demands.require_review,
        **{
            table: canonical([plain(row | {"seq": 0}) for row in rows])
            for table, rows in handed.items()
        },
    )


def _nothing_bears(reader: Reader, claim: Claim) -> Row | None:
    """The resolver's row for a claim that it would find nothing on, without the cost of asking."""
    return reader.row(
        """
        SELECT
            'no_evidence' AS verdict, NULL AS source, NULL AS exhibit, NULL AS counter_exhibit,
            NULL AS snapshot_id, NULL AS rival, [] AS caveats,
            resolver.version() AS resolver_version
        WHERE NOT EXISTS (FROM record.lost_bearings WHERE statement = $statement)
        """,
        statement=claim.statement,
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


def _as_table(table: str) -> str:
    shape = json.dumps([schema.columns()[table]])
    rows = f"SELECT unnest(from_json(${table}, '{shape}')) AS r"
    return f", handed_{table} AS (SELECT r.* FROM ({rows}))"
