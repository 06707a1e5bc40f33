"""Citations of a claim that are kept but do not count. They are shown as candidates."""

import json

from evidence_store.claims.evidence import found_by
from evidence_store.claims.explaining import settling_call
from evidence_store.claims.resolving import Question
from evidence_store.derive.pointers import Pointer
from evidence_store.models.claims import Basis, Evidence
from evidence_store.models.passages import Mismatch, MismatchKind
from evidence_store.pages.provenance import authority_of, content_of
from evidence_store.pages.texts import document, stated_dates
from evidence_store.passages.pointing import point_at
from evidence_store.resolver import inputs
from evidence_store.storage.reader import Reader
from evidence_store.storage.records import Row

_REJECTED = Mismatch(kind=MismatchKind.REJECTED, message="a reviewer rejected this citation")


def uncounted(reader: Reader, question: Question, claim_ids: list[str]) -> list[Evidence]:
    if not claim_ids:
        return []
    rows = inputs.of_claims(reader, [question.claim.statement]).run("""
        SELECT id, claim_id, url, stance, mismatches, approved, passage_id
        FROM resolver.citations($up_to) WHERE NOT retracted AND NOT counts
        ORDER BY seq DESC
    """)
    rows = [row for row in rows if row["claim_id"] in claim_ids]
    rows = [row for row in rows if question.sources is None or row["url"] in question.sources]
    urls = {row["url"] for row in rows}
    if not urls:
        return []
    authority, calls = authority_of(reader, urls), found_by(reader, urls)
    held = {(s.url, s.snapshot_id): s for seen in content_of(reader, urls).values() for s in seen}
    anchored = filter(None, (row["passage_id"] for row in rows))
    pointers = {row["id"]: Pointer.of(row) for row in reader.having("passages.id", anchored)}
    found = []
    for row in rows:
        url = row["url"]
        described: Row = {"url": url}
        pointer = pointers.get(row["passage_id"])
        if pointer and (seen := held.get((url, pointer.snapshot_id))):
            page = document(reader, pointer.text_id)
            described = seen.described(question.as_of)
            described |= stated_dates(reader, [seen.reading_seq]).get(seen.reading_seq, {})
            described["passage"] = point_at(page, pointer.parts, seen.final_url)
        mismatches = [Mismatch(**named) for named in json.loads(row["mismatches"] or "[]")]
        evidence = Evidence(
            **described,
            **authority[url],
            basis=Basis.CANDIDATE,
            actor=reader.citer(row["id"]),
            found_by=tuple(calls.get(url, ())),
            stance=row["stance"],
            citation_id=row["id"],
            mismatches=(*mismatches, *([_REJECTED] if row["approved"] is False else [])),
        )
        found.append(evidence.model_copy(update={"cite": settling_call(question.claim, evidence)}))
    return found
