"""The pages that went in a period. No version follows, so a diff has nothing on them."""

from dataclasses import dataclass
from datetime import datetime
from itertools import groupby, pairwise
from operator import attrgetter

from evidence_store.db.reader import Reader
from evidence_store.models.captures import Quality
from evidence_store.pages.naming import look_up
from evidence_store.pages.snapshots import Fetch, authority_of, fetches_of

_EVER_GONE = """
    SELECT DISTINCT url FROM record.snapshots
    WHERE id IN (SELECT snapshot_id FROM record.qualities WHERE quality = 'gone')
"""


@dataclass(frozen=True)
class Gone:
    last: Fetch
    """The last copy before it went."""
    first: Fetch
    """The first fetch that found it gone."""
    back: Fetch | None
    issuer: str | None


def gone(
    reader: Reader, url: str | None, since: datetime | None, until: datetime | None
) -> list[Gone]:
    urls = [look_up(reader, url, versions=False)[0]] if url else reader.values(_EVER_GONE)
    telling = [
        fetch
        for fetch in fetches_of(reader, urls, versions=False)
        if fetch.fetched_at and not fetch.yields
        if fetch.quality in (Quality.CONTENT, Quality.GONE)
    ]
    rated = authority_of(reader, {fetch.final_url for fetch in telling})
    found = []
    for _, group in groupby(telling, attrgetter("source")):
        own = list(group)
        for at, (last, first) in enumerate(pairwise(own), 1):
            when = first.fetched_at
            assert when
            in_period = (since or when) <= when <= (until or when)
            if last.is_content and not first.is_content and in_period:
                back = next((fetch for fetch in own[at:] if fetch.is_content), None)
                found.append(Gone(last, first, back, rated[last.final_url]["issuer"]))
    return found
