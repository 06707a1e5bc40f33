"""The absences that a new version ends. No passage ties them to a change, so words do."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from evidence_store.db.reader import Reader
from evidence_store.language.stemming import common_terms, terms
from evidence_store.models.sources import Change, Revision
from evidence_store.pages.snapshots import Seen

_LEAST_SHARED = 2

Claims = dict[str, str]
"""Their words, by id."""


class Silences:
    def __init__(self, reader: Reader, held: Mapping[str, Sequence[Seen]]) -> None:
        versions = {(url, seen.snapshot_id): seen.version for url in held for seen in held[url]}
        self._in: defaultdict[tuple[str, int | None], Claims] = defaultdict(dict)
        for row in reader.rows("FROM absences WHERE counts ORDER BY recorded_at, id"):
            version = versions.get((row["url"], row["snapshot_id"]))
            self._in[row["url"], version][row["claim_id"]] = row["claim"]

    def ended_by(self, revision: Revision) -> Claims:
        before = self._in[revision.url, revision.from_version]
        after = self._in[revision.url, revision.version]
        return {id: claim for id, claim in before.items() if id not in after}


def with_nearest(changes: Sequence[Change], silent: Claims) -> list[Change]:
    """Each of the claims is touched by the change whose new words have most of its own."""
    found = list(changes)
    new = [_terms("" if c.ignored_by else c.after or "") for c in changes] if silent else []
    for id, claim in silent.items():
        shared = [len(words & _terms(claim)) for words in new]
        nearest = found[at := shared.index(max(shared))]
        if shared[at] >= _LEAST_SHARED and id not in nearest.claim_ids:
            found[at] = nearest.model_copy(update={"claim_ids": (*nearest.claim_ids, id)})
    return found


def _terms(text: str) -> set[str]:
    return set(terms(text)) - common_terms()
