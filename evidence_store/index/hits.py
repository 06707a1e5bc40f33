"""From entries of the index to hits: the record says which still count, and what they are."""

from collections.abc import Sequence
from datetime import datetime

from evidence_store.db import queries
from evidence_store.db.reader import Reader, among
from evidence_store.db.records import Row
from evidence_store.index.entries import Entry
from evidence_store.index.ranking import Match
from evidence_store.index.windows import shortened
from evidence_store.models.dates import StatedDate
from evidence_store.models.hits import Hit, HitKind
from evidence_store.pages.in_force import InForce, in_force_at
from evidence_store.pages.leads import calls_behind
from evidence_store.pages.snapshots import Seen, authority_of, content_of, last_seen
from evidence_store.pages.texts import stated_dates

_FROM_SEEN = (
    "via",
    "archive",
    "version",
    "fetched_at",
    "first_seen",
    "last_seen",
    "governs_from",
    "age_days",
)
_PRECISION_BY_LENGTH = {4: "year", 7: "month", 10: "day"}


_SHOWN = (
    *("verdict", "assurance", "version", "issuer"),
    *("first_seen", "last_seen", "governs_from", "age_days"),
)


def hits(
    reader: Reader, matches: Sequence[Match], as_of: datetime | None, in_force: bool = False
) -> dict[Match, Hit]:
    """Those that are not retracted, and were there at the date asked about."""
    now, entries = as_of or reader.now, [match.entry for match in matches]
    held = content_of(reader, (e.urls[0] for e in entries if e.kind == HitKind.PASSAGE))
    forces = in_force_at(reader, held, as_of)
    records = records_of(reader, entries)
    known: list[tuple[Match, Row]] = []
    for match in matches:
        entry = match.entry
        if entry.kind == HitKind.PASSAGE:
            url = entry.urls[0]
            facts = (
                _passage(match, held[url], forces[url], as_of, in_force) if url in held else None
            )
        else:
            # A claim is about no one time: it is found whenever recorded, with its verdict then.
            facts = _latest(entry, records, None if entry.kind == HitKind.CLAIM else as_of, now)
        if facts:
            known.append((match, facts))

    dates = stated_dates(reader, (f["reading_seq"] for _, f in known if "reading_seq" in f))
    authority = authority_of(reader, (url for match, _ in known for url in match.entry.urls[-1:]))
    found = {}
    for match, facts in known:
        entry = match.entry
        facts |= dates.get(facts.pop("reading_seq", 0), {})
        if entry.urls:
            facts |= authority[entry.urls[-1]] | {"url": entry.urls[0]}
        found[match] = Hit(
            **facts,
            kind=HitKind(entry.kind),
            text=entry.text,
            title=entry.title and shortened(entry.title),
            headings=tuple(entry.headings),
            generated=entry.generated,
        )
    return found


def _passage(
    match: Match, snapshots: Sequence[Seen], force: InForce, as_of: datetime | None, in_force: bool
) -> Row | None:
    having = [s for s in snapshots if s.text_id in match.entry.places]
    latest, governing = last_seen(snapshots, as_of), force.among(having)
    seen = governing if in_force else last_seen(having, as_of)
    if not seen or (as_of and not in_force and seen is not latest):
        return None
    described = seen.described(force.as_of)
    named = {"id": seen.snapshot_id, "reading_seq": seen.reading_seq, "quote": match.quote}
    # A version may be in force before its first copy.
    current = latest in having or not latest or (seen.version or 0) > (latest.version or 0)
    said = force.said_of(governing is not None) | {"current": current}
    return {name: described[name] for name in _FROM_SEEN} | named | said


def _latest(
    entry: Entry, records: dict[str, Row], as_of: datetime | None, now: datetime
) -> Row | None:
    found = [records[place] for place in entry.places if place in records]
    latest = max((r for r in found if not as_of or _time(r) <= as_of), key=_time, default=None)
    return latest and latest | {"age_days": max(0, (now - _time(latest)).days)}


def records_of(reader: Reader, entries: Sequence[Entry]) -> dict[str, Row]:
    """For each place of an entry that is no passage, its record, unless that no longer counts."""
    leads, queries = (
        {int(place.partition(".")[0]) for e in entries if e.kind == kind for place in e.places}
        for kind in (HitKind.LEAD, HitKind.CALL)
    )
    calls = calls_behind(reader, leads | queries)
    found = {str(seq): call for seq, call in calls.items()}
    if leads := leads & calls.keys():
        query = f"SELECT seq, n, published, published_raw FROM record.leads WHERE {among(leads)}"
        for row in reader.rows(query):
            found[f"{row['seq']}.{row['n']}"] = calls[row["seq"]] | {"published": _published(row)}
    if said := {e.seq for e in entries if e.kind in (HitKind.CLAIM, HitKind.ANSWER)}:
        rows = reader.rows(
            f"SELECT id, recorded_at, NULL AS retrieved_at FROM record.ledger WHERE {among(said)}"
            " AND seq <= $up_to AND id NOT IN (FROM resolver.retracted($up_to))"
        )
        found |= {row["id"]: row for row in rows}
    return found


def _published(lead: Row) -> StatedDate | None:
    if not (value := lead["published"]):
        return None
    precision = _PRECISION_BY_LENGTH.get(len(value), "instant")
    stated = {"value": value, "precision": precision, "basis": "provider"}
    return StatedDate.model_validate(stated | {"raw": lead["published_raw"]})


def _time(row: Row) -> datetime:
    """What has no time of retrieval was retrieved by the time it was recorded."""
    moment: datetime = row["retrieved_at"] or row["recorded_at"]
    return moment


def verdicts(reader: Reader, claim_ids: Sequence[str], as_of: datetime) -> dict[str, Row]:
    return {
        row["claim_id"]: {name: row[name] for name in _SHOWN}
        | {"url": row["source"], "authority": row["tier"]}
        for row in queries.recorded_verdicts(reader, claim_ids, as_of)
        if row["place"] in (1, None)
    }
