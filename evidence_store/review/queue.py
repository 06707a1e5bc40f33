"""What needs a reviewer, the most pressing first."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.models.claims import Verdict
from evidence_store.models.erasures import ERASED
from evidence_store.review import listings
from evidence_store.review.standings import Standing, Standings
from evidence_store.review.trail import passage_in

_IN_CONFLICT = (Verdict.DISPUTED, Verdict.CONTRADICTED)
_LAPSED = (Verdict.SUPERSEDED, Verdict.UNDETERMINED)


@dataclass(frozen=True)
class QueueSection:
    kind: str
    """What its items are: answers, claims, citations, judgements or sources."""
    title: str
    advice: str
    items: Sequence[Any]


def sections(reader: Reader, standings: Standings) -> dict[str, QueueSection]:
    answers, claims = listings.answers(reader, standings), standings.claims
    waiting = reader.rows(
        "SELECT id, counts FROM resolver.citations($up_to)"
        " WHERE (approved IS NULL OR approved AND NOT counts) AND NOT retracted ORDER BY seq"
    )
    return {
        "changed": QueueSection(
            "answers",
            "Answers whose verdicts have changed",
            "Whoever got these may still rely on them. One leaves this list when it is retracted.",
            [answer for answer in answers if answer["changed"]],
        ),
        "conflict": QueueSection(
            "claims",
            "Claims that are disputed or contradicted",
            "Read the passages, then have a mistaken citation retracted or the sources ranked.",
            [claim for claim in claims if claim.verdict in _IN_CONFLICT],
        ),
        "lapsed": QueueSection(
            "claims",
            "Claims whose support has lapsed",
            "The source no longer says what was cited, or the copies held do not settle it.",
            [claim for claim in claims if claim.verdict in _LAPSED],
        ),
        "held": QueueSection(
            "citations",
            "Citations that do not count",
            "The rules or a judge hold these back, or the quote is in no copy of the page yet.",
            [row["id"] for row in waiting if not row["counts"]],
        ),
        "citations": QueueSection(
            "citations",
            "Citations to sign off",
            "No reviewer has said that these passages mean what their claims say.",
            [row["id"] for row in waiting if row["counts"]],
        ),
        "judgements": QueueSection(
            "judgements",
            "Judged passages to sign off",
            "Each decides a verdict, on a judge’s word alone.",
            standings.deciding_judgements(reader),
        ),
        "answers": QueueSection(
            "answers",
            "Answers to sign off",
            "No second actor has approved or rejected these.",
            [
                answer
                for answer in answers
                if answer["approved"] is None and answer["title"] != ERASED
            ],
        ),
        "failing": QueueSection(
            "sources",
            "Sources whose last fetch failed",
            "Verdicts rest on older copies of these.",
            _sources_with(claims, "latest_fetch_failed"),
        ),
        "unrated": QueueSection(
            "sources",
            "Sources to rate",
            "These decide verdicts, and no one has said what authority they have.",
            _sources_with(claims, "authority_unrated"),
        ),
    }


def citations(reader: Reader, ids: Sequence[str]) -> list[Row]:
    return reader.rows(
        """
        SELECT
            c.id, claim, scope, url, quote, stance, actor, recorded_at,
            counts, assurance, judge, judgement,
            c.passage_id IS NULL AS waiting, (mismatches->>'$[*].message') AS mismatches
        FROM resolver.citations($up_to) AS c
        JOIN record.claims ON claims.id = c.claim_id
        JOIN record.ledger AS l ON l.seq = c.seq
        WHERE c.id IN (SELECT unnest($ids::VARCHAR[])) ORDER BY c.seq
        """,
        ids=list(ids),
    )


def judgements(reader: Reader, ids: Sequence[str]) -> list[Row]:
    rows = reader.rows(
        """
        SELECT claim_id, claim, scope, j.url, judgement, recorded_at, p.text_id, p.parts
        FROM resolver.judgements($up_to) AS j
        JOIN record.claims ON claims.id = j.claim_id
        JOIN record.passages AS p ON p.id = j.passage_id
        JOIN record.ledger AS l ON l.seq = j.seq
        WHERE j.id IN (SELECT unnest($ids::VARCHAR[])) ORDER BY j.seq
        """,
        ids=list(ids),
    )
    return [row | {"passage": passage_in(reader, row)} for row in rows]


def _sources_with(claims: list[Standing], caveat: str) -> list[str]:
    return sorted({claim.url for claim in claims if claim.url and caveat in claim.caveats})
