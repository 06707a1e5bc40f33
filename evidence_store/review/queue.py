"""What needs a reviewer, the most pressing first."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import Any

from evidence_store.claims.twins import twins
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.models.cells import CellAnswer
from evidence_store.models.claims import Verdict
from evidence_store.models.erasures import ERASED
from evidence_store.pages.snapshots import content_of, fetches_of, in_force
from evidence_store.review import listings
from evidence_store.review.absences import absences, unsettled
from evidence_store.review.lapses import lapses
from evidence_store.review.listings import Page
from evidence_store.review.seen import still_seen
from evidence_store.review.standings import Standing, Standings
from evidence_store.review.trail import passage_in
from evidence_store.watching.watches import COVERED

_IN_CONFLICT = (Verdict.DISPUTED, Verdict.CONTRADICTED)
_LAPSED = (Verdict.SUPERSEDED, Verdict.UNDETERMINED)

# A citation that does not count is settled once another of its passage is confirmed.
_WAITING = """
    WITH cited AS MATERIALIZED (FROM resolver.citations($up_to) WHERE NOT retracted)
    SELECT id, counts FROM cited AS c
    WHERE (approved IS NULL OR approved AND NOT counts) AND (counts OR NOT EXISTS (
        FROM cited
        WHERE counts AND confirmation IS NOT NULL
            AND (claim_id, passage_id, stance) = (c.claim_id, c.passage_id, c.stance)
    ))
    ORDER BY seq
"""
_MADE_BY = """
    WITH own AS (SELECT id FROM record.ledger WHERE lower(actor) = lower($actor))
    FROM own
    UNION SELECT id FROM record.judgements WHERE coalesce(citation_id, claim_id) IN (FROM own)
"""


@dataclass(frozen=True)
class Pile:
    kind: str
    """What its items are: answers, claims, citations, judgements, absences or sources."""
    title: str
    advice: str
    items: Sequence[Any]
    own: int = 0
    """How many more are the reviewer's own work, which someone else must sign off."""
    unread: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """By claim and source, the version that has taken the place of one that said nothing."""


def piles(reader: Reader, standings: Standings, reviewer: str | None) -> dict[str, Pile]:
    answers, claims = listings.answers(reader, standings), standings.claims
    waiting = reader.rows(_WAITING)
    changed = [answer for answer in answers if answer["changed"] or answer["moved"]]
    unread = unsettled(reader)
    noes = standings.lapsed_noes(reader)
    open_on = _open_cells(reader, standings, answers)
    troubles = dict.fromkeys(open_on, "open") | _troubles(reader, claims, unread, noes)
    held = [row["id"] for row in waiting if not row["counts"]]
    failing = _failures(reader, _relied_on(reader, claims))
    seen = still_seen(
        reader,
        [
            *(answer["id"] for answer in changed),
            *troubles,
            *held,
            *(id for ids in failing.values() for id in ids),
        ],
        standings.comparer,
    )
    own = set(reader.values(_MADE_BY, actor=reviewer)) if reviewer else set()

    def troubled(pile: str) -> list[Standing]:
        return [
            noes.get(id, claim)._replace(open_on=sorted(filter(None, open_on.get(id, ()))))
            for claim in claims
            if troubles.get(id := claim.claim_id) == pile and id not in seen
        ]

    def to_sign_off(kind: str, title: str, advice: str, items: dict[str, Any]) -> Pile:
        others = [item for id, item in items.items() if id not in own]
        return Pile(kind, title, advice, others, len(items) - len(others))

    return {
        "changed": Pile(
            "answers",
            "Answers that have changed",
            "A verdict has changed, or rests on another source. Someone may still rely on these.",
            [answer for answer in changed if answer["id"] not in seen],
        ),
        "conflict": Pile(
            "claims",
            "Claims that are disputed or contradicted",
            "Read the passages, then reject a mistaken citation or rank the sources.",
            troubled("conflict"),
            unread=unread,
        ),
        "lapsed": Pile(
            "claims",
            "Claims whose support has lapsed",
            "The source no longer says what was cited, the copies held do not settle it, or a "
            "source that said nothing on it has a new version.",
            troubled("lapsed"),
            unread=unread,
        ),
        "reworded": Pile(
            "claims",
            "Cells whose page has new wording",
            "The passage still stands, but a sentence that was added may make an exception to it.",
            troubled("reworded"),
        ),
        "announced": Pile(
            "claims",
            "Cells with a new version coming",
            "An announced version has yet to take effect. There is still time to act on it.",
            troubled("announced"),
        ),
        "held": Pile(
            "citations",
            "Citations that do not count",
            "The rules or a judge hold these back, or the quote is in no copy of the page yet.",
            [id for id in held if id not in seen],
        ),
        "citations": to_sign_off(
            "citations",
            "Citations to sign off",
            "No reviewer has said that these passages mean what their claims say.",
            {row["id"]: row["id"] for row in waiting if row["counts"]},
        ),
        "judgements": to_sign_off(
            "judgements",
            "Judged passages to sign off",
            "Each decides a verdict, on a judge’s word alone.",
            {id: id for id in standings.deciding_judgements(reader)},
        ),
        "absences": to_sign_off(
            "absences",
            "Absences to sign off",
            "Each says that a version in force has nothing on a claim, on one reader’s word.",
            {a["id"]: a for a in absences(reader) if a["stands"] and a["approved"] is None},
        ),
        "answers": to_sign_off(
            "answers",
            "Answers to sign off",
            "No second actor has approved or rejected these.",
            {a["id"]: a for a in answers if a["approved"] is None and a["title"] != ERASED},
        ),
        "failing": Pile(
            "sources",
            "Sources whose last fetch failed",
            "These are gone, or could not be read. The store has only older copies, if any.",
            [url for url, ids in failing.items() if seen.isdisjoint(ids)],
        ),
        "open": Pile(
            "claims",
            "Cells that are open",
            "A saved matrix has no answer to these. Open one to cite a passage, or to say that "
            "there is none.",
            troubled("open"),
        ),
        "unrated": Pile(
            "sources",
            "Sources to rate",
            "These decide verdicts, and no one has said what authority they have.",
            _sources_with(claims, "authority_unrated"),
        ),
    }


def described(reader: Reader, standings: Standings, kind: str, page: Page) -> Page:
    """A page of a pile, with all that its rows show."""
    if kind == "sources":
        return listings.described(reader, page)
    if kind == "answers":
        return listings.with_approvals(reader, standings, page)
    describe = {"citations": citations, "judgements": judgements}.get(kind)
    return replace(page, rows=describe(reader, page.rows)) if describe else page


def citations(reader: Reader, ids: Sequence[str]) -> list[Row]:
    rows = reader.rows(
        """
        SELECT
            c.id, claim_id, claim, scope, c.url, quote, stance, actor, recorded_at, retracted,
            approved, counts, assurance, judge, judgement, p.text_id, p.parts, p.snapshot_id,
            s.fetched_at, (mismatches->>'$[*].message') AS mismatches
        FROM resolver.citations($up_to) AS c
        JOIN record.claims ON claims.id = c.claim_id
        JOIN record.ledger AS l ON l.seq = c.seq
        LEFT JOIN record.passages AS p ON p.id = c.passage_id
        LEFT JOIN record.snapshots AS s ON s.id = p.snapshot_id
        WHERE c.id IN (SELECT unnest($ids::VARCHAR[])) ORDER BY c.seq
        """,
        ids=list(ids),
    )
    return _offered(reader, rows)


def judgements(reader: Reader, ids: Sequence[str]) -> list[Row]:
    rows = reader.rows(
        """
        SELECT
            j.id, claim_id, claim, scope, j.url, judgement, actor, recorded_at, retracted, approved,
            p.text_id, p.parts, p.snapshot_id
        FROM resolver.judgements($up_to) AS j
        JOIN record.claims ON claims.id = j.claim_id
        JOIN record.passages AS p ON p.id = j.passage_id
        JOIN record.ledger AS l ON l.seq = j.seq
        WHERE j.id IN (SELECT unnest($ids::VARCHAR[])) ORDER BY j.seq
        """,
        ids=list(ids),
    )
    return _offered(reader, rows)


def _offered(reader: Reader, rows: Sequence[Row]) -> list[Row]:
    """Each with its `passage`, what became of that if it has `lapsed`, and any `later` version."""
    gone = {each["id"]: each for each in lapses(reader, (row["claim_id"] for row in rows))}
    held = content_of(reader, {row["url"] for row in rows})

    def later(row: Row) -> int | None:
        copies = held.get(row["url"], [])
        own = next((seen for seen in copies if seen.snapshot_id == row["snapshot_id"]), None)
        now = in_force(copies, reader.now)
        is_later = own and now and (own.version or 0) < (now.version or 0)
        return now.version if now and is_later else None

    return [
        row
        | {"passage": row["text_id"] and passage_in(reader, row), "lapsed": gone.get(row["id"])}
        | {"later": later(row)}
        for row in rows
    ]


def _troubles(
    reader: Reader, claims: Sequence[Standing], unread: Container[str], noes: Container[str]
) -> dict[str, str]:
    """The pile of each claim that needs a look."""
    repeats = twins(reader, {claim.claim_id: (claim.verdict, claim.url) for claim in claims})
    found = {}
    for claim in claims:
        id = claim.claim_id
        is_no = claim.cell and claim.verdict == Verdict.CONTRADICTED  # an answer, and no trouble
        if id in unread:
            found[id] = "lapsed"
        if id in repeats:
            continue
        if claim.verdict in _IN_CONFLICT and not is_no:
            found[id] = "conflict"
        elif claim.verdict in _LAPSED or id in noes:
            found[id] = "lapsed"
        elif claim.answer and "new_wording" in claim.caveats:
            found.setdefault(id, "reworded")
        elif claim.answer and claim.cell and claim.cell["announced_for"]:
            found.setdefault(id, "announced")
    return found


def _open_cells(
    reader: Reader, standings: Standings, answers: Sequence[Row]
) -> dict[str, set[datetime | None]]:
    """By claim, the dates on which a matrix has it unknown. None is today."""
    found = defaultdict(set)
    for matrix in (a for a in answers if a.get("matrix_by") and a["title"] != ERASED):
        for id, _, date, *_ in matrix["said"]:
            cell = standings.comparer.cells(reader, date or standings.as_of)[id]
            if cell["answer"] == CellAnswer.UNKNOWN:
                found[id].add(date)
    return dict(found)


def _relied_on(reader: Reader, claims: Sequence[Standing]) -> list[str]:
    """Also those that decide no verdict: a watched page, or one that was found to say nothing."""
    covered = reader.values(f"{COVERED} SELECT source FROM covered")
    return sorted({*covered, *(claim.url for claim in claims if claim.url)})


def _failures(reader: Reader, urls: Sequence[str]) -> dict[str, list[str]]:
    """Each source's last failures, as far back as they are alike. To see one is to see all.

    A source is left out once a person has ruled on its last snapshot.
    """
    found = {}
    for url, group in groupby(fetches_of(reader, urls, versions=False), attrgetter("source")):
        latest_first = [fetch for fetch in group if not fetch.yields][::-1]
        if latest_first and not (latest_first[0].is_content or latest_first[0].overruled):
            _, alike = next(groupby(latest_first, attrgetter("quality")))
            found[url] = [fetch.id for fetch in alike]
    return found


def _sources_with(claims: list[Standing], caveat: str) -> list[str]:
    return sorted({claim.url for claim in claims if claim.url and caveat in claim.caveats})
