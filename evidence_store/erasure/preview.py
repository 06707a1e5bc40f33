"""Telling a person all that an erasure touches."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from evidence_store.db import schema
from evidence_store.db.inbox import Inbox, InboxEntry
from evidence_store.db.objects import uses
from evidence_store.db.reader import Reader, among
from evidence_store.erasure.holds import holds
from evidence_store.erasure.payloads import quotes
from evidence_store.erasure.selection import Selection
from evidence_store.intake.snapshots import NewSnapshot
from evidence_store.models.calls import Exchange
from evidence_store.models.erasures import Erasure, Touched
from evidence_store.models.urls import without_route

_SUMMARY_CHARACTERS = 160
_SUMMARIES = {
    "snapshot": """
        SELECT seq, id, concat_ws(' at ', url, strftime(fetched_at, '%Y-%m-%d %H:%M UTC'))
        FROM record.snapshots
    """,
    "claim": "SELECT seq, id, claim FROM record.claims",
    "citation": "SELECT seq, id, format('{}: \"{}\"', stance, quote) FROM record.citations",
    "answer": "SELECT seq, id, coalesce(question, text) FROM record.answers",
    "call": """
        SELECT c.seq, id, arg_max(concat_ws(' ', p.provider, p.operation, p.query), p.seq)
        FROM record.calls AS c JOIN record.parses AS p ON call_id = id GROUP BY c.seq, id
    """,
}


def preview(reader: Reader, inbox: Inbox, selection: Selection, entries: set[int]) -> Erasure:
    to_erase = selection.to_erase
    erased = [t for kind in _SUMMARIES for t in _named(reader, kind, getattr(to_erase, f"{kind}s"))]
    bodies = to_erase.sets().ids(
        reader,
        f"SELECT name FROM {uses()} GROUP BY name HAVING bool_and(id IN $snapshots)",
    )
    claims, answers, others = _bearing_on(reader, selection)
    counts = reader.stream(
        f"SELECT kind, count(*) FROM record.ledger WHERE {among(entries)}"
        " GROUP BY kind ORDER BY min(seq)"
    )
    records = dict(counts)
    guarded = {*claims, *answers, *others, *(each.id for each in erased)}
    guarded |= set(map(without_route, guarded))  # a hold on an application covers its routes
    return Erasure(
        records=records,
        erased=tuple(erased),
        objects=tuple(sorted(bodies)),
        inbox=tuple(path.name for path in inbox.waiting() if _holds(path, selection, bodies)),
        kept=tuple(_kept(reader, selection, entries)),
        affected=(
            *_named(reader, "claim", claims - to_erase.claims),
            *_named(reader, "answer", answers - to_erase.answers),
        ),
        holds=tuple(hold for hold in holds(reader) if hold.target in guarded),
    )


def _named(reader: Reader, kind: str, ids: set[str], note: str = "") -> Iterator[Touched]:
    query = f"FROM ({_SUMMARIES[kind]}) AS t(seq, id, summary)"
    among_ids = "WHERE id IN (SELECT unnest($ids::VARCHAR[])) ORDER BY seq"
    for row in reader.rows(f"{query} {among_ids}", ids=list(ids)) if ids else ():
        yield Touched(kind=kind, id=row["id"], summary=row["summary"][:_SUMMARY_CHARACTERS] + note)


def _bearing_on(reader: Reader, selection: Selection) -> tuple[set[str], set[str], set[str]]:
    """The claims and the answers that lose evidence, and all else that a hold would guard."""
    to_erase = selection.to_erase
    sets = to_erase.sets(
        sources=selection.sources, lost={row["statement"] for row in selection.lost}
    )
    claims = sets["affected"] = to_erase.claims | sets.ids(
        reader,
        """
        SELECT id FROM record.claims WHERE statement IN $lost OR statement IN (
            SELECT statement FROM record.quotations WHERE url IN $sources
            UNION
            SELECT statement FROM record.judgements WHERE url IN $sources
            UNION
            SELECT statement FROM record.citations JOIN record.claims ON claims.id = claim_id
            WHERE url IN $sources
        )
        """,
    )
    answers = sets.ids(
        reader,
        "SELECT id FROM record.answers LEFT JOIN record.answer_claims USING (seq)"
        " WHERE claim_id IN $affected OR call_id IN $calls",
    )
    others = sets.ids(
        reader,
        """
        SELECT id FROM record.citations WHERE url IN $sources
        UNION SELECT url FROM record.citations WHERE id IN $citations
        UNION SELECT url FROM record.leads JOIN record.parses USING (seq) WHERE call_id IN $calls
        """,
    )
    return claims, answers, others | selection.sources


def _kept(reader: Reader, selection: Selection, entries: set[int]) -> Iterator[Touched]:
    sharing = reader.values(
        "SELECT arg_max(snapshot_id, r.seq) FROM record.readings AS r"
        f" JOIN record.texts AS t ON t.id = text_id WHERE {among(selection.sharing, 't.seq')}"
        " GROUP BY text_id"
    )
    twin = " (the same body or text: --copies erases it too)"
    yield from _named(reader, "snapshot", selection.copies, twin)
    attached = selection.to_erase.sets().ids(
        reader,
        f"SELECT id FROM {uses()} WHERE NOT id IN $snapshots AND name IN"
        f" (SELECT name FROM {uses()} WHERE id IN $snapshots AND role <> 'sha256')",
    )
    # These are no copies: all the pages of one app have the same bytes from the server.
    same = " (the same raw bytes or screenshot, which stay until it is erased too)"
    yield from _named(reader, "snapshot", attached - selection.copies, same)
    alike = " (some of the same sentences, so quotes of those stay)"
    yield from _named(reader, "snapshot", set(sharing) - selection.copies - attached, alike)
    held = " (a provider's text: --payloads erases it too)"
    yield from _named(reader, "call", selection.holding_calls, held)
    # To erase one of these would undo what it says, and so change verdicts.
    remarks = [
        f'SELECT seq, id, "{column}" AS remark FROM record.{table}'
        for table, columns in schema.columns().items()
        for column in columns.keys() & {"reason", "confirmation"}
    ]
    for row in reader.rows(
        f"SELECT kind, said.* FROM ({' UNION ALL '.join(remarks)}) AS said"
        f" JOIN record.ledger USING (seq) WHERE remark IS NOT NULL AND NOT ({among(entries)})"
    ):
        if selection.wording.quoted_in(row["remark"]):
            yield Touched(kind=row["kind"], id=row["id"], summary="Its reason quotes it.")


def _holds(path: Path, selection: Selection, bodies: set[str]) -> bool:
    to_erase, content = selection.to_erase, b""
    with suppress(FileNotFoundError, ValidationError):
        item = InboxEntry.model_validate_json(content := path.read_bytes()).item
        if isinstance(item, Exchange):
            named = any(url.encode() in (item.payload or b"") for url in to_erase.urls)
            quoting = named or quotes(selection.wording, item.payload, item.request)
            return selection.reach.payloads and quoting
        page = NewSnapshot.of(item)
        return (
            not to_erase.urls.isdisjoint((item.url, item.final_url))
            or page.id in to_erase.snapshots
            or (selection.reach.copies and not bodies.isdisjoint(page.names.values()))
        )
    # A damaged file cannot be read, but it may well begin with its URL.
    return any(f'"{url}"'.encode() in content for url in selection.sources)
