"""The characters that a value of the CSS property `content` writes."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import tinycss2
from lxml.html import HtmlElement

from evidence_store.reading.limits import MAX_CHARACTERS, enforce

COUNTED = "\ufdd0"
"""Stands for a counter's value, which is not worked out. It is no character."""

# Variables that name each other multiply.
_DEEPEST = 3
_MOST_PARTS = 16


def characters(value: str, element: HtmlElement, variable: Callable[[str], str | None]) -> str:
    text = ""
    for part in _parts(_tokens(value), element, variable, _DEEPEST):
        enforce(MAX_CHARACTERS, len(text := text + part), "characters of text")
    return text


def _parts(
    tokens: list[Any], element: HtmlElement, variable: Callable[[str], str | None], depth: int
) -> Iterator[str]:
    for token in tokens[:_MOST_PARTS]:
        if token == "/":  # what follows is for screen readers
            return
        if token.type == "string":
            yield token.value
        elif token.type == "function" and token.lower_name in ("counter", "counters"):
            yield COUNTED
        elif token.type == "function" and token.lower_name in ("attr", "var") and depth:
            name = next((each.value for each in token.arguments if each.type == "ident"), "")
            if token.lower_name == "attr":
                own = dict(element.items()).get(name.lower())
                yield own or ""
            elif (own := variable(name.lower())) is not None:
                yield from _parts(_tokens(own), element, variable, depth - 1)
            if own is None:  # the fallback
                yield from _parts(token.arguments, element, variable, depth - 1)


@lru_cache(maxsize=1 << 10)
def _tokens(value: str) -> list[Any]:
    return [t for t in tinycss2.parse_component_value_list(value) if t.type != "whitespace"]
