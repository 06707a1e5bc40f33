"""A matrix as CSV: one row for each cell."""

import csv
import io
from datetime import datetime

from evidence_store.formats.cells import defused
from evidence_store.models.matrices import Matrix
from evidence_store.times import rfc3339

_COLUMNS = (
    *("statement", "subject", "as_of", "answer", "changed_from", "since", "or_earlier"),
    *("announced_for", "assurance", "quote", "url", "version", "reason", "caveats", "claim_id"),
    *("counter_quote", "counter_url", "counter_version", "becomes"),
)


def as_csv(matrix: Matrix) -> str:
    output = io.StringIO()
    rows = ([_text(getattr(cell, name)) for name in _COLUMNS] for cell in matrix.cells)
    csv.writer(output).writerows([_COLUMNS, *rows])
    return output.getvalue()


def _text(value: object) -> str:
    if isinstance(value, datetime):
        return rfc3339(value.replace(microsecond=0))
    if isinstance(value, bool):
        return str(value).lower()
    return defused(" ".join(value) if isinstance(value, tuple) else str(value or ""))
