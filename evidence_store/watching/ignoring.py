"""Rules for noise. `schema/views/15_changes.sql` applies them."""

import math
import re

import duckdb

from evidence_store.db.connections import connect
from evidence_store.db.records import derived_id
from evidence_store.db.writer import Writer
from evidence_store.errors import InputError
from evidence_store.models.base import storable
from evidence_store.models.receipts import Recorded

# RE2 never backtracks. It is slow only to compile a large pattern, which it does for each change.
_LONGEST = 4000
_MOST_REPEATS = 200
_REPEAT = re.compile(r"\\x\{\w+\}|\\.|(\)?)\{(?:\d+,)?(\d{1,9}),?\}")
_PROSE = (
    "We may share your data with partners, and keep it for 30 days.",
    "Either party can end this Agreement without notice.",
)


def check_pattern(pattern: str) -> None:
    repeats = [(group, int(times)) for group, times in _REPEAT.findall(pattern) if times]
    size = sum(n for group, n in repeats if not group) or 1
    size *= math.prod(n or 1 for group, n in repeats if group)
    if len(pattern) > _LONGEST or size > _MOST_REPEATS:
        raise InputError(
            f"The pattern would be slow. Keep it within {_LONGEST:,} characters and "
            f"{_MOST_REPEATS} counted repeats: write + in place of a large {{n}}."
        )
    query = "SELECT regexp_matches($text, $pattern), regexp_replace($text, $pattern, '', 'g')"
    try:
        with connect(threads=1) as connection:
            [(matches_nothing, _)], *tried = (
                connection.execute(query, {"text": text, "pattern": storable(pattern)}).fetchall()
                for text in ("", *_PROSE)
            )
    except duckdb.Error as error:
        raise InputError(
            f"The pattern is no regular expression of RE2 ({str(error).partition(': ')[2]}). "
            "Put a backslash before a sign that stands for itself, and use no look-around or "
            "back-reference."
        ) from None
    emptied = (2 * len(rest) < len(text) for text, [(_, rest)] in zip(_PROSE, tried, strict=True))
    if matches_nothing or not pattern.strip() or all(emptied):
        raise InputError(
            "The pattern matches any text, so it would hide real edits. Give the noise's own "
            r"words, such as 'Viewed \d+ times'."
        )


def ignore(writer: Writer, prefix: str, pattern: str, reason: str) -> Recorded:
    said = {"prefix": prefix, "pattern": pattern, "reason": reason}
    earlier = writer.rows(
        "SELECT id, id NOT IN (FROM resolver.retracted($up_to)) AS stands FROM record.ignore_rules"
        " WHERE prefix = $prefix AND pattern = $pattern ORDER BY seq",
        prefix=prefix,
        pattern=pattern,
    )
    standing = next((row["id"] for row in earlier if row["stands"]), None)
    id = standing or derived_id("ign", prefix, pattern, len(earlier))
    if not standing:
        writer.append("ignore_rule", id, ignore_rules={"id": id, **said})
    ignored = writer.value(
        """
        WITH covered AS (SELECT source FROM resolver.sources WHERE resolver.covers($prefix, source))
        SELECT count(*) FROM resolver.version_changes('covered', $up_to) WHERE ignored_by = $id
        """,
        prefix=prefix,
        id=id,
    )
    summary = f"On {prefix}, this text is noise. The rule ignores {ignored:,} of the changes held."
    return Recorded(id=id, kind="ignore_rule", added=not standing, summary=summary)
