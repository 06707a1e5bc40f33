"""The tools that exist only when the operator turns them on."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from evidence_store import Store
from evidence_store.models.claims import Tier
from evidence_store.models.erasures import Erasure
from evidence_store.models.receipts import Recorded
from evidence_store.models.searches import Search

from .replies import Toolbox

_LEAD_CHARACTERS = 500


@dataclass(frozen=True)
class Powers:
    allowed: Collection[str] = ()
    private_addresses: bool = False
    budget: str | None = None
    sql_seconds: float = 10


def add_powers(toolbox: Toolbox, store: Store, powers: Powers) -> None:
    def signoff(id: str, reject: bool = False, reason: str | None = None) -> Recorded:
        """Approve or reject another actor's citation or answer, after reading the evidence."""
        return store.signoff(id, reject=reject, reason=reason)

    def authority(prefix: str, tier: Tier, reason: str, issuer: str | None = None) -> Recorded:
        """Give a host or URL prefix a tier. The highest tier with a verdict decides a claim."""
        return store.authority(prefix, tier=tier, issuer=issuer, reason=reason)

    def erase(target: str, reason: str, yes: bool = False) -> Erasure:
        """Remove a source or a record for good, with all that quotes it. Without `yes` it only
        shows what would go."""
        return store.erase(target, reason=reason, yes=yes)

    def search(
        query: str,
        provider: Annotated[str, Field(description="exa, valyu, parallel or perplexity.")] = "exa",
        max_results: Annotated[int, Field(ge=1, le=20)] = 5,
        include_domains: list[str] | None = None,
        published_from: str | None = None,
        reuse: Annotated[str | None, Field(description="Reuse an answer this fresh.")] = "7d",
    ) -> Search:
        """Run one paid web search and keep its response. Call `find` first."""
        done = store.search(
            query,
            provider=provider,
            max_results=max_results,
            include_domains=include_domains or (),
            published_from=published_from,
            reuse=reuse,
            budget=powers.budget,
        )
        leads = []
        for lead in done.leads:
            cut = (t.model_copy(update={"text": t.text[:_LEAD_CHARACTERS]}) for t in lead.texts[:1])
            leads.append(lead.model_copy(update={"texts": tuple(cut)}))
        return done.model_copy(update={"leads": tuple(leads)})

    if "signoff" in powers.allowed:
        toolbox.offer(writes=True)(signoff)
    if "authority" in powers.allowed:
        toolbox.offer(writes=True)(authority)
    if "erase" in powers.allowed:
        toolbox.offer(writes=True, destroys=True)(erase)
    if "search" in powers.allowed:
        toolbox.offer(writes=True, network=True)(search)
