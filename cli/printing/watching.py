"""Watches, and what `recheck` found."""

from collections.abc import Iterator

from evidence_store.models.watching import Recheck, UpcomingChange, Watches
from evidence_store.times import shown

from ..terminal import Line, Styled, bold, count, dim, field, table
from . import pages, receipts

_MOST_CHANGES = 20


def watches(found: Watches) -> Iterator[Line]:
    if not found.watches:
        yield "Nothing is watched. Name a page: evidence-store watch URL"
        return
    rows = (
        (w.id, shown(w.last_seen) if w.last_seen else "not yet", w.url + " (rendered)" * w.render)
        for w in found.watches
    )
    yield from table(("id", "last seen", "source"), rows)
    if added := sum(watch.added for watch in found.watches):
        yield f"Now watching {count(added, 'more source')}. To fetch them: evidence-store recheck"


def recheck(checked: Recheck) -> Iterator[Line]:
    upcoming = [each for each in checked.upcoming if not each.same_as]
    changes = [each for each in checked.changes if not each.same_as]
    for ahead in upcoming:
        yield bold(f"On {shown(ahead.on)}: "), receipts.outcome(ahead), f"  {ahead.named}"
        yield from field("Moved from", shown(ahead.moved_from) if ahead.moved_from else None)
        yield from field("Until then", ahead.was)
        yield from field("Source", ahead.url)
        yield from field("Will say", ahead.current_wording and f'"{ahead.current_wording}"')
        yield from field("Details", f"evidence-store govern {ahead.claim_id}")
        yield ""
    for off in (each for each in checked.withdrawn if not each.same_as):
        yield bold("NO LONGER COMING"), f"  {off.named}"
        yield from field("Announced", f"{off.was} becomes {off.now} on {shown(off.on)}")
        yield from field("Details", f"evidence-store govern {off.claim_id}")
        yield ""
    yield from receipts.verdict_changes(changes)
    for moved in (each for each in checked.moved if not each.same_as):
        yield receipts.outcome(moved), f"  {moved.named}"
        yield from field("Rested on", moved.url_before)
        yield from field("Now on", moved.url or "no source")
        yield ""
    for cell in checked.opened:
        yield bold("UNKNOWN"), f"  {cell.claim}"
        yield from field("Was", f"not stated by {cell.subject}, in a text that no longer governs")
        yield ""
    for gone in checked.gone:
        yield bold("GONE", "red"), f"  {gone.url}", f" ({gone.reason})" if gone.reason else ""
    for version in checked.versions:
        later = version.governs_from > version.by_time
        note = f"It takes effect on {shown(version.governs_from)}." if later else None
        yield from pages.revision(version, note, _MOST_CHANGES)
    yield from (_reminder(each) for each in checked.still_upcoming if not each.same_as)
    yield from _unread(checked)
    yield from receipts.unjudged(checked.unjudged)
    yield from (f"Notified target {each.target}." for each in checked.notified if each.delivered)
    ignored = sum(version.ignored for version in checked.versions)
    parts = [
        f"Fetched {count(len(checked.fetched.snapshots), 'source')}.",
        f" {count(len(checked.versions), 'new version')}",
        f" ({ignored:,} ignored)." if ignored else ".",
        f" {count(len(changes), 'verdict')} changed",
        f", and {len(upcoming):,} will." if upcoming else ".",
        f" {count(len(checked.opened), 'cell')} to settle again." if checked.opened else "",
    ]
    yield "".join(parts)


def _unread(checked: Recheck) -> Iterator[Line]:
    lost = {each.url: f"{each.reason}, since {shown(each.since)}" for each in checked.unreadable}
    reasons = {each.url: each.reason for each in checked.fetched.snapshots}
    reasons |= {each.source: each.message for each in checked.fetched.failures} | lost
    for url in dict.fromkeys([*checked.unchecked, *lost]):
        reason = f" ({reasons[url]})" if reasons.get(url) else ""
        yield Styled(f"Could not read {url}{reason}", "yellow")


def _reminder(ahead: UpcomingChange) -> Line:
    return dim(f"As announced, {ahead.now} on {shown(ahead.on)}: {ahead.named}")
