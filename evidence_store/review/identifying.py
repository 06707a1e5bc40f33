"""Where on the site the record with an id is shown."""

import re

from evidence_store.db import kinds
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.errors import InputError

_ID = re.compile(r"[a-z]+_[0-9a-f]{4,}")
_PAGES = {
    **dict.fromkeys(("claim", "citation", "judgement", "answer"), ("/report", "subject")),
    "call": ("/call", "id"),
    "snapshot": ("/text", "snapshot"),
}
_ABOUT = {
    **dict.fromkeys(kinds.named("follows_target"), "target_id"),
    "absence": "claim_id",
    **dict.fromkeys(("quality", "effective_date"), "snapshot_id"),
}


def identified(reader: Reader, text: str) -> Row | None:
    """Its ledger entry with a `path` and a `query`, or the `trouble`. None for other words."""
    if not _ID.fullmatch(text):
        return None
    try:
        entry = reader.erased(text) or reader.entry(text)
    except InputError as error:
        return {"trouble": str(error)}
    shown = entry
    # A sign-off or a correction is shown with what it is about.
    while shown["kind"] in _ABOUT and "erasure_id" not in shown:
        column, table = _ABOUT[shown["kind"]], kinds.KINDS[shown["kind"]].tables[0]
        id = reader.value(f"SELECT {column} FROM record.{table} WHERE seq = {shown['seq']}")
        shown = reader.erased(id) or reader.entry(id)
    path, parameter = _PAGES.get(shown["kind"], (None, ""))
    return entry | {"trouble": None, "path": path, "query": {parameter: shown["id"]}}
