"""Marking as seen: a note holds for as long as its target stands as it did."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from evidence_store.answers.saving import erased_answer
from evidence_store.claims.governing import rule_all
from evidence_store.claims.questions import (
    Claim,
    Question,
    Requirements,
    claims_by_id,
    documents_of,
)
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row, canonical, derived_id, sha256
from evidence_store.db.writer import Writer
from evidence_store.errors import InputError
from evidence_store.matrices.saving import read_matrix
from evidence_store.models.cells import CellAnswer
from evidence_store.models.claims import Ruling, Verdict
from evidence_store.models.receipts import Recorded
from evidence_store.pages.snapshots import content_of, fetches_of
from evidence_store.review.absences import lapsed
from evidence_store.review.saved_cells import Comparer

_KINDS = ("answer", "claim", "citation", "snapshot")
_STANDING = "FROM record.seen WHERE seq <= $up_to AND id NOT IN (FROM resolver.retracted($up_to))"


class Sight(NamedTuple):
    target_id: str
    state: str

    @classmethod
    def of(cls, id: str, stands: object) -> "Sight":
        return cls(id, sha256(canonical(stands).encode()))


def sight(reader: Reader, typed_id: str, comparer: Comparer | None = None) -> Sight:
    """How a record stands, as a hash of what would bring it back to the queue."""
    entry = _entry(reader, typed_id)
    id, comparer = entry["id"], comparer or Comparer(reader.now)
    stands: object
    match entry["kind"]:
        case "claim":
            return next(_of_claims(reader, [id], comparer))
        case "answer":
            stands = _cells(reader, entry, comparer) or [
                _gist(ruling) for ruling in rule_all(reader, _questions(reader, entry))
            ]
        case "citation":
            stands = reader.row(
                "SELECT counts, approved, passage_id, mismatches, judgement.stance AS found"
                " FROM resolver.citations($up_to) WHERE id = $id",
                id=id,
            )
        case _:
            urls = reader.values("SELECT url FROM record.snapshots WHERE id = $id", id=id)
            stands = [f.quality for f in fetches_of(reader, urls, versions=False) if f.id == id]
    return Sight.of(id, stands)


def mark(writer: Writer, seen: Sight, reason: str | None) -> Recorded:
    target, reason = seen.target_id, (reason or "").strip() or None
    if "erasure_id" in _entry(writer, target) and reason:
        raise InputError(f"{target} was erased, so no words can be kept on it. Give no reason.")
    summary = f"{writer.actor} has seen {target}. It leaves the queue until it changes again."
    said = seen._asdict() | {"reason": reason}
    same = "target_id = $target_id AND state = $state AND reason IS NOT DISTINCT FROM $reason"
    if id := writer.value(
        f"SELECT id FROM record.ledger WHERE actor = $actor AND id IN (SELECT id {_STANDING}"
        f" AND {same})",
        actor=writer.actor,
        **said,
    ):
        return Recorded(id=id, kind="seen", added=False, summary=summary)
    earlier = writer.value("SELECT count(*) FROM record.seen WHERE target_id = $id", id=target)
    id = derived_id("seen", writer.actor, *said.values(), earlier)
    writer.append("seen", id, seen={"id": id, **said})
    return Recorded(id=id, kind="seen", added=True, summary=summary)


def still_seen(reader: Reader, ids: Iterable[str], comparer: Comparer) -> set[str]:
    """Those of the records that stand as they did when someone marked them."""
    notes = reader.values(
        f"SELECT (target_id, state) {_STANDING} AND target_id IN (SELECT unnest($ids::VARCHAR[]))",
        ids=list(ids),
    )
    marked = {id for id, _ in notes}
    sights = {each.target_id: each for each in _of_claims(reader, marked, comparer)}
    sights |= {id: sight(reader, id, comparer) for id in marked - sights.keys()}
    return {id for id, _ in set(notes).intersection(sights.values())}


def _of_claims(reader: Reader, ids: Iterable[str], comparer: Comparer) -> Iterator[Sight]:
    """Of those that are claims. They go together, since a matrix has hundreds."""
    if not (claims := claims_by_id(reader, ids)):
        return
    cells, absences = comparer.present(reader), lapsed(reader)
    # The cells say which have no verdict, and to rule on those takes a query for each subject.
    ruled = [id for id in claims if id not in cells or cells[id]["verdict"] != Verdict.UNVERIFIED]
    asked = [Question(claims[id], reader.now) for id in ruled]
    rulings = dict(zip(ruled, rule_all(reader, asked), strict=True))
    documents = {id: documents_of(reader, claim) or () for id, claim in claims.items()}
    held = content_of(reader, {url for urls in documents.values() for url in urls})
    for id, urls in documents.items():
        ruling, cell = rulings.get(id), cells.get(id)
        unread = sorted({(row["url"], row["version"]) for row in absences.get(id, [])})
        stands: list[object] = [ruling and _gist(ruling), unread]
        if cell:
            stands += [cell["answer"], str(cell["announced_for"]), cell["becomes"]]
            # Where no passage shows what there is to read, any edit to a document may be the news.
            is_shown = ruling and all(each.code != "new_wording" for each in ruling.caveats)
            if cell["announced_for"] or not is_shown:
                stands.append({url: held[url][-1].version for url in urls if url in held})
        yield Sight.of(id, stands)


def _entry(reader: Reader, typed_id: str) -> Row:
    """An erased answer stays in the queue, since whoever got it may still rely on it."""
    erased = reader.erased(typed_id)
    return erased if erased and erased["kind"] == "answer" else reader.entry(typed_id, *_KINDS)


def _cells(reader: Reader, entry: Row, comparer: Comparer) -> list[object]:
    """Of a saved matrix. To settle an open cell does not bring it back."""
    if "erasure_id" in entry or not (saved := read_matrix(reader, entry["id"])).row["matrix_by"]:
        return []
    return [
        [each.now, comparer.cells(reader, date)[id]["url"]]
        if each.changed or each.then is not CellAnswer.UNKNOWN
        else None
        for (id, date), each in comparer.compared(reader, saved).items()
    ]


def _questions(reader: Reader, entry: Row) -> list[Question]:
    if "erasure_id" in entry:
        terms = erased_answer(entry["remains"])
        claims = terms["claims"]
    else:
        [terms] = reader.rows("FROM record.answers WHERE seq = $seq", seq=entry["seq"])
        query = "FROM record.answer_claims WHERE seq = $seq ORDER BY n"
        claims = reader.rows(query, seq=entry["seq"])
    held = reader.held("claims", [each["claim_id"] for each in claims])
    return [
        Question(
            Claim.named(reader, each["claim_id"], None),
            each["as_of"] or reader.now,
            requirements=Requirements.saved_in(terms),
        )
        for each in claims
        if each["claim_id"] in held
    ]


def _gist(ruling: Ruling) -> list[object]:
    """A new copy, or a new version that leaves the passages alone, is no change."""
    return [
        ruling.verdict,
        *(
            [
                *(each.url, each.verdict, each.passage and each.passage.sentence),
                each.current_wording,
                # A passage that came back and went again has lapsed anew.
                each.verdict is Verdict.SUPERSEDED and str(each.passage_governs_from),
            ]
            for each in filter(None, [ruling.governing, *ruling.dissent])
        ),
    ]
