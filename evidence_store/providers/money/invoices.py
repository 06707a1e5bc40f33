"""Invoices in CSV. A value with two readings is refused, unless its column settles it."""

import calendar
import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from evidence_store.errors import InputError
from evidence_store.models.base import storable
from evidence_store.models.costs import InvoiceLine
from evidence_store.passages.written_dates import Order, written_dates
from evidence_store.providers.money.amounts import readings
from evidence_store.providers.wire.encoding import BOM, Decoded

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
_TOTAL = re.compile(r"(?:grand |sub-? ?)?total:?", re.IGNORECASE)
_MOST_TITLE_ROWS = 20
_MOST_USD = 10**15


@dataclass(frozen=True, slots=True)
class _Row:
    line: int
    cells: dict[str, str]
    """By column, without the empty ones."""

    def refusal(self, problem: str) -> InputError:
        return InputError(f"Line {self.line} of the invoice: {problem}")


def read_invoice(data: bytes, provider: str | None = None) -> list[InvoiceLine]:
    """The charges, without title and total rows. `provider` is for lines that name none."""
    rows, delimiter = _table(_text(data))
    amounts = [readings(row.cells.get("amount", "")) for row in rows]
    marks = {mark for found in amounts if len(found) == 1 for mark in found}
    if not marks and delimiter == ",":  # locales with a decimal comma separate with semicolons
        marks = {"."} if all("," not in row.cells.get("amount", "") for row in rows) else set()
    dates = " ".join(row.cells.get(column, "") for row in rows for column in ("start", "end"))
    orders = {found.order for found in written_dates(dates, terse=True) if found.order}
    return [_line(row, provider, marks, orders) for row in rows]


def _text(data: bytes) -> str:
    file = Decoded.of(data)
    try:
        text = data.decode() if file.codec == "utf-8" else file.text
    except UnicodeDecodeError:  # what Excel calls plain CSV
        text = data.decode("cp1252", "replace")
    return storable(text.lstrip(BOM))


def _table(text: str) -> tuple[list[_Row], str]:
    """The delimiter is the one under which a row of headings names the most columns."""
    candidates = [
        (columns, line, delimiter)
        for delimiter in ",;\t"
        for _, (line, cells) in zip(
            range(_MOST_TITLE_ROWS), _records(text, delimiter), strict=False
        )
        if "amount" in (columns := _columns(cells)) and not any(map(readings, cells))
    ]
    if not candidates:
        raise InputError("The invoice has no column of amounts. Head one `amount` or `cost_usd`.")
    columns, heading_line, delimiter = max(candidates, key=lambda found: len(found[0]))
    rows, width = [], 0
    for line, cells in _records(text, delimiter):
        width = len(cells) if line == heading_line else width
        filled = [cell for cell in cells if cell]
        if line <= heading_line or not filled or _TOTAL.fullmatch(filled[0]):
            continue
        row = _Row(
            line, {name: cells[at] for name, at in columns.items() if any(cells[at : at + 1])}
        )
        if any(cells[width:]):
            raise row.refusal(f"it has more cells than headings. Quote values with {delimiter!r}.")
        rows.append(row)
    return rows, delimiter


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise _Row(reader.line_num, {}).refusal(f"{error}. Look for an unclosed quote.") from None


def _columns(cells: list[str]) -> dict[str, int]:
    headings = [" ".join(re.findall(r"[a-z]+|[€£¥]", cell.lower())) for cell in cells]
    return {
        column: places[0]
        for column, names in _HEADINGS.items()
        if (places := [headings.index(name) for name in names if name in headings])
    }


def _line(row: _Row, provider: str | None, marks: set[str], orders: set[Order]) -> InvoiceLine:
    cells = row.cells
    if not (provider := cells.get("provider", provider)):
        raise row.refusal("it names no provider. Add a `provider` column, or say whose it is.")
    if cells.get("currency", "USD").upper() not in ("USD", "US$", "$"):
        raise row.refusal(f"it is in {cells['currency']}. Convert the amounts to USD.")
    days = [day for column in ("start", "end") for day in _days(row, column, orders)]
    if days and days[0] > days[-1]:
        raise row.refusal("its period ends before it starts.")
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


def _amount(row: _Row, marks: set[str]) -> Decimal:
    written = row.cells.get("amount", "")
    found = readings(written)
    if not found or max(map(abs, found.values())) >= _MOST_USD:
        raise row.refusal(f"{written!r} is not an amount in US dollars. Write it like 1234.56.")
    meanings = set(found.values())
    if len(meanings) > 1 and len(marks) == 1:
        meanings = {found[mark] for mark in marks}
    if len(meanings) > 1:
        low, high = sorted(meanings)
        raise row.refusal(f"{written!r} may be {low} or {high}. Write {low}0 or {high}.")
    return meanings.pop()


def _days(row: _Row, column: str, orders: set[Order]) -> Iterator[date]:
    """The first and the last day of each date in a cell, which may hold a month or a range."""
    if (written := row.cells.get(column)) is None:
        return
    dates = written_dates(written, terse=True)
    if not dates:
        raise row.refusal(f"{written!r} is not a date. Write it like 2026-03-01 or 2026-03.")
    for found in dates:
        if found.ambiguous and len(orders) != 1:
            raise row.refusal(
                f"{written!r} may be {' or '.join(found.values)}. Write one of those."
            )
        value = found.values[-1 if Order.MONTH_FIRST in orders else 0]
        year, month, *day = map(int, value[:10].split("-"))
        yield date(year, month, day[0] if day else 1)
        yield date(year, month, day[0] if day else calendar.monthrange(year, month)[1])
