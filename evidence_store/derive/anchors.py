"""Tying citations to passages: at once, or when their page arrives."""

from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

from evidence_store.derive.pointers import Pointer, append_passage
from evidence_store.judging.rules.mismatches import objections, relied_on
from evidence_store.models.claims import Stance
from evidence_store.models.passages import Hints, Mismatch, MismatchKind
from evidence_store.pages.fetches import Fetch
from evidence_store.pages.texts import document
from evidence_store.passages.locating import narrow, places
from evidence_store.storage.reader import Reader
from evidence_store.storage.records import Row, canonical
from evidence_store.storage.writer import Writer


def anchor(writer: Writer, citation: Row, claim: str, pointer: Pointer) -> list[Mismatch]:
    page = document(writer, pointer.text_id)
    mismatches, relies_on = [], []
    if citation["stance"] == Stance.SUPPORTS:
        host = urlsplit(citation["url"]).hostname or ""
        mismatches = objections(claim, page, pointer.parts, host)
        relies_on = relied_on(claim, "\n".join(map(page.context, pointer.parts)))
    rejections = list(_rejections(writer, citation, pointer))
    accepted = not rejections and (not mismatches or citation["confirmation"] is not None)
    mismatches += rejections
    append_passage(writer, pointer, page)
    row = {
        "citation_id": citation["id"],
        "passage_id": pointer.id,
        "mismatches": canonical([vars(mismatch) for mismatch in mismatches]),
        "accepted": accepted,
        "relies_on": relies_on,
    }
    writer.append("anchor", anchors=row)
    return mismatches


def _rejections(reader: Reader, citation: Row, pointer: Pointer) -> Iterator[Mismatch]:
    """Citing the same sentence again, as another actor or in fewer words, undoes no review."""
    if not reader.value("SELECT 1 FROM record.signoffs WHERE NOT approved LIMIT 1"):
        return
    for twin in twins(reader, citation, pointer):
        if twin["approved"] is False:
            message = f"a reviewer rejected this passage for the claim, as {twin['id']}"
            yield Mismatch(kind=MismatchKind.REJECTED, message=message)


def twins(reader: Reader, citation: Row, pointer: Pointer) -> list[Row]:
    """The other citations that offer one of the same sentences for the same claim."""
    rows = reader.rows(
        "SELECT c.id, approved, counts, p.snapshot_id, p.text_id, p.parts"
        " FROM resolver.citations($up_to) AS c JOIN record.passages AS p ON p.id = passage_id"
        " WHERE c.id <> $id AND claim_id = $claim_id AND stance = $stance AND url = $url",
        **{name: citation[name] for name in ("id", "claim_id", "stance", "url")},
    )
    ours = _wordings(reader, pointer)
    return [row for row in rows if ours & _wordings(reader, Pointer.of(row))]


def _wordings(reader: Reader, pointer: Pointer) -> set[str]:
    page = document(reader, pointer.text_id)
    return {sentence.wording for part in pointer.parts for sentence in page.around(part)}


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
