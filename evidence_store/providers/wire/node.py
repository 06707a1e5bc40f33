"""A forgiving view of JSON: whatever is missing, null or of another type reads as unknown."""

import json
import math
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Self

from evidence_store.models.base import storable

# Beyond this a number is no count, price or score, and would not fit the store's columns.
_LARGEST = 10**15
_decode = json.JSONDecoder(strict=False).decode


class Node:
    """`node["costDollars.total"].amount`. A camelCase name also finds an SDK's snake_case."""

    __slots__ = ("value",)

    def __init__(self, value: object = None) -> None:
        self.value = value

    @classmethod
    def parse(cls, text: str | None) -> Self:
        """The value of a JSON text; an empty node for anything else."""
        try:
            return cls(_decode(text) if text else None)
        except (ValueError, RecursionError):
            return cls()

    def __getitem__(self, path: str) -> "Node":
        value = self.value
        for name, snake in _steps(path):
            if not isinstance(value, dict):
                return _NOTHING
            value = value[name] if name in value else value.get(snake)
        return _NOTHING if value is None else Node(value)

    def __contains__(self, name: str) -> bool:
        """Whether an object has this member, even as null."""
        return isinstance(self.value, dict) and any(each in self.value for each in _steps(name)[0])

    def __iter__(self) -> Iterator["Node"]:
        return map(Node, self.value if isinstance(self.value, list) else ())

    def __bool__(self) -> bool:
        return bool(self.value)

    def items(self) -> Iterator[tuple[str, "Node"]]:
        if isinstance(self.value, dict):
            for name, value in self.value.items():
                yield storable(name), Node(value)

    def where(self, name: str, *values: str) -> list["Node"]:
        """The items of an array whose member `name` is one of `values`."""
        return [item for item in self if item[name].value in values]

    def find(self, name: str, *values: str) -> "Node":
        """The first of `where`, or an empty node."""
        return next(iter(self.where(name, *values)), Node())

    def present(self, *paths: str) -> tuple[str, ...]:
        """Those of the paths that lead to a value."""
        return tuple(path for path in paths if self[path].value not in (None, []))

    @property
    def first(self) -> "Node":
        return next(iter(self), Node())

    @property
    def is_object(self) -> bool:
        return isinstance(self.value, dict)

    @property
    def is_array(self) -> bool:
        return isinstance(self.value, list)

    @property
    def text(self) -> str | None:
        """A string that is not empty."""
        return storable(self.value) if self.value and isinstance(self.value, str) else None

    @property
    def texts(self) -> tuple[str, ...]:
        """The strings of an array, or a lone string."""
        if not isinstance(self.value, list):
            return (text,) if (text := self.text) else ()
        return tuple([storable(item) for item in self.value if item and isinstance(item, str)])

    @property
    def printed(self) -> str | None:
        """A string as it is, and any other value as JSON."""
        if self.value is None or isinstance(self.value, str):
            return self.text
        return storable(json.dumps(self.value, ensure_ascii=False))

    @property
    def number(self) -> float | None:
        value = self.value
        if value is None or isinstance(value, bool) or not isinstance(value, int | float):
            return None
        return value if abs(value) < _LARGEST and math.isfinite(value) else None

    @property
    def integer(self) -> int | None:
        number = self.number
        return int(number) if number is not None and number == int(number) else None

    @property
    def amount(self) -> Decimal | None:
        """A number that is not negative, with the digits that were written."""
        number = self.number
        return Decimal(repr(number)) if number is not None and number >= 0 else None


# Most lookups find nothing, and sharing their answer saves making it.
_NOTHING = Node()


@lru_cache(maxsize=1024)
def _steps(path: str) -> tuple[tuple[str, str], ...]:
    return tuple((name, snake_case(name)) for name in path.split("."))


def snake_case(name: str) -> str:
    return re.sub("(?=[A-Z])", "_", name).lower()
