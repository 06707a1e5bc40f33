"""Server-sent events whose data is JSON, read as far as they can be."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from evidence_store.providers.wire.node import Node

_OPENING = re.compile(r"[\s\ufeff]*(?:data|event|id|retry)?:")
# Not `splitlines`, which also breaks at characters that JSON strings may hold.
_LINE_END = re.compile(r"\r\n|\r|\n")
_OTHER_FIELD = re.compile(r"(?:event|id|retry)?:")
# Each further piece reparses those before it, so the number is capped.
_MOST_PIECES = 16


@dataclass(frozen=True, slots=True)
class EventStream:
    events: tuple[Node, ...]
    done: bool
    """Whether it closed with `[DONE]`."""
    unreadable: int
    """How many pieces of data were not JSON."""


def is_event_stream(text: str) -> bool:
    return _OPENING.match(text) is not None


def read_events(text: str) -> EventStream:
    events: list[Node] = []
    pieces: list[str] = []  # Exa has been seen to break one document across events, mid-string
    done, unreadable = False, 0
    for data in _data(text):
        if data.strip() == "[DONE]":
            done = True
        elif (event := Node.parse(data)).is_object:
            events.append(event)
            unreadable += len(pieces)
            pieces = []
        elif pieces and (event := Node.parse("".join([*pieces, data]))).is_object:
            events.append(event)
            pieces = []
        elif len(pieces) < _MOST_PIECES:
            pieces.append(data)
        else:
            unreadable += 1
    return EventStream(tuple(events), done, unreadable + len(pieces))


def _data(text: str) -> Iterator[str]:
    lines: list[str] = []
    for line in [*_LINE_END.split(text.lstrip()), ""]:
        if line.startswith("data:"):
            data = line[5:].removeprefix(" ")
            # Logs often drop the blank line between events.
            if data.startswith(("{", "[DONE]")) and len(lines) == 1 and Node.parse(lines[0]):
                yield lines.pop()
            lines.append(data)
        elif not line.strip():
            if any(lines):
                yield "\n".join(lines)
            lines = []
        elif not _OTHER_FIELD.match(line):
            lines.append(line)
