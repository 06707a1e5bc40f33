"""Results and their texts."""

import re
from collections.abc import Iterable
from typing import Any

from evidence_store.models.calls import Lead, LeadText, SizeCap, Truncation, View
from evidence_store.models.urls import web_url
from evidence_store.providers.wire.node import Node

_GAP = re.compile(r"(?:^|\s)(?:\.\.\.|…)(?:\s|$)")


def lead(rank: int, row: Node, **fields: Any) -> Lead:
    """From a bare URL, or from a row's `url` and `title` and whatever else the adapter found."""
    raw_url = row.text or row["url"].text
    found = {"rank": rank, "url": web_url(raw_url), "raw_url": raw_url, "title": row["title"].text}
    return Lead.model_validate(found | fields)


def texts(view: View, passages: Node | Iterable[str], cap: int | None = None) -> list[LeadText]:
    """Providers cut at the cap and do not say so: reaching it is the only sign."""
    found = passages.texts if isinstance(passages, Node) else tuple(filter(None, passages))
    if not found:
        return []
    at_cap = cap is not None and sum(map(_units, found)) >= cap
    truncated = Truncation.SUSPECTED if at_cap else Truncation.UNKNOWN
    return [LeadText(view=view, text=text, truncated=truncated) for text in found]


def passages(snippet: Node) -> list[str]:
    """Search engines join separate parts of a page with an ellipsis."""
    return [part.strip() for part in _GAP.split(snippet.text or "")]


def size_caps(caps: dict[View, int | None]) -> tuple[SizeCap, ...]:
    return tuple(SizeCap(view=view, characters=cap) for view, cap in caps.items() if cap)


def _units(text: str) -> int:
    """The length as a JavaScript server counts it, which is never less than Python's."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2
