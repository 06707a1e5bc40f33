"""What calls cost, summed. A cost that is unknown is counted, and never added as zero."""

from datetime import date

from evidence_store.db.reader import Reader
from evidence_store.models.costs import Costs, CostSum, Period, Reconciled, Spend

_PERIOD_CHARACTERS = {Period.DAY: 10, Period.MONTH: 7, Period.YEAR: 4}
_SPEND = "sum(usd) AS usd, count(*) AS calls, count(*) - count(usd) AS unknown_calls"
_CHOSEN = """
    coalesce(provider = $provider, $provider IS NULL)
    AND coalesce(account = $account, $account IS NULL)
"""


def spent(reader: Reader, since: date | None) -> Spend:
    """A call with no time may have been made since, so it counts."""
    query = f"SELECT {_SPEND} FROM costs WHERE coalesce(day >= $since::DATE, true)"
    return Spend.model_validate(reader.row(query, since=since))


def costs(
    reader: Reader, by: Period, provider: str | None, account: str | None, days: tuple[date, date]
) -> Costs:
    bounded = days != (date.min, date.max)
    period = "NULL" if by is Period.ALL else f"left(day::VARCHAR, {_PERIOD_CHARACTERS[by]})"
    found = reader.rows(
        f"""
        SELECT
            provider, ({period})::VARCHAR AS period, basis, {_SPEND},
            sum(reported_usd) AS reported_usd, sum(estimated_usd) AS estimated_usd,
            count(estimated_usd) AS estimated_calls, max(rate_card_date) AS rate_card_date,
            day IS NULL AND $bounded AS unplaced
        FROM costs WHERE {_CHOSEN} AND coalesce(day BETWEEN $first AND $last, true)
        GROUP BY ALL ORDER BY ALL
        """,
        provider=provider,
        account=account,
        bounded=bounded,
        first=days[0],
        last=days[1],
    )
    unplaced = sum(row["calls"] for row in found if row["unplaced"])
    sums = [CostSum(**row) for row in found if not row.pop("unplaced")]
    known = [each.usd for each in sums if each.usd is not None]
    invoiced = reader.rows(
        "FROM reconciliation WHERE coalesce(provider = $provider, true)"
        " AND coalesce(last_day >= $first AND first_day <= $last, true)"
        " ORDER BY provider, first_day, invoice_id, line",
        provider=provider,
        first=days[0],
        last=days[1],
    )
    return Costs(
        by=by,
        sums=tuple(sums),
        total=Spend(
            usd=sum(known[1:], known[0]) if known else None,
            calls=sum(each.calls for each in sums),
            unknown_calls=sum(each.unknown_calls for each in sums),
        ),
        undated_calls_left_out=unplaced,
        invoices=tuple(map(Reconciled.model_validate, invoiced)),
    )
