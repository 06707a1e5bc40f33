"""Places on a page that is turned so that its text is upright. Points, from the top left corner."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def encloses(self, other: "Box") -> bool:
        left, top, right, bottom = self
        return (
            left <= other.left
            and top <= other.top
            and other.right <= right
            and other.bottom <= bottom
        )

    def meets(self, other: "Box") -> bool:
        across = max(self.left, other.left) < min(self.right, other.right)
        return across and max(self.top, other.top) < min(self.bottom, other.bottom)

    def within(self, other: "Box") -> "Box":
        if self.encloses(other):
            return other
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


class Matrix(NamedTuple):
    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    e: float = 0
    f: float = 0

    def point(self, x: float, y: float) -> tuple[float, float]:
        a, b, c, d, e, f = self
        return a * x + c * y + e, b * x + d * y + f

    def box(self, x0: float, y0: float, x1: float, y1: float) -> Box:
        """The upright box around what becomes of this one."""
        a, b, c, d, e, f = self
        if b == c == 0 and a > 0 > d and x0 <= x1 and y0 <= y1:  # Nearly always, and quick.
            return Box(a * x0 + e, d * y1 + f, a * x1 + e, d * y0 + f)
        xs, ys = zip(*(self.point(x, y) for x in (x0, x1) for y in (y0, y1)), strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))

    def then(self, outer: "Matrix") -> "Matrix":
        a, b, c, d, e, f = self
        p, q, r, s, t, u = outer
        x, y = e * p + f * r + t, e * q + f * s + u
        return Matrix(a * p + b * r, a * q + b * s, c * p + d * r, c * q + d * s, x, y)


class Rule(NamedTuple):
    """A straight line across the page or down it."""

    at: float
    start: float
    end: float


def joined_rules(rules: Iterable[Rule], slack: float = 2) -> list[Rule]:
    """A table's lines are often drawn cell by cell, or twice."""
    levels: list[list[Rule]] = []
    for rule in sorted(set(rules)):
        if not levels or rule.at - levels[-1][0].at > slack:
            levels.append([])
        levels[-1].append(rule)
    return [
        Rule(level[0].at, start, end)
        for level in levels
        for start, end in covered(((rule.start, rule.end) for rule in level), slack)
    ]


def covered(ranges: Iterable[tuple[float, float]], slack: float = 0) -> list[tuple[float, float]]:
    """The union of some ranges, in order, with no gap of `slack` or less."""
    union: list[tuple[float, float]] = []
    for start, end in sorted(ranges):
        if not union or start > union[-1][1] + slack:
            union.append((start, end))
        elif end > union[-1][1]:
            union[-1] = union[-1][0], end
    return union


class BoxIndex(Generic[T]):
    """Things by their place, so that a crowded page does not compare each with all."""

    _BAND = 16
    _LAST_BAND = 1000  # No page is higher, but a shape can claim to be.

    def __init__(self, things: Iterable[tuple[Box, T]] = ()) -> None:
        self._bands: defaultdict[int, list[tuple[Box, T]]] = defaultdict(list)
        for box, thing in things:
            self.add(box, thing)

    def __bool__(self) -> bool:
        return bool(self._bands)

    def add(self, box: Box, thing: T) -> None:
        for band in self._bands_of(box):
            self._bands[band].append((box, thing))

    def meeting(self, box: Box) -> Iterator[T]:
        """A thing may come more than once."""
        left, top, right, bottom = box
        for band in self._bands_of(box):
            for (x0, y0, x1, y1), thing in self._bands.get(band, ()):
                if x0 < right and left < x1 and y0 < bottom and top < y1:
                    yield thing

    def _bands_of(self, box: Box) -> range:
        first, last = max(0, box.top / self._BAND), min(self._LAST_BAND, box.bottom / self._BAND)
        return range(int(first), int(last) + 1) if first <= last else range(0)
