"""Provider calls as a reviewer sees them: what was asked, what it proved, and what it cost."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.models.proofs import Layer, Result

_WORST_FIRST = [Result.FAIL, Result.UNKNOWN, Result.PASS, Result.NOT_RUN]
_ASKED = "IN (SELECT unnest($ids::VARCHAR[]))"


@dataclass(frozen=True)
class CallPage:
    head: Row
    leads: list[Row]
    proofs: list[Row]

    @property
    def layers(self) -> dict[Layer, Result]:
        """Each layer's worst result."""
        results = {(proof["layer"], proof["result"]) for proof in self.proofs}
        return {
            layer: next((r for r in _WORST_FIRST if (layer, r) in results), Result.NOT_RUN)
            for layer in Layer
        }

    def about(self, urls: set[str]) -> "CallPage":
        """Without its other results, which may be about other matters."""
        leads = [lead for lead in self.leads if lead["url"] in urls]
        ranks = {lead["rank"] for lead in leads}
        proofs = [p for p in self.proofs if p["layer"] != Layer.EVIDENCE or p["n"] in ranks]
        return replace(self, leads=leads, proofs=proofs)


def calls(reader: Reader, ids: Sequence[str], *, with_text: bool = False) -> list[CallPage]:
    """Those of the calls that stand, in the order given. `with_text` is for their leads."""
    if not ids:
        return []
    heads = reader.rows(
        f"""
        SELECT
            id, provider, operation, query, account, request_id, http_status, outcome, error,
            retrieved_at, payload_sha256, masked, actor, recorded_at,
            nullif(charged_to, id) AS charged_to, billing.dollars(usd) AS cost, basis AS cost_basis
        FROM calls
        -- A poll's own cost is zero, which says nothing of what its run cost.
        LEFT JOIN (SELECT call_id AS charged_to, usd, basis FROM costs) USING (charged_to)
        WHERE id {_ASKED}
        """,
        ids=ids,
    )
    found = {head["id"]: CallPage(head, [], []) for head in heads}
    for lead in reader.rows(
        f"SELECT call_id, rank, url, raw_url, title, published, view{', text' * with_text}"
        f" FROM leads WHERE call_id {_ASKED} ORDER BY rank",
        ids=list(found),
    ):
        found[lead["call_id"]].leads.append(lead)
    for proof in reader.rows(
        f"""
        WITH shown_parses AS MATERIALIZED (FROM resolver.parses($up_to) WHERE call_id {_ASKED})
        FROM proving.proofs('shown_parses', $up_to)
        ORDER BY list_position($layers, layer), n, detail
        """,
        ids=list(found),
        layers=[layer.value for layer in Layer],
    ):
        found[proof["call_id"]].proofs.append(proof)
    return [found[id] for id in ids if id in found]
