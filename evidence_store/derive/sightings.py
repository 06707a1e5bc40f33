"""Following each passage through every text of its source."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from evidence_store.anchoring.following import carried_over, follow, has_new_wording
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row, canonical
from evidence_store.db.writer import Writer
from evidence_store.derive.pointers import Pointer
from evidence_store.derive.rereading import current_texts
from evidence_store.judging import RULES
from evidence_store.language.scope import names
from evidence_store.language.values import terms
from evidence_store.pages.snapshots import Fetch
from evidence_store.pages.texts import document

SPLICE = " … "


def bearing_passages(reader: Reader, sources: Sequence[str]) -> list[Row]:
    """The passages of the sources that bear on a claim, each with its `url`."""
    return reader.rows(
        """
        WITH used AS (
            SELECT url, passage_id FROM record.quotations
            UNION
            SELECT url, passage_id FROM record.anchors JOIN record.citations ON id = citation_id
            UNION
            SELECT url, passage_id FROM record.judgements WHERE accepted
        )
        SELECT url, p.id, p.snapshot_id, p.text_id, p.parts
        FROM used JOIN record.passages AS p ON p.id = passage_id
        WHERE url IN (SELECT unnest($sources::JSON::VARCHAR[]))
        ORDER BY p.seq, url
        """,
        sources=canonical(sources),
    )


def sight_passages(
    writer: Writer, passages: Sequence[Row], content: Sequence[Fetch], anew: Collection[str] = ()
) -> None:
    """In the snapshots in `anew`, what older rules sighted is sighted again."""
    sighted = writer.values(
        "SELECT (passage_id, text_id) FROM record.sightings"
        " WHERE passage_id IN (SELECT unnest($ids::VARCHAR[]))"
        " AND (rules >= $rules OR NOT list_contains($again::VARCHAR[], text_id))",
        ids=[passage["id"] for passage in passages],
        rules=RULES,
        again=[fetch.base_text_id for fetch in content if fetch.id in anew],
    )
    by_source = defaultdict(list)
    for passage in passages:
        by_source[passage["url"]].append(passage)
    # Text by text, so that each is loaded once however long the history.
    missing = {
        (passage["id"], fetch.base_text_id): (Pointer.of(passage), fetch)
        for fetch in content
        for passage in by_source[fetch.source]
    }
    for key in sighted:
        missing.pop(key, None)
    ids = (id for pointer, fetch in missing.values() for id in (pointer.snapshot_id, fetch.id))
    texts = current_texts(writer, ids)
    rows = [
        sighting(writer, pointer, texts[pointer.snapshot_id], fetch, texts[fetch.id])
        for pointer, fetch in missing.values()
    ]
    for row in rows:
        writer.append("sighting", sightings=row)


def sighting(reader: Reader, pointer: Pointer, origin_id: str, fetch: Fetch, target_id: str) -> Row:
    """What became of a passage in a snapshot. The two ids are texts by one extractor."""
    origin, parts = document(reader, pointer.text_id), pointer.parts
    if pointer.text_id in (fetch.base_text_id, target_id):
        target_id = pointer.text_id
    elif origin_id != pointer.text_id:
        origin, parts = carried_over(origin, parts, document(reader, origin_id))
    target = origin if target_id == pointer.text_id else document(reader, target_id)
    seen = follow(origin, parts, target)
    context = "\n".join(map(target.context, seen.parts))
    return vars(seen) | {
        "passage_id": pointer.id,
        "text_id": fetch.base_text_id,
        "read_text_id": target_id,
        "wording": SPLICE.join(map(target.cut, seen.parts)) or None,
        "context_names": names(context) if seen.present else None,
        "context_values": sorted(terms(context)) if seen.present else None,
        "new_wording": has_new_wording(origin, target) if seen.present else None,
        "rules": RULES,
    }


def supposed_sightings(
    reader: Reader, pointers: Iterable[tuple[str, Pointer]], content: Sequence[Fetch]
) -> list[Row]:
    """What `sight_passages` would append for passages of these sources. Asking writes nothing."""
    texts = {
        (pointer, fetch.base_text_id): fetch
        for url, pointer in pointers
        for fetch in content
        if fetch.source == url
    }
    return [
        sighting(reader, pointer, pointer.text_id, fetch, fetch.text_id)
        for (pointer, _), fetch in texts.items()
    ]
