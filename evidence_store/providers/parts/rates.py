"""List prices, as an adapter writes them."""

from evidence_store.models.costs import Rate


def rate(provider: str, source: str, operations: str, tiers: str = "", **prices: object) -> Rate:
    """`operations` and `tiers` are separated by spaces. `prices` are the other fields of `Rate`."""
    named = {"provider": provider, "operations": operations.split(), "tiers": tiers.split()}
    return Rate.model_validate(named | prices | {"source": source})
