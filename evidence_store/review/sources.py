"""One source as a report shows it: its history, its authority, and how it came to be held."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from operator import attrgetter

from evidence_store.claims.evidence import found_by
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.index.hits import verdicts
from evidence_store.models.claims import Authority
from evidence_store.models.sources import Change, History, Revision
from evidence_store.models.texts import ChangeKind
from evidence_store.pages.diff import diff
from evidence_store.pages.history import history
from evidence_store.review.call_pages import CallPage, calls
from evidence_store.review.findings import authority_rule
from evidence_store.review.timeline import Timeline, timeline

# A report says where it has left something out.
_MOST_CALLS = 5
_MOST_REVISIONS = 10
_MOST_CHANGES = 20
_MOST_CLAIMS = 100

_SPECIAL = re.compile(r"[\\.^$|?*+()[\]{}]")
_LONGEST_PATTERN = 600


@dataclass(frozen=True)
class Source:
    url: str
    history: History
    authority: Authority | None
    timeline: Timeline | None
    calls: list[CallPage]
    more_calls: bool
    custody: dict[str, Row]
    """For each snapshot, retracted ones too: who recorded it and when."""


def source(reader: Reader, url: str, marks: Mapping[str, datetime]) -> Source:
    """`marks` are the moments to draw on its timeline."""
    held = history(reader, url)
    urls = {url, held.url, *(name for s in held.snapshots for name in (s.url, s.final_url))}
    served = [snapshot.final_url for snapshot in held.snapshots if snapshot.version]
    ids = sorted({id for found in found_by(reader, urls).values() for id in found})
    earliest = reader.values(
        "SELECT id FROM record.calls WHERE id IN (SELECT unnest($ids::VARCHAR[]))"
        " ORDER BY retrieved_at NULLS LAST, seq",
        ids=ids,
    )
    custody = reader.rows(
        """
        SELECT s.id, s.fetched_at, s.via, s.sha256, s.http_status, l.actor, l.recorded_at
        FROM record.snapshots AS s JOIN record.ledger AS l USING (seq)
        WHERE seq <= $up_to AND list_has_any([s.url, s.final_url], $urls::VARCHAR[])
        """,
        urls=sorted(urls),
    )
    return Source(
        url=url,
        history=held,
        authority=authority_rule(reader, served[-1] if served else held.url),
        timeline=timeline(held, marks),
        calls=[call.about(urls) for call in calls(reader, earliest[:_MOST_CALLS])],
        more_calls=len(earliest) > _MOST_CALLS,
        custody={row["id"]: row for row in custody},
    )


def revisions(
    reader: Reader, held: History, *, rewound: bool
) -> list[tuple[Revision, list[Change], int]]:
    """The latest revisions, newest first, each with the changes to show and how many are not."""
    later = [version.version for version in held.versions[1:]][-_MOST_REVISIONS:]
    if not later:
        return []
    # The recorded changes are between today's versions. An earlier record may have had others.
    pairs: list[tuple[int | None, int | None]] = (
        [(number - 1, number) for number in later] if rewound else [(None, None)]
    )
    found = [each for pair in pairs for each in diff(reader, held.url, None, None, pair).revisions]
    return [(each, *_chosen(each)) for each in reversed(found) if each.version in later]


def joined(revision: Revision) -> list[Change]:
    """Its changes as a person counts them."""
    changes: list[Change] = []
    for (kind, *_), group in groupby(
        revision.changes, attrgetter("kind", "headings", "ignored_by")
    ):
        run = list(group)
        changes += [_as_one(run)] if kind in (ChangeKind.ADDED, ChangeKind.REMOVED) else run
    return changes


def _chosen(revision: Revision) -> tuple[list[Change], int]:
    """In the page's order. What touches a claim, a figure or a negation is the last left out."""
    ranked = sorted(
        enumerate(joined(revision)),
        key=lambda pair: (
            bool(pair[1].ignored_by),
            not pair[1].claim_ids,
            not (pair[1].changes_value or pair[1].changes_negation),
            pair[1].cosmetic,
        ),
    )
    return [change for _, change in sorted(ranked[:_MOST_CHANGES])], len(ranked[_MOST_CHANGES:])


def _as_one(run: list[Change]) -> Change:
    """Neighbouring blocks that came or went together read as one change."""
    return Change(
        kind=run[0].kind,
        headings=run[0].headings,
        before="\n".join(change.before for change in run if change.before),
        after="\n".join(change.after for change in run if change.after),
        changes_value=any(change.changes_value for change in run),
        changes_negation=any(change.changes_negation for change in run),
        claim_ids=tuple(dict.fromkeys(id for change in run for id in change.claim_ids)),
        ignored_by=run[0].ignored_by,
    )


def pattern_for(change: Change) -> str:
    """A start for a rule that ignores it: its own blocks, with any number if only those differ."""
    lines = [line for side in (change.before, change.after) if side for line in side.split("\n")]
    exact = [_SPECIAL.sub(r"\\\g<0>", line) for line in lines]
    general = {re.sub("[0-9]+", r"\\d+", line) for line in exact}
    chosen = general if len(general) == 1 < len(set(exact)) else dict.fromkeys(exact)
    pattern = "|".join(f"^{line}$" for line in chosen)
    return pattern if len(pattern) <= _LONGEST_PATTERN else ""


def claims_on(reader: Reader, url: str, as_of: datetime) -> list[Row]:
    """The latest claims that a source bears on, each with its verdict and their `total`."""
    rows = reader.rows(
        f"""
        WITH marked AS (SELECT DISTINCT statement, plain FROM record.restatements),
        found AS (
            SELECT statement FROM resolver.quotations($up_to) WHERE url = $url
            UNION
            SELECT statement FROM resolver.judgements($up_to)
            WHERE url = $url AND accepted AND NOT retracted AND (is_current OR approved)
        )
        SELECT id AS claim_id, claim, scope, count(*) OVER () AS total
        FROM record.claims LEFT JOIN marked USING (statement)
        WHERE seq <= $up_to AND (
            id IN (SELECT claim_id FROM resolver.citations($up_to)
                WHERE url = $url AND NOT retracted)
            OR coalesce(plain, statement) IN (
                SELECT coalesce(plain, statement) FROM found LEFT JOIN marked USING (statement)
            )
        )
        ORDER BY seq DESC LIMIT {_MOST_CLAIMS}
        """,
        url=url,
    )
    ruled = verdicts(reader, [row["claim_id"] for row in rows], as_of)
    return [row | ruled[row["claim_id"]] for row in rows]
