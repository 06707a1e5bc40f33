"""Decide from the words around a date whether it is the document's own, and in which role.

The words are read in a window, in which `@` stands for the date and `#` for any other date.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from evidence_store.language.written_dates import WrittenDate
from evidence_store.models.dates import DateRole
from evidence_store.reading.dates.labels import read_label
from evidence_store.reading.dates.patterns import SENTENCE_END, pattern
from evidence_store.reading.dates.sentences import read_sentence
from evidence_store.reading.dates.statements import Phrase
from evidence_store.reading.dates.vocabulary import AT_THE_LATEST, ENDING, LAW

REACH = 240
"""Characters read on each side of a date: a long subject and predicate, but bounded work."""

_NEIGHBOURS = 3  # Dates on each side that a window spans: published, updated and effective.
# The page's own `@` and `#` are blanked, and full-width marks become plain ones.
_PLAIN = str.maketrans("@#：（）｜，；", "  :()|,;")


def read_line(
    line: str, dates: list[WrittenDate], names: str
) -> Iterator[tuple[WrittenDate, Phrase]]:
    """The dates of a line that are the document's own. `names` is what it calls itself."""
    plain = line.translate(_PLAIN)
    edges = [0, *(edge for date in dates for edge in (date.start, date.end)), len(line)]
    gaps = [plain[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    effective: Phrase | None = None
    for index, date in enumerate(dates):
        before = "#".join(gaps[max(0, index - _NEIGHBOURS) : index + 1])[-REACH:]
        after = "#".join(gaps[index + 1 : index + 1 + _NEIGHBOURS])[:REACH]
        window = re.sub(r"\s+", " ", f"{before}@{after}")
        window = pattern(AT_THE_LATEST).sub(_bare_date, window)
        phrases = [*read_sentence(window, names)] or [*read_label(window, names)]
        if not phrases and effective and _continues(gaps[index]):
            # "Effective 1 May for new members and 1 June for all others" states two dates.
            phrases = [replace(effective, qualified=True)]
        effective = next((p for p in phrases if p.role is DateRole.EFFECTIVE), None)
        yield from ((date, phrase) for phrase in phrases)


def _bare_date(match: re.Match[str]) -> str:
    """The date alone, in the place of "the earlier of @ or your acceptance"."""
    before = match.string[: match.start()]
    return "@" if before.endswith(" ") else " @"


def _continues(gap: str) -> bool:
    """Whether the words between two dates leave the second in the role of the first."""
    return len(gap) <= REACH and not pattern(f"{SENTENCE_END}|[|]|{ENDING}|{LAW}").search(gap)
