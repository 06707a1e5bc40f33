"""From the resolver's rows to evidence that a person can read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from evidence_store.derive.judgements import Judged
from evidence_store.derive.pointers import as_parts
from evidence_store.models.claims import Evidence, Judgement, Stance, Verdict
from evidence_store.pages.leads import leads_to
from evidence_store.pages.texts import document, stated_dates
from evidence_store.passages.pointing import point_at
from evidence_store.storage.reader import Reader
from evidence_store.storage.records import Row

VERSION_FIELDS = (
    *("snapshot_id", "version", "sha256", "fetched_at", "first_seen", "last_seen", "age_days"),
    *("governs_from", "date_basis", "issuer"),
)
_MOST_CALLS = 20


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
