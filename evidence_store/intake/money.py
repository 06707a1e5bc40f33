"""From rate cards and invoices to their records."""

import os
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from evidence_store.db.records import Row, canonical, derived_id, plain, sha256
from evidence_store.db.writer import Writer
from evidence_store.errors import InputError
from evidence_store.formats.invoices import read_invoice
from evidence_store.formats.rate_cards import bundled_rate_card, read_rate_card
from evidence_store.formats.text_files import content
from evidence_store.models.base import storable
from evidence_store.models.costs import InvoiceLine, RateCard
from evidence_store.models.receipts import Recorded
from evidence_store.times import from_start_of


def read_cost_files(
    rates: str | os.PathLike[str] | None,
    invoice: str | os.PathLike[str] | None,
    provider: str | None,
) -> list[Callable[[Writer], Recorded]]:
    """Read both files before taking the lock, and return what appends each."""
    appends: list[Callable[[Writer], Recorded]] = []
    if rates:
        appends.append(partial(_append_rate_card, card=read_rate_card(content(Path(rates)))))
    if invoice:
        if not (lines := read_invoice(content(Path(invoice)), provider)):
            raise InputError(f"{invoice} has headings but no charges. Check the file.")
        appends.append(partial(_append_invoice, filename=storable(Path(invoice).name), lines=lines))
    return appends


def append_bundled_rates(writer: Writer) -> None:
    """The views price calls, so the prices have to be in the store."""
    head, rates = _bundled()
    if not writer.value("SELECT true FROM record.rate_cards WHERE id = $id", id=head["id"]):
        writer.append("rate_card", head["id"], rate_cards=head, rates=rates)


def _append_rate_card(writer: Writer, card: RateCard) -> Recorded:
    head, rates = _card_rows(card, bundled=False)
    held = writer.value(
        "SELECT id FROM record.rate_cards JOIN billing.rate_cards($up_to) USING (seq)"
        " WHERE sha256 = $sha256 AND NOT bundled",
        sha256=head["sha256"],
    )
    # With the position in its id, a card that was replaced or retracted can be recorded again.
    id = held or derived_id("rates", head["sha256"], writer.up_to)
    if not held:
        writer.append("rate_card", id, rate_cards=head | {"id": id}, rates=rates)
    summary = f"Estimates come from your rate card of {card.dated}."
    return Recorded(id=id, kind="rate_card", added=not held, summary=summary)


def _append_invoice(writer: Writer, filename: str, lines: Sequence[InvoiceLine]) -> Recorded:
    rows = [line.model_dump(mode="json") | {"amount_usd": line.amount_usd} for line in lines]
    digest = _digest([row | {"line": None} for row in rows])
    held = writer.value(
        "SELECT id FROM record.invoices"
        " WHERE sha256 = $sha256 AND id NOT IN (FROM resolver.retracted($up_to))",
        sha256=digest,
    )
    id = held or derived_id("inv", digest, writer.up_to)
    if not held:
        head = {"id": id, "sha256": digest, "filename": filename}
        writer.append("invoice", id, invoices=head, invoice_lines=rows)
    return Recorded(id=id, kind="invoice", added=not held, summary=f"Invoice {filename} is held.")


@cache
def _bundled() -> tuple[Row, list[Row]]:
    head, rates = _card_rows(bundled_rate_card(), bundled=True)
    return head | {"id": derived_id("rates", head["sha256"])}, rates


def _card_rows(card: RateCard, *, bundled: bool) -> tuple[Row, list[Row]]:
    rates = [vars(rate) for rate in card.rates]
    dated = {"dated": from_start_of(card.dated)}
    return dated | {"sha256": _digest([dated, *rates]), "bundled": bundled}, rates


def _digest(rows: Sequence[Row]) -> str:
    return sha256(canonical([plain(row) for row in rows]).encode())
