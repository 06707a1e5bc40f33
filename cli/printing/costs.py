"""Money. What is unknown is never printed as zero."""

from collections.abc import Iterator
from decimal import Decimal

from evidence_store.models.costs import Costs, CostSum, Finding, Period, Reconciled, Spend

from ..terminal import Line, Styled, count, dim, table
from .receipts import recorded

_LISTED = 40


def dollars(usd: Decimal | None) -> str | None:
    """To the cent, and further only where it has more digits."""
    if usd is None:
        return None
    whole, _, fraction = f"{abs(usd):,f}".partition(".")
    return f"{'-' if usd < 0 else ''}${whole}.{fraction.rstrip('0'):0<2}"


def spend(total: Spend) -> str:
    known = count(total.calls - total.unknown_calls, "call")
    spent = "No known spend." if total.usd is None else f"{dollars(total.usd)} for {known}."
    return f"{spent} {count(total.unknown_calls, 'call')} of unknown cost."


def costs(summed: Costs) -> Iterator[Line]:
    for paper in summed.recorded:
        yield from recorded(paper)
    if summed.sums:
        undated = "all" if summed.by is Period.ALL else "undated"
        rows = [
            (
                *(each.provider or "unknown", each.period or undated, each.basis, each.calls),
                *(dollars(each.usd), dollars(each.reported_usd), _estimate(each)),
            )
            for each in summed.sums
        ]
        header = ("provider", "period", "basis", "calls", "cost", "reported", "estimated")
        yield from table(header, rows)
    yield spend(summed.total)
    if dates := [each.rate_card_date for each in summed.sums if each.rate_card_date]:
        yield dim(f"The latest rate card used is of {max(dates)}.")
    if summed.undated_calls_left_out:
        yield f"Left out: {count(summed.undated_calls_left_out, 'call')} with no time."
    if summed.invoices:
        yield ""
        yield from _invoices(summed.invoices)


def _estimate(each: CostSum) -> str | None:
    part = 0 < each.estimated_calls < each.calls
    usd = dollars(each.estimated_usd)
    return f"{usd} for {each.estimated_calls:,} of them" if part else usd


def _invoices(items: tuple[Reconciled, ...]) -> Iterator[Line]:
    doubtful = [item for item in items if item.finding is not Finding.AGREES]
    listed = list(items) if len(items) <= _LISTED else doubtful[:_LISTED]
    rows = [
        (
            *(item.provider, _covered(item), item.calls, item.unknown_calls or None),
            *map(dollars, (item.invoiced_usd, item.reported_usd, item.estimated_usd)),
            dollars(item.difference_usd),
            Styled(item.finding, "green" if item.finding is Finding.AGREES else "yellow"),
            item.invoice_id,
        )
        for item in listed
    ]
    amounts = ("invoiced", "reported", "estimated", "difference")
    if rows:
        yield from table(("provider", "for", "calls", "unknown", *amounts, "finding", "id"), rows)
    more = " See --json for all." if len(listed) < len(items) else ""
    yield f"Invoiced amounts that agree: {len(items) - len(doubtful):,} of {len(items):,}.{more}"


def _covered(item: Reconciled) -> str:
    days = " to ".join(dict.fromkeys(map(str, filter(None, [item.first_day, item.last_day]))))
    return item.request_id or " ".join(filter(None, [item.operation, days])) or "all time"
