"""Patterns that are compiled on first use. A command needs few, and all take a while."""

from typing import cast

import regex


def deferred(source: str, flags: int = 0) -> "regex.Pattern[str]":
    return cast("regex.Pattern[str]", _Deferred(source, flags))


class _Deferred:
    def __init__(self, source: str, flags: int) -> None:
        self._given = source, flags

    def __getattr__(self, name: str) -> object:
        """Keeps the compiled pattern's method, so that later calls cost nothing extra."""
        found = getattr(regex.compile(*self._given), name)
        setattr(self, name, found)
        return found
