"""Every recorded claim's verdict at one moment, kept so that turning a page does not rule again."""

import threading
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from cachetools import LRUCache

from evidence_store.answers.links import has_lost_its_link
from evidence_store.answers.saving import answer
from evidence_store.claims.governing import rule
from evidence_store.claims.questions import Claim, Question, Requirements, documents_of
from evidence_store.db import queries as resolver
from evidence_store.db.reader import Head, Reader
from evidence_store.db.records import Row
from evidence_store.matrices.saving import read_matrix
from evidence_store.models.cells import CellAnswer
from evidence_store.models.claims import Assurance, Basis, Verdict
from evidence_store.review.approvals import outdated
from evidence_store.review.lapses import lapses
from evidence_store.review.saved_cells import Comparer

_KEPT = 3
_STEP_MINUTES = 10


class Standing(NamedTuple):
    claim_id: str
    claim: str
    scope: str
    verdict: str
    url: str | None
    version: int | None
    governs_from: datetime | None
    last_seen: datetime | None
    quote: str | None
    current_wording: str | None
    caveats: list[str]
    assurance: str | None
    judge: str | None
    score: float | None
    cell: Row | None = None
    """Its row of `cells()`, if it has one, and what it `becomes`."""
    open_on: Sequence[datetime] = ()
    """In the queue: the dates of their own on which saved matrices have its cell open."""

    @property
    def answer(self) -> CellAnswer | None:
        """Its cell's, unless that went with a retracted matrix."""
        return CellAnswer(self.cell["answer"]) if self.cell and not self.cell["retracted"] else None


class Result(NamedTuple):
    verdict: str
    url: str | None


class Standings:
    def __init__(self, reader: Reader, as_of: datetime) -> None:
        self.as_of = as_of
        rows = _ruled(reader, Standing._fields[:-2], as_of, Requirements())
        self.comparer = Comparer(as_of)
        cells = self.comparer.present(reader)
        self.claims = [Standing(**row, cell=cells.get(row["claim_id"])) for row in reversed(rows)]
        self._results = {
            Requirements(): {c.claim_id: Result(c.verdict, c.url) for c in self.claims}
        }
        self._dated: dict[tuple[str, datetime, Requirements], Result] = {}
        self._lost_links: dict[str, set[str]] = {}
        self._deciding: list[str] | None = None
        self._changed_cells: dict[str, int] = {}
        self._outdated: dict[str, int] = {}
        self._lapsed_noes: dict[str, Standing] | None = None

    def result(
        self, reader: Reader, claim_id: str, own_date: datetime | None, requirements: Requirements
    ) -> Result | None:
        """Of a saved answer's claim. None if the claim was erased."""
        present = self._under(reader, requirements).get(claim_id)
        if not (present and own_date):
            return present
        if (key := (claim_id, own_date, requirements)) not in self._dated:
            question = Question(
                Claim.named(reader, claim_id, None), own_date, requirements=requirements
            )
            ruling = rule(reader, question)
            self._dated[key] = Result(
                ruling.verdict, ruling.governing.url if ruling.governing else None
            )
        return self._dated[key]

    def lost_links(self, reader: Reader, answer_id: str) -> set[str]:
        """A saved answer's claims that only pages which it does not link still verify."""
        if answer_id not in self._lost_links:
            claims = answer(reader, answer_id).claims
            lost = {each.claim_id for each in claims if has_lost_its_link(each.then, each.now)}
            self._lost_links[answer_id] = lost
        return self._lost_links[answer_id]

    def changed_cells(self, reader: Reader, answer_id: str) -> int:
        """Of a saved matrix. A cell can change while its verdict stays, as an absence lapses."""
        if answer_id not in self._changed_cells:
            cells = self.comparer.compared(reader, read_matrix(reader, answer_id))
            self._changed_cells[answer_id] = sum(cell.changed for cell in cells.values())
        return self._changed_cells[answer_id]

    def changed_since_approved(self, reader: Reader, answer_id: str, approvals: int) -> int:
        """Of an answer with that many approvals. One that is up to date is enough."""
        if answer_id not in self._outdated:
            found = outdated(reader, answer_id, self.comparer)
            is_current = len(found) < approvals
            self._outdated[answer_id] = 0 if is_current else min(map(len, found.values()))
        return self._outdated[answer_id]

    def lapsed_noes(self, reader: Reader) -> dict[str, Standing]:
        """The open cells that a passage once answered with no, each shown with that passage."""
        if self._lapsed_noes is None:
            cells = {c.claim_id: c for c in self.claims if c.answer is CellAnswer.UNKNOWN}
            shown = ("url", "version", "last_seen", "quote", "current_wording")
            self._lapsed_noes = {
                cell.claim_id: cell._replace(**{name: row[name] for name in shown})
                for row in lapses(reader, cells)
                if not row["supports"]
                and (cell := cells[row["claim_id"]]).verdict != Verdict.SUPERSEDED
                and row["url"] in (documents_of(reader, Claim.in_row(cell._asdict())) or ())
            }
        return self._lapsed_noes

    def deciding_judgements(self, reader: Reader) -> list[str]:
        """The ids of those that decide a verdict, on a judge's word alone."""
        if self._deciding is None:
            ids = [c.claim_id for c in self.claims if c.judge or c.verdict == Verdict.DISPUTED]
            rows = resolver.recorded_verdicts(reader, ids, self.as_of)
            self._deciding = sorted(
                {
                    shown["judgement"]["id"]
                    for row in rows
                    if row["place"] == 1 or row["verdict"] == Verdict.DISPUTED
                    for shown in filter(None, [row["exhibit"], row["counter_exhibit"]])
                    if (shown["basis"], shown["assurance"]) == (Basis.JUDGED, Assurance.JUDGED)
                }
            )
        return self._deciding

    def _under(self, reader: Reader, requirements: Requirements) -> dict[str, Result]:
        if requirements not in self._results:
            rows = _ruled(reader, ("claim_id", *Result._fields), self.as_of, requirements)
            self._results[requirements] = {row.pop("claim_id"): Result(**row) for row in rows}
        return self._results[requirements]


class StandingsCache:
    """Used only under the database's lock, so by one thread at a time."""

    def __init__(self) -> None:
        self._head: Head | None = None
        self._kept: LRUCache[datetime, Standings] = LRUCache(_KEPT)
        self._mutex = threading.Lock()

    def standings(self, reader: Reader, as_of: datetime | None = None) -> Standings:
        """Any write drops what is kept. Between writes "now" moves in steps, which pages state."""
        head, now = reader.head, reader.now
        step = now.replace(minute=now.minute - now.minute % _STEP_MINUTES, second=0, microsecond=0)
        moment = as_of or max(step, min(now, head.recorded_at))
        with self._mutex:
            if head != self._head:
                self._head = head
                self._kept.clear()
            if moment not in self._kept:
                self._kept[moment] = Standings(reader, moment)
            return self._kept[moment]


def _ruled(
    reader: Reader, columns: Sequence[str], as_of: datetime, requirements: Requirements
) -> list[Row]:
    return reader.rows(
        f"""
        SELECT {", ".join(columns)}
        FROM governing(
            as_of := $as_of, max_age := $max_age::INTERVAL, min_authority := $tier::VARCHAR,
            require_review := $require_review, min_assurance := $assurance::VARCHAR
        )
        """,
        as_of=as_of,
        max_age=requirements.max_age,
        tier=requirements.min_authority and requirements.min_authority.value,
        require_review=requirements.require_review,
        assurance=requirements.min_assurance and requirements.min_assurance.value,
    )
