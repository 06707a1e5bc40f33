"""Invoices in CSV. A value with two readings is refused, unless its column settles it."""

import calendar
import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from evidence_store.errors import InputError
from evidence_store.formats.amounts import readings
from evidence_store.formats.text_files import MOST_TITLE_ROWS, Row, table_in, text_of, unfenced
from evidence_store.language.written_dates import Order, written_dates
from evidence_store.models.costs import InvoiceLine

# For each column, the headings that it goes by, the most exact first.
_HEADINGS = {
    "amount": ("amount usd", "cost usd", "total usd", "amount", "cost", "total", "charge", "usd"),
    "provider": ("provider", "vendor", "supplier"),
    "start": ("period start", "start date", "start", "from", "period", "month", "date", "day"),
    "end": ("period end", "end date", "end", "to", "until"),
    "currency": ("currency",),
    "request_id": ("request id", "requestid", "tx id", "transaction id", "run id"),
    "operation": ("operation", "endpoint"),
    "description": ("description", "item", "product", "sku"),
}
_TOTAL = re.compile(
    r"(?:(?:grand |invoice |sub-? ?)?totals?(?: amount| cost)?(?: due)?|(?:amount|balance) due)"
    r"(?: \(?usd\)?)?:?",
    re.IGNORECASE,
)
_MOST_USD = 10**15


def read_invoice(data: bytes, provider: str | None = None) -> list[InvoiceLine]:
    """The charges, without title and total rows. `provider` is for lines that name none."""
    if not (table := table_in(unfenced(text_of(data)), _HEADINGS, {"amount"}, readings)):
        raise InputError(
            f"The invoice's first {MOST_TITLE_ROWS + 1} rows head no column of amounts. "
            "Head one `amount` or `cost_usd`."
        )
    rows = [row for row in table.rows() if not _TOTAL.fullmatch(row.first)]
    amounts = [readings(row.cells.get("amount", "")) for row in rows]
    marks = {mark for found in amounts if len(found) == 1 for mark in found}
    if not marks and table.delimiter == ",":  # locales with a decimal comma use semicolons
        marks = {"."} if all("," not in row.cells.get("amount", "") for row in rows) else set()
    dates = " ".join(row.cells.get(column, "") for row in rows for column in ("start", "end"))
    orders = {found.order for found in written_dates(dates, terse=True) if found.order}
    return [_line(row, provider, marks, orders) for row in rows]


def _refusal(row: Row, problem: str) -> InputError:
    return InputError(f"Line {row.line} of the invoice: {problem}")


def _line(row: Row, provider: str | None, marks: set[str], orders: set[Order]) -> InvoiceLine:
    cells = row.cells
    if not (provider := cells.get("provider", provider)):
        raise _refusal(row, "it names no provider. Add a `provider` column, or say whose it is.")
    if cells.get("currency", "USD").upper() not in ("USD", "US$", "$"):
        raise _refusal(row, f"it is in {cells['currency']}. Convert the amounts to USD.")
    days = [day for column in ("start", "end") for day in _days(row, column, orders)]
    if days and days[0] > days[-1]:
        raise _refusal(row, "its period ends before it starts.")
    return InvoiceLine(
        line=row.line,
        provider=provider.lower(),
        amount_usd=_amount(row, marks),
        first_day=days[0] if days else None,
        last_day=days[-1] if days else None,
        request_id=cells.get("request_id"),
        operation=cells.get("operation", "").lower() or None,
        description=cells.get("description"),
    )


def _amount(row: Row, marks: set[str]) -> Decimal:
    written = row.cells.get("amount", "")
    found = readings(written)
    if not found or max(map(abs, found.values())) >= _MOST_USD:
        raise _refusal(row, f"{written!r} is not an amount in US dollars. Write it like 1234.56.")
    meanings = set(found.values())
    if len(meanings) > 1 and len(marks) == 1:
        meanings = {found[mark] for mark in marks}
    if len(meanings) > 1:
        low, high = sorted(meanings)
        raise _refusal(row, f"{written!r} may be {low} or {high}. Write {low}0 or {high}.")
    return meanings.pop()


def _days(row: Row, column: str, orders: set[Order]) -> Iterator[date]:
    """The first and the last day of each date in a cell, which may hold a month or a range."""
    if (written := row.cells.get(column)) is None:
        return
    dates = written_dates(written, terse=True)
    if not dates:
        raise _refusal(row, f"{written!r} is not a date. Write it like 2026-03-01 or 2026-03.")
    for found in dates:
        if found.ambiguous and len(orders) != 1:
            raise _refusal(
                row, f"{written!r} may be {' or '.join(found.values)}. Write one of those."
            )
        value = found.values[-1 if Order.MONTH_FIRST in orders else 0]
        year, month, *day = map(int, value[:10].split("-"))
        yield date(year, month, day[0] if day else 1)
        yield date(year, month, day[0] if day else calendar.monthrange(year, month)[1])
