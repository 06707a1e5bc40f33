"""`judge`: bringing all that is recorded up to the current rules and judge.

It commits as it goes, and what is current is not done again, so it can be interrupted.
"""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TypeVar

from evidence_store.claims.changes import changes, verdicts_at
from evidence_store.claims.due import OLD_ANCHORS
from evidence_store.claims.examining import judge_claim
from evidence_store.claims.opinions import Opinions, each
from evidence_store.claims.questions import Claim
from evidence_store.db.database import Database
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.db.writer import Writer
from evidence_store.derive.anchors import anchor_again
from evidence_store.derive.judgements import Judged
from evidence_store.models.receipts import Failure, Judging, Progress
from evidence_store.pages.naming import look_up

Item = TypeVar("Item")

_CITATIONS_AT_ONCE = 200
_CLAIMS_AT_ONCE = 8
_CLAIMS = """
    WITH linked AS (
        SELECT claim_id AS id, unnest(cited_urls) AS url
        FROM record.answer_claims JOIN record.answers USING (seq)
        WHERE answers.id NOT IN (FROM resolver.retracted($up_to))
        UNION
        SELECT id, url FROM resolver.quotations($up_to) JOIN record.claims USING (statement)
    )
    SELECT id, claim, scope, coalesce(list(url) FILTER (url IS NOT NULL), []) AS urls
    FROM record.claims LEFT JOIN linked USING (id) GROUP BY id, claim, scope, seq ORDER BY seq
"""


def judge_all(
    database: Database, actor: str, opinions: Opinions | None, progress: Progress | None
) -> Judging:
    with database.reading() as reader:
        before, outdated = verdicts_at(reader, reader.now), reader.values(OLD_ANCHORS)
    weighed = 0
    for ids in _batches(outdated, _CITATIONS_AT_ONCE):
        with database.writing(actor, create=False) as writer:
            weighed += anchor_again(writer, f"c.id IN $ids AND c.id IN ({OLD_ANCHORS})", ids)
        if progress:
            progress(weighed, ids[-1])
    judgements, failures = (
        judge_claims(database, actor, opinions, progress) if opinions else (0, ())
    )
    with database.reading() as reader:
        after = verdicts_at(reader, reader.now)
    return Judging(
        judge=opinions.judge.name if opinions else "rules",
        citations=weighed,
        judgements=judgements,
        changes=changes(before, after),
        failures=failures,
    )


def judge_claims(
    database: Database, actor: str, opinions: Opinions, progress: Progress | None
) -> tuple[int, tuple[Failure, ...]]:
    """Every recorded claim. Returns how many judgements were made, and where the judge failed."""

    def look(batch: Sequence[Row]) -> list[Judged]:
        with database.reading() as reader:
            return each(partial(_judged, reader, opinions), batch)

    def keep(batch: Sequence[Row]) -> list[Judged]:
        with database.writing(actor, create=False) as writer:
            return each(partial(_kept, writer, opinions), batch)

    with database.reading() as reader:
        claims = reader.rows(_CLAIMS)
    done, made, failures = 0, 0, []
    for batch in _batches(claims, _CLAIMS_AT_ONCE):
        results = zip(batch, opinions.settle(partial(look, batch)), strict=True)
        due = []
        for row, judged in results:
            failures += (
                [Failure(source=row["id"], message=judged.failure)] if judged.failure else []
            )
            due += [row] if judged.examinations or judged.judgements or judged.opinions else []
        if due:
            made += sum(len(judged.judgements) for judged in opinions.settle(partial(keep, due)))
        done += len(batch)
        if progress:
            progress(done, batch[-1]["claim"])
    return made, tuple(failures)


def _judged(reader: Reader, opinions: Opinions, row: Row) -> Judged:
    if not reader.held("claims", [row["id"]]):  # it was erased meanwhile
        return Judged()
    linked = [look_up(reader, url, versions=False)[0] for url in row["urls"]]
    claim = Claim.of(row["claim"], json.loads(row["scope"]))
    return judge_claim(reader, opinions, claim, [None], also=linked)


def _kept(writer: Writer, opinions: Opinions, row: Row) -> Judged:
    (judged := _judged(writer, opinions, row)).append(writer)
    return judged


def _batches(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))
