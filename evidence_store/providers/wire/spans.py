"""JSON values together with where they stand in their text. Errors are `json`'s own."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_SPACE = re.compile(r"[ \t\r\n\ufeff]*")
_decode = json.JSONDecoder().raw_decode


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int
    value: object
    members: dict[str, "Span"] = field(default_factory=dict)
    """An object's own members. Deeper ones are not located."""


def skip_space(text: str, at: int) -> int:
    match = _SPACE.match(text, at)
    return match.end() if match else at


def value_at(text: str, at: int) -> Span:
    value, end = _decode(text, at)
    return Span(at, end, value)


def object_at(text: str, at: int) -> Span:
    """Like `value_at`, and locates the members if it is an object."""
    if not text.startswith("{", at):
        return value_at(text, at)
    members: dict[str, Span] = {}
    cursor = skip_space(text, at + 1)
    while not text.startswith("}", cursor):
        if members:
            cursor = _past(",", text, cursor)
        if not text.startswith('"', cursor):
            raise json.JSONDecodeError("Expecting a name in double quotes", text, cursor)
        name = value_at(text, cursor)
        member = value_at(text, _past(":", text, skip_space(text, name.end)))
        members[str(name.value)] = member
        cursor = skip_space(text, member.end)
    return Span(at, cursor + 1, {name: span.value for name, span in members.items()}, members)


def documents(text: str, at: int = 0) -> Iterator[tuple[Span, list[Span] | None]]:
    """Each top-level value, with its items if it is an array."""
    while (at := skip_space(text, at)) < len(text):
        span, items = _array_at(text, at) if text[at] == "[" else (object_at(text, at), None)
        yield span, items
        at = span.end


def _array_at(text: str, at: int) -> tuple[Span, list[Span]]:
    items: list[Span] = []
    cursor = skip_space(text, at + 1)
    while not text.startswith("]", cursor):
        items.append(object_at(text, _past(",", text, cursor) if items else cursor))
        cursor = skip_space(text, items[-1].end)
    return Span(at, cursor + 1, [item.value for item in items]), items


def _past(mark: str, text: str, at: int) -> int:
    if not text.startswith(mark, at):
        raise json.JSONDecodeError(f"Expecting {mark!r} delimiter", text, at)
    return skip_space(text, at + 1)
