"""A period's changes as one page: by issuer, those that touch a claim first."""

import base64
import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import groupby
from urllib.parse import urlsplit

from evidence_store.anchoring.differences import edits
from evidence_store.claims.changes import Verdicts, cells_at, verdicts_at
from evidence_store.claims.twins import twins
from evidence_store.db.reader import Reader
from evidence_store.models.sources import Change, Diff, Revision
from evidence_store.models.texts import ChangeKind
from evidence_store.pages.snapshots import Seen, authority_of, content_of
from evidence_store.review.gone import gone
from evidence_store.review.rendering import render
from evidence_store.review.silences import Silences, with_nearest

_AROUND = 140

Pieces = list[tuple[str, str, str]]
"""Words that were kept, then old words, then new ones."""


@dataclass(frozen=True)
class Entry:
    revision: Revision
    copy: Seen
    """The first of the new version."""
    touching: list[Change]
    others: list[Change]
    ignored: list[Change]
    silent: list[str]
    """The claims on which the version before was found to say nothing, and this one not."""

    @property
    def unplaced(self) -> list[str]:
        """Those of them that no change has words of."""
        return [id for id in self.silent if all(id not in c.claim_ids for c in self.touching)]

    @property
    def first_part(self) -> str:
        return "touching" if self.touching else "others" if self.others else "ignored"


@dataclass(frozen=True)
class Issuer:
    name: str
    entries: list[Entry]

    @property
    def claim_ids(self) -> set[str]:
        touched = {id for e in self.entries for change in e.touching for id in change.claim_ids}
        return touched.union(*(entry.silent for entry in self.entries))

    def count(self, part: str) -> int:
        return sum(len(getattr(entry, part)) for entry in self.entries)


def digest(
    reader: Reader,
    diff: Diff,
    since: datetime | None,
    until: datetime | None,
    match: str | None,
    url: str | None,
) -> str:
    return render(
        "digest.html",
        site=None,
        title="What changed",
        issuers=_issuers(reader, diff),
        standing=_standings(reader),
        gone=[] if match else gone(reader, url, since, until),
        since=since,
        until=until,
        match=match,
        now=reader.now,
        position=reader.up_to,
        allowing=_allowing,
        pieces=_pieces,
        by_heading=lambda changes: groupby(changes, lambda change: change.headings),
    )


def _standings(reader: Reader) -> Callable[[str, datetime], Verdicts]:
    """For a page and a date. A claim that was cited to fill a cell stands as that cell does."""

    @cache
    def at(as_of: datetime) -> tuple[Verdicts, Verdicts]:
        return verdicts_at(reader, reader.now, as_of), cells_at(reader, as_of)

    @cache
    def standing(url: str, as_of: datetime) -> Verdicts:
        rows, cells = at(as_of)
        states = {id: (row["verdict"], row["url"]) for id, row in rows.items()}
        same = twins(reader, states, url) if cells else {}
        return {id: cells.get(same.get(id, id), row) for id, row in rows.items()}

    return standing


def _allowing(policy: str, style: str) -> str:
    """The policy names the one style sheet by its hash, and this page's has more rules."""
    hashed = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    return re.sub("style-src [^;]*", f"style-src 'sha256-{hashed}'", policy)


def _issuers(reader: Reader, diff: Diff) -> list[Issuer]:
    held = content_of(reader, {revision.url for revision in diff.revisions})
    entries: dict[str, Entry] = {}
    silences = Silences(reader, held)
    for revision in diff.revisions:
        copy = next(seen for seen in held[revision.url] if seen.version == revision.version)
        # After a redirect, both addresses have the version. It is shown under the one that served.
        if copy.snapshot_id not in entries or revision.url == copy.final_url:
            silent = silences.ended_by(revision)
            changes = with_nearest(revision.changes, silent)
            entries[copy.snapshot_id] = Entry(
                revision,
                copy,
                touching=[change for change in changes if change.claim_ids],
                others=[c for c in changes if not c.claim_ids and not c.ignored_by],
                ignored=[change for change in changes if change.ignored_by],
                silent=list(silent),
            )
    authority = authority_of(reader, {entry.copy.final_url for entry in entries.values()})
    named: dict[str, list[Entry]] = {}
    for entry in reversed(entries.values()):
        url = entry.copy.final_url
        host = (urlsplit(url).hostname or url).removeprefix("www.")
        named.setdefault(authority[url]["issuer"] or host, []).append(entry)
    issuers = (Issuer(name, found) for name, found in named.items())
    return sorted(
        issuers, key=lambda i: (not i.claim_ids, not i.count("others"), i.name.casefold())
    )


def _pieces(change: Change) -> Pieces:
    before, after = change.before or "", change.after or ""
    if change.kind is ChangeKind.MOVED:
        return [(_shortened(after), "", "")]
    if change.kind is not ChangeKind.EDITED:
        return [("", before, after)]
    found = list(edits(before, after))
    # Word by word, a rewritten block cannot be read. Nor can one whose words are all the same.
    if len(found) == 1 or 2 * sum(len(kept) for kept, _, _ in found) < min(len(before), len(after)):
        return [("", before, ""), ("\n", "", after)]
    return [(kept if change.claim_ids else _shortened(kept), old, new) for kept, old, new in found]


def _shortened(text: str) -> str:
    if len(text) <= 3 * _AROUND:
        return text
    start, end = text[:_AROUND], text[-_AROUND:]
    return f"{start.rpartition(' ')[0] or start} […] {end.partition(' ')[2] or end}"
