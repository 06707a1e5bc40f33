"""Finding the sources that say a claim word for word."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evidence_store.anchoring.following import follow
from evidence_store.db.reader import Reader, among
from evidence_store.db.records import Row, canonical
from evidence_store.db.writer import Writer
from evidence_store.derive.pointers import Pointer, append_passages
from evidence_store.derive.rereading import as_read_now, current_texts
from evidence_store.judging import RULES
from evidence_store.judging.rules.mismatches import relied_on
from evidence_store.judging.rules.quoting import claim_keys, quotations
from evidence_store.pages.snapshots import Fetch, fetches_of
from evidence_store.pages.texts import document, read_ahead


@dataclass(frozen=True)
class Quotation:
    url: str
    pointer: Pointer
    relies_on: list[str]

    def row(self, statement: str) -> Row:
        place = {"url": self.url, "passage_id": self.pointer.id}
        return {"statement": statement, **place, "relies_on": self.relies_on, "rules": RULES}


class Quoting(NamedTuple):
    content: list[Fetch]
    """The content snapshots of the sources that may quote a claim."""
    fetches: list[Fetch]
    """Those of them that may."""


def sources_quoting(reader: Reader, claims: Iterable[str]) -> dict[str, Quoting]:
    keys = {claim: claim_keys(claim) for claim in claims}
    texts = _texts_with(reader, {key for each in keys.values() for key in each})
    everywhere = _urls_of(reader, {text for each in texts.values() for text in each})
    content: dict[str, list[Fetch]] = defaultdict(list)
    for fetch in fetches_of(reader, everywhere, versions=False):
        content[fetch.source] += [fetch] if fetch.is_content else []
    found = {}
    for claim, own_keys in keys.items():
        own = {text for key in own_keys for text in texts.get(key, ())}
        held = [fetch for url in sorted(_urls_of(reader, own)) for fetch in content[url]]
        found[claim] = Quoting(held, [fetch for fetch in held if fetch.text_id in own])
    read_ahead(reader, (fetch.text_id for each in found.values() for fetch in each.fetches))
    return found


def _texts_with(reader: Reader, keys: Collection[int]) -> dict[int, list[str]]:
    if not (entries := reader.entries("blocks", "sentence_keys", keys)):
        return {}
    query = f"""
        SELECT (key, list(DISTINCT id))
        FROM (SELECT seq, unnest(sentence_keys) AS key FROM record.blocks WHERE {among(entries)})
        JOIN (FROM record.texts WHERE {among(entries)}) USING (seq)
        WHERE key IN (SELECT unnest($keys::JSON::BIGINT[])) GROUP BY key
    """
    return dict(reader.values(query, keys=canonical(sorted(keys))))


def _urls_of(reader: Reader, texts: Iterable[str]) -> set[str]:
    readings = reader.having("readings.text_id", texts, "snapshot_id")
    snapshots = reader.having("snapshots.id", (row["snapshot_id"] for row in readings), "url")
    return {row["url"] for row in snapshots}


def new_quotations(
    reader: Reader, claim: str, fetches: Sequence[Fetch], known: Sequence[Quotation] = ()
) -> Iterator[Quotation]:
    """One for each place of the claim, but none where an earlier one is simply still present."""
    known = list(known)
    for (url, text_id), fetch in {(f.source, f.text_id): f for f in fetches}.items():
        page = document(reader, text_id)
        spans = quotations(page, claim)
        taken = [
            seen.parts
            for earlier in (known if spans else ())
            if earlier.url == url
            for pointer in [earlier.pointer]
            if (seen := follow(document(reader, pointer.text_id), pointer.parts, page)).present
        ]
        for span in spans:
            if (span,) not in taken:
                pointer = Pointer(fetch.id, text_id, (span,))
                known.append(Quotation(url, pointer, relied_on(claim, page.context(span))))
                yield known[-1]


def append_quotations(writer: Writer, claims: Mapping[str, tuple[str, Sequence[Fetch]]]) -> None:
    """For each statement, `claims` has its words and the snapshots to look in."""
    if not (claims := {statement: each for statement, each in claims.items() if each[1]}):
        return
    known = defaultdict(list)
    for row in writer.rows(
        "SELECT statement, q.url, p.* FROM resolver.quotations($up_to) AS q"
        " JOIN record.passages AS p ON p.id = q.passage_id"
        " WHERE statement IN (SELECT unnest($statements::JSON::VARCHAR[]))",
        statements=canonical(list(claims)),
    ):
        known[row["statement"]].append(Quotation(row["url"], Pointer.of(row), []))
    found = [
        (statement, quotation)
        for statement, (claim, fetches) in claims.items()
        for quotation in new_quotations(writer, claim, fetches, known[statement])
    ]
    append_passages(writer, (quotation.pointer for _, quotation in found))
    for statement, quotation in found:
        writer.append("quotation", quotations=quotation.row(statement))


def quote_recorded_claims(writer: Writer, fresh: Sequence[Fetch]) -> None:
    """Find the recorded claims in snapshots that have just come to count."""
    if not fresh or not writer.value("SELECT 1 FROM record.claims LIMIT 1"):
        return
    seqs = writer.values(
        "SELECT seq FROM record.texts WHERE id IN (SELECT unnest($ids::VARCHAR[]))",
        ids=[fetch.text_id for fetch in fresh],
    )
    hits = writer.rows(
        """
        WITH said AS (
            SELECT seq, unnest(sentence_keys) AS key FROM record.blocks
            WHERE seq IN (SELECT unnest($seqs::BIGINT[]))
        ),
        claimed AS (
            SELECT seq AS claim_seq, statement, claim, unnest(sentence_keys) AS key
            FROM record.claims
        )
        SELECT statement, arg_min(claim, claim_seq) AS claim, list(DISTINCT t.id) AS text_ids
        FROM said JOIN claimed USING (key) JOIN record.texts AS t USING (seq)
        GROUP BY statement ORDER BY min(claim_seq)
        """,
        seqs=seqs,
    )
    claims = {
        hit["statement"]: (hit["claim"], [f for f in fresh if f.text_id in hit["text_ids"]])
        for hit in hits
    }
    append_quotations(writer, claims)


def withdraw_quotations(writer: Writer, snapshot_ids: Collection[str]) -> bool:
    """Those in these snapshots that the current rules and reading do not find. True if any."""
    rows = writer.rows(
        """
        SELECT q.*, p.snapshot_id, p.text_id, p.parts, arg_min(claim, c.seq) AS claim
        FROM resolver.quotations($up_to) AS q
        JOIN record.passages AS p ON p.id = passage_id
        JOIN record.claims AS c USING (statement)
        WHERE p.snapshot_id IN (SELECT unnest($ids::VARCHAR[]))
        GROUP BY ALL ORDER BY q.seq
        """,
        ids=list(snapshot_ids),
    )
    texts = current_texts(writer, (row["snapshot_id"] for row in rows))
    before = writer.up_to
    for row in rows:
        quotation = Quotation(row["url"], Pointer.of(row), row["relies_on"])
        page, parts = as_read_now(writer, quotation.pointer)
        is_carried = page.text == document(writer, texts[row["snapshot_id"]]).text
        if not is_carried or parts[0] not in quotations(page, row["claim"]):
            writer.append(
                "quotation", quotations=quotation.row(row["statement"]) | {"withdrawn": True}
            )
    return writer.up_to > before
