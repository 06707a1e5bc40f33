"""JSON: a row for each record in an array, and a block for every other value, under its path."""

import json
from collections.abc import Iterator
from typing import TypeAlias

from evidence_store.anchoring.records import named_cells
from evidence_store.models.texts import CELL_SEPARATOR, Block, BlockKind, Text
from evidence_store.reading.document import ParsedBody, within_limits
from evidence_store.reading.limits import (
    MAX_NESTING,
    Unreadable,
    enforce,
)
from evidence_store.reading.typography import tidy

Value: TypeAlias = "dict[str, Value] | list[Value] | str | bool | None"

# The fields that tell an array's records apart, and so belong to the path of what they contain.
_NAMING_FIELDS = ("name", "title", "id", "key", "version")
# A longer string is prose, whose sentences should be quotable without the rest of their record.
_LONGEST_CELL = 200


def read_json(source: str) -> ParsedBody | None:
    """None if the source is not JSON."""
    try:
        # Numbers stay as they were written: 1.10 is not 1.1.
        value = json.loads(source, parse_int=str, parse_float=str, parse_constant=str, strict=False)
    except json.JSONDecodeError:
        return None
    except RecursionError:
        raise Unreadable(f"past the limit of {MAX_NESTING} nested values") from None
    return ParsedBody(Text(blocks=blocks_of(value)))


def blocks_of(value: Value) -> tuple[Block, ...]:
    """An object's members come in the order of their keys, since their own has no meaning."""
    return within_limits(_blocks(value, (), 1))


def with_rows_of(model: Text, text: Text) -> Text:
    """`text`, with each record that `model` has in another order written as it is there.

    A row keeps the page's order of keys, so that it can be quoted as the page has it.
    """
    written = {fields: block.text for block in model.blocks if (fields := named_cells(block))}
    if not written:
        return text
    blocks = tuple(
        block.model_copy(update={"text": row})
        if (row := written.get(named_cells(block)))
        else block
        for block in text.blocks
    )
    return text.model_copy(update={"blocks": blocks})


def _blocks(value: Value, path: tuple[str, ...], depth: int) -> Iterator[Block]:
    enforce(MAX_NESTING, depth, "nested values")
    if isinstance(value, dict):
        for key, member in sorted(value.items()):
            if _is_cell(member):
                yield Block(text=_field(key, member), headings=path)
            else:
                yield from _blocks(member, (*path, tidy(key)), depth + 1)
    elif isinstance(value, list):
        for item in value:
            if isinstance(item, dict):
                cells = [_field(key, member) for key, member in item.items() if _is_cell(member)]
                if cells:
                    yield Block(text=CELL_SEPARATOR.join(cells), kind=BlockKind.ROW, headings=path)
                rest = {key: member for key, member in item.items() if not _is_cell(member)}
                yield from _blocks(rest, (*path, *_name(item)), depth + 1)
            elif isinstance(item, list) and item and all(map(_is_cell, item)):
                if any(cells := [_scalar(cell) for cell in item]):
                    yield Block(text=CELL_SEPARATOR.join(cells), kind=BlockKind.ROW, headings=path)
            else:
                yield from _blocks(item, path, depth + 1)
    elif text := _scalar(value):
        yield Block(text=text, headings=path)


def _is_cell(value: Value) -> bool:
    if isinstance(value, str):
        return len(value) <= _LONGEST_CELL and len(value.split()) < 4
    return not (isinstance(value, dict | list) and value)


def _name(record: "dict[str, Value]") -> list[str]:
    names = (record.get(field) for field in _NAMING_FIELDS)
    return [tidy(name) for name in names if isinstance(name, str) and name.strip()][:1]


def _field(key: str, value: Value) -> str:
    return tidy(f"{key}: {_scalar(value)}")


def _scalar(value: Value) -> str:
    return tidy(value) if isinstance(value, str) else json.dumps(value)
