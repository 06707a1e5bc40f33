"""Fetching pages into the store."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from evidence_store.db.database import Database
from evidence_store.db.reader import Reader
from evidence_store.errors import InputError, StoreBusyError, StoreMissingError
from evidence_store.intake.pipeline import take_in
from evidence_store.models.captures import Capture, Previous, Refusal
from evidence_store.models.receipts import Failure, Progress, Receipt
from evidence_store.models.urls import normalise, with_scheme
from evidence_store.pages.snapshots import fetches_of
from evidence_store.web.fetching import fetch_all


@dataclass(frozen=True)
class Rules:
    allow_private: bool
    robots: bool
    timeout: float


def fetch(
    database: Database, actor: str, urls: Sequence[str], rules: Rules, progress: Progress | None
) -> Receipt:
    return take_in(database, actor, _fetched(database, urls, rules), progress=progress)


def _fetched(database: Database, urls: Sequence[str], rules: Rules) -> Iterator[Capture | Failure]:
    sources = {}
    for url in map(with_scheme, urls):
        try:
            sources[url] = normalise(url)
        except InputError as error:
            yield Failure(source="", message=str(error))
    previous: dict[str, Previous] = {}
    # Without the store, the pages are fetched whole and wait in the inbox.
    with suppress(StoreMissingError, StoreBusyError), database.reading() as reader:
        previous = _previous(reader, list(sources.values()))
    for result in fetch_all(list(sources), previous=previous, **vars(rules)):
        if isinstance(result, Refusal):
            yield Failure(source=result.url, message=result.reason)
        else:
            yield result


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
        if fetch.sha256 and reader.objects.is_intact(fetch.sha256)
    }
