"""Rows in which each cell has its own name, as JSON's do. Their order means nothing."""

import re

from evidence_store.models.texts import CELL_SEPARATOR, Block, BlockKind

_NAME = re.compile(r"[^|]*?:(?= |$)")
_NEXT_FIELD = re.compile(rf"{re.escape(CELL_SEPARATOR)}(?={_NAME.pattern})")


def named_cells(block: Block) -> tuple[str, ...]:
    """The cells of such a row, sorted. Nothing for any other block."""
    if block.kind is not BlockKind.ROW or block.table_header:
        return ()
    cells = _NEXT_FIELD.split(block.text)
    names = {name[0] for cell in cells if (name := _NAME.match(cell))}
    return tuple(sorted(cells)) if len(names) == len(cells) else ()
