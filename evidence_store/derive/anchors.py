"""Tying citations to passages: at once, or when their page arrives."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from evidence_store.derive.pointers import Pointer, append_passage
from evidence_store.models.claims import Stance
from evidence_store.models.passages import Hints, Mismatch
from evidence_store.pages.fetches import Fetch
from evidence_store.pages.texts import document
from evidence_store.passages.locating import narrow, places
from evidence_store.passages.mismatches import objections, relied_on
from evidence_store.storage.records import Row, canonical
from evidence_store.storage.writer import Writer


def anchor(writer: Writer, citation: Row, claim: str, pointer: Pointer) -> list[Mismatch]:
    page = document(writer, pointer.text_id)
    mismatches, relies_on = [], []
    if citation["stance"] == Stance.SUPPORTS:
        host = urlsplit(citation["url"]).hostname or ""
        mismatches = objections(claim, page, pointer.parts, host)
        relies_on = relied_on(claim, "\n".join(map(page.context, pointer.parts)))
    append_passage(writer, pointer, page)
    row = {
        "citation_id": citation["id"],
        "passage_id": pointer.id,
        "mismatches": canonical([vars(mismatch) for mismatch in mismatches]),
        "accepted": not mismatches or citation["confirmation"] is not None,
        "relies_on": relies_on,
    }
    writer.append("anchor", anchors=row)
    return mismatches


def anchor_waiting(writer: Writer, fetches: Sequence[Fetch]) -> None:
    """Anchor each waiting citation in the latest of the snapshots that has its quote once."""
    waiting = writer.rows(
        """
        SELECT c.*, claims.claim, claims.scope::JSON::MAP(VARCHAR, VARCHAR) AS scope
        FROM record.citations AS c JOIN record.claims ON claims.id = c.claim_id
        ANTI JOIN record.anchors AS a ON a.citation_id = c.id
        WHERE c.url IN (SELECT unnest($sources::VARCHAR[]))
        ORDER BY c.seq
        """,
        sources=sorted({fetch.source for fetch in fetches}),
    )
    for citation in waiting:
        hints = Hints.model_validate_json(citation["hints"])
        for fetch in reversed([fetch for fetch in fetches if fetch.source == citation["url"]]):
            page = document(writer, fetch.text_id)
            found = narrow(page, places(page, citation["quote"]), hints, citation["scope"])
            if len(found) == 1:
                pointer = Pointer(fetch.id, fetch.text_id, found[0])
                anchor(writer, citation, citation["claim"], pointer)
                break
