"""Whether a quote is on a page at a time."""

from collections.abc import Mapping
from datetime import datetime

from evidence_store.anchoring.differences import differing_words
from evidence_store.anchoring.document import Document
from evidence_store.anchoring.locating import narrow, nearest, places
from evidence_store.anchoring.pointing import point_at
from evidence_store.db.reader import Reader
from evidence_store.errors import InputError
from evidence_store.language.markdown import spellings
from evidence_store.language.tokens import fold
from evidence_store.models.passages import Hints, Location, Presence
from evidence_store.pages.in_force import on_day
from evidence_store.pages.snapshots import Fetch, erased_since, similar_urls
from evidence_store.pages.texts import document

LONGEST_QUOTE = 20_000
_SHOWN_OCCURRENCES = 20


def locate(
    reader: Reader,
    quote: str,
    url: str,
    as_of: datetime | None,
    hints: Hints,
    in_force: bool = False,
) -> Location:
    check_words(quote, "quote")
    day = on_day(reader, url, as_of)
    if not (fetch := day.chosen(in_force)):
        source = day.in_force.source
        return Location(
            status=Presence.NO_SNAPSHOT,
            url=source,
            similar_urls=() if day.fetches else similar_urls(reader, source),
            in_force_note=day.in_force.why_none if day.seen else None,
        )
    location = locate_in(document(reader, fetch.text_id), fetch, quote, hints)
    erased = erased_since(reader, day.fetches, fetch, as_of)
    return location.model_copy(update=day.said_of(fetch) | {"newer_erased": erased})


def locate_in(
    page: Document, fetch: Fetch, quote: str, hints: Hints, scope: Mapping[str, str] | None = None
) -> Location:
    location = Location(
        status=Presence.ABSENT, url=fetch.source, snapshot_id=fetch.id, fetched_at=fetch.fetched_at
    )
    found = places(page, quote)
    picked = narrow(page, found, hints, scope)
    passages = [point_at(page, p, fetch.final_url) for p in (picked or found)[:_SHOWN_OCCURRENCES]]
    if picked:
        several = len(picked) > 1
        update = {"passage": passages[0], "occurrences": tuple(passages) if several else ()}
        return location.model_copy(
            update=update | {"status": Presence.PRESENT, "ambiguous": several}
        )
    if found:  # but not in the context that was asked for
        return location.model_copy(update={"occurrences": tuple(passages)})
    if not (near := nearest(page, quote)):
        return location
    wording = page.cut(near.span)
    return location.model_copy(
        update={
            "status": Presence.ALTERED if near.altered else Presence.ABSENT,
            "passage": point_at(page, (near.span,), fetch.final_url) if near.altered else None,
            "nearest": wording,
            "differences": differing_words(spellings(quote)[-1], wording, within=True),
        }
    )


def check_words(text: str, what: str) -> None:
    if len(text) > LONGEST_QUOTE:
        raise InputError(
            f"The {what} has {len(text):,} characters, and the limit is {LONGEST_QUOTE:,}. "
            "Give a sentence or a few."
        )
    if not any(character.isalnum() for character in fold(text)):
        raise InputError(f"The {what} has no words. Give a sentence or a few.")
