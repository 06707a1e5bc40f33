"""The site's lists, a page at a time."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from operator import itemgetter
from typing import Any

from evidence_store.answers.saving import erased_answer
from evidence_store.claims.questions import Requirements
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row, sha256
from evidence_store.errors import InputError
from evidence_store.formats.cells import defused
from evidence_store.matrices.statements import ISSUER
from evidence_store.models.claims import Verdict
from evidence_store.models.erasures import ERASED
from evidence_store.models.hits import Hit
from evidence_store.models.urls import source_url
from evidence_store.pages.snapshots import authority_of, fetches_of
from evidence_store.review.call_pages import calls
from evidence_store.review.standings import Standing, Standings
from evidence_store.times import rfc3339

PAGE_SIZE = 50
_CSV_COLUMNS = (
    *("claim_id", "claim", "scope", "verdict", "url", "version", "governs_from", "last_seen"),
    *("quote", "current_wording", "caveats", "as_of", "assurance", "judge", "score"),
)


@dataclass(frozen=True)
class Page:
    rows: Sequence[Any]
    number: int
    total: int

    @classmethod
    def of(cls, everything: Sequence[Any], number: int) -> "Page":
        """A number past the end gives the last page: a list may have shrunk since its link."""
        page = cls((), number, len(everything))
        number = min(number, page.last)
        return cls(everything[(number - 1) * PAGE_SIZE : number * PAGE_SIZE], number, page.total)

    @property
    def last(self) -> int:
        return max(1, -(-self.total // PAGE_SIZE))


def claims(
    standings: Iterable[Standing], words: str, verdict: str
) -> tuple[list[Standing], dict[Verdict, int]]:
    """Those with the words and the verdict, and how many with the words have each verdict."""
    if verdict and verdict not in list(Verdict):
        raise InputError(f"{verdict!r} is not a verdict. Choose one of: {', '.join(Verdict)}.")
    wanted = words.strip().casefold()
    found = [each for each in standings if wanted in each.claim.casefold()]
    counts = Counter(each.verdict for each in found)
    return (
        [each for each in found if verdict in ("", each.verdict)],
        {each: counts[each] for each in Verdict if counts[each] or each == verdict},
    )


def as_csv(standings: Iterable[Standing], as_of: datetime) -> str:
    """With a byte order mark, without which Excel misreads UTF-8."""
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(_CSV_COLUMNS)
    for standing in standings:
        cells = standing._asdict() | {"as_of": as_of}
        writer.writerow(_cell(cells[name]) for name in _CSV_COLUMNS)
    return "\ufeff" + output.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return rfc3339(value)
    if isinstance(value, list):
        return " ".join(value)
    return defused(value) if isinstance(value, str) else value


def answers(reader: Reader, standings: Standings, *, retracted: bool = False) -> list[Row]:
    """The latest first. By its own requirements, each has how many verdicts have `changed`, and
    how many others have `moved` to another source. Of a matrix it is the cells that count.
    """
    rows = reader.rows(
        """
        SELECT
            id, coalesce(question, left(text, 200)) AS title, as_of, ok, actor, recorded_at,
            max_age_seconds, min_authority, min_assurance, require_review, approved, signed,
            matrix_by,
            coalesce(said, []) AS said, CASE WHEN question IS NULL AND matrix_by IS NOT NULL
                THEN text END AS statements
        FROM record.answers
        JOIN (SELECT seq, actor, recorded_at FROM record.ledger) USING (seq)
        LEFT JOIN (
            SELECT target_id AS id, bool_and(approved) AS approved, count(*) AS signed
            FROM signoffs GROUP BY ALL
        ) USING (id)
        LEFT JOIN (
            SELECT seq, list((claim_id, verdict, as_of, cited_urls, snapshot_id)) AS said
            FROM record.answer_claims GROUP BY ALL
        ) USING (seq)
        WHERE (id IN (FROM resolver.retracted($up_to))) = $retracted
        ORDER BY seq DESC
        """,
        retracted=retracted,
    )
    matrices = {row["id"] for row in rows if row["matrix_by"]}
    for row in rows:
        if statements := row.pop("statements"):
            row["title"] = _matrix_title(row["matrix_by"], statements)
    rows += [row for row in _erased_answers(reader) if row["retracted"] == retracted]
    rows.sort(key=itemgetter("recorded_at"), reverse=True)
    rested_on = _source_keys(reader, {said[-1] for row in rows for said in row["said"]})
    for row in rows:
        requirements = Requirements.saved_in(row)
        row |= {"changed": 0, "moved": 0}
        for id, verdict, own_date, links, snapshot_id in row["said"]:
            now = standings.result(reader, id, own_date, requirements)
            if not now or now.verdict != verdict:
                row["changed"] += 1
            elif now.url and snapshot_id in rested_on:
                # To rule on the links is slow, and the source is usually the one linked.
                is_other = links and now.url not in map(source_url, links)
                is_lost = is_other and id in standings.lost_links(reader, row["id"])
                row["moved"] += is_lost or sha256(now.url.encode()) not in rested_on[snapshot_id]
        if row["id"] in matrices:
            row["changed"] = standings.changed_cells(reader, row["id"])
    return rows


def with_approvals(reader: Reader, standings: Standings, page: Page) -> Page:
    """A page of answers, with how much has changed since each was approved.

    That takes a ruling as of each approval, so an answer that stands as it was saved is spared.
    """

    def outdated(row: Row) -> int:
        if not (row["approved"] and (row["changed"] or row["matrix_by"])):
            return 0
        return standings.changed_since_approved(reader, row["id"], row["signed"])

    return replace(page, rows=[row | {"outdated": outdated(row)} for row in page.rows])


def _matrix_title(by: str, statements: str) -> str:
    first, *others = statements.replace(ISSUER, "[issuer]").split("\n")
    return f"{by.title()}s compared: “{first}”" + f" and {len(others)} more" * bool(others)


def about_hits(reader: Reader, hits: Sequence[Hit]) -> Row:
    """What tells hits apart: the `scopes` of claims, and the titles of `matrices`."""
    ids = [hit.id for hit in hits]
    among = "id IN (SELECT unnest($ids::VARCHAR[]))"
    saved = reader.rows(f"FROM record.answers WHERE matrix_by IS NOT NULL AND {among}", ids=ids)
    scopes = reader.values(f"SELECT (id, scope) FROM record.claims WHERE {among}", ids=ids)
    return {
        "scopes": dict(scopes),
        "matrices": {
            row["id"]: row["question"] or _matrix_title(row["matrix_by"], row["text"])
            for row in saved
        },
    }


def _source_keys(reader: Reader, snapshot_ids: set[str | None]) -> dict[str, list[str]]:
    """Hashes of the sources that each snapshot is of, which is all that an erased one leaves."""
    query = """
        SELECT (id, list(key))
        FROM (
            SELECT id, unnest([sha256(url), sha256(final_url)]) AS key FROM record.snapshots
            UNION ALL SELECT snapshot_id, source_key FROM record.gaps
        )
        WHERE id IN (SELECT unnest($ids::VARCHAR[])) GROUP BY id
    """
    return dict(reader.values(query, ids=list(filter(None, snapshot_ids))))


def _erased_answers(reader: Reader) -> Iterator[Row]:
    """Their words are gone, but whoever got them may still rely on them."""
    for row in reader.rows(
        "SELECT e.id, remains, actor, recorded_at"
        " FROM record.erased AS e JOIN record.ledger AS l ON l.seq = e.entry"
        " WHERE remains IS NOT NULL AND e.id NOT IN (SELECT id FROM record.answers)"
        " QUALIFY e.seq = max(e.seq) OVER (PARTITION BY e.id)"
    ):
        left = erased_answer(row.pop("remains"))
        said = [
            (c["claim_id"], c["verdict"], c["as_of"], (), c.get("snapshot_id"))
            for c in left["claims"]
        ]
        yield left | row | {"title": ERASED, "approved": None, "said": said}


def sources(reader: Reader, words: str, number: int) -> Page:
    urls = reader.values(
        "SELECT source FROM resolver.sources WHERE contains(lower(source), lower($words))"
        " ORDER BY source",
        words=words.strip(),
    )
    return described(reader, Page.of(urls, number))


def described(reader: Reader, urls: Page) -> Page:
    """A page of URLs, as a page of what is held of each."""
    authority = authority_of(reader, urls.rows)
    blank = {"versions": 0, "last_seen": None, "last": None, "served": None}
    rows = {url: {"url": url, **blank, **authority[url]} for url in urls.rows}
    for fetch in fetches_of(reader, urls.rows):
        rows[fetch.source]["last"] = fetch
        if fetch.version:
            rows[fetch.source] |= {
                "versions": fetch.version,
                "last_seen": fetch.fetched_at,
                "served": fetch.final_url,
            }
    return replace(urls, rows=list(rows.values()))


def provider_calls(reader: Reader, number: int) -> Page:
    ids = reader.values(
        "SELECT call_id FROM resolver.parses($up_to) JOIN record.calls AS c ON c.id = call_id"
        " ORDER BY c.seq DESC"
    )
    page = Page.of(ids, number)
    return replace(page, rows=calls(reader, page.rows))


def spend(reader: Reader) -> list[Row]:
    """By basis, because an estimate and an invoice do not add up to anything."""
    return reader.rows(
        "SELECT basis, count(*) AS calls, billing.dollars(sum(usd)) AS cost FROM costs"
        " GROUP BY basis ORDER BY sum(usd) DESC NULLS LAST, basis"
    )
