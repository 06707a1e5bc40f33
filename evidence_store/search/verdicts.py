"""The verdicts of a few recorded claims, for showing beside them."""

from collections.abc import Sequence
from datetime import datetime

from evidence_store.resolver import verdicts as resolver
from evidence_store.storage.reader import Reader
from evidence_store.storage.records import Row

_SHOWN = (
    *("verdict", "assurance", "version", "issuer"),
    *("first_seen", "last_seen", "governs_from", "age_days"),
)


def verdicts(reader: Reader, claim_ids: Sequence[str], as_of: datetime) -> dict[str, Row]:
    columns = "id AS claim_id, statement, scope_names, true AS has_leads"
    if not (questions := reader.having("claims.id", claim_ids, columns)):
        return {}
    return {
        row["claim_id"]: {name: row[name] for name in _SHOWN}
        | {"url": row["source"], "authority": row["tier"]}
        for row in resolver.verdicts(reader, questions, as_of)
        if row["place"] in (1, None)
    }
