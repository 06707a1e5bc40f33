"""Following each passage into the text that providers gave for its source."""

from collections.abc import Iterator, Sequence

from evidence_store.derive.pointers import Pointer
from evidence_store.pages.texts import document
from evidence_store.passages.excerpts import echo
from evidence_store.storage.reader import Reader
from evidence_store.storage.records import Row
from evidence_store.storage.writer import Writer


def echo_passages(writer: Writer, passages: Sequence[Row]) -> None:
    heard = writer.values(
        "SELECT (passage_id, call_id, url) FROM record.echoes"
        " WHERE passage_id IN (SELECT unnest($ids::VARCHAR[]))",
        ids=[passage["id"] for passage in passages],
    )
    pointers = [(passage["url"], Pointer.of(passage)) for passage in passages]
    for row in list(echoes(writer, pointers, set(heard))):
        writer.append("echo", echoes=row)


def echoes(
    reader: Reader, pointers: Sequence[tuple[str, Pointer]], heard: set[tuple[str, str, str]]
) -> Iterator[Row]:
    leads = reader.rows(
        """
        SELECT p.call_id, c.retrieved_at, l.url, string_agg(t.text, e'\\n\\n' ORDER BY t.n) AS text
        FROM record.leads AS l
        JOIN resolver.parses($up_to) AS p ON p.seq = l.seq
        JOIN record.calls AS c ON c.id = p.call_id
        JOIN record.lead_texts AS t ON t.seq = l.seq AND t.lead = l.n
        WHERE l.url IN (SELECT unnest($urls::VARCHAR[])) AND t.view <> 'generated'
        GROUP BY ALL ORDER BY ALL
        """,
        urls=sorted({url for url, _ in pointers}),
    )
    for lead in leads:
        for url, pointer in pointers:
            if url == lead["url"] and (pointer.id, lead["call_id"], url) not in heard:
                page = document(reader, pointer.text_id)
                status, wording = echo(page, pointer.parts[0], lead["text"])
                yield {
                    "passage_id": pointer.id,
                    "call_id": lead["call_id"],
                    "retrieved_at": lead["retrieved_at"],
                    "url": url,
                    "status": status,
                    "wording": wording,
                }
