"""What the index holds, and how each range of the ledger adds to it."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from evidence_store.anchoring.document import Document
from evidence_store.anchoring.excerpts import as_document
from evidence_store.db.reader import Reader
from evidence_store.db.records import canonical_bytes
from evidence_store.index.windows import shortened, windows
from evidence_store.models.calls import View
from evidence_store.models.hits import HitKind
from evidence_store.pages.texts import documents

UNDATED = 1 << 62


@dataclass(slots=True)
class Entry:
    """One short text. Every version or call that has the same words shares one entry."""

    kind: str
    text: str
    seq: int
    """The first ledger position that has it."""
    since: int
    """The earliest time that it was seen, in seconds."""
    places: dict[str, int]
    """The texts, parses or records that have it, each with its offset there."""
    urls: list[str] = field(default_factory=list)
    """Its source, then the page that served it if that is another."""
    title: str | None = None
    headings: list[str] = field(default_factory=list)
    frame: str = ""
    language: str | None = None
    main: bool = True
    generated: bool = False

    @property
    def key(self) -> str:
        named = [self.kind, self.urls, self.headings, self.text, self.generated]
        own = [] if self.urls else list(self.places)
        return hashlib.blake2b(canonical_bytes([*named, *own]), digest_size=10).hexdigest()

    def absorb(self, other: "Entry") -> None:
        self.seq, self.since = min(self.seq, other.seq), min(self.since, other.since)
        self.places = other.places | self.places
        self.main = self.main or other.main


def entries(reader: Reader, after: int, last: int) -> Iterator[Entry]:
    """All reading is done before the first entry is made, so the lock can be released early."""
    between = f"BETWEEN {after + 1} AND {last}"
    feeds = [_passages(reader, between), _leads(reader, between), _records(reader, between)]
    return (entry for feed in feeds for entry in feed)


def seconds(moment: datetime | None) -> int:
    return UNDATED if moment is None else int(moment.timestamp() // 1)


def _passages(reader: Reader, between: str) -> Iterator[Entry]:
    rows = reader.rows(
        f"""
        WITH touched AS (
            SELECT snapshot_id FROM record.readings WHERE seq {between}
            UNION SELECT snapshot_id FROM record.qualities WHERE seq {between}
        ),
        content AS (
            SELECT s.url, s.final_url, r.text_id, s.fetched_at, s.id, greatest(r.seq, q.seq) AS seq
            FROM record.snapshots AS s
            JOIN record.readings AS r ON r.snapshot_id = s.id
            JOIN record.qualities AS q ON q.snapshot_id = s.id AND q.quality = 'content'
            WHERE s.url IN (SELECT url FROM record.snapshots WHERE id IN (FROM touched))
        )
        -- Seeing a text again, later, adds nothing.
        SELECT url, final_url, text_id, min(fetched_at) AS since, min(seq) AS seq
        FROM content GROUP BY url, final_url, text_id
        HAVING min(seq) {between} OR arg_min(seq, fetched_at) {between}
        ORDER BY seq
        """
    )
    pages = documents(reader, (row["text_id"] for row in rows))
    return (
        entry
        for row in rows
        for entry in _cut(
            pages[row["text_id"]],
            Entry(
                HitKind.PASSAGE,
                "",
                row["seq"],
                seconds(row["since"]),
                {row["text_id"]: 0},
                list(dict.fromkeys([row["url"], row["final_url"]])),
            ),
        )
    )


def _leads(reader: Reader, between: str) -> Iterator[Entry]:
    rows = reader.rows(
        f"""
        SELECT
            l.seq, l.n, l.url, l.title, t.view, t.text,
            coalesce(c.retrieved_at, e.recorded_at) AS since
        FROM record.leads AS l
        JOIN record.parses AS p ON p.seq = l.seq AND p.seq {between}
        JOIN record.ledger AS e ON e.seq = l.seq AND e.seq {between}
        JOIN record.calls AS c ON c.id = p.call_id
        LEFT JOIN record.lead_texts AS t ON t.seq = l.seq AND t.lead = l.n AND t.seq {between}
        WHERE l.seq {between} AND coalesce(t.text, l.title) IS NOT NULL
        ORDER BY l.seq, l.n, t.n
        """
    )
    return (
        entry
        for row in rows
        for entry in _cut(
            as_document(row["text"] or row["title"]),
            Entry(
                HitKind.LEAD,
                "",
                row["seq"],
                seconds(row["since"]),
                {f"{row['seq']}.{row['n']}": 0},
                [row["url"]] if row["url"] else [],
                row["title"],
                generated=row["view"] == View.GENERATED,
            ),
        )
    )


def _records(reader: Reader, between: str) -> Iterator[Entry]:
    rows = reader.rows(
        f"""
        WITH said AS (
            SELECT 'claim' AS kind, seq, id, claim AS text, NULL AS title, NULL AS since
            FROM record.claims WHERE seq {between}
            UNION ALL
            SELECT 'answer', seq, id, text, question, NULL FROM record.answers WHERE seq {between}
            UNION ALL
            SELECT 'call', p.seq, p.seq::VARCHAR, query, NULL, retrieved_at
            FROM record.parses AS p JOIN record.calls AS c ON c.id = call_id
            WHERE p.seq {between} AND query IS NOT NULL
        )
        SELECT kind, seq, said.id, text, title, coalesce(since, recorded_at) AS since
        FROM said JOIN (SELECT seq, recorded_at FROM record.ledger WHERE seq {between}) USING (seq)
        ORDER BY seq
        """
    )

    def made() -> Iterator[Entry]:
        for row in rows:
            facts = row["seq"], seconds(row["since"]), {row["id"]: 0}
            entry = Entry(row["kind"], shortened(row["text"]), *facts, title=row["title"])
            whole = row["kind"] != HitKind.ANSWER
            yield from [entry] if whole else _cut(as_document(row["text"]), entry)

    return made()


def _cut(page: Document, pattern: Entry) -> Iterator[Entry]:
    for window in windows(page):
        yield Entry(
            pattern.kind,
            window.text,
            pattern.seq,
            pattern.since,
            dict.fromkeys(pattern.places, window.start),
            pattern.urls,
            pattern.title or page.text.title,
            list(window.headings),
            window.frame,
            page.text.language,
            window.main,
            pattern.generated,
        )
