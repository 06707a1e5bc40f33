"""Tying citations to passages: at once, or when their page arrives."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from evidence_store.anchoring.locating import joined, narrow, places
from evidence_store.db import queries
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row, canonical
from evidence_store.db.statements import plain_statement, statement
from evidence_store.db.writer import Writer
from evidence_store.derive.pointers import Pointer, append_passages
from evidence_store.derive.rereading import as_read_now, latest_texts
from evidence_store.judging import RULES
from evidence_store.judging.rules.mismatches import objections, relied_on
from evidence_store.models.claims import Stance
from evidence_store.models.passages import Hints, Mismatch, MismatchKind
from evidence_store.pages.snapshots import Fetch
from evidence_store.pages.texts import document

# Format 1 named an inherited rejection only in its message.
_REJECTED_AS = re.compile(r"for the claim, as (cite_[0-9a-f]+)")


def anchor(writer: Writer, cited: Sequence[tuple[Row, Pointer]]) -> None:
    """Each citation has its `claim`, and its `rejected_as` if it is only weighed anew.

    Citing a rejected sentence again, as another actor or in fewer words, undoes no review.
    """
    if not cited:
        return
    latest_texts(writer, (pointer.snapshot_id for _, pointer in cited))  # in one query
    new = [citation for citation, _ in cited if "rejected_as" not in citation]
    rejected = _has_rejections(writer, [citation["claim"] for citation in new])
    rows = []
    for citation, pointer in cited:
        twins = duplicates(writer, citation, pointer) if rejected and citation in new else []
        inherited = [twin["id"] for twin in twins if twin["approved"] is False]
        rows.append(_weighed(writer, citation, pointer, citation.get("rejected_as", inherited)))
    append_passages(writer, (pointer for _, pointer in cited))
    for row in rows:
        writer.append("anchor", anchors=row)


def _weighed(reader: Reader, citation: Row, pointer: Pointer, rejected_as: Sequence[str]) -> Row:
    claim = citation["claim"]
    page, parts = as_read_now(reader, pointer)
    mismatches, relies_on = [], []
    if citation["stance"] == Stance.SUPPORTS:
        host = urlsplit(citation["url"]).hostname or ""
        mismatches = objections(claim, page, parts, host)
        relies_on = relied_on(claim, "\n".join(map(page.context, parts)))
    accepted = not mismatches or citation["confirmation"] is not None
    mismatches += map(inherited_rejection, rejected_as)
    return {
        "citation_id": citation["id"],
        "passage_id": pointer.id,
        "mismatches": canonical([vars(mismatch) for mismatch in mismatches]),
        "accepted": accepted,
        "relies_on": relies_on,
        "rejected_as": rejected_as,
        "rules": RULES,
    }


def anchor_again(writer: Writer, where: str, ids: Sequence[str]) -> int:
    """Weigh citations by the current rules and reading. `where` picks them, and may use `$ids`."""
    rows = writer.rows(
        f"""
        SELECT c.*, claim, a.mismatches, a.rejected_as, p.snapshot_id, p.text_id, p.parts
        FROM record.citations AS c
        JOIN record.claims ON claims.id = claim_id
        JOIN record.anchors AS a ON a.citation_id = c.id
        JOIN record.passages AS p ON p.id = a.passage_id
        WHERE {where.replace("$ids", "(SELECT unnest($ids::VARCHAR[]))")}
        QUALIFY a.seq = max(a.seq) OVER (PARTITION BY c.id)
        ORDER BY p.text_id, c.seq
        """,
        ids=ids,
    )
    for row in rows:
        row["rejected_as"] = row["rejected_as"] or _REJECTED_AS.findall(row["mismatches"])
    anchor(writer, [(row, Pointer.of(row)) for row in rows])
    return len(rows)


def inherited_rejection(id: str) -> Mismatch:
    message = f"a reviewer rejected this passage for the claim, as {id}"
    return Mismatch(kind=MismatchKind.REJECTED, message=message)


def _has_rejections(reader: Reader, claims: Sequence[str]) -> bool:
    if not claims or not reader.value("SELECT 1 FROM record.signoffs WHERE NOT approved LIMIT 1"):
        return False
    statements = {key(claim) for claim in claims for key in (statement, plain_statement)}
    return any(
        not row["approved"] for row in queries.rows(reader, "signoffs", statements=statements)
    )


def duplicates(reader: Reader, citation: Row, pointer: Pointer) -> list[Row]:
    """The other citations, and the judgements, of one of the same sentences for the same claim."""
    rows = reader.rows(
        """
        WITH asked AS (
            SELECT id AS claim_id, statement, scope_names FROM record.claims WHERE id = $claim_id
        ),
        offered AS (
            SELECT id, claim_id, url, stance, passage_id, approved, counts
            FROM resolver.citations($up_to)
            UNION ALL
            SELECT id, claim_id, url, stance, passage_id, approved, false
            FROM resolver.judgements($up_to) WHERE citation_id IS DISTINCT FROM $id
        )
        SELECT o.id, approved, counts, p.snapshot_id, p.text_id, p.parts
        FROM offered AS o
        JOIN record.claims AS claims ON claims.id = o.claim_id
        JOIN resolver.spellings('asked', $up_to) AS q ON q.statement = claims.statement
            AND resolver.about(q.scope_names) = resolver.about(claims.scope_names)
        JOIN record.passages AS p ON p.id = passage_id
        WHERE o.id <> $id AND stance = $stance AND url = $url
        ORDER BY o.id
        """,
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
        SELECT c.*, claims.claim, map_from_entries([
            each FOR each IN map_entries(claims.scope::JSON::MAP(VARCHAR, VARCHAR))
            IF NOT resolver.is_hold(each.key || '=')
        ]) AS scope
        FROM record.citations AS c JOIN record.claims ON claims.id = c.claim_id
        ANTI JOIN record.anchors AS a ON a.citation_id = c.id
        WHERE c.url IN (SELECT unnest($sources::VARCHAR[]))
        ORDER BY c.seq
        """,
        sources=sorted({fetch.source for fetch in fetches}),
    )
    cited = []
    for citation in waiting:
        hints = Hints.model_validate_json(citation["hints"])
        for fetch in reversed([fetch for fetch in fetches if fetch.source == citation["url"]]):
            page = document(writer, fetch.text_id)
            quotes = citation["quotes"] or [citation["quote"]]
            found = [narrow(page, places(page, q), hints, citation["scope"]) for q in quotes]
            if all(len(each) == 1 for each in found):
                pointer = Pointer(fetch.id, fetch.text_id, joined(each[0] for each in found))
                cited.append((citation, pointer))
                break
    anchor(writer, cited)
