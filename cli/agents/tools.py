"""The tools that every agent gets. None can read a file, or make a claim count by saying so."""

import json
from contextlib import suppress
from typing import Annotated, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, WithJsonSchema

from evidence_store import InputError, Store, StoreMissingError
from evidence_store.models.answers import Check
from evidence_store.models.claims import Assurance, Citation, Ruling, Tier
from evidence_store.models.hits import Found, HitKind
from evidence_store.models.receipts import Receipt
from evidence_store.models.rows import Limits, Rows
from evidence_store.models.sources import Excerpt, History

from .powers import Powers
from .replies import Toolbox

AsOf = Annotated[str | None, Field(description="A date such as 2026-03-01. Default: now.")]
Scope = Annotated[
    dict[str, str] | None,
    Field(description='What the claim is said of, such as {"operation": "PutObject"}.'),
]
MaxAge = Annotated[str | None, Field(description="Only what was seen this lately, such as 30d.")]
Offset = Annotated[int, Field(ge=0, description="How many to skip, for the next page.")]
# Declared as `str | dict`, JSON text would be parsed by the SDK, and its exact bytes lost.
Body = Annotated[
    str,
    BeforeValidator(lambda sent: json.dumps(sent) if isinstance(sent, dict | list) else sent or ""),
    WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "object"}]}),
]
Ruled = TypeVar("Ruled", bound=Ruling)

_MOST_SOURCES = 50


class Offered(BaseModel, extra="forbid"):
    claim: str
    url: str = ""
    quote: str | list[str] | None = Field(default=None, description="The page's own words.")
    scope: Scope = None
    as_of: str | None = Field(default=None, description="Its own date, if it is about the past.")


class HistoryPage(History):
    more: bool


def add_tools(toolbox: Toolbox, store: Store, powers: Powers) -> None:
    @toolbox.offer()
    def find(
        text: Annotated[str, Field(description='Any words. "Phrases" and OR work.')],
        limit: Annotated[int, Field(ge=1, le=20)] = 5,
        offset: Offset = 0,
        as_of: AsOf = None,
        url_prefix: Annotated[str | None, Field(description="A host or URL prefix.")] = None,
        kind: HitKind | None = None,
        max_age: MaxAge = None,
        min_authority: Tier | None = None,
        per_source: Annotated[bool, Field(description="One row for each source.")] = False,
    ) -> Found:
        """Search stored pages, leads, claims, answers and earlier queries. It is free: call it
        before any paid search. A `passage` can be cited. A `lead` must be fetched first."""
        found = Found(hits=())
        with suppress(StoreMissingError):  # an agent's first step comes before its first write
            found = store.find(
                text,
                limit=limit,
                offset=0 if per_source else offset,
                as_of=as_of,
                url_prefix=url_prefix or (),
                kind=kind or (),
                max_age=max_age,
                min_authority=min_authority,
                per_source=per_source,
            )
        if found.sources is None:
            return found
        end = offset + min(4 * limit, _MOST_SOURCES)
        return Found(hits=(), sources=found.sources[offset:end], more=len(found.sources) > end)

    @toolbox.offer(writes=True, network=True)
    def fetch(urls: Annotated[list[str], Field(min_length=1, max_length=20)]) -> Receipt:
        """Fetch pages and keep a snapshot of each. Only one whose quality is `content` can back
        a claim. Then use `read` or `find` for its text."""
        return store.fetch(urls, allow_private=powers.private_addresses)

    @toolbox.offer()
    def read(
        url: str,
        heading: Annotated[str | None, Field(description="Read only this section.")] = None,
        start: Annotated[int | None, Field(ge=0, description="A reply's next_start.")] = None,
        length: Annotated[int, Field(ge=1, le=20_000, description="In characters.")] = 4000,
        as_of: AsOf = None,
    ) -> Excerpt:
        """Read a part of a stored page, by heading or by range. The reply lists its sections."""
        return store.read(url, heading=heading, start=start, length=length, as_of=as_of)

    @toolbox.offer(writes=True)
    def record(
        response: Annotated[Body, Field(description="The body, unchanged.")],
        request: Body = "",
        provider: Annotated[str | None, Field(description="Usually recognised.")] = None,
        status: Annotated[int | None, Field(description="The HTTP status.")] = None,
        retrieved_at: Annotated[str | None, Field(description='A time, or "now".')] = None,
    ) -> Receipt:
        """Keep the response of a search provider or search tool, so that no one pays for it
        again. Its results become leads, which cannot back a claim. A response of no known shape
        is kept as `unparsed`, without leads: `fetch` its URLs yourself."""
        return store.record(
            response,
            request=request or None,
            provider=provider,
            status=status,
            retrieved_at=retrieved_at,
        )

    @toolbox.offer(writes=True)
    def cite(
        claim: str,
        url: str,
        quote: Annotated[str, Field(description="The page's own words, exactly.")],
        more_quotes: Annotated[
            list[str] | None, Field(description="Other passages that the claim needs.")
        ] = None,
        contradicts: bool = False,
        scope: Scope = None,
        as_of: AsOf = None,
        heading: Annotated[str | None, Field(description="For a repeated quote.")] = None,
        prefix: Annotated[str | None, Field(description="The words before it.")] = None,
        suffix: Annotated[str | None, Field(description="The words after it.")] = None,
        occurrence: Annotated[int | None, Field(description="For a repeated quote.")] = None,
        confirm: Annotated[
            str | None, Field(description="Why it counts despite a mismatch. Usually turned off.")
        ] = None,
    ) -> Citation:
        """Record that a quote supports or contradicts a claim. A quote that is not on the page
        is refused, with the page's nearest sentence. If `counts` is false, follow `next_step`."""
        if confirm is not None and "confirm" not in powers.allowed:
            raise InputError("The operator has not allowed confirming. Fix the claim instead.")
        return store.cite(
            claim,
            url=url,
            quote=[quote, *(more_quotes or ())],
            contradicts=contradicts,
            scope=scope,
            as_of=as_of,
            heading=heading,
            prefix=prefix,
            suffix=suffix,
            occurrence=occurrence,
            confirm=confirm,
        )

    @toolbox.offer()
    def govern(
        claim: Annotated[str, Field(description="In any words, or a claim's id.")],
        as_of: AsOf = None,
        known_at: Annotated[str | None, Field(description="Hide later records.")] = None,
        url: Annotated[str | None, Field(description="Ask only this source.")] = None,
        scope: Scope = None,
        max_age: MaxAge = None,
        min_authority: Tier | None = None,
        min_assurance: Assurance | None = None,
        require_review: bool = False,
    ) -> Ruling:
        """Which source, version and date govern a claim. Only `verified` means that it is backed,
        and `assurance` says by whom: `asserted` is the citer's word alone.
        `candidates` are merely similar: read their mismatches, then cite one if it fits."""
        ruling = store.govern(
            claim,
            as_of=as_of,
            known_at=known_at,
            url=url,
            scope=scope,
            max_age=max_age,
            min_authority=min_authority,
            min_assurance=min_assurance,
            require_review=require_review,
        )
        return _brief(ruling, 3)

    @toolbox.offer(writes=True, network=True)
    def check(
        text: Annotated[str | None, Field(description="Markdown with links or [n].")] = None,
        claims: Annotated[list[Offered] | None, Field(description="Or else a list.")] = None,
        fetch: Annotated[bool, Field(description="First fetch missing pages.")] = False,
        save: Annotated[bool, Field(description="Record the answer and its citations.")] = False,
        question: str | None = None,
        as_of: AsOf = None,
        max_age: MaxAge = None,
        min_assurance: Assurance | None = None,
        offset: Offset = 0,
    ) -> Check:
        """Audit a whole answer before you give it: each claim's verdict, uncited sentences, links
        never retrieved, and values that no cited passage has. Claims come ten at a time, those
        that failed first. `ok` is about them all."""
        checked = store.check(
            None if claims is None else [claim.model_dump() for claim in claims],
            text=text,
            fetch=fetch,
            allow_private=powers.private_addresses,
            save=save,
            question=question,
            as_of=as_of,
            max_age=max_age,
            min_assurance=min_assurance,
        )
        page = slice(offset, offset + 10)
        shown = sorted(checked.claims, key=lambda claim: claim.ok)[page]
        lists = ("uncited", "remarks", "unretrieved", "unsupported_values")
        update = {name: getattr(checked, name)[page] for name in lists}
        return checked.model_copy(update=update | {"claims": tuple(_brief(c, 1) for c in shown)})

    @toolbox.offer()
    def history(
        url: str, limit: Annotated[int, Field(ge=1, le=50)] = 10, offset: Offset = 0
    ) -> HistoryPage:
        """A source's snapshots and versions, with their dates, newest first."""
        found, page = store.history(url), slice(offset, offset + limit)
        newest = {name: getattr(found, name)[::-1][page] for name in ("snapshots", "versions")}
        return HistoryPage(**vars(found) | newest, more=len(found.snapshots) > page.stop)

    @toolbox.offer()
    def sql(
        query: str, limit: Annotated[int, Field(ge=1, le=200)] = 50, offset: Offset = 0
    ) -> Rows:
        """One read-only DuckDB SELECT on the views calls, leads, proofs, snapshots, versions,
        changes, claims, citations, answers, governing(as_of := '2026-03-01') and
        blocks_at(as_of := ...). `DESCRIBE calls` lists a view's columns."""
        limits = Limits(rows=limit, seconds=powers.sql_seconds)
        return store.sql_bounded(query, offset=offset, limits=limits)


def _brief(ruling: Ruled, most: int) -> Ruled:
    lists = ("dissent", "candidates", "similar_claims")
    return ruling.model_copy(update={name: getattr(ruling, name)[:most] for name in lists})
