"""Which captures of a long history to download: a sample, and then all that narrows a change."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from datetime import timedelta
from itertools import groupby, pairwise

from evidence_store.web.archives.listing import Listed

_MOST_FAILED = 16
"""In one gap. After that many, the site was probably shut to the archive for all of it."""


def sample(rows: Sequence[Listed], every: timedelta) -> set[int]:
    """The places of the first, the last, and one in each period."""
    telling = [at for at, row in enumerate(rows) if _may_tell(row)]
    periods = groupby(telling, lambda at: rows[at].time.timestamp() // every.total_seconds())
    best = (min(places, key=lambda at: rows[at].status != 200) for _, places in periods)
    return {*telling[:1], *best, *telling[-1:]}


def narrowing(
    rows: Sequence[Listed], states: Mapping[int, Hashable], tried: Collection[int]
) -> set[int]:
    """The middle of each gap between two captures that differ, and of the gaps at both ends.

    `states` has what each capture showed, and lacks those that showed nothing.
    """
    found = set()
    for before, after in pairwise([-1, *sorted(states), len(rows)]):
        if before in states and states[before] == states.get(after):
            continue
        between = [at for at in range(before + 1, after) if _may_tell(rows[at])]
        untried = [at for at in between if at not in tried]
        if untried and len(between) - len(untried) < _MOST_FAILED:
            found.add(untried[len(untried) // 2])
    return found


def _may_tell(row: Listed) -> bool:
    """An error says nothing of the wording, unless it says that the page was gone."""
    return not row.status or row.status < 400 or row.status in (404, 410)
