"""A saved matrix is a saved answer, whose claims are its cells."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property

from evidence_store.claims.questions import Claim, Requirements, documents_of
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row, derived_id
from evidence_store.db.writer import Writer
from evidence_store.matrices.answering import answer_all
from evidence_store.matrices.cells import cells_of
from evidence_store.matrices.subjects import Subject, without_issuer
from evidence_store.models.cells import Cell
from evidence_store.models.matrices import By, Matrix


def append_matrix(
    writer: Writer,
    statements: Sequence[str],
    subjects: Sequence[Subject],
    dates: Sequence[datetime],
    now: datetime,
    by: By,
    title: str | None,
) -> str:
    """Saving it again that day adds nothing, while the same passages give the same answers."""
    cells, found = [], []
    for subject in subjects:
        claims = [subject.claim(statement) for statement in statements]
        urls = documents_of(writer, claims[0])
        for line, answered in enumerate(answer_all(writer, claims, dates, None)):
            for date in dates:
                row = answered.rows[date]
                found.append(
                    [row[name] for name in ("answer", "url", "version", "quote", "assurance")]
                )
                cells.append(
                    {
                        "claim_id": row["claim_id"],
                        "cited_urls": urls,
                        "verdict": row["verdict"],
                        "snapshot_id": row["snapshot_id"],
                        "assurance": row["assurance"],
                        "as_of": None if date == now else date,
                        "problems": [],
                        "line": line,
                        "cell": row["answer"],
                    }
                )
    said = {"question": title, "text": "\n".join(statements), "matrix_by": by, "ok": True}
    asked = [[cell["claim_id"], cell["as_of"]] for cell in cells]
    id = derived_id("ans", writer.actor, now.date().isoformat(), *said.values(), asked, found)
    if not writer.held("answers", [id]):
        row = {"id": id, "as_of": now, "ledger_position": writer.up_to, **Requirements().row}
        writer.append("answer", id, answers=row | said, answer_claims=cells)
    return id


class SavedMatrix:
    def __init__(self, reader: Reader, row: Row) -> None:
        self._reader, self.row = reader, row
        self.saved_cells = reader.rows(
            """
            SELECT c.*, claims.claim, claims.scope
            FROM record.answer_claims AS c JOIN record.claims ON claims.id = c.claim_id
            WHERE c.seq = $seq ORDER BY c.n
            """,
            seq=row["seq"],
        )

    @cached_property
    def now(self) -> Matrix:
        """Its dates in the past stay as they are, and the day of its saving is today."""
        reader, claims = self._reader, self._claims
        dates = self._dates(reader.now)
        columns = [self._column(reader, subject, dates) for subject in claims]
        statements = self.row["text"].split("\n")
        urls = {url for cell in self.saved_cells for url in cell["cited_urls"]}
        is_by_issuer = any("@issuer" in cell["scope"] for cell in self.saved_cells[:1])
        return Matrix(
            by=self.row["matrix_by"],
            statements=tuple(statements),
            subjects=tuple(claims),
            dates=tuple(dates),
            cells=tuple(
                cell for at in range(len(statements)) for own in columns for cell in own[at]
            ),
            left_out=tuple(without_issuer(reader, urls) if is_by_issuer else ()),
            ledger_position=reader.up_to,
            answer_id=self.row["id"],
        )

    def rested_on(self, subject: str) -> set[str]:
        """The records behind a subject's cells when it was saved."""
        earlier = self._reader.at(self.row["ledger_position"], self.row["recorded_at"])
        column = self._column(earlier, subject, self._dates(self.row["as_of"]))
        return {id for dated in column for cell in dated for id in cell.rests_on}

    @cached_property
    def _claims(self) -> dict[str, dict[int, Claim]]:
        """By subject and line."""
        claims: defaultdict[str, dict[int, Claim]] = defaultdict(dict)
        for cell in self.saved_cells:
            claim = Claim.in_row(cell)
            assert claim.subject
            claims[claim.subject][cell["line"]] = claim
        return claims

    def _dates(self, today: datetime) -> list[datetime]:
        return sorted({cell["as_of"] or today for cell in self.saved_cells})

    def _column(self, reader: Reader, subject: str, dates: Sequence[datetime]) -> list[list[Cell]]:
        answered = answer_all(reader, [*self._claims[subject].values()], dates, None)
        return cells_of(reader, subject, self.row["text"].split("\n"), answered, dates)


def read_matrix(reader: Reader, id: str) -> SavedMatrix:
    [row] = reader.rows(
        """
        SELECT a.*, l.actor, l.recorded_at, a.id IN (FROM resolver.retracted($up_to)) AS retracted
        FROM record.answers AS a JOIN record.ledger AS l USING (seq) WHERE a.id = $id
        """,
        id=id,
    )
    return SavedMatrix(reader, row)
