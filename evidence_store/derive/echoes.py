"""Following each passage into the text that providers gave for its source."""

from collections.abc import Iterator, Sequence

from evidence_store.anchoring.excerpts import echo
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.db.writer import Writer
from evidence_store.derive.pointers import Pointer
from evidence_store.pages.leads import leads_to
from evidence_store.pages.texts import document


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
    calls = {(lead["seq"], lead["n"]): lead for lead in leads_to(reader, {u for u, _ in pointers})}
    if not calls:
        return
    texts: dict[tuple[str, str], Row] = {}
    for row in reader.rows(
        "SELECT seq, lead, text FROM record.lead_texts"
        " WHERE seq IN $seqs AND view <> 'generated' ORDER BY seq, n",
        seqs=sorted({seq for seq, _ in calls}),
    ):
        if call := calls.get((row["seq"], row["lead"])):
            texts.setdefault((call["id"], call["url"]), call | {"texts": []})["texts"].append(
                row["text"]
            )
    for lead in texts.values():
        for url, pointer in pointers:
            if url == lead["url"] and (pointer.id, lead["id"], url) not in heard:
                page = document(reader, pointer.text_id)
                status, wording = echo(page, pointer.parts[0], "\n\n".join(lead["texts"]))
                yield {
                    "passage_id": pointer.id,
                    "call_id": lead["id"],
                    "retrieved_at": lead["retrieved_at"],
                    "url": url,
                    "status": status,
                    "wording": wording,
                }
