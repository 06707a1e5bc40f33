"""What the index holds, and how each range of the ledger adds to it.

The database's lock is taken for each read, and is not held while entries are made.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, NamedTuple

from evidence_store.anchoring.excerpts import lines_of
from evidence_store.db.database import Database
from evidence_store.db.reader import Reader, among
from evidence_store.db.records import canonical_bytes
from evidence_store.index.windows import Line, shortened, windows
from evidence_store.models.calls import View
from evidence_store.models.hits import HitKind

UNDATED = 1 << 62
# These bound what is in memory, how long a lock is held, and what a crash loses.
_RANGE_ENTRIES = 50_000
_RANGE_ROWS = 50_000
_TEXTS_PER_LOCK = 1000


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
    headings: Sequence[str] = ()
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
        """`other` is used up: copying its places would take longer with every version."""
        self.seq, self.since = min(self.seq, other.seq), min(self.since, other.since)
        other.places |= self.places
        self.places = other.places
        self.main = self.main or other.main


class _Text(NamedTuple):
    """A text to be cut, with what its entries will say of it."""

    urls: list[str]
    place: str
    seq: int
    since: int
    title: str | None
    language: str | None
    generated: bool
    lines: Sequence[Line]


def range_end(reader: Reader, after: int, wanted: int) -> int:
    """Where the next range ends: one that is a few seconds of work, however long its texts are."""
    last = min(wanted, after + _RANGE_ENTRIES)
    between = f"seq BETWEEN {after + 1} AND {last}"
    full: int | None = reader.value(
        f"""
        SELECT seq FROM (
            SELECT seq, sum(count()) OVER (ORDER BY seq) AS so_far FROM (
                SELECT seq FROM record.blocks WHERE {between}
                UNION ALL SELECT seq FROM record.lead_texts WHERE {between}
            ) GROUP BY seq
        ) WHERE so_far >= {_RANGE_ROWS} ORDER BY seq LIMIT 1
        """
    )
    return full or last


def entries(database: Database, after: int, last: int) -> Iterator[Entry]:
    """No two have the same key."""
    between = f"BETWEEN {after + 1} AND {last}"
    with database.reading() as reader:
        pages = list(reader.stream(_PASSAGES.format(between=between)))
        leads = list(reader.stream(_LEADS.format(between=between)))
        records = list(reader.stream(_RECORDS.format(between=between)))
    return chain(
        _cut(HitKind.PASSAGE, _pages(database, pages)),
        _cut(HitKind.LEAD, _leads(leads)),
        _records(records),
    )


def seconds(moment: datetime | None) -> int:
    return UNDATED if moment is None else int(moment.timestamp() // 1)


_SECONDS = f"coalesce(floor(epoch(since))::BIGINT, {UNDATED})"
_PASSAGES = f"""
    WITH touched AS (
        SELECT snapshot_id FROM record.readings WHERE seq {{between}}
        UNION SELECT snapshot_id FROM record.qualities WHERE seq {{between}}
    ),
    content AS (
        SELECT s.url, s.final_url, r.text_id, s.fetched_at, s.id, greatest(r.seq, q.seq) AS seq
        FROM record.snapshots AS s
        JOIN record.readings AS r ON r.snapshot_id = s.id
        JOIN record.qualities AS q ON q.snapshot_id = s.id AND q.quality = 'content'
        WHERE s.url IN (SELECT url FROM record.snapshots WHERE id IN (FROM touched))
    ),
    -- Seeing a text again, later, adds nothing.
    news AS (
        SELECT url, final_url, text_id, min(fetched_at) AS since, min(seq) AS seq
        FROM content GROUP BY url, final_url, text_id
        HAVING min(seq) {{between}} OR arg_min(seq, fetched_at) {{between}}
    )
    SELECT t.seq, url, final_url, text_id, news.seq, {_SECONDS}, title, language
    FROM news JOIN record.texts AS t ON t.id = text_id
    ORDER BY url, final_url, news.seq
"""
_LEADS = f"""
    WITH retrieved AS (
        SELECT p.seq, coalesce(c.retrieved_at, e.recorded_at) AS since
        FROM record.parses AS p
        JOIN record.ledger AS e ON e.seq = p.seq AND e.seq {{between}}
        JOIN record.calls AS c ON c.id = p.call_id
        WHERE p.seq {{between}}
    )
    SELECT
        l.url, l.seq || '.' || l.n, l.seq, {_SECONDS}, l.title,
        t.view IS NOT DISTINCT FROM '{View.GENERATED}', coalesce(nullif(t.text, ''), l.title, '')
    FROM record.leads AS l
    JOIN retrieved USING (seq)
    LEFT JOIN (FROM record.lead_texts WHERE seq {{between}}) AS t ON t.seq = l.seq AND t.lead = l.n
    WHERE l.seq {{between}}
    ORDER BY l.url, l.seq, l.n, t.n
"""
_RECORDS = f"""
    WITH said AS (
        SELECT 'claim' AS kind, seq, id, claim AS text, NULL AS title, NULL AS retrieved_at
        FROM record.claims WHERE seq {{between}}
        UNION ALL
        SELECT 'answer', seq, id, text, question, NULL FROM record.answers WHERE seq {{between}}
        UNION ALL
        SELECT 'call', p.seq, p.seq::VARCHAR, query, NULL, retrieved_at
        FROM record.parses AS p JOIN record.calls AS c ON c.id = call_id
        WHERE p.seq {{between}} AND query IS NOT NULL
    ),
    dated AS (
        SELECT *, coalesce(retrieved_at, recorded_at) AS since FROM said
        JOIN (SELECT seq, recorded_at FROM record.ledger WHERE seq {{between}}) USING (seq)
    )
    SELECT kind, id, seq, {_SECONDS}, title, text FROM dated ORDER BY seq
"""


def _pages(database: Database, rows: Sequence[tuple[Any, ...]]) -> Iterator[_Text]:
    for first in range(0, len(rows), _TEXTS_PER_LOCK):
        some = rows[first : first + _TEXTS_PER_LOCK]
        with database.reading() as reader:
            lines = _lines_in(reader, {row[0] for row in some})
        for text, url, final_url, id, seq, since, title, language in some:
            urls = [url] if url == final_url else [url, final_url]
            yield _Text(urls, id, seq, since, title, language, False, lines.get(text, ()))


def _lines_in(reader: Reader, texts: set[int]) -> dict[int, list[Line]]:
    """By the ledger entry of their text."""
    rows = reader.stream(
        f"""
        SELECT
            seq, text, kind, headings, main,
            concat_ws(' ', nullif(lead_in, ''), nullif(table_header, ''))
        FROM record.blocks WHERE {among(texts)} AND start IS NOT NULL ORDER BY seq, n
        """
    )
    return {seq: [Line._make(row[1:]) for row in own] for seq, own in groupby(rows, itemgetter(0))}


def _leads(rows: Iterable[tuple[Any, ...]]) -> Iterator[_Text]:
    for url, place, seq, since, title, generated, text in rows:
        lines = [Line(line) for line in lines_of(text)]
        yield _Text([url] if url else [], place, seq, since, title, None, generated, lines)


def _records(rows: Iterable[tuple[Any, ...]]) -> Iterator[Entry]:
    for kind, id, seq, since, title, text in rows:
        if kind == HitKind.ANSWER:
            lines = [Line(line) for line in lines_of(text)]
            yield from _cut(kind, [_Text([], id, seq, since, title, None, False, lines)])
        else:
            yield Entry(kind, shortened(text), seq, since, {id: 0}, title=title)


def _cut(kind: str, texts: Iterable[_Text]) -> Iterator[Entry]:
    """Only texts of the same URLs share entries, so those must come together, oldest first."""
    for _, own in groupby(texts, lambda text: text.urls or text.place):
        made: dict[object, Entry] = {}
        for urls, place, seq, since, title, language, generated, lines in own:
            for start, words, (_, _, headings, main, frame) in windows(lines):
                entry = Entry(
                    kind, words, seq, since, {place: start}, urls,
                    title, headings, frame, language, main, generated,
                )  # fmt: skip
                if earlier := made.get(same := (words, generated, *headings)):
                    entry.absorb(earlier)
                made[same] = entry
        yield from made.values()
