"""Records that follow from other records.

SQL cannot compare or match texts, so each write ends by appending what it made derivable. Every
ledger position therefore holds all that the resolver needs, whatever order things arrived in.
"""

from collections.abc import Collection, Iterable

from evidence_store.derive.anchors import anchor_waiting
from evidence_store.derive.comparisons import compare_neighbours
from evidence_store.derive.echoes import echo_passages
from evidence_store.derive.lead_checks import check_leads
from evidence_store.derive.quotations import quote_recorded_claims
from evidence_store.derive.sightings import bearing_passages, sight_passages
from evidence_store.pages.fetches import fetches_of, redirecting_to
from evidence_store.storage.writer import Writer


def after_snapshots(writer: Writer, snapshot_ids: Collection[str]) -> None:
    """Snapshots were added, read again, judged anew, retracted or restored."""
    if not snapshot_ids:
        return
    rows = writer.rows(
        "SELECT url, final_url FROM record.snapshots WHERE id IN (SELECT unnest($ids::VARCHAR[]))",
        ids=list(snapshot_ids),
    )
    asked = {row["url"] for row in rows}
    sources = redirecting_to(writer, asked | {row["final_url"] for row in rows})
    content = [fetch for fetch in fetches_of(writer, sources) if fetch.is_content]
    compare_neighbours(writer, content)
    check_leads(writer, sources)
    # A new redirect can bring another page's older snapshots into a source's history.
    fresh = [f for f in content if f.id in snapshot_ids or f.source not in (f.url, f.final_url)]
    anchor_waiting(writer, fresh)
    # A page that was only ever reached through a redirect is quoted under the URL that was asked.
    asked |= {fetch.url for fetch in content}
    quote_recorded_claims(writer, [fetch for fetch in fresh if fetch.source in asked])
    if passages := bearing_passages(writer, sources):
        sight_passages(writer, passages, content)
        echo_passages(writer, passages)


def after_passages(writer: Writer, urls: Iterable[str]) -> None:
    """Passages of these sources were cited or quoted."""
    sources = sorted(urls)
    if passages := bearing_passages(writer, sources):
        sight_passages(writer, passages, [f for f in fetches_of(writer, sources) if f.is_content])
        echo_passages(writer, passages)


def after_leads(writer: Writer, urls: Iterable[str]) -> None:
    sources = sorted(urls)
    check_leads(writer, sources)
    if sources and (passages := bearing_passages(writer, sources)):
        echo_passages(writer, passages)
