"""Which absences speak for a version in force. One that lapses changes no verdict, only a cell."""

from collections import defaultdict

from evidence_store.claims.governing import rule_all
from evidence_store.claims.questions import Claim, Question
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.models.claims import Verdict
from evidence_store.pages.in_force import in_force_at
from evidence_store.pages.snapshots import fetches_of

SETTLED = (Verdict.VERIFIED, Verdict.CONTRADICTED, Verdict.DISPUTED)


def absences(reader: Reader) -> list[Row]:
    """All of them, each with whether it `stands`, and the `version` now in force."""
    rows = reader.rows(
        """
        SELECT a.*, claim, scope, actor, recorded_at
        FROM resolver.absences($up_to) AS a
        JOIN record.claims ON claims.id = a.claim_id
        JOIN record.ledger AS l ON l.seq = a.seq
        ORDER BY a.seq
        """
    )
    if not (urls := {row["url"] for row in rows}):
        return []
    in_force = in_force_at(reader, urls, None)
    fetches = fetches_of(reader, urls)
    texts = {(f.source, f.text_id) for f in fetches if in_force[f.source].is_version(f.version)}
    current = {f.id for f in fetches if (f.source, f.text_id) in texts}
    for row in rows:
        row["stands"] = row["counts"] and row["snapshot_id"] in current
        row["asked"] = Claim.in_row(row)
        row["version"] = in_force[row["url"]].version
    return rows


def lapsed(reader: Reader) -> dict[str, list[Row]]:
    """By claim: those that count, but whose source now has a version that no one has read."""
    rows, found = absences(reader), defaultdict(list)
    read = {_place(row) for row in rows if row["stands"]}
    for row in rows:
        if row["counts"] and row["version"] and _place(row) not in read:
            found[row["claim_id"]].append(row)
    return dict(found)


def unsettled(reader: Reader) -> dict[str, dict[str, int]]:
    """By claim and source, the version to read. What another source says does not settle it."""
    rows = [row for own in lapsed(reader).values() for row in own]
    for_cells = {_place(row) for row in rows if row["asked"].subject}
    rows = [row for row in rows if row["asked"].subject or _place(row) not in for_cells]
    questions = [Question(row["asked"], reader.now, [row["url"]]) for row in rows]
    found: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for row, ruling in zip(rows, rule_all(reader, questions), strict=True):
        if ruling.verdict not in SETTLED:
            found[row["claim_id"]][row["url"]] = row["version"]
    return dict(found)


def _place(absence: Row) -> tuple[object, ...]:
    """One reading serves both a matrix's cell and the claim in the same words."""
    return absence["asked"].gist, absence["url"]
