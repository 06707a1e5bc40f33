"""The absences that a new version ends. No passage ties them to a change, so words do."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from evidence_store.claims.questions import Claim
from evidence_store.db.reader import Reader
from evidence_store.language.stemming import telling_terms
from evidence_store.models.sources import Change, Revision
from evidence_store.pages.snapshots import Seen

_LEAST_SHARED = 2
_COUNTING = """
    SELECT claim_id, claim, scope, url, snapshot_id
    FROM resolver.absences($up_to) AS a JOIN record.claims ON claims.id = claim_id
    WHERE counts ORDER BY a.seq
"""

Claims = dict[str, str]
"""Their words, by id."""


class Silences:
    def __init__(self, reader: Reader, held: Mapping[str, Sequence[Seen]]) -> None:
        texts = {seen.snapshot_id: seen.text_id for url in held for seen in held[url]}
        self._in: defaultdict[tuple[str, int | None], dict[str, Claim]] = defaultdict(dict)
        for row in reader.rows(_COUNTING):
            claim = Claim.in_row(row)
            for seen in held.get(row["url"], ()):
                if seen.text_id == texts.get(row["snapshot_id"]):
                    self._in[row["url"], seen.version][row["claim_id"]] = claim

    def ended_by(self, revision: Revision) -> Claims:
        before = self._in[revision.url, revision.from_version]
        read = {claim.gist for claim in self._in[revision.url, revision.version].values()}
        return {id: claim.text for id, claim in before.items() if claim.gist not in read}


def with_nearest(changes: Sequence[Change], silent: Claims) -> list[Change]:
    """Each of the claims is touched by the change whose new words have most of its own."""
    found = list(changes)
    new = [telling_terms("" if c.ignored_by else c.after or "") for c in changes] if silent else []
    for id, claim in silent.items():
        shared = [len(words & telling_terms(claim)) for words in new]
        nearest = found[at := shared.index(max(shared))]
        if shared[at] >= _LEAST_SHARED and id not in nearest.claim_ids:
            found[at] = nearest.model_copy(update={"claim_ids": (*nearest.claim_ids, id)})
    return found
