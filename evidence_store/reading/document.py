"""What the reader of each format hands back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from evidence_store.models.texts import Block, Text
from evidence_store.reading.limits import MAX_BLOCKS, MAX_CHARACTERS, enforce

if TYPE_CHECKING:
    from lxml.html import HtmlElement


@dataclass(frozen=True)
class ParsedBody:
    text: Text
    tree: "HtmlElement | None" = None
    """The parsed page, unmodified. Only HTML has one."""
    origins: "Sequence[HtmlElement]" = ()
    """For each block, the element of `tree` that holds it."""
    metadata: Mapping[str, str] = field(default_factory=dict)
    """A PDF's or an office file's properties, or Markdown's front matter."""
    is_listing: bool = False
    """Its text tells of other pages, as a feed's does, so no date in it is its own."""
    missing: str | None = None
    """Why the body holds no text that can be read, when the format can tell."""


def within_limits(blocks: Iterable[Block]) -> tuple[Block, ...]:
    """All the blocks. It stops at the first that is past a limit, before more are made."""
    kept, size = [], 0
    for block in blocks:
        kept.append(block)
        context = (block.lead_in or "", block.table_header or "", *block.headings)
        size += sum(map(len, (block.text, *context)))
        enforce(MAX_BLOCKS, len(kept), "blocks")
        enforce(MAX_CHARACTERS, size, "characters of text")
    return tuple(kept)
