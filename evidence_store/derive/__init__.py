"""Records that follow from other records.

SQL cannot compare or match texts, so each write ends by appending what it made derivable. Every
ledger position therefore holds all that the resolver needs, whatever order things arrived in.
"""

from collections.abc import Collection, Iterable

from evidence_store.db.writer import Writer
from evidence_store.derive.anchors import anchor_again, anchor_waiting
from evidence_store.derive.comparisons import Comparisons
from evidence_store.derive.doubts import settle_doubts
from evidence_store.derive.echoes import echo_passages
from evidence_store.derive.lead_checks import check_leads
from evidence_store.derive.quotations import quote_recorded_claims, withdraw_quotations
from evidence_store.derive.sightings import bearing_passages, sight_passages
from evidence_store.models.captures import Quality
from evidence_store.pages.snapshots import Fetch, fetches_of, redirecting_to

_READ_OTHERWISE = """
    p.snapshot_id IN $ids AND p.text_id <> (
        SELECT arg_max(text_id, seq) FROM record.readings WHERE snapshot_id = p.snapshot_id
    )
"""


def after_snapshots(
    writer: Writer, snapshot_ids: Collection[str], *, anew: bool = False
) -> dict[str, Quality]:
    """Snapshots were added, overruled, retracted or restored. Returns the qualities that follow.

    With `anew` they were read again, and what older rules derived from them is derived again.
    """
    if not snapshot_ids:
        return {}
    rows = writer.rows(
        "SELECT url, final_url FROM record.snapshots WHERE id IN (SELECT unnest($ids::VARCHAR[]))",
        ids=list(snapshot_ids),
    )
    asked = {row["url"] for row in rows}
    sources = redirecting_to(writer, asked | {row["final_url"] for row in rows})
    again = snapshot_ids if anew else ()
    content, qualities = _versions(writer, sources, again)
    check_leads(writer, sources)
    # A new redirect can bring another page's older snapshots into a source's history.
    arrived = {*snapshot_ids, *qualities}
    fresh = [f for f in content if f.id in arrived or f.source not in (f.url, f.final_url)]
    if anew:
        anchor_again(writer, _READ_OTHERWISE, list(snapshot_ids))
        # A quotation that goes may have stood for the same words in other snapshots.
        fresh = content if withdraw_quotations(writer, snapshot_ids) else fresh
    anchor_waiting(writer, fresh)
    # A page that was only ever reached through a redirect is quoted under the URL that was asked.
    asked |= {fetch.url for fetch in content}
    quote_recorded_claims(writer, [fetch for fetch in fresh if fetch.source in asked])
    if passages := bearing_passages(writer, sources):
        sight_passages(writer, passages, content, again)
        echo_passages(writer, passages)
    return qualities


def _versions(
    writer: Writer, sources: list[str], anew: Collection[str]
) -> tuple[list[Fetch], dict[str, Quality]]:
    """Settle which snapshots are content, and which of those are one version."""
    readable = (Quality.CONTENT, Quality.DOUBTFUL)
    fetches = [f for f in fetches_of(writer, sources, versions=False) if f.quality in readable]
    comparisons = Comparisons(writer, fetches, anew)
    comparisons.of_neighbours(fetch for fetch in fetches if fetch.is_content)
    if qualities := settle_doubts(writer, fetches, comparisons):
        fetches = fetches_of(writer, sources, versions=False)
        comparisons.of_neighbours(fetch for fetch in fetches if fetch.is_content)
    return [fetch for fetch in fetches if fetch.is_content], qualities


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
