"""A claim, a question about it, and putting that to the resolver in `schema/`."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from evidence_store.db import queries
from evidence_store.db.kinds import KINDS
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row, canonical, derived_id
from evidence_store.db.statements import plain_statement, statement
from evidence_store.derive.echoes import echoes
from evidence_store.derive.judgements import Judged
from evidence_store.derive.quotations import new_quotations, sources_quoting
from evidence_store.derive.sightings import supposed_sightings
from evidence_store.errors import InputError
from evidence_store.judging.rules.quoting import claim_keys
from evidence_store.language.scope import names
from evidence_store.models.base import storable
from evidence_store.models.claims import Assurance, Tier
from evidence_store.pages.locate import check_words
from evidence_store.pages.snapshots import fetches_of

_ID = re.compile(r"(?:claim|cite|judg|abs)_[0-9a-f]+")
HOLDS = ("@issuer", "@site", "@source")
"""The keys of a scope that say whose pages may speak for a claim, and not what it is said of."""


@dataclass(frozen=True)
class Claim:
    text: str
    scope: Mapping[str, str]

    @classmethod
    def of(cls, text: str, scope: Mapping[str, str] | None = None) -> "Claim":
        check_words(text, "claim")
        tidied = {key.strip().lower(): value.strip() for key, value in (scope or {}).items()}
        for key, value in tidied.items():
            if not key or "=" in key or not names(value).strip():
                raise InputError(
                    f"{key}={value} is not a scope. Write it like operation=PutObject."
                )
        return cls(storable(text.strip()), dict(sorted(tidied.items())))

    @classmethod
    def in_row(cls, row: Row) -> "Claim":
        """One that has the `claim` and `scope` of a recorded claim."""
        return cls(row["claim"], json.loads(row["scope"]))

    @classmethod
    def named(cls, reader: Reader, typed: str, scope: Mapping[str, str] | None) -> "Claim":
        """The claim in these words, or the one that has this id or has a record with it."""
        if not _ID.fullmatch(typed.strip()):
            return cls.of(typed, scope)
        entry = reader.entry(typed, "claim", "citation", "judgement", "absence")
        id = entry["id"]
        if entry["kind"] != "claim":
            table = KINDS[entry["kind"]].tables[0]
            id = reader.value(f"SELECT claim_id FROM record.{table} WHERE seq = {entry['seq']}")
        [row] = reader.having("claims.id", [id], "claim, scope")
        return cls.of(row["claim"], json.loads(row["scope"]) | dict(scope or {}))

    @cached_property
    def statement(self) -> str:
        return statement(self.text)

    @cached_property
    def plain(self) -> str:
        """Its statement without Markdown marks."""
        return plain_statement(self.text)

    @property
    def scope_names(self) -> list[str]:
        return [f"{k}={v if k in HOLDS else names(v)}" for k, v in self.scope.items()]

    @property
    def about(self) -> dict[str, str]:
        """The part of its scope that a page can name."""
        return {key: value for key, value in self.scope.items() if key not in HOLDS}

    @property
    def gist(self) -> tuple[object, ...]:
        """What a matrix's cell shares with a claim that fills it."""
        return (self.plain, *self.about.items())

    @property
    def subject(self) -> str | None:
        """The issuer, site or source that it is held to, if it is a matrix's cell."""
        return next((value for key, value in self.scope.items() if key in HOLDS), None)

    @property
    def id(self) -> str:
        return derived_id("claim", self.statement, self.scope_names)

    @property
    def row(self) -> Row:
        return {
            "id": self.id,
            "claim": self.text,
            "statement": self.statement,
            "scope": canonical(self.scope),
            "scope_names": self.scope_names,
            "sentence_keys": claim_keys(self.text),
        }


@dataclass(frozen=True)
class Requirements:
    """What a `verified` must also meet."""

    max_age: timedelta | None = None
    min_authority: Tier | None = None
    require_review: bool = False
    min_assurance: Assurance | None = None

    def __post_init__(self) -> None:
        if self.min_authority is Tier.EXCLUDED:
            raise InputError("An excluded source never counts. Give a higher --min-authority.")

    @classmethod
    def saved_in(cls, answer: Row) -> "Requirements":
        age, tier, level = map(answer.get, ("max_age_seconds", "min_authority", "min_assurance"))
        return cls(
            None if age is None else timedelta(seconds=age),
            Tier(tier) if tier else None,
            answer["require_review"],
            Assurance(level) if level else None,
        )

    @property
    def row(self) -> Row:
        """As an answer is saved with them."""
        return {
            "max_age_seconds": None if self.max_age is None else int(self.max_age.total_seconds()),
            "min_authority": self.min_authority,
            "require_review": self.require_review,
            "min_assurance": self.min_assurance,
        }


@dataclass(frozen=True)
class Question:
    claim: Claim
    as_of: datetime
    sources: Sequence[str] | None = None
    requirements: Requirements = Requirements()
    has_leads: bool = False
    """Whether someone has named a source for it."""
    judged: Judged = field(default_factory=Judged)
    """What a judge has found that is not recorded."""
    is_held: bool = False
    """Whether `sources` only come from the claim's hold, and so lack those that were erased."""

    @property
    def only_sources(self) -> Sequence[str] | None:
        """For the resolver, which applies a hold by itself."""
        return None if self.is_held else self.sources


def claims_by_id(reader: Reader, ids: Iterable[str]) -> dict[str, Claim]:
    """Those of the ids that are recorded claims'."""
    rows = reader.having("claims.id", ids, "id, claim, scope")
    return {row["id"]: Claim.in_row(row) for row in rows}


def recorded_as(reader: Reader, claim: Claim) -> list[Row]:
    """The recorded claims with the same words, in any scope and any formatting, oldest first."""
    return _recorded_as(reader, [claim])[0]


def _recorded_as(reader: Reader, claims: Sequence[Claim]) -> list[list[Row]]:
    statements = {key for claim in claims for key in (claim.statement, claim.plain)}
    marked, held = (
        [r for r in queries.rows(reader, table, statements=statements) if r["seq"] <= reader.up_to]
        for table in ("restatements", "claims")
    )
    plains = {row["statement"]: row["plain"] for row in marked}
    by_words = defaultdict(list)
    for row in held:
        by_words[plains.get(row["statement"], row["statement"])].append(row)
    return [
        sorted(
            (row for key in {claim.statement, claim.plain} for row in by_words[key]),
            key=lambda row: row["seq"],
        )
        for claim in claims
    ]


def asked_as(claim: Claim, recorded: Sequence[Row]) -> str:
    """The claim's statement for the resolver, which knows Markdown marks only if it has them."""
    is_known = any(row["statement"] == claim.statement for row in recorded)
    return claim.statement if is_known else claim.plain


def sources_quoted(reader: Reader, claim: Claim) -> set[str]:
    """Those that say the claim word for word, or perhaps do."""
    return {fetch.source for fetch in sources_quoting(reader, [claim.text])[claim.text].fetches}


class Resolved(NamedTuple):
    question: Question
    recorded: list[Row]
    rows: list[Row]
    """One for each source with a verdict, the governing one first; or one without any."""


def in_rounds(questions: Sequence[Question]) -> Iterable[list[int]]:
    """The places of the questions that `resolve` can take together.

    Two about the same words cannot, since what a judge found for one would bear on the other.
    """
    rounds, asked = defaultdict(list), Counter[str]()
    for at, question in enumerate(questions):
        words = (question.claim.plain, question.claim.statement)
        turn = 1 + max(asked[each] for each in words)
        asked |= Counter(dict.fromkeys(words, turn))
        sources = None if question.only_sources is None else tuple(question.only_sources)
        rounds[turn, sources, question.requirements].append(at)
    return rounds.values()


def documents_of(reader: Reader, claim: Claim) -> list[str] | None:
    """The sources that a claim is held to. None if it is not held."""
    if not (holds := [pair for pair in claim.scope_names if pair.partition("=")[0] in HOLDS]):
        return None

    def read(keys: list[str]) -> list[Row]:
        return reader.rows(
            """
            WITH claims AS (
                SELECT claim_id, claim_id::JSON::VARCHAR[] AS scope_names
                FROM unnest($keys::VARCHAR[]) AS given (claim_id)
            )
            FROM resolver.documents('claims', $up_to) ORDER BY source
            """,
            keys=keys,
        )

    tables = ("snapshots", "qualities", "authorities", "retractions")
    rows = reader.once("documents", tables, "claim_id", [canonical(holds)], read)
    return [row["source"] for row in rows]


def within_its_sources(reader: Reader, question: Question) -> Question:
    """Keeps judges and candidates to the sources that a claim is held to."""
    if question.sources is not None or (held := documents_of(reader, question.claim)) is None:
        return question
    served = {fetch.final_url for fetch in fetches_of(reader, held, versions=False)}
    return replace(question, sources=sorted({*held, *served}), is_held=True)


class Posed(NamedTuple):
    """Questions as the resolver takes them."""

    recorded: list[list[Row]]
    asked: list[Row]
    supposed: dict[str, list[Row]]


def pose(reader: Reader, questions: Sequence[Question]) -> Posed:
    recorded = _recorded_as(reader, [question.claim for question in questions])
    pairs = list(zip(questions, recorded, strict=True))
    asked = [
        {
            "claim_id": question.claim.id,
            "statement": asked_as(question.claim, held),
            "scope_names": question.claim.scope_names,
            "has_leads": bool(held) or question.has_leads,
            "as_of": question.as_of,
        }
        for question, held in pairs
    ]
    supposed = _as_if_recorded(reader, [question.claim for question, held in pairs if not held])
    for question in questions:
        for table, rows in question.judged.supposed(reader).items():
            supposed[table] = supposed.get(table, []) + rows
    return Posed(recorded, asked, supposed)


def resolve(reader: Reader, questions: Sequence[Question]) -> list[Resolved]:
    recorded, asked, supposed = pose(reader, questions)
    resolved = {
        q.claim.id: Resolved(q, held, []) for q, held in zip(questions, recorded, strict=True)
    }
    sources, requirements = questions[0].only_sources, vars(questions[0].requirements)
    for row in queries.verdicts(reader, asked, supposed=supposed, sources=sources, **requirements):
        resolved[row["claim_id"]].rows.append(row)
    return list(resolved.values())


def _as_if_recorded(reader: Reader, claims: Sequence[Claim]) -> dict[str, list[Row]]:
    """The rows that recording the claims would append. Asking writes nothing."""
    quoting = sources_quoting(reader, (claim.text for claim in claims))
    quotations, sightings, pointers = [], [], []
    for claim in claims:
        content, fetches = quoting[claim.text]
        found = list(new_quotations(reader, claim.text, fetches))
        pointers += (own := [(quotation.url, quotation.pointer) for quotation in found])
        quotations += [quotation.row(claim.plain) for quotation in found]
        sightings += supposed_sightings(reader, own, content)
    echoed = list(echoes(reader, pointers, set()))
    return {"quotations": quotations, "sightings": sightings, "echoes": echoed}
