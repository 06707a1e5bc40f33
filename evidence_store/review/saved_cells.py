"""A saved matrix's cells then and now, worked out one way for all that shows them."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from evidence_store.claims.changes import cells_at
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.matrices.saving import SavedMatrix
from evidence_store.models.cells import CellAnswer
from evidence_store.pages.snapshots import content_of

_AHEAD = """
    WITH starts AS (SELECT unnest($ids::VARCHAR[]) AS id, unnest($dates::TIMESTAMPTZ[]) AS as_of),
    questions AS MATERIALIZED (
        SELECT id AS claim_id, statement, scope_names, true AS has_leads, as_of
        FROM record.claims JOIN starts USING (id)
    ),
    their_documents AS MATERIALIZED (FROM resolver.documents('questions', $up_to))
    SELECT (claim_id, answer) FROM resolver.cells('questions', 'their_documents', $up_to)
"""


class ThenAndNow(NamedTuple):
    then: CellAnswer
    now: CellAnswer
    changed: bool
    """False for a cell that was open, and is settled by what its page said already."""


class Comparer:
    """One query gives every cell of a date. Explaining them would take one for each subject."""

    def __init__(self, today: datetime) -> None:
        self.today = today
        self._by_date: dict[datetime, Mapping[str, Row]] = {}
        self._present: Mapping[str, Row] | None = None

    def cells(self, reader: Reader, as_of: datetime) -> Mapping[str, Row]:
        if as_of not in self._by_date:
            self._by_date[as_of] = cells_at(reader, as_of)
        return self._by_date[as_of]

    def present(self, reader: Reader) -> Mapping[str, Row]:
        """Today's, each with what it `becomes`. One query serves all the announced dates."""
        if self._present is None:
            cells = self.cells(reader, self.today)
            starts = {id: row["announced_for"] for id, row in cells.items() if row["announced_for"]}
            ahead = reader.values(_AHEAD, ids=[*starts], dates=[*starts.values()]) if starts else []
            becomes = {id: answer for id, answer in ahead if answer != cells[id]["answer"]}
            self._present = {id: row | {"becomes": becomes.get(id)} for id, row in cells.items()}
        return self._present

    def compared(
        self, reader: Reader, saved: SavedMatrix
    ) -> dict[tuple[str, datetime], ThenAndNow]:
        """By claim and date, in which the day of saving has become today."""
        found = {}
        for cell in saved.saved_cells:
            id, date, then = cell["claim_id"], cell["as_of"], CellAnswer(cell["cell"])
            row = self.cells(reader, date or self.today)[id]
            now = CellAnswer(row["answer"])
            changed = then is not now and (
                then is not CellAnswer.UNKNOWN
                or self.cells(reader, date or saved.row["as_of"])[id]["answer"] != now
                or _is_newer(reader, row, saved.row["recorded_at"])
            )
            found[id, date or self.today] = ThenAndNow(then, now, changed)
        return found


def _is_newer(reader: Reader, cell: Row, moment: datetime) -> bool:
    """Whether its version was first seen later, whatever date that version gives itself."""
    copies = content_of(reader, [cell["url"]])[cell["url"]]
    return any(
        c.version == cell["version"] and c.first_seen and c.first_seen > moment for c in copies
    )
