"""Evidence as a person reads it: what governs, the dissent, and what is kept but does not count."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from evidence_store.anchoring.pointing import point_at
from evidence_store.claims.explaining import settling_call
from evidence_store.claims.questions import Question, Resolved, asked_as
from evidence_store.db import queries
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.derive.anchors import inherited_rejection
from evidence_store.derive.judgements import Judged
from evidence_store.derive.pointers import Pointer, as_parts
from evidence_store.models.claims import Basis, Evidence, Judgement, Stance, Verdict
from evidence_store.models.passages import Mismatch, MismatchKind
from evidence_store.pages.leads import leads_to
from evidence_store.pages.snapshots import authority_of, content_of, in_force, way_of
from evidence_store.pages.texts import document, read_ahead, stated_dates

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


def weigh(reader: Reader, resolved: Sequence[Resolved]) -> list[list[Evidence]]:
    """For each question, the evidence that governs, and then the dissent."""
    shown = [_shown(each.rows) for each in resolved]
    judged = (each.question.judged for each in resolved)
    found = _evidence(reader, [(*p, j) for j, own in zip(judged, shown, strict=True) for p in own])
    return [list(islice(found, len(own))) for own in shown]


def _shown(rows: Sequence[Row]) -> list[tuple[Row, Row]]:
    if rows[0]["source"] is None:
        return []
    first, *others = rows
    differing = [row for row in others if row["source_verdict"] != first["outcome"]]
    shown = [(row, row["exhibit"]) for row in (first, *differing)]
    # A source can speak against itself.
    return shown + [
        (row, row["counter_exhibit"])
        for row in rows
        if row["counter_exhibit"] and row["decides"] and first["outcome"] == "disputed"
    ]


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


def _evidence(reader: Reader, shown: Sequence[tuple[Row, Row, Judged]]) -> Iterator[Evidence]:
    dates = stated_dates(reader, (row["reading_seq"] for row, _, _ in shown))
    calls = found_by(reader, {url for row, _, _ in shown for url in row["urls"]})
    cited = {exhibit["citation_id"] for _, exhibit, _ in shown if exhibit["citation_id"]}
    confirmations = {
        row["id"]: row["confirmation"]
        for row in reader.having("citations.id", cited, "id, confirmation")
    }
    citers = reader.citers(cited)
    read_ahead(reader, (exhibit["text_id"] for _, exhibit, _ in shown))
    for row, exhibit, judged in shown:
        page = document(reader, exhibit["text_id"])
        main = exhibit is row["exhibit"]
        verdict = row["source_verdict"] if main else _counter_verdict(exhibit)
        yield Evidence(
            **{name: row[name] for name in VERSION_FIELDS},
            **dates.get(row["reading_seq"], {}),
            **way_of(row),
            url=row["source"],
            authority=row["tier"],
            basis=exhibit["basis"],
            actor=citers.get(exhibit["citation_id"]),
            passage=point_at(page, as_parts(exhibit["parts"]), _shown_at(row, exhibit)),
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


def _shown_at(row: Row, exhibit: Row) -> str:
    """The live page may have lost what an archive's copy shows."""
    return str((exhibit["version"] == row["version"] and row["memento_url"]) or row["final_url"])


def _counter_verdict(exhibit: Row) -> Verdict:
    return Verdict.SUPERSEDED if exhibit["supports"] else Verdict.CONTRADICTED


def uncounted(reader: Reader, resolved: Sequence[Resolved]) -> list[list[Evidence]]:
    """For each question, the citations and judgements that are kept, but do not count."""
    asked = [(q, held) for q, held, _ in resolved if held or q.judged.judgements]
    supposed = {
        "judgements": [row for question, _ in asked for row in question.judged.judgements],
        "examinations": [row for question, _ in asked for row in question.judged.examinations],
    }
    statements = [asked_as(question.claim, held) for question, held in asked]
    rows = queries.run(reader, _UNCOUNTED, supposed, statements=statements) if asked else []
    urls = {row["url"] for row in rows}
    for look_up in (authority_of, found_by, content_of):  # for all the questions at once
        look_up(reader, urls)
    anchored = filter(None, (row["passage_id"] for row in rows))
    pointers = {row["id"]: Pointer.of(row) for row in reader.having("passages.id", anchored)}
    citers = reader.citers(filter(None, (row["citation_id"] for row in rows)))
    found = []
    for question, held, _ in resolved:
        own = {asked_as(question.claim, held), *(row["statement"] for row in held)}
        kept = [
            row
            for row in rows
            if row["statement"] in own
            and (question.sources is None or row["url"] in question.sources)
        ]
        found.append(_uncounted(reader, question, kept, pointers, citers))
    return found


def _uncounted(
    reader: Reader,
    question: Question,
    rows: Sequence[Row],
    pointers: Mapping[str, Pointer],
    citers: Mapping[str, str],
) -> list[Evidence]:
    judged, urls = question.judged, {row["url"] for row in rows}
    authority, calls = authority_of(reader, urls), found_by(reader, urls)
    held, found = content_of(reader, urls), []
    for row in rows:
        url, snapshots = row["url"], held.get(row["url"], [])
        described: Row = {"url": url}
        pointer = judged.pointers.get(row["passage_id"]) or pointers.get(row["passage_id"])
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
            actor=citers.get(row["citation_id"]),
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
