"""Lining up two sequences of blocks or words, in bounded time and memory."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rapidfuzz.distance import Indel

Span = tuple[slice, slice]

# The exact alignment keeps one bit for each pair of items: 50 MB and a fraction of a second.
_MOST_PAIRS = 400_000_000


def differing(old: Sequence[str], new: Sequence[str]) -> Iterator[Span]:
    """The stretches that are left between the items that the two sequences share, in order."""
    yield from _gaps([(-1, -1), *_matches(old, new), (len(old), len(new))])


def related(old: Sequence[Sequence[str]], new: Sequence[Sequence[str]]) -> Iterator[Span]:
    """Groups of blocks, given as their words, that are edits, splits or merges of each other.

    Every block is in one group. A block with no counterpart has an empty slice beside it.
    """
    owners = [[i for i, words in enumerate(side) for _ in words] for side in (old, new)]
    flat = [[word for words in side for word in words] for side in (old, new)]
    shared = Counter((owners[0][i], owners[1][j]) for i, j in _matches(flat[0], flat[1]))
    groups: list[Span] = []
    for (i, j), count in shared.items():
        if count * 2 < min(len(old[i]), len(new[j])):
            continue
        start = (i, j)
        if groups and (groups[-1][0].stop > i or groups[-1][1].stop > j):
            left, right = groups.pop()
            start = (left.start, right.start)
        groups.append((slice(start[0], i + 1), slice(start[1], j + 1)))
    done = (0, 0)
    for left, right in [*groups, (slice(len(old), None), slice(len(new), None))]:
        yield from _unrelated(range(done[0], left.start), range(done[1], right.start))
        if left.stop is not None:
            yield left, right
            done = (left.stop, right.stop)


def _unrelated(old: range, new: range) -> Iterator[Span]:
    if len(old) == len(new) == 1:  # one took the other's place, as "Yes" does that of "No"
        yield slice(old.start, old.stop), slice(new.start, new.stop)
    else:
        yield from ((slice(i, i + 1), slice(0, 0)) for i in old)
        yield from ((slice(0, 0), slice(j, j + 1)) for j in new)


def _gaps(matches: Sequence[tuple[int, int]]) -> Iterator[Span]:
    for (i, j), (next_i, next_j) in pairwise(matches):
        if next_i > i + 1 or next_j > j + 1:
            yield slice(i + 1, next_i), slice(j + 1, next_j)


def _matches(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The index pairs of a longest common subsequence, or of a long one if the input is huge."""
    numbers: dict[str, int] = {}
    left, right = ([numbers.setdefault(item, len(numbers)) for item in side] for side in (old, new))
    window = max(int(_MOST_PAIRS**0.5), _MOST_PAIRS // max(1, min(len(left), len(right))))
    matches: list[tuple[int, int]] = []
    i = j = 0
    while i < len(left) and j < len(right):
        runs = Indel.editops(left[i : i + window], right[j : j + window]).as_matching_blocks()
        found = [(i + run.a + k, j + run.b + k) for run in runs for k in range(run.size)]
        if i + window >= len(left) and j + window >= len(right):
            return matches + found
        # Near its far end a window is misled by what it cannot see, so that part is done again.
        half = window // 2
        found = [pair for pair in found if pair[0] < i + half or pair[1] < j + half]
        matches += found
        last = found[-1] if found else (i, j)
        has_advanced = max(last[0] - i, last[1] - j) >= half // 2
        i, j = (last[0] + 1, last[1] + 1) if has_advanced else (i + half, j + half)
    return matches
