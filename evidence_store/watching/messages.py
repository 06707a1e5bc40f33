"""The news as a short message in plain text."""

import re
from collections.abc import Iterator, Sequence

from evidence_store.models.sources import Change
from evidence_store.models.watching import News, NewVersion, UpcomingChange
from evidence_store.reading.date_lines import is_date_line
from evidence_store.times import shown

# Most chat services take 2,000 characters.
_LONGEST = 1700
_QUOTED = 120
_UNSEEN = re.compile("[\\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
# Chat services act on these even in plain text: @everyone, <!channel>, <URL|words>, [words](URL).
_LIVE = re.compile(r"@(?=\w)|<(?=[!@#]|\w+:)|\](?=\()")


def message(periods: Sequence[News]) -> tuple[str, str]:
    """A title and a body. What can still be acted on comes first."""
    lines = [_inert(line) for line in dict.fromkeys(_lines(periods))]
    kept: list[str] = []
    while lines and (not kept or sum(map(len, kept)) + len(kept) + len(lines[0]) <= _LONGEST):
        kept.append(lines.pop(0)[:_LONGEST])
    rest = [f"And {len(lines):,} more. See `evidence-store diff`."] if lines else []
    total = len(kept) + len(lines)
    return f"Evidence store: {total:,} change{'s' * (total != 1)}", "\n".join(kept + rest)


def _lines(periods: Sequence[News]) -> Iterator[str]:
    for ahead in (each for news in periods for each in news.upcoming if not each.same_as):
        instead = f" instead of {shown(ahead.moved_from)}" if ahead.moved_from else ""
        yield f"On {shown(ahead.on)}{instead}, {_becomes(ahead)}"
    for off in (each for news in periods for each in news.withdrawn if not each.same_as):
        yield f"No longer coming (was due {shown(off.on)}): {_becomes(off)}"
    for change in (each for news in periods for each in news.changes if not each.same_as):
        yield f"Now {change.now}, was {change.was}: {_quoted(change.named)}"
    for cell in (each for news in periods for each in news.opened):
        yield f"Now unknown for {cell.subject}, was not stated: {_quoted(cell.claim)}"
    for gone in (each for news in periods for each in news.gone):
        yield f"Gone: {gone.url}"
    for lost in (each for news in periods for each in news.unreadable):
        yield f"Unreadable since {shown(lost.since)}: {lost.url} ({lost.reason})"
    for moved in (each for news in periods for each in news.moved if not each.same_as):
        yield f"Still {moved.now}, now by {moved.url or 'no source'}: {_quoted(moved.named)}"
    yield from (_version(each) for news in periods for each in news.versions if not each.ignored)


def _becomes(change: UpcomingChange) -> str:
    return f"{change.was} becomes {change.now}: {_quoted(change.named)}"


def _version(version: NewVersion) -> str:
    changes = [change for change in version.changes if not change.ignored_by]
    first = max(changes, key=lambda change: (not _is_date(change), change.weight), default=None)
    others = f", and {len(changes) - 1:,} more" * (len(changes) > 1)
    start = f"version {version.version}, from {shown(version.governs_from)}"
    if not first:
        return f"{version.url} has {start}."
    return f"{version.url} has {start}. {first.kind.capitalize()}: {_words(first)}{others}"


def _is_date(change: Change) -> bool:
    """Nearly every version has a new date line, and the message gives the date already."""
    return is_date_line(change.after or change.before or "")


def _words(change: Change) -> str:
    text = change.after or change.before or ""
    at = text.find(change.words[0].page) if change.words else 0
    start = max(0, at - _QUOTED // 2) if len(text) > _QUOTED else 0
    return _quoted("…" * bool(start) + text[start:])


def _quoted(text: str) -> str:
    return f'"{text[:_QUOTED]}{"…" * (len(text) > _QUOTED)}"'


def _inert(line: str) -> str:
    return _LIVE.sub("\\g<0>\u200b", _UNSEEN.sub(" ", line))
