"""Citations of a claim that are kept but do not count. They are shown as candidates."""

import json

from evidence_store.claims.evidence import found_by
from evidence_store.claims.explaining import settling_call
from evidence_store.claims.resolving import Question
from evidence_store.derive.pointers import as_parts
from evidence_store.models.claims import Basis, Evidence
from evidence_store.models.passages import Mismatch, MismatchKind
from evidence_store.pages.provenance import authority_of, content_of
from evidence_store.pages.texts import document, stated_dates
from evidence_store.passages.pointing import point_at
from evidence_store.storage.reader import Reader
from evidence_store.storage.records import Row

_REJECTED = Mismatch(kind=MismatchKind.REJECTED, message="a reviewer rejected this citation")


def uncounted(reader: Reader, question: Question, claim_ids: list[str]) -> list[Evidence]:
    if not claim_ids:
        return []
    rows = reader.rows(
        """
        SELECT c.id, c.url, c.stance, c.mismatches, c.approved, p.* EXCLUDE (id)
        FROM resolver.citations($up_to) AS c
        LEFT JOIN record.passages AS p ON p.id = c.passage_id
        WHERE NOT c.retracted AND NOT c.counts
            AND c.claim_id IN $claims
        ORDER BY c.seq DESC
        """,
        claims=claim_ids,
    )
    rows = [row for row in rows if question.sources is None or row["url"] in question.sources]
    urls = {row["url"] for row in rows}
    if not urls:
        return []
    authority, calls = authority_of(reader, urls), found_by(reader, urls)
    held = {(s.url, s.snapshot_id): s for seen in content_of(reader, urls).values() for s in seen}
    found = []
    for row in rows:
        url = row["url"]
        described: Row = {"url": url}
        if seen := held.get((url, row["snapshot_id"])):
            page = document(reader, row["text_id"])
            described = seen.described(question.as_of)
            described |= stated_dates(reader, [seen.reading_seq]).get(seen.reading_seq, {})
            described["passage"] = point_at(page, as_parts(row["parts"]), seen.final_url)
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
