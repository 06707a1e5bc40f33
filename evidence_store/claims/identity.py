"""When two claims are the same claim."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass

from evidence_store.errors import InputError
from evidence_store.judging.rules.quoting import claim_keys
from evidence_store.models.base import storable
from evidence_store.pages.locate import check_words
from evidence_store.passages.scope import names
from evidence_store.storage.kinds import KINDS
from evidence_store.storage.reader import Reader
from evidence_store.storage.records import Row, canonical, derived_id
from evidence_store.storage.statements import statement

_ID = re.compile(r"(?:claim|cite|judg)_[0-9a-f]+")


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
    def named(cls, reader: Reader, typed: str, scope: Mapping[str, str] | None) -> "Claim":
        """The claim in these words, or the one with this id, a citation's or a judgement's."""
        if not _ID.fullmatch(typed.strip()):
            return cls.of(typed, scope)
        entry = reader.entry(typed, "claim", "citation", "judgement")
        id = entry["id"]
        if entry["kind"] != "claim":
            table = KINDS[entry["kind"]].tables[0]
            id = reader.value(f"SELECT claim_id FROM record.{table} WHERE seq = {entry['seq']}")
        [row] = reader.having("claims.id", [id], "claim, scope")
        return cls.of(row["claim"], json.loads(row["scope"]) | dict(scope or {}))

    @property
    def statement(self) -> str:
        return statement(self.text)

    @property
    def scope_names(self) -> list[str]:
        return [f"{key}={names(value)}" for key, value in self.scope.items()]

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
