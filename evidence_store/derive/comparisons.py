"""Settling, for each two consecutive snapshots, whether they are one version."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from evidence_store.db.records import Row
from evidence_store.db.writer import Writer
from evidence_store.derive.rereading import current_texts, stored_capture
from evidence_store.models.captures import Via
from evidence_store.models.texts import Comparison
from evidence_store.pages.snapshots import Fetch
from evidence_store.pages.texts import document, formats_differ
from evidence_store.reading import compare, extractor, read


class Comparisons:
    """Those among some snapshots. One that the record lacks is made and appended."""

    def __init__(self, writer: Writer, fetches: Sequence[Fetch], anew: Collection[str]) -> None:
        """The snapshots in `anew` are compared again, if another extractor compared them."""
        self._writer, self._anew = writer, anew
        texts = {fetch.base_text_id for fetch in fetches}
        rows = writer.having("comparisons.after_text_id", texts) if len(texts) > 1 else []
        self._held: dict[tuple[str, str], Row] = {
            (row["before_text_id"], row["after_text_id"]): row
            for row in sorted(rows, key=lambda row: row["seq"])
        }

    def of_neighbours(self, fetches: Iterable[Fetch]) -> None:
        dated = pairwise(fetch for fetch in fetches if fetch.fetched_at)
        self._make((before, after) for before, after in dated if before.source == after.source)

    def are_unrelated(self, before: Fetch, after: Fetch) -> bool:
        return bool(self._of(before, after)["unrelated"])

    def are_same(self, before: Fetch, after: Fetch) -> bool:
        return bool(self._of(before, after)["same"])

    def is_unrendered(self, rendered: Fetch, plain: Fetch) -> bool:
        """Whether a plain fetch only lacks what scripts did: the server's own text is as it was."""
        if (rendered.via, plain.via) != (Via.RENDER, Via.FETCH) or self.are_same(rendered, plain):
            return False
        [row] = self._writer.having("snapshots.id", [rendered.id], "raw_sha256")
        if row["raw_sha256"] in (None, plain.sha256):
            return bool(row["raw_sha256"])
        body = self._writer.objects.get(row["raw_sha256"])
        served = read(stored_capture(self._writer, plain.id).model_copy(update={"body": body})).text
        return bool(served and compare(served, document(self._writer, plain.text_id).text).same)

    def _of(self, before: Fetch, after: Fetch) -> Row:
        self._make([(before, after)])
        one_text = {"same": True, "unrelated": False}
        return self._held.get((before.base_text_id, after.base_text_id), one_text)

    def _make(self, pairs: Iterable[tuple[Fetch, Fetch]]) -> None:
        due = {(a.base_text_id, b.base_text_id): (a, b) for a, b in pairs if self._is_due(a, b)}
        texts = current_texts(self._writer, (fetch.id for pair in due.values() for fetch in pair))
        for (before, after), pair in due.items():
            if pair[0].sha256 == pair[1].sha256:  # only a header made them read differently
                found = Comparison(same=True)
            else:
                old, new = (document(self._writer, texts[f.id]).text for f in pair)
                converted = formats_differ(self._writer, (fetch.id for fetch in pair))
                found = compare(old, new, converted=converted)
            row = {"before_text_id": before, "after_text_id": after, "extractor": extractor()}
            self._held[before, after] = row | found.model_dump(exclude={"changes"})
            changes = [vars(change) for change in found.changes]
            self._writer.append(
                "comparison", comparisons=self._held[before, after], changes=changes
            )

    def _is_due(self, before: Fetch, after: Fetch) -> bool:
        if before.base_text_id == after.base_text_id:
            return False
        held = self._held.get((before.base_text_id, after.base_text_id))
        return not held or (after.id in self._anew and held["extractor"] != extractor())
