"""Settle whether 03/11/2025 is in March or November, or leave it unknown."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cached_property
from urllib.parse import urlsplit

from evidence_store.language.written_dates import Order, written_dates
from evidence_store.models.dates import DateRole
from evidence_store.models.texts import Text
from evidence_store.reading.dates.statements import DateStatement

_DAY_FIRST_LANGUAGES = frozenset(["da", "de", "es", "fi", "fr", "it", "nl", "pl", "pt", "ru", "tr"])
_DAY_FIRST_REGIONS = frozenset(["au", "gb", "ie", "in", "nz", "uk"])
_MIXED_REGIONS = frozenset(["ca", "pa", "ph", "pr", "us"])
# Country domains that are sold worldwide, and so say nothing of where a site is.
_GENERIC_DOMAINS = frozenset(["ai", "co", "io", "me", "tv", "us"])

_NUMERIC_DATE = re.compile(r"\d[-./] ?\d\d?[-./] ?\d{4}")


_ZONES = timedelta(days=1)
POSTDATING = timedelta(days=31)
"""Sites put up a revision some days before the date that it shows."""


def is_possible(statement: DateStatement, value: str, fetched_at: datetime | None) -> bool:
    """A page may take effect in the future, but was not written there."""
    if statement.role is DateRole.EFFECTIVE or fetched_at is None:
        return True
    is_shown_revision = statement.role is DateRole.MODIFIED and statement.block is not None
    return _is_by(value, fetched_at + (POSTDATING if is_shown_revision else _ZONES))


def _is_by(value: str, time: datetime) -> bool:
    return value[:10] <= time.date().isoformat()


class DateOrder:
    """The evidence that one page gives of the order in which it writes day and month."""

    def __init__(
        self, text: Text, statements: Sequence[DateStatement], url: str, fetched_at: datetime | None
    ) -> None:
        self._text = text
        self._url = url
        self._fetched_at = fetched_at
        self._plain_days = {s.written.values[0][:10] for s in statements if not s.written.ambiguous}

    def settle(self, statement: DateStatement) -> str | None:
        """The statement's value, by the strongest kind of evidence that there is."""
        values = statement.written.values
        if not statement.written.ambiguous:
            return values[0]
        by_order = dict(zip(Order, values, strict=True))
        possible = {v for v in values if is_possible(statement, v, self._fetched_at)}
        if len(possible) == 1:
            return possible.pop()
        shown = {by_order[order] for order in self._shown.get(_separator(statement.raw), ())}
        repeated = self._plain_days.intersection(values)
        evidence = shown | repeated or {by_order[order] for order in self._customs(statement)}
        if not evidence and self._fetched_at and statement.role is not DateRole.EFFECTIVE:
            evidence = {v for v in values if _is_by(v, self._fetched_at + _ZONES)}
        return evidence.pop() if len(evidence) == 1 else None

    @cached_property
    def _shown(self) -> dict[str, set[Order]]:
        """The orders of the main text's unmistakable dates, by the mark between their numbers."""
        shown: dict[str, set[Order]] = {}
        for block in self._text.quotable:
            if block.main and _NUMERIC_DATE.search(block.text):
                for date in written_dates(block.text):
                    if date.order:
                        mark = _separator(block.text[date.start : date.end])
                        shown.setdefault(mark, set()).add(date.order)
        return shown

    def _customs(self, statement: DateStatement) -> set[Order]:
        """The orders that go with the page's language and region, and the label's language."""
        language, *subtags = re.split("[-_]", (self._text.language or "").lower())
        region = subtags[-1] if subtags else None
        if language == "en" and region == "us":
            # Many templates say en-US wherever they are used, so anything foreign voids it.
            domain = (urlsplit(self._url).hostname or "").rpartition(".")[2]
            abroad = len(domain) == 2 and domain not in _GENERIC_DOMAINS
            if not abroad and statement.language in (None, "en"):
                return set() if _separator(statement.raw) == "." else {Order.MONTH_FIRST}
        if statement.language == "de":
            return {Order.DAY_FIRST}
        if region in _MIXED_REGIONS:
            return set()
        day_first = {language, statement.language} & _DAY_FIRST_LANGUAGES
        return {Order.DAY_FIRST} if day_first or region in _DAY_FIRST_REGIONS else set()


def _separator(raw: str) -> str:
    match = re.search(r"\d ?([-./])", raw)
    return match[1] if match else ""
