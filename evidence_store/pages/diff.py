"""What changed between versions, of one source or of all."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import groupby
from operator import itemgetter

from evidence_store.anchoring.differences import differing_words
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row, canonical
from evidence_store.errors import InputError
from evidence_store.models.sources import Change, Diff, Revision
from evidence_store.models.texts import BlockChange
from evidence_store.pages.history import why_no_content
from evidence_store.pages.naming import look_up
from evidence_store.pages.snapshots import Fetch
from evidence_store.pages.texts import document, formats_differ
from evidence_store.reading import compare


def diff(
    reader: Reader,
    url: str | None,
    since: datetime | None,
    matches: Callable[[Sequence[str]], bool] | None,
    between: tuple[int | None, int | None],
    until: datetime | None = None,
) -> Diff:
    """Every revision, oldest first, or the difference between two versions of one source."""
    if since and until and until < since:
        raise InputError("--until is before --since. Give them the other way round.")
    source, fetches = look_up(reader, url, whole=True) if url else (None, [])
    dated = [fetch for fetch in fetches if fetch.version]
    if source and not dated:
        raise InputError(why_no_content(reader, source, fetches, None))
    if any(number is not None for number in between):
        if not source or since or until:
            raise InputError(
                "--from and --to name versions of one URL, and do not go with --since or --until."
            )
        revisions: Iterable[Revision] = [_between(reader, dated, *between)]
    else:
        revisions = recorded(reader, [source] if source else None, since, until)
    matching = [
        revision.model_copy(update={"changes": changes})
        for revision in revisions
        if (changes := tuple(c for c in revision.changes if not matches or matches(_places(c))))
    ]
    return Diff(revisions=tuple(matching))


def recorded(
    reader: Reader,
    sources: Sequence[str] | None,
    since: datetime | None = None,
    until: datetime | None = None,
) -> Iterable[Revision]:
    """From each version to the next, of some sources or of all."""
    rows = reader.rows(
        """
        WITH wanted AS (
            FROM resolver.sources
            WHERE $urls::VARCHAR[] IS NULL OR source IN (SELECT unnest($urls::VARCHAR[]))
        )
        FROM resolver.version_changes('wanted', $up_to)
        WHERE by_time BETWEEN coalesce($since, by_time) AND coalesce($until, by_time)
        ORDER BY by_time, url, version, n
        """,
        urls=sources,
        since=since,
        until=until,
    )
    key = itemgetter("url", "version", "after_time", "by_time")
    for (url, version, after_time, by_time), group in groupby(rows, key):
        yield Revision(
            url=url,
            from_version=version - 1,
            version=version,
            after_time=after_time,
            by_time=by_time,
            changes=tuple(map(_change, group)),
        )


def _between(reader: Reader, dated: list[Fetch], old: int | None, new: int | None) -> Revision:
    last = dated[-1].version or 0
    new = last if new is None else new
    old = new - 1 if old is None else old
    if not 1 <= old < new <= last:
        raise InputError(f"Give an earlier and a later version between 1 and {last}.")
    before = [fetch for fetch in dated if fetch.version == old][-1]
    after = next(fetch for fetch in dated if fetch.version == new)
    assert before.fetched_at and after.fetched_at
    was, now = (document(reader, fetch.text_id).text for fetch in (before, after))
    comparison = compare(was, now, converted=formats_differ(reader, (before.id, after.id)))
    return Revision(
        url=after.source,
        from_version=old,
        version=new,
        after_time=before.fetched_at,
        by_time=after.fetched_at,
        changes=tuple(_weighed(reader, comparison.changes, before, after)),
    )


def _weighed(
    reader: Reader, changes: Sequence[BlockChange], before: Fetch, after: Fetch
) -> Iterator[Change]:
    rows = reader.rows(
        """
        WITH compared AS MATERIALIZED (
            SELECT
                unnest(from_json_strict($changes, '[{
                    "key": "INTEGER", "kind": "VARCHAR", "before": "VARCHAR", "after": "VARCHAR"
                }]'), max_depth := 2),
                $urls::VARCHAR[] AS urls, $old AS before_text_id, $new AS after_text_id
        )
        SELECT claim_ids, ignored_by FROM resolver.weighed_changes('compared', $up_to) ORDER BY key
        """,
        changes=canonical([vars(change) | {"key": n} for n, change in enumerate(changes)]),
        urls=[after.source, after.url, after.final_url],
        old=before.base_text_id,
        new=after.base_text_id,
    )
    return (_change(vars(change) | row) for change, row in zip(changes, rows, strict=True))


def _change(row: Row) -> Change:
    words = differing_words(row["before"], row["after"]) if row["before"] and row["after"] else ()
    return Change(**{name: row[name] for name in Change.model_fields.keys() & row}, words=words)


def _places(change: Change) -> tuple[str, ...]:
    return change.before or "", change.after or "", *change.headings
