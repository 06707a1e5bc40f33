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
from evidence_store.models.claims import Assurance, Citation, Ruling, SimilarClaim, Stance, Verdict
from evidence_store.models.hits import Found, Hit
from evidence_store.models.receipts import Receipt, Recorded
from evidence_store.models.rows import Limits, Rows
from evidence_store.models.searches import Search
from evidence_store.models.sources import Change, Diff, Excerpt, History
from evidence_store.web.archives.trust import Trusted, base_of

Offset = Annotated[int, Field(ge=0, description="How many to skip, for the next page.")]
# Declared as `str | dict`, JSON text would be parsed by the SDK, and its exact bytes lost.
Body = Annotated[
    str,
    BeforeValidator(lambda sent: json.dumps(sent) if isinstance(sent, dict | list) else sent or ""),
    WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "object"}]}),
]
Ruled = TypeVar("Ruled", bound=Ruling)
Listed = TypeVar("Listed", Hit, SimilarClaim)

_LEVELS = list(Assurance)
_MOST_SOURCES = 50
_DIFF_CHARACTERS = 8000
_LEAD_CHARACTERS = 500


@dataclass(frozen=True)
class Permissions:
    """The options of `mcp`."""

    allow: Collection[str] = ()
    allow_private: bool = False
    budget: str | None = None
    sql_seconds: float = 10
    min_assurance: Assurance | None = None
    read_only: bool = False
    brief: bool = False

    def falls_short(self, assurance: Assurance | None) -> bool:
        least = self.min_assurance
        return bool(least and (not assurance or _LEVELS.index(assurance) < _LEVELS.index(least)))

    def demands(self, given: dict[str, Any]) -> dict[str, Any]:
        """An agent's arguments, made as strict as the operator's."""
        if self.falls_short(given["min_assurance"]):
            given = given | {"min_assurance": self.min_assurance}
        # An uncited sentence has no assurance at all.
        if self.min_assurance and "allow_uncited" in given:
            given = given | {"allow_uncited": False}
        return given


class ListedClaim(BaseModel, extra="forbid"):
    claim: str
    url: str = ""
    quote: str | list[str] | None = Field(default=None, description="The page's own words.")
    scope: dict[str, str] | None = None
    as_of: str | None = Field(default=None, description="Its own date, if it is about the past.")


class HistoryPage(History):
    more: bool


class DiffPage(Diff):
    total: int
    """How many changes there are on all pages."""
    next_offset: int | None = None


@dataclass(frozen=True)
class Tools:
    """A method here wraps that of `Store` with the same name. `given` has its other options."""

    store: Store
    permitted: Permissions

    def find(
        self, limit: Annotated[int, Field(ge=1, le=20)] = 5, offset: Offset = 0, **given: Any
    ) -> Found:
        """Step 1: search the stored pages before you pay for a web search. Use as_of for the past.
        A `lead` must be fetched before it can back anything. Then write the answer, and `check`."""
        found = Found(hits=())
        with suppress(StoreMissingError):  # an agent's first step comes before its first write
            found = self.store.find(limit=limit, offset=offset * (not given["per_source"]), **given)
        if found.sources is None:
            return found.model_copy(update={"hits": tuple(map(self._as_demanded, found.hits))})
        end = offset + min(4 * limit, _MOST_SOURCES)
        return Found(hits=(), sources=found.sources[offset:end], more=len(found.sources) > end)

    def fetch(
        self, urls: Annotated[list[str], Field(min_length=1, max_length=20)], **given: Any
    ) -> Receipt:
        """Keep the pages that your answer will link, then `find` or `read` in them. Only a copy
        whose quality is `content` can back a claim."""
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
        """Read a part of a stored page, when a hit of `find` is not enough."""
        return self.store.read(start=start, length=length, **given)

    def record(self, response: Body, request: Body = "", **given: Any) -> Receipt:
        """After a search elsewhere, keep its unchanged response, so that no one pays for it again.
        Its results are leads, which back no claim: `fetch` the pages. A response of no known shape
        is kept as `unparsed`."""
        return self.store.record(response, request=request or None, **given)

    def cite(self, **given: Any) -> Citation:
        """Back a claim in your own words with the page's exact words, when `check` asks for it.
        A quote that is not on the page is refused, with the nearest sentence. See `counts`."""
        if given["confirm"] is not None and "confirm" not in self.permitted.allow:
            raise InputError("The operator has not allowed confirming. Fix the claim instead.")
        cited = self.store.cite(**given)
        backs = cited.counts and cited.stance is not Stance.CONTRADICTS
        if not (backs and self.permitted.falls_short(cited.assurance)):
            return cited
        step = (
            f"It is kept, but is {cited.assurance}, and the operator demands "
            f"{self.permitted.min_assurance}. Only a reviewer or other words can change that."
        )
        return cited.model_copy(update={"counts": False, "assurance": None, "next_step": step})

    def signoff(self, **given: Any) -> Recorded:
        """Approve or reject another actor's citation, judgement or answer. It is signed with the
        actor's name that the operator gave you."""
        return self.store.signoff(**given)

    def govern(self, **given: Any) -> Ruling:
        """Say which source, version and date govern one claim. Only `verified` means backed, and
        `assurance` says by whom: `asserted` is the citer's word alone. For many claims, `check`."""
        return self._cut(self.store.govern(**self.permitted.demands(given)), 3)

    def check(
        self,
        text: Annotated[str | None, Field(description="Markdown with links or [n].")] = None,
        claims: Annotated[list[ListedClaim] | None, Field(description="Or else a list.")] = None,
        offset: Offset = 0,
        **given: Any,
    ) -> Check:
        """Last step: check your whole answer before you give it. Fix what it reports, and check
        again until `ok`. Link each sentence like this: The fee is $5 ([terms](URL)). For the past:
        As of 2025-03-01, the fee is $4 ([terms](URL "as of 2025-03-01")). Failures come first, ten
        at a time."""
        listed = None if claims is None else [claim.model_dump() for claim in claims]
        given = self.permitted.demands(given) | {"allow_private": self.permitted.allow_private}
        checked = self.store.check(listed, text=text, **given)
        if self.permitted.brief:
            return checked  # its fixes are paged instead
        page = slice(offset, offset + 10)
        shown = sorted(checked.claims, key=lambda claim: claim.ok)[page]
        lists = ("uncited", "remarks", "unread", "unretrieved", "unsupported_values")
        update = {name: getattr(checked, name)[page] for name in lists}
        return checked.model_copy(update=update | {"claims": tuple(self._cut(c, 1) for c in shown)})

    def history(
        self, limit: Annotated[int, Field(ge=1, le=50)] = 10, offset: Offset = 0, **given: Any
    ) -> HistoryPage:
        """List a page's versions with their dates, newest first. `diff` shows what changed."""
        found, page = self.store.history(**given), slice(offset, offset + limit)
        newest = {name: getattr(found, name)[::-1][page] for name in ("snapshots", "versions")}
        return HistoryPage(**vars(found) | newest, more=len(found.snapshots) > page.stop)

    def diff(
        self, limit: Annotated[int, Field(ge=1, le=50)] = 10, offset: Offset = 0, **given: Any
    ) -> DiffPage:
        """Show what changed in a page, or in all, and when. Narrow it with `match`."""
        revisions = self.store.diff(**given).revisions
        changes = [(at, change) for at, each in enumerate(revisions) for change in each.changes]
        shown: dict[int, list[Change]] = {}
        end, size = offset, 0
        for at, change in changes[offset : offset + limit]:
            if size >= _DIFF_CHARACTERS:
                break
            shown.setdefault(at, []).append(change)
            end, size = end + 1, size + len(change.before or "") + len(change.after or "")
        return DiffPage(
            revisions=tuple(
                revisions[at].model_copy(update={"changes": tuple(own)})
                for at, own in shown.items()
            ),
            total=len(changes),
            next_offset=end if end < len(changes) else None,
        )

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

    def _cut(self, ruling: Ruled, most: int) -> Ruled:
        lists = {name: getattr(ruling, name)[:most] for name in ("dissent", "candidates")}
        similar = tuple(map(self._as_demanded, ruling.similar_claims[:most]))
        return ruling.model_copy(update=lists | {"similar_claims": similar})

    def _as_demanded(self, listed: Listed) -> Listed:
        """A claim that is only mentioned was resolved without the operator's demands."""
        if listed.verdict is Verdict.VERIFIED and self.permitted.falls_short(listed.assurance):
            return listed.model_copy(update={"verdict": Verdict.UNVERIFIED})
        return listed
