"""Settling, for each two consecutive snapshots, whether they are one version."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from evidence_store.db.writer import Writer
from evidence_store.derive.rereading import current_texts
from evidence_store.pages.snapshots import Fetch
from evidence_store.pages.texts import document
from evidence_store.reading import compare, extractor


def compare_neighbours(
    writer: Writer, fetches: Sequence[Fetch], anew: Collection[str] = ()
) -> None:
    """The snapshots in `anew` are compared again, if another extractor compared them."""
    pairs = {
        (before.base_text_id, after.base_text_id): (before.id, after.id)
        for before, after in pairwise(fetch for fetch in fetches if fetch.version)
        if not after.compared
        or (
            after.id in anew
            and after.source == before.source
            and after.base_text_id != before.base_text_id
        )
    }
    afters = [after for _, after in pairs] if anew else []
    for row in writer.having("comparisons.after_text_id", afters):
        if row["extractor"] == extractor():
            pairs.pop((row["before_text_id"], row["after_text_id"]), None)
    texts = current_texts(writer, (id for pair in pairs.values() for id in pair))
    for (before, after), pair in pairs.items():
        comparison = compare(*(document(writer, texts[id]).text for id in pair))
        row = {"before_text_id": before, "after_text_id": after, "extractor": extractor()}
        writer.append(
            "comparison",
            comparisons=row | {"same": comparison.same},
            changes=[vars(change) for change in comparison.changes],
        )
