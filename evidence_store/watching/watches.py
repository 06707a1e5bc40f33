"""Which sources `recheck` covers: those that are watched, and those that claims rest on."""

from collections.abc import Collection, Sequence

from evidence_store.db.reader import Reader
from evidence_store.db.records import derived_id
from evidence_store.db.writer import Writer
from evidence_store.models.watching import Watch, Watches
from evidence_store.pages.snapshots import fetches_of

COVERED = """
    WITH cited AS MATERIALIZED (
        SELECT url, claim_id, seq FROM resolver.citations($up_to) WHERE NOT retracted
        UNION
        -- A text that is judged again has been covered since its first judgement.
        SELECT url, claim_id, min(seq) FROM resolver.judgements($up_to)
        WHERE accepted AND NOT retracted AND citation_id IS NULL
        GROUP BY url, claim_id HAVING bool_or(is_current)
        UNION
        SELECT url, claim_id, seq FROM record.absences
        WHERE seq <= $up_to AND id NOT IN (FROM resolver.retracted($up_to))
        UNION
        SELECT unnest(cited_urls), claim_id, seq
        FROM record.answer_claims JOIN record.answers USING (seq)
        WHERE seq <= $up_to AND id NOT IN (FROM resolver.retracted($up_to))
    ),
    reasons AS (
        SELECT url, seq FROM cited
        UNION ALL
        SELECT q.url, greatest(q.seq, cited.seq) FROM resolver.quotations($up_to) AS q
        JOIN record.claims AS c USING (statement) JOIN cited ON cited.claim_id = c.id
        UNION ALL
        SELECT url, since_seq FROM resolver.watches($up_to)
    ),
    covered AS MATERIALIZED (SELECT url AS source, min(seq) AS since_seq FROM reasons GROUP BY url)
"""
"""The start of a query on the `covered` sources, each with the entry from which it is covered."""


def watch(writer: Writer, sources: Sequence[str], render: bool) -> Watches:
    """A watch with a browser stays one, so that a longer list can be given again."""
    standing = {row["url"]: row["render"] for row in writer.rows("FROM resolver.watches($up_to)")}
    earlier = dict(writer.stream("SELECT url, count(*) FROM record.watches GROUP BY url"))
    for url in dict.fromkeys(sources):
        if url not in standing or render > standing[url]:
            id = derived_id("watch", url, earlier.get(url, 0))
            writer.append("watch", id, watches={"id": id, "url": url, "render": render})
    return watches(writer, set(sources), dict.fromkeys(writer.appended_ids, writer.actor))


def watches(
    reader: Reader, only: Collection[str] = (), added_by: dict[str, str] | None = None
) -> Watches:
    """`added_by` has the watches that are not in the ledger yet."""
    rows = reader.rows(
        "SELECT w.id, url, render, actor FROM resolver.watches($up_to) AS w"
        " LEFT JOIN record.ledger USING (seq) ORDER BY url"
    )
    rows = [row for row in rows if not only or row["url"] in only]
    fetches = fetches_of(reader, (row["url"] for row in rows), versions=False)
    seen = {fetch.source: fetch.fetched_at for fetch in fetches if fetch.is_content}
    for row in rows:
        if actor := (added_by or {}).get(row["id"]):
            row |= {"actor": actor, "added": True}
    return Watches(watches=tuple(Watch(**row, last_seen=seen.get(row["url"])) for row in rows))
