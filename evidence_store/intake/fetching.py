"""Fetching pages into the store."""

import json
import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from evidence_store.db.database import Database
from evidence_store.db.reader import Reader
from evidence_store.errors import InputError, StoreBusyError, StoreMissingError
from evidence_store.formats.mementos import redated
from evidence_store.intake.pipeline import take_in
from evidence_store.models.captures import Capture, Previous, Refusal, Via
from evidence_store.models.receipts import Failure, Progress, Receipt
from evidence_store.models.urls import normalise, with_scheme
from evidence_store.pages.snapshots import fetches_of
from evidence_store.web.archives.fetching import fetch_memento
from evidence_store.web.archives.session import PLAYBACK_DELAY_SECONDS, Session
from evidence_store.web.archives.trust import Trusted
from evidence_store.web.client import Client
from evidence_store.web.fetching import check_timeout, fetch_all

# A 304 would confirm the server's bytes, and these bodies may be others.
_NOT_AS_SERVED = (Via.RENDER, Via.ARCHIVE, Via.SUPPLIED)


@dataclass(frozen=True)
class Rules:
    allow_private: bool
    robots: bool
    timeout: float
    proxy: str | None
    trusted: Trusted

    @classmethod
    def of(
        cls,
        allow_private: bool,
        ignore_robots: bool,
        timeout: float,
        proxy: str | None,
        archives: Sequence[str] = (),
    ) -> "Rules":
        check_timeout(timeout)
        proxy = proxy or os.environ.get("EVIDENCE_PROXY", "").strip() or None
        return cls(allow_private, not ignore_robots, timeout, proxy, Trusted.of(archives))

    def session(self, archive: str) -> Session:
        client = Client.of(
            allow_private=self.allow_private, proxy=self.proxy, delay=PLAYBACK_DELAY_SECONDS
        )
        return Session(archive, client, self.timeout)


def fetch(
    database: Database,
    actor: str,
    urls: Sequence[str],
    rules: Rules,
    progress: Progress | None,
    *,
    rendered: Collection[str] = (),
    needs_browser: bool = True,
) -> Receipt:
    """Those of the URLs that are in `rendered` are fetched with a browser.

    A missing browser is an error with `needs_browser`, and otherwise fails only those URLs.
    """
    arrivals = (
        Failure(source=each.url, message=each.reason) if isinstance(each, Refusal) else each
        for each in _fetched(database, urls, rendered, rules, needs_browser)
    )
    return take_in(database, actor, redated(arrivals, rules.trusted), progress=progress)


def _fetched(
    database: Database,
    urls: Sequence[str],
    rendered: Collection[str],
    rules: Rules,
    needs_browser: bool,
) -> Iterator[Capture | Refusal]:
    plain, scripted, archived = {}, [], []
    for typed in urls:
        try:
            source = normalise(url := with_scheme(typed))
        except InputError as error:
            yield Refusal(url="", reason=str(error))
            continue
        if typed in rendered:
            scripted.append(url)
        elif replay := rules.trusted.replay(source):
            archived.append(replay)
        else:
            plain[url] = source
    options = {name: value for name, value in vars(rules).items() if name != "trusted"}
    browsed: Iterator[Capture | Refusal] = iter(())
    if scripted:
        from evidence_store.web.browser import render_all

        try:
            browsed = render_all(scripted, **options)
        except InputError as error:
            if needs_browser:
                raise
            browsed = iter([Refusal(url=url, reason=str(error)) for url in scripted])
    previous: dict[str, Previous] = {}
    # Without the store, the pages are fetched whole and wait in the inbox.
    with suppress(StoreMissingError, StoreBusyError), database.reading() as reader:
        previous = _previous(reader, list(plain.values()))
    yield from fetch_all(list(plain), previous=previous, **options)
    session = cache(rules.session)
    for replay in dict.fromkeys(archived):
        yield from fetch_memento(replay, session(replay.base))
    yield from browsed


def _previous(reader: Reader, sources: list[str]) -> dict[str, Previous]:
    last = {fetch.source: fetch for fetch in fetches_of(reader, sources) if fetch.is_content}
    rows = reader.rows(
        "SELECT id, headers FROM record.snapshots WHERE id IN (SELECT unnest($ids::VARCHAR[]))",
        ids=[fetch.id for fetch in last.values()],
    )
    headers = {row["id"]: json.loads(row["headers"]) for row in rows}
    return {
        source: Previous(
            final_url=fetch.final_url,
            etag=headers[fetch.id].get("etag"),
            last_modified=headers[fetch.id].get("last-modified"),
            sha256=fetch.sha256,
            fetched_at=fetch.fetched_at,
        )
        for source, fetch in last.items()
        if fetch.sha256
        and fetch.via not in _NOT_AS_SERVED
        and reader.objects.is_intact(fetch.sha256)
    }
