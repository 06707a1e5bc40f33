"""Evidence as a person reads it: what governs, the dissent, and what is kept but does not count."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from evidence_store.anchoring.pointing import point_at
from evidence_store.claims.explaining import settling_call
from evidence_store.claims.questions import Question, asked_as
from evidence_store.db import queries
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.derive.anchors import inherited_rejection
from evidence_store.derive.judgements import Judged
from evidence_store.derive.pointers import Pointer, as_parts
from evidence_store.models.claims import Basis, Evidence, Judgement, Stance, Verdict
from evidence_store.models.passages import Mismatch, MismatchKind
from evidence_store.pages.leads import leads_to
from evidence_store.pages.snapshots import authority_of, content_of, in_force
from evidence_store.pages.texts import document, stated_dates

VERSION_FIELDS = (
    *("snapshot_id", "version", "sha256", "fetched_at", "first_seen", "last_seen", "age_days"),
    *("governs_from", "date_basis", "issuer"),
)
_MOST_CALLS = 20


_UNCOUNTED = """
    SELECT
        c.seq, c.id AS citation_id, statement, url, passage_id, stance, mismatches, approved,
        rejected_as, rules, judge, judgement
    FROM resolver.citations($up_to) AS c JOIN record.claims AS claims ON claims.id = claim_id
    WHERE NOT retracted AND NOT counts
    UNION ALL BY NAME
    SELECT seq, statement, url, passage_id, mismatches, approved, rules, judgement
    FROM resolver.judgements($up_to)
    WHERE citation_id IS NULL AND NOT retracted AND (is_current AND NOT accepted OR NOT approved)
    ORDER BY citation_id IS NULL, seq DESC
"""
_FINDS = {
    Stance.SUPPORTS: "finds that the passage supports the claim",
    Stance.CONTRADICTS: "finds that the passage contradicts the claim",
    Stance.NEUTRAL: "does not find that the passage says what the claim does",
}


def weigh(
    reader: Reader, rows: Sequence[Row], judged: Judged
) -> tuple[Evidence | None, tuple[Evidence, ...]]:
    """The evidence that governs, and the dissent."""
    if rows[0]["source"] is None:
        return None, ()
    first, *others = rows
    differing = [row for row in others if row["source_verdict"] != first["outcome"]]
    shown = [(row, row["exhibit"]) for row in (first, *differing)]
    # A source can speak against itself.
    shown += [
        (row, row["counter_exhibit"])
        for row in rows
        if row["counter_exhibit"] and row["decides"] and first["outcome"] == "disputed"
    ]
    governing, *dissent = _evidence(reader, shown, judged)
    return governing, tuple(dissent)


def found_by(reader: Reader, urls: Iterable[str]) -> dict[str, list[str]]:
    """For each URL, the calls that returned it."""
    found: dict[str, set[str]] = defaultdict(set)
    for lead in leads_to(reader, urls):
        found[lead["url"]].add(lead["id"])
    return {url: sorted(calls)[:_MOST_CALLS] for url, calls in found.items()}


def judgement_of(row: Row, judged: Judged) -> Judgement | None:
    """One that is not recorded has no id to give."""
    if not (said := row["judgement"]):
        return None
    unsaved = any(each["id"] == said["id"] for each in judged.judgements)
    return Judgement(**said | ({"id": None} if unsaved else {}))


def _evidence(
    reader: Reader, shown: Sequence[tuple[Row, Row]], judged: Judged
) -> Iterator[Evidence]:
    dates = stated_dates(reader, (row["reading_seq"] for row, _ in shown))
    calls = found_by(reader, {url for row, _ in shown for url in row["urls"]})
    cited = filter(None, (exhibit["citation_id"] for _, exhibit in shown))
    confirmations = {
        row["id"]: row["confirmation"]
        for row in reader.having("citations.id", cited, "id, confirmation")
    }
    for row, exhibit in shown:
        page = document(reader, exhibit["text_id"])
        main = exhibit is row["exhibit"]
        verdict = row["source_verdict"] if main else _counter_verdict(exhibit)
        yield Evidence(
            **{name: row[name] for name in VERSION_FIELDS},
            **dates.get(row["reading_seq"], {}),
            url=row["source"],
            authority=row["tier"],
            basis=exhibit["basis"],
            actor=reader.citer(exhibit["citation_id"]),
            passage=point_at(page, as_parts(exhibit["parts"]), row["final_url"]),
            current_wording=exhibit["current_wording"],
            found_by=tuple(sorted({call for url in row["urls"] for call in calls.get(url, ())})),
            verdict=verdict,
            stance=Stance.SUPPORTS if exhibit["supports"] else Stance.CONTRADICTS,
            citation_id=exhibit["citation_id"],
            confirmation=confirmations.get(exhibit["citation_id"]),
            passage_version=exhibit["version"],
            passage_governs_from=exhibit["governs_from"],
            assurance=exhibit["assurance"],
            judgement=judgement_of(exhibit, judged),
        )


def _counter_verdict(exhibit: Row) -> Verdict:
    return Verdict.SUPERSEDED if exhibit["supports"] else Verdict.CONTRADICTED


def uncounted(reader: Reader, question: Question, recorded: Sequence[Row]) -> list[Evidence]:
    judged, statement = question.judged, asked_as(question.claim, recorded)
    if not recorded and not judged.judgements:
        return []
    supposed = {"judgements": judged.judgements, "examinations": judged.examinations}
    statements = {statement, *(row["statement"] for row in recorded)}
    rows = [
        row
        for row in queries.run(reader, _UNCOUNTED, supposed, statements=[statement])
        if row["statement"] in statements
        and (question.sources is None or row["url"] in question.sources)
    ]
    if not (urls := {row["url"] for row in rows}):
        return []
    authority, calls, held = (
        authority_of(reader, urls),
        found_by(reader, urls),
        content_of(reader, urls),
    )
    anchored = filter(None, (row["passage_id"] for row in rows))
    pointers = {row["id"]: Pointer.of(row) for row in reader.having("passages.id", anchored)}
    found = []
    for row in rows:
        url, snapshots = row["url"], held.get(row["url"], [])
        described: Row = {"url": url}
        pointer = (pointers | judged.pointers).get(row["passage_id"])
        seen = next(
            (s for s in snapshots if pointer and s.snapshot_id == pointer.snapshot_id), None
        )
        # A judge leaves its nearest passage in each version that it searches.
        current = in_force(snapshots, question.as_of)
        is_current = seen and current and seen.version == current.version
        if not (row["citation_id"] or row["approved"] is False or is_current):
            continue
        if pointer and seen:
            page = document(reader, pointer.text_id)
            described = seen.described(question.as_of)
            described |= stated_dates(reader, [seen.reading_seq]).get(seen.reading_seq, {})
            described["passage"] = point_at(page, pointer.parts, seen.final_url)
        rejected = Mismatch(
            kind=MismatchKind.REJECTED,
            message=f"a reviewer rejected this {'citation' if row['citation_id'] else 'passage'}",
        )
        evidence = Evidence(
            **described,
            **authority[url],
            basis=Basis.CANDIDATE,
            actor=reader.citer(row["citation_id"]),
            found_by=tuple(calls.get(url, ())),
            stance=row["stance"],
            citation_id=row["citation_id"],
            mismatches=(*mismatches_of(row), *[rejected] * (row["approved"] is False)),
            judgement=judgement_of(row, judged),
        )
        found.append(evidence.model_copy(update={"cite": settling_call(question.claim, evidence)}))
    return found


def mismatches_of(row: Row) -> tuple[Mismatch, ...]:
    """Why a citation does not count: the rules, the judge, or a rejected duplicate of it."""
    found = [Mismatch(**named) for named in json.loads(row["mismatches"] or "[]")]
    if row["rules"]:  # format 1 did not say whose rejection it was, so there it stays
        found = [mismatch for mismatch in found if mismatch.kind is not MismatchKind.REJECTED]
        found += [inherited_rejection(row["rejected_as"])] if row["rejected_as"] else []
    said, offered = row["judgement"], row["stance"] or Stance.SUPPORTS
    if said and said["stance"] != offered:
        message = f"the judge {said['judge']} {_FINDS[said['stance']]}"
        found.append(Mismatch(kind=MismatchKind.JUDGE, message=message))
    elif not said and row["judge"] and row["passage_id"] and offered == Stance.SUPPORTS:
        message = f"the judge {row['judge']} has not judged it"
        found.append(Mismatch(kind=MismatchKind.JUDGE, message=message))
    return tuple(found)
