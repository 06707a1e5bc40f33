"""The pages of `serve`. Each is read under the lock, and rendered after it."""

import re
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, replace
from datetime import datetime

from evidence_store.calls.proofs import call_named
from evidence_store.claims.changes import cells_at
from evidence_store.claims.questions import Claim
from evidence_store.db.database import Database
from evidence_store.db.records import Row
from evidence_store.errors import InputError
from evidence_store.index import find
from evidence_store.index.building import searching
from evidence_store.models.audit import Verification
from evidence_store.models.claims import Verdict
from evidence_store.models.hits import HitKind
from evidence_store.models.reports import ReportKind
from evidence_store.pages.diff import diff
from evidence_store.pages.history import content_at, history
from evidence_store.pages.texts import document
from evidence_store.review import listings, page_text, queue
from evidence_store.review.call_pages import calls
from evidence_store.review.copies import copy_of
from evidence_store.review.downloads import Download
from evidence_store.review.identifying import identified
from evidence_store.review.listings import Page
from evidence_store.review.rendering import policy, render
from evidence_store.review.reporting import ReportData, Request, gather
from evidence_store.review.screenshots import screenshots
from evidence_store.review.settling import open_question
from evidence_store.review.sources import joined
from evidence_store.review.standings import Standing, StandingsCache
from evidence_store.review.visits import Visit
from evidence_store.times import by_end_of

Query = Mapping[str, str]
"""A request's parameters."""

_PREVIEWED = 5
_HITS = 20
_KINDS = {
    "": (),
    "pages": (HitKind.PASSAGE,),
    "claims": (HitKind.CLAIM,),
    "answers": (HitKind.ANSWER,),
    "calls": (HitKind.CALL, HitKind.LEAD),
}


@dataclass
class _Integrity:
    """Remembers a failed check, so that every page can warn until one passes."""

    verify: Callable[[], Verification]
    failure: Verification | None = None

    def check(self) -> Verification:
        verification = self.verify()
        self.failure = None if verification.ok else verification
        return verification


class Site:
    def __init__(self, database: Database, verify: Callable[[], Verification]) -> None:
        database.require()
        self._database, self._integrity = database, _Integrity(verify)
        self._standings, self._visit = StandingsCache(), Visit()
        self.policy = policy(forms=True, script=True)

    def during(self, visit: Visit) -> "Site":
        """The same site, for one request."""
        site = copy(self)
        site._visit = visit
        return site

    def queue(self, query: Query) -> str:
        """The head of every pile, or one `pile` a page at a time."""
        name, number = query.get("pile"), _number(query)
        with self._database.reading_apart() as reader:
            now = self._standings.standings(reader)
            piles = queue.piles(reader, now, self._visit.reviewer)
            if name and name not in piles:
                raise InputError(f"There is no list {name!r}. Choose one of: {', '.join(piles)}.")
            pages = {}
            for key in [name] if name else [key for key in piles if piles[key].items]:
                page = Page.of(piles[key].items, number if name else 1)
                page = page if name else replace(page, rows=page.rows[:_PREVIEWED])
                pages[key] = queue.described(reader, now, piles[key].kind, page)
        return self._page("queue", "To review", query, as_of=now.as_of, piles=piles, pages=pages)

    def claims(self, query: Query) -> str:
        as_of, found, counts = self._claims(query)
        page = Page.of(found, _number(query))
        return self._page("claims", "Claims", query, as_of=as_of, page=page, counts=counts)

    def claims_csv(self, query: Query) -> Download:
        as_of, found, _ = self._claims(query)
        about = f"claims {query.get('verdict', '')} {query.get('q', '')}"
        failed = bool(self._integrity.failure)
        return Download.of(listings.as_csv(found, as_of), about, as_of, "csv", failed=failed)

    def answers(self, query: Query) -> str:
        with self._database.reading_apart() as reader:
            now = self._standings.standings(reader)
            found = listings.answers(reader, now, retracted=bool(query.get("retracted")))
            page = listings.with_approvals(reader, now, Page.of(found, _number(query)))
        return self._page("answers", "Answers", query, as_of=now.as_of, page=page)

    def sources(self, query: Query) -> str:
        with self._database.reading_apart() as reader:
            page = listings.sources(reader, query.get("q", ""), _number(query))
        return self._page("sources", "Sources", query, page=page)

    def calls(self, query: Query) -> str:
        with self._database.reading_apart() as reader:
            page, spend = listings.provider_calls(reader, _number(query)), listings.spend(reader)
        return self._page("calls", "Calls", query, page=page, spend=spend)

    def call(self, query: Query) -> str:
        with self._database.reading_apart() as reader:
            found = calls(reader, [call_named(reader, query.get("id", ""))], with_text=True)
        return self._page("call", "Calls", query, call=found[0])

    def search(self, query: Query) -> str:
        number, found, record = _number(query), None, None
        about: Row = {}
        if text := query.get("q", "").strip():
            if (kind := query.get("kind", "")) not in _KINDS:
                raise InputError(f"Search cannot be kept to {kind!r}.")
            filters = find.Filters(_time(query, "as_of"), kinds=_KINDS[kind])
            wanted = range((number - 1) * _HITS, number * _HITS)
            with searching(self._database) as (reader, index):
                record = identified(reader, text)
                found = find.find(reader, index, text, filters, wanted)
                about = listings.about_hits(reader, found.hits)
                about["as_of"] = as_of = filters.as_of or reader.now
                about["cells"] = cells_at(reader, as_of) if about["scopes"] else {}
        shown = {"found": found, "record": record, "number": number, "kinds": _KINDS} | about
        return self._page("search", "Search", query, **shown)

    def text(self, query: Query) -> str:
        """A captured page is only ever shown as its extracted text, and as its screenshot."""
        as_of, quote = _time(query, "as_of"), query.get("quote", "").strip()
        named = _whole(query, "version"), query.get("snapshot"), bool(query.get("in_force"))
        with self._database.reading_apart() as reader:
            held = copy_of(reader, query.get("url", ""), as_of, *named)
            page = document(reader, held.fetch.text_id)
            picture = screenshots(reader, [held.fetch.id]).get(held.fetch.id)
            claim = Claim.named(reader, query["claim"], None) if query.get("claim") else None
        near = _whole(query, "near", least=0)
        marks = page_text.place_of(page, quote, near, query.get("heading")) if quote else ()
        return self._page(
            "text",
            "Sources",
            query,
            title=page.text.title or held.fetch.source,
            script=bool(self._visit.reviewer),
            copy=held,
            as_of=as_of,
            picture=picture,
            claim=claim,
            regions=page_text.regions(page, marks),
            marks=marks,
            quote=" … ".join(map(page.cut, marks)) or quote,
        )

    def changes(self, query: Query) -> str:
        """All that differs between any two versions."""
        old, new = _whole(query, "from"), _whole(query, "to")
        with self._database.reading_apart() as reader:
            held = history(reader, query.get("url", ""))
            new = new or len(held.versions)
            old, new = sorted((old or max(1, new - 1), new))
            between = (old, new) if old != new else None
            found = diff(reader, held.url, None, None, between).revisions if between else ()
        changes = [change for revision in found for change in joined(revision)]
        shown = {"held": held, "old": old, "new": new, "changes": changes}
        return self._page("changes", "Sources", query, title=f"Changes to {held.url}", **shown)

    def report(self, query: Query) -> str:
        kept = {name: query.get(name, "") for name in ("subject", "as_of", "known_at")}
        data = self._report_data(query)
        shown = data.shown | self._frame()
        if data.kind is ReportKind.CLAIM and not kept["known_at"]:
            shown["open_question"] = open_question(
                self._database, shown["findings"][0].first.ruling
            )
        return replace(data, shown=shown).report(self._integrity.failure, site=kept).html

    def report_file(self, query: Query) -> Download:
        data = self._report_data(query)
        made = data.report(self._integrity.check())
        day = _time(query, "as_of") or made.made_at
        about = f"{made.kind} {made.title}"
        return Download.of(made.html, about, day, "html", failed=not made.intact)

    def integrity(self, query: Query) -> str:
        verification = self._integrity.check() if query.get("check") else self._integrity.failure
        return self._page("integrity", "Integrity", query, verification=verification)

    def trouble(self, message: str) -> str:
        return self._page("trouble", "That did not work", {}, message=message)

    def occurrence(self, url: str, as_of: str | None, quote: str, near: int) -> int | None:
        """Which place of a repeated quote a reviewer pointed at."""
        with self._database.reading() as reader:
            fetch, _ = content_at(reader, url, by_end_of(as_of))
            return page_text.occurrence_near(document(reader, fetch.text_id), quote, near)

    def _report_data(self, query: Query) -> ReportData:
        asked = _time(query, "as_of"), _time(query, "known_at")
        return gather(self._database, Request(query.get("subject", ""), *asked))

    def _claims(self, query: Query) -> tuple[datetime, list[Standing], dict[Verdict, int]]:
        as_of = _time(query, "as_of")
        with self._database.reading_apart() as reader:
            ruled = self._standings.standings(reader, as_of)
        wanted = query.get("q", ""), query.get("verdict", "")
        return ruled.as_of, *listings.claims(ruled.claims, *wanted)

    def _frame(self) -> Row:
        store = str(self._database.root.absolute())
        return {"visit": self._visit, "store": store, "damaged": bool(self._integrity.failure)}

    def _page(self, name: str, section: str, query: Query, **shown: object) -> str:
        kept = ("q", "as_of", "verdict", "pile", "retracted", "claim", "kind")
        given = {key: query.get(key, "") for key in kept}
        shown = {"title": section, "section": section} | self._frame() | shown
        return render(f"site/{name}.html", site=given, **shown)


def _time(query: Query, name: str) -> datetime | None:
    return by_end_of(query.get(name) or None)


def _number(query: Query) -> int:
    return _whole(query, "page") or 1


def _whole(query: Query, name: str, least: int = 1) -> int | None:
    if not (typed := query.get(name)):
        return None
    if not re.fullmatch(r"[0-9]{1,9}", typed) or int(typed) < least:
        raise InputError(f"{typed!r} will not do for {name!r}. Give a number from {least}.")
    return int(typed)
