"""What the reader of each format hands back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from evidence_store.models.texts import Text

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
    """A PDF's information dictionary, or Markdown's front matter."""
    missing: str | None = None
    """Why the body holds no text that can be read, when the format can tell."""
