"""The pages of `serve`. Each is read under the lock, and rendered after it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime

from evidence_store.calls.proofs import call_named
from evidence_store.db.database import Database
from evidence_store.errors import InputError
from evidence_store.index import find
from evidence_store.index.building import searching
from evidence_store.models.audit import Verification
from evidence_store.models.claims import Verdict
from evidence_store.pages.history import content_at
from evidence_store.pages.texts import document
from evidence_store.review import listings, queue
from evidence_store.review.call_pages import calls
from evidence_store.review.listings import Page
from evidence_store.review.rendering import policy, render
from evidence_store.review.reporting import ReportData, Request, gather
from evidence_store.review.screenshots import screenshots
from evidence_store.review.standings import Standing, StandingsCache
from evidence_store.times import by_end_of

Query = Mapping[str, str]
"""A request's parameters."""

_PREVIEWED = 5
_HITS = 20


class Site:
    def __init__(self, database: Database, verify: Callable[[], Verification]) -> None:
        database.require()
        self._database, self._verify, self._keeper = database, verify, StandingsCache()
        self.policy = policy(forms=True)

    def queue(self, query: Query) -> str:
        """The head of every pile, or one `pile` a page at a time."""
        name, number = query.get("pile"), _number(query)
        with self._database.reading_apart() as reader:
            now = self._keeper.standings(reader)
            sections = queue.sections(reader, now)
            if name and name not in sections:
                raise InputError(
                    f"There is no list {name!r}. Choose one of: {', '.join(sections)}."
                )
            pages = {}
            for key in [name] if name else [key for key in sections if sections[key].items]:
                page = Page.of(sections[key].items, number if name else 1)
                page = page if name else replace(page, rows=page.rows[:_PREVIEWED])
                if sections[key].kind == "citations":
                    page = replace(page, rows=queue.citations(reader, page.rows))
                elif sections[key].kind == "judgements":
                    page = replace(page, rows=queue.judgements(reader, page.rows))
                elif sections[key].kind == "sources":
                    page = listings.described(reader, page)
                pages[key] = page
        return _page("queue", "To review", query, as_of=now.as_of, sections=sections, pages=pages)

    def claims(self, query: Query) -> str:
        as_of, found, counts = self._claims(query)
        page = Page.of(found, _number(query))
        return _page("claims", "Claims", query, as_of=as_of, page=page, counts=counts)

    def claims_csv(self, query: Query) -> str:
        as_of, found, _ = self._claims(query)
        return listings.as_csv(found, as_of)

    def answers(self, query: Query) -> str:
        with self._database.reading_apart() as reader:
            now = self._keeper.standings(reader)
            page = Page.of(listings.answers(reader, now), _number(query))
        return _page("answers", "Answers", query, as_of=now.as_of, page=page)

    def sources(self, query: Query) -> str:
        with self._database.reading_apart() as reader:
            page = listings.sources(reader, query.get("q", ""), _number(query))
        return _page("sources", "Sources", query, page=page)

    def calls(self, query: Query) -> str:
        with self._database.reading_apart() as reader:
            page, spend = listings.provider_calls(reader, _number(query)), listings.spend(reader)
        return _page("calls", "Calls", query, page=page, spend=spend)

    def call(self, query: Query) -> str:
        with self._database.reading_apart() as reader:
            [call] = calls(reader, [call_named(reader, query.get("id", ""))])
        return _page("call", "Calls", query, call=call)

    def search(self, query: Query) -> str:
        number, found = _number(query), None
        if text := query.get("q", "").strip():
            filters = find.Filters(_time(query, "as_of"))
            wanted = range((number - 1) * _HITS, number * _HITS)
            with searching(self._database) as opened:
                found = find.find(*opened, text, filters, wanted)
        return _page("search", "Search", query, found=found, number=number)

    def text(self, query: Query) -> str:
        """A captured page is only ever shown as its extracted text, and as its screenshot."""
        as_of = _time(query, "as_of")
        with self._database.reading_apart() as reader:
            fetch, newer_erased = content_at(reader, query.get("url", ""), as_of)
            text = document(reader, fetch.text_id).text
            picture = screenshots(reader, [fetch.id]).get(fetch.id)
        shown = {"fetch": fetch, "text": text, "newer_erased": newer_erased, "picture": picture}
        return _page("text", "Sources", query, **shown)

    def report(self, query: Query) -> str:
        kept = {name: query.get(name, "") for name in ("subject", "as_of", "known_at")}
        return self._report_data(query).report(None, site=kept).html

    def report_file(self, query: Query) -> str:
        return self._report_data(query).report(self._verify()).html

    def integrity(self, query: Query) -> str:
        verification = self._verify() if query.get("check") else None
        return _page("integrity", "Integrity", query, verification=verification)

    def trouble(self, message: str) -> str:
        return _page("trouble", "That did not work", {}, message=message)

    def _report_data(self, query: Query) -> ReportData:
        asked = _time(query, "as_of"), _time(query, "known_at")
        return gather(self._database, Request(query.get("subject", ""), *asked))

    def _claims(self, query: Query) -> tuple[datetime, list[Standing], dict[Verdict, int]]:
        as_of = _time(query, "as_of")
        with self._database.reading_apart() as reader:
            ruled = self._keeper.standings(reader, as_of)
        wanted = query.get("q", ""), query.get("verdict", "")
        return ruled.as_of, *listings.claims(ruled.claims, *wanted)


def _page(name: str, section: str, query: Query, **shown: object) -> str:
    given = {key: query.get(key, "") for key in ("q", "as_of", "verdict", "pile")}
    return render(f"site/{name}.html", site=given, title=section, section=section, **shown)


def _time(query: Query, name: str) -> datetime | None:
    return by_end_of(query.get(name) or None)


def _number(query: Query) -> int:
    typed = query.get("page") or "1"
    if not re.fullmatch(r"[1-9][0-9]{0,8}", typed):
        raise InputError(f"{typed!r} is not a page. Give a number from 1.")
    return int(typed)
