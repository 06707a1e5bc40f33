"""Where a tool differs from its method: an agent's replies must be small, and its rights few."""

import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, WithJsonSchema

from evidence_store import InputError, Store, StoreMissingError
from evidence_store.models.answers import Check
from evidence_store.models.backfills import Backfill
from evidence_store.models.claims import Citation, Ruling
from evidence_store.models.hits import Found
from evidence_store.models.receipts import Receipt, Recorded
from evidence_store.models.rows import Limits, Rows
from evidence_store.models.searches import Search
from evidence_store.models.sources import Excerpt, History
from evidence_store.web.archives.trust import Trusted, base_of

Offset = Annotated[int, Field(ge=0, description="How many to skip, for the next page.")]
# Declared as `str | dict`, JSON text would be parsed by the SDK, and its exact bytes lost.
Body = Annotated[
    str,
    BeforeValidator(lambda sent: json.dumps(sent) if isinstance(sent, dict | list) else sent or ""),
    WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "object"}]}),
]
Ruled = TypeVar("Ruled", bound=Ruling)

_MOST_SOURCES = 50
_LEAD_CHARACTERS = 500


@dataclass(frozen=True)
class Permissions:
    """The options of `mcp`."""

    allow: Collection[str] = ()
    allow_private: bool = False
    budget: str | None = None
    sql_seconds: float = 10


class ListedClaim(BaseModel, extra="forbid"):
    claim: str
    url: str = ""
    quote: str | list[str] | None = Field(default=None, description="The page's own words.")
    scope: dict[str, str] | None = None
    as_of: str | None = Field(default=None, description="Its own date, if it is about the past.")


class HistoryPage(History):
    more: bool


@dataclass(frozen=True)
class Tools:
    """A method here wraps that of `Store` with the same name. `given` has its other options."""

    store: Store
    permitted: Permissions

    def find(
        self, limit: Annotated[int, Field(ge=1, le=20)] = 5, offset: Offset = 0, **given: Any
    ) -> Found:
        found = Found(hits=())
        with suppress(StoreMissingError):  # an agent's first step comes before its first write
            found = self.store.find(limit=limit, offset=offset * (not given["per_source"]), **given)
        if found.sources is None:
            return found
        end = offset + min(4 * limit, _MOST_SOURCES)
        return Found(hits=(), sources=found.sources[offset:end], more=len(found.sources) > end)

    def fetch(
        self, urls: Annotated[list[str], Field(min_length=1, max_length=20)], **given: Any
    ) -> Receipt:
        return self.store.fetch(urls, allow_private=self.permitted.allow_private, **given)

    def backfill(
        self,
        urls: Annotated[list[str], Field(min_length=1, max_length=5)],
        limit: Annotated[int, Field(ge=1, le=100, description="The most downloads.")] = 40,
        **given: Any,
    ) -> Backfill:
        """Bring a page's past in from a web archive, when a verdict is `undetermined`. Narrow it
        with from_ and to. If captures are `left`, call it again."""
        if given["archive"] and base_of(given["archive"]) not in Trusted.of().bases:
            raise InputError("The operator has not named that archive. Leave `archive` out.")
        private = self.permitted.allow_private
        done = self.store.backfill(urls, limit=limit, allow_private=private, **given)
        return done.model_copy(update={"snapshots": ()})

    def add_page(
        self,
        content: Annotated[Body, Field(description="The whole page, unchanged. No summary.")],
        **given: Any,
    ) -> Receipt:
        return self.store.add_page(content=content, **given)

    def read(
        self,
        start: Annotated[int | None, Field(ge=0, description="A reply's next_start.")] = None,
        length: Annotated[int, Field(ge=1, le=20_000, description="In characters.")] = 4000,
        **given: Any,
    ) -> Excerpt:
        return self.store.read(start=start, length=length, **given)

    def record(self, response: Body, request: Body = "", **given: Any) -> Receipt:
        """Keep the unchanged response of a search provider or search tool, so that no one pays for
        it again. Its results become leads, which cannot back a claim. A response of no known shape
        is kept as `unparsed`, without leads: `fetch` its URLs yourself."""
        return self.store.record(response, request=request or None, **given)

    def cite(self, **given: Any) -> Citation:
        if given["confirm"] is not None and "confirm" not in self.permitted.allow:
            raise InputError("The operator has not allowed confirming. Fix the claim instead.")
        return self.store.cite(**given)

    def govern(self, **given: Any) -> Ruling:
        return _brief(self.store.govern(**given), 3)

    def check(
        self,
        claims: Annotated[list[ListedClaim] | None, Field(description="Or else a list.")] = None,
        offset: Offset = 0,
        **given: Any,
    ) -> Check:
        """Audit a whole answer before you give it: each claim's verdict, uncited sentences, links
        never retrieved, and values that no cited passage has. Claims come ten at a time, those
        that failed first. `ok` is about them all."""
        listed = None if claims is None else [claim.model_dump() for claim in claims]
        checked = self.store.check(listed, allow_private=self.permitted.allow_private, **given)
        page = slice(offset, offset + 10)
        shown = sorted(checked.claims, key=lambda claim: claim.ok)[page]
        lists = ("uncited", "remarks", "unretrieved", "unsupported_values")
        update = {name: getattr(checked, name)[page] for name in lists}
        return checked.model_copy(update=update | {"claims": tuple(_brief(c, 1) for c in shown)})

    def history(
        self, limit: Annotated[int, Field(ge=1, le=50)] = 10, offset: Offset = 0, **given: Any
    ) -> HistoryPage:
        """A source's snapshots and versions, with their dates, newest first."""
        found, page = self.store.history(**given), slice(offset, offset + limit)
        newest = {name: getattr(found, name)[::-1][page] for name in ("snapshots", "versions")}
        return HistoryPage(**vars(found) | newest, more=len(found.snapshots) > page.stop)

    def sql(
        self, query: str, limit: Annotated[int, Field(ge=1, le=200)] = 50, offset: Offset = 0
    ) -> Rows:
        """One read-only DuckDB SELECT on the views calls, leads, proofs, snapshots, versions,
        changes, claims, citations, judgements, answers, governing(as_of := '2026-03-01'),
        blocks_at(as_of := ...) and blocks_in_force(as_of := ...). `DESCRIBE calls` lists
        a view's columns."""
        limits = Limits(rows=limit, seconds=self.permitted.sql_seconds)
        return self.store.sql_bounded(query, offset=offset, limits=limits)

    def authority(self, reason: str, **given: Any) -> Recorded:
        return self.store.authority(reason=reason, **given)

    def search(
        self,
        max_results: Annotated[int, Field(ge=1, le=20)] = 5,
        reuse: Annotated[str | None, Field(description="Reuse an answer this fresh.")] = "7d",
        **given: Any,
    ) -> Search:
        """Run one paid web search and keep its response. Call `find` first."""
        budget = self.permitted.budget
        done = self.store.search(max_results=max_results, reuse=reuse, budget=budget, **given)
        leads = []
        for lead in done.leads:
            cut = (t.model_copy(update={"text": t.text[:_LEAD_CHARACTERS]}) for t in lead.texts[:1])
            leads.append(lead.model_copy(update={"texts": tuple(cut)}))
        return done.model_copy(update={"leads": tuple(leads)})


def _brief(ruling: Ruled, most: int) -> Ruled:
    lists = ("dissent", "candidates", "similar_claims")
    return ruling.model_copy(update={name: getattr(ruling, name)[:most] for name in lists})
