"""Typed links, as in a `Link` header and a TimeMap (RFC 8288 and RFC 6690)."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_PARAMETER = r"""\s*;\s*([\w*-]+)\s*(?:=\s*(?:"([^"]*)"|([^\s;,]*)))?"""
_LINK = re.compile(rf"<([^<>]*)>((?:{_PARAMETER})*+)")


class Link(NamedTuple):
    target: str
    parameters: dict[str, str]


def links(text: str, relation: str) -> Iterator[Link]:
    """Those with this relation. A link may have several, such as `first memento`."""
    for found in _LINK.finditer(text):
        named = {name.lower(): a or b for name, a, b in re.findall(_PARAMETER, found[2])}
        if relation in named.get("rel", "").lower().split():
            yield Link(found[1].strip(), named)


def linked(text: str, relation: str) -> str | None:
    return next((link.target for link in links(text, relation)), None)
