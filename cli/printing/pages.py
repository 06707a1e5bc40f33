"""A source's history, and what changed in it."""

import shlex
from collections.abc import Iterator, Sequence
from datetime import datetime

from evidence_store.anchoring.differences import edits
from evidence_store.models.captures import Quality, Via
from evidence_store.models.claims import Evidence
from evidence_store.models.sources import (
    Change,
    Diff,
    Excerpt,
    History,
    PageText,
    Revision,
    Snapshot,
    Version,
)
from evidence_store.models.texts import ChangeKind
from evidence_store.times import shown

from ..terminal import Line, Styled, Verbatim, bold, complain, count, dim, field, indented, table

_KEPT_AROUND = 60


def history(found: History) -> Iterator[Line]:
    yield bold(found.url)
    if found.erased:
        yield from field("Erased", f"Snapshots of {', '.join(map(shown, found.erased))}.", "yellow")
    if not found.snapshots:
        yield "The store has no snapshot of it. Fetch it, or ingest a saved copy."
        yield from field("It has", ", ".join(found.similar_urls))
        return
    yield ""
    header = ("fetched", "version", "quality", "snapshot", "note")
    yield from table(header, map(_snapshot, found.snapshots))
    if found.versions:
        yield ""
        columns = ("version", "first seen", "last seen", "governs from", "basis", "note")
        yield from table(columns, map(_version, found.versions))
    if found.flapping:
        yield ""
        yield Styled("The page flips back and forth between wordings.", "yellow")


def whose_copy(copy: Snapshot | Evidence) -> str | None:
    """Nothing for the usual ways."""
    if copy.via is Via.SUPPLIED:
        return f"supplied, from {copy.tool}" if copy.tool else "supplied"
    if copy.via is Via.RENDER:
        return "rendered"
    return copy.archive and f"archived by {copy.archive}"


def warn_of_erased(newer: Sequence[datetime]) -> None:
    if newer:
        complain(f"A newer snapshot, of {shown(newer[-1])}, was erased. This is an older one.")


def warn_about(page: PageText | Excerpt) -> None:
    """On stderr, since the page's own text may be going to a file."""
    warn_of_erased(page.newer_erased)
    if page.in_force_note:
        complain(page.in_force_note)


def excerpt(part: Excerpt) -> Iterator[Line]:
    yield Verbatim(part.text.rstrip())
    if part.next_start:
        yield dim(f"To read on: --start {part.next_start}")


def diff(found: Diff) -> Iterator[Line]:
    if not found.revisions:
        yield "No changes."
    for each in found.revisions:
        yield from revision(each)


def revision(found: Revision, note: str | None = None, most: int | None = None) -> Iterator[Line]:
    """Of more than `most` changes, those that matter most, in the page's order."""
    between = f"between {shown(found.after_time)} and {shown(found.by_time)}"
    yield bold(found.url), f"  version {found.from_version} to {found.version}, {between}"
    yield from indented(note or "", "yellow")
    ranked = sorted(enumerate(found.changes), key=lambda pair: pair[1].weight, reverse=True)
    headings = None
    for _, change in sorted(ranked[:most]):
        if change.headings != headings:
            headings = change.headings
            yield from indented(" > ".join(headings), faint=True)
        yield "    ", *_change(change), *_flags(change)
    if most and len(ranked) > most:
        whole = f"diff {shlex.quote(found.url)} --from {found.from_version} --to {found.version}"
        yield dim(f"  And {len(ranked) - most:,} more: evidence-store {whole}")
    yield ""


def _snapshot(snapshot: Snapshot) -> tuple[object, ...]:
    notes = [
        whose_copy(snapshot),
        snapshot.reason,
        snapshot.effective and f"effective {snapshot.effective.value}",
        snapshot.final_url != snapshot.url and not snapshot.reason and f"from {snapshot.final_url}",
    ]
    return (
        shown(snapshot.fetched_at) if snapshot.fetched_at else "unknown",
        snapshot.version,
        Styled(snapshot.quality, None if snapshot.quality is Quality.CONTENT else "yellow"),
        snapshot.id,
        "; ".join(str(note) for note in notes if note),
    )


def _version(version: Version) -> tuple[object, ...]:
    notes = [
        not version.governs and "replaced before its start",
        version.same_as and f"same wording as version {version.same_as}",
    ]
    times = map(shown, (version.first_seen, version.last_seen, version.governs_from))
    return version.version, *times, version.date_basis, "; ".join(str(n) for n in notes if n)


def _change(change: Change) -> Iterator[str | Styled]:
    before, after = change.before or "", change.after or ""
    match change.kind:
        case ChangeKind.ADDED:
            yield Styled(f"+ {after}", "green")
        case ChangeKind.REMOVED:
            yield Styled(f"- {before}", "red")
        case ChangeKind.MOVED:
            yield Styled(f"> moved here: {_shortened(after)}", "blue")
        case ChangeKind.EDITED:
            yield "~ "
            for kept, old, new in edits(before, after):
                yield _shortened(kept)
                yield Styled(f"[-{old}-]" if old else "", "red")
                yield Styled(f"{{+{new}+}}" if new else "", "green")


def _flags(change: Change) -> Iterator[Styled]:
    if change.ignored_by:
        yield dim(f"  (ignored by {change.ignored_by})")
    if change.claim_ids:
        yield Styled(f"  (touches {count(len(change.claim_ids), 'claim')})", "yellow")
    if change.cosmetic:
        yield dim("  (cosmetic)")
    if change.changes_value:
        yield Styled("  (value)", "yellow")
    if change.changes_negation:
        yield Styled("  (negation)", "yellow")


def _shortened(text: str) -> str:
    if len(text) <= 3 * _KEPT_AROUND:
        return text
    return f"{text[:_KEPT_AROUND]} … {text[-_KEPT_AROUND:]}"
