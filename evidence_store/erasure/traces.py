"""What an erasure leaves for the resolver, so that the rest verifies nothing falsely."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evidence_store.db.reader import Reader
from evidence_store.db.records import Row, canonical, sha256
from evidence_store.db.statements import plain_statement
from evidence_store.derive.quotations import new_quotations
from evidence_store.derive.sightings import sighting
from evidence_store.erasure.selection import Selection, stands
from evidence_store.pages.locate import LONGEST_QUOTE
from evidence_store.pages.snapshots import OF_SOURCES
from evidence_store.pages.texts import document

_RETRACTED_AT = """
    retracted_at AS (
        SELECT target_id, max(seq) - 1 AS last_entry FROM record.retractions
        WHERE target_id IN (FROM resolver.retracted($up_to)) GROUP BY target_id
    )
"""


@dataclass(frozen=True)
class _Source:
    rank: int | None
    """Of its tier. None when it is excluded."""
    steady: bool
    """Whether each version governed from when it was seen, and the source is still there."""
    whole: bool
    """False when an earlier erasure took some of its history."""

    def overrules(self, supports: bool, seen: Sequence[Row], relies_on: list[str]) -> int | None:
        """An objection disputes its own tier. A support that lapsed outranks only lower ones."""
        if self.rank is None:
            return None
        changed = any(each["changes_value"] or each["changes_negation"] for each in seen)
        if changed or not supports or not self.whole:
            return self.rank
        lasting = self.steady and all(stands(each, relies_on) for each in seen)
        return None if lasting else self.rank + 1


def key(name: str) -> str:
    return sha256(name.encode())


def gaps(reader: Reader, selection: Selection) -> list[Row]:
    """One for each source of each snapshot that said something of what governs."""
    rows = selection.to_erase.sets().rows(
        reader,
        f"""
        WITH {_RETRACTED_AT},
        asserted AS (
            SELECT snapshot_id, min(effective_from) AS since, max(effective_from) AS until
            FROM record.effective_dates GROUP BY snapshot_id
        )
        SELECT
            s.url, s.final_url, s.id AS snapshot_id, arg_min(text_id, r.seq) AS text_id,
            s.fetched_at, since, until, s.seq AS first_entry, last_entry
        FROM record.snapshots AS s
        JOIN record.readings AS r ON r.snapshot_id = s.id
        LEFT JOIN asserted ON asserted.snapshot_id = s.id
        LEFT JOIN retracted_at ON target_id = s.id
        WHERE s.id IN $snapshots AND s.fetched_at IS NOT NULL AND (s.url <> s.final_url OR s.id IN (
            SELECT snapshot_id FROM record.qualities WHERE quality IN ('content', 'gone')
        ))
        GROUP BY ALL ORDER BY s.seq
        """,
    )
    fetches = [fetch for history in selection.history.values() for fetch in history]
    found = []
    for row in rows:
        own = [fetch for fetch in fetches if fetch.id == row["snapshot_id"]]
        if row["since"]:  # an asserted date moved the start of the snapshot's whole version
            versions = {(fetch.source, fetch.version) for fetch in own if fetch.version}
            times = (f.fetched_at for f in fetches if (f.source, f.version) in versions)
            row["since"] = min([row["since"], *filter(None, times)])
        sources = {row.pop("url"), row.pop("final_url"), *(fetch.source for fetch in own)}
        found += [row | {"source_key": key(source)} for source in sorted(sources)]
    return found


def lost_bearings(reader: Reader, selection: Selection) -> list[Row]:
    sources = _sources(reader, selection.sources | {row["url"] for row in selection.lost})
    retracted = dict(reader.stream(f"WITH {_RETRACTED_AT} FROM retracted_at"))
    found = []
    for row in selection.lost:
        seen = list(selection.sightings[row["passage_id"]].values())
        rank = sources[row["url"]].overrules(row["supports"], seen, row["relies_on"] or [])
        id = row["citation_id"] or row["judgement_id"]
        found.append(
            {name: row[name] for name in ("statement", "passage_id", "supports")}
            | {
                "citation_id": id,
                "source_key": key(row["url"]),
                "overrules": rank if row["counts"] else None,
                "first_entry": row["seq"],
                "last_entry": retracted.get(id),
            }
        )
    recorded = set(reader.values("SELECT statement FROM record.claims"))
    for source in sorted(selection.sources) if selection.sharing or selection.copies else ():
        unasked = _unrecorded(reader, selection, source, sources[source])
        found += [row for row in unasked if row["statement"] not in recorded]
    return found


def answer_remains(reader: Reader, selection: Selection) -> dict[int, str]:
    """By entry: all of an answer but its words and its links."""
    rows = selection.to_erase.sets().rows(
        reader,
        """
        SELECT seq, {
            'call_id': call_id, 'as_of': as_of, 'ledger_position': ledger_position, 'ok': ok,
            'max_age_seconds': max_age_seconds, 'min_authority': min_authority,
            'min_assurance': min_assurance,
            'require_review': require_review, 'retracted': id IN (FROM resolver.retracted($up_to)),
            'claims': (
                SELECT list({
                    'claim_id': claim_id, 'verdict': verdict, 'assurance': assurance,
                    'as_of': c.as_of::VARCHAR, 'problems': problems
                } ORDER BY n)
                FROM record.answer_claims AS c WHERE c.seq = a.seq
            )
        } AS remains
        FROM record.answers AS a WHERE id IN $answers
        """,
    )
    for row in rows:
        row["remains"]["as_of"] = row["remains"]["as_of"].isoformat()
    return {row["seq"]: canonical(row["remains"]) for row in rows}


def _unrecorded(reader: Reader, selection: Selection, url: str, source: _Source) -> Iterator[Row]:
    """Anyone may ask about a sentence as a claim, and a page that stays may go on saying it."""
    texts = {f.text_id: f for f in selection.history[url] if f.is_content}
    if len(texts) == 1 and source.steady and source.whole:
        return
    left = {fetch.text_id for fetch in selection.survivors(url)}
    # What this source goes on saying is covered by its gaps.
    skipped = {s.wording for id in left & texts.keys() for s in document(reader, id).sentences}
    for id, fetch in texts.items():
        for sentence in () if id in left else document(reader, id).sentences:
            if sentence.wording in skipped or len(sentence.text) > LONGEST_QUOTE:
                continue
            skipped.add(sentence.wording)
            if id in selection.to_erase.texts and not selection.wording.stays(sentence.text):
                continue
            for quotation in new_quotations(reader, sentence.text, [fetch]):
                pointer = quotation.pointer
                seen = [sighting(reader, pointer, id, f, f.text_id) for f in texts.values()]
                if rank := source.overrules(True, seen, quotation.relies_on):
                    yield {
                        "statement": plain_statement(sentence.text),
                        "source_key": key(url),
                        "passage_id": pointer.id,
                        "supports": True,
                        "overrules": rank,
                        "first_entry": fetch.reading_seq,
                    }


def _sources(reader: Reader, urls: set[str]) -> dict[str, _Source]:
    rows = reader.rows(
        f"""{OF_SOURCES},
        served AS (
            SELECT source, source AS url FROM wanted UNION SELECT source, final_url FROM timeline
        ),
        unsteady AS (
            SELECT source FROM fetches WHERE quality = 'gone'
            UNION SELECT old_url FROM record.supersessions
            UNION
            SELECT source FROM resolver.versions('timeline', $up_to)
            WHERE starts_at > first_seen OR date_basis = 'asserted'
        )
        SELECT
            source,
            min(resolver.tier_rank(tier)) AS rank,
            NOT bool_or(url IN (FROM unsteady)) AS steady,
            sha256(source) NOT IN (SELECT source_key FROM record.gaps) AS whole
        FROM served JOIN resolver.authority('served', $up_to) USING (url)
        GROUP BY source
        """,
        sources=canonical(sorted(urls)),
    )
    return {row.pop("source"): _Source(**row) for row in rows}
