"""Fetching a capture by its address at an archive, as `fetch` is asked to."""

from collections.abc import Iterator

from evidence_store.models.captures import Capture, Refusal
from evidence_store.models.mementos import Replay, stamp_of
from evidence_store.models.urls import normalise
from evidence_store.web.archives.session import Session, StayAwayError
from evidence_store.web.errors import FetchError

_MOST_REDIRECTS = 5


def fetch_memento(replay: Replay, session: Session) -> Iterator[Capture | Refusal]:
    """An archived redirect is a capture too, and is followed inside the archive."""
    asked, seen = normalise(replay.url), set[str]()
    try:
        while len(seen) <= _MOST_REDIRECTS:
            capture = session.capture(replay.raw_url, replay.original)
            if capture.url in seen:
                return
            seen.add(capture.url)
            yield capture
            if not (capture.redirects and capture.fetched_at):
                return
            replay = Replay(replay.base, stamp_of(capture.fetched_at), capture.final_url)
    except (FetchError, StayAwayError) as error:
        # The archive's trouble says nothing about the page, so it is no snapshot of it.
        yield Refusal(url=asked, reason=str(error))
