"""How records are named and committed to. docs/storage.md gives this recipe as a contract."""

import base64
import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

import orjson

from evidence_store.models.base import storable

Row = dict[str, Any]
Encoded = dict[str, bytes]
"""A record's rows by table, as canonical JSON. The digest and the INSERT both use these bytes."""

ID_DIGITS = 24
_NANODOLLAR = Decimal("1e-9")
_AS_THEY_ARE = frozenset((str, int, bool))
_ENCODER = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":"))


def derived_id(prefix: str, *content: object) -> str:
    """An id that is the same whenever the content is."""
    return f"{prefix}_{sha256(canonical_bytes(_plain(content)))[:ID_DIGITS]}"


def digest(entry: Mapping[str, object], rows: Mapping[str, Sequence[Row] | bytes]) -> str:
    """What a ledger entry commits to. `entry` and `rows` are plain; the entry holds the salt."""
    tables = {name: orjson.Fragment(r) if isinstance(r, bytes) else r for name, r in rows.items()}
    return sha256(canonical_bytes({**entry, "rows": tables}))


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def canonical(value: object) -> str:
    """For plain values with ASCII keys, this is the canonical JSON of RFC 8785."""
    return _ENCODER.encode(value)


def canonical_bytes(value: object) -> bytes:
    """`canonical` in UTF-8, for plain values only, and several times quicker."""
    try:
        return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)
    except orjson.JSONEncodeError:  # such as an integer beyond 64 bits
        return canonical(value).encode()


def plain(row: Mapping[str, object]) -> Row:
    """A row as JSON values. NULLs are left out, so a column added later changes no old digest."""
    return {column: _plain(value) for column, value in row.items() if value is not None}


def canonical_rows(rows: Sequence[Mapping[str, object]]) -> bytes:
    """`canonical_bytes` of the plain rows. One look at the result saves one at every string."""
    nearly_plain = [
        {c: v if type(v) in _AS_THEY_ARE else _plain(v) for c, v in row.items() if v is not None}
        for row in rows
    ]
    with suppress(orjson.JSONEncodeError):  # such as a lone surrogate
        if b"\\u0000" not in (made := orjson.dumps(nearly_plain, option=orjson.OPT_SORT_KEYS)):
            return made
    return canonical_bytes([plain(row) for row in rows])


def _plain(value: object) -> object:
    match value:
        case str():
            return storable(value)
        case float():
            return repr(value + 0.0)
        case int() | None:
            return value
        case list() | tuple():
            return [_plain(item) for item in value]
        case datetime():  # DuckDB gives infinity without a zone
            instant = value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
            return instant.isoformat(timespec="microseconds").replace("+00:00", "Z")
        case Decimal():
            return f"{value.quantize(_NANODOLLAR) + 0:f}"
        case bytes():
            return base64.b64encode(value).decode()
    raise TypeError(f"a record cannot hold a {type(value).__name__}")
