"""One module for each provider. The adapters in this package are found without registration."""

from importlib import import_module
from pkgutil import iter_modules

from evidence_store.providers.adapter import Adapter

# Tried in this order, before any others: AgentCore borrows MCP's layout, for example.
# It is also the order of the bundled rate card, whose hash stores record.
_FIRST = (
    "searxng",
    "valyu",
    "tavily",
    "exa",
    "parallel",
    "perplexity",
    "openai",
    "agentcore",
    "brave",
)

BUILT_IN: tuple[Adapter, ...] = tuple(
    member()
    for name in dict.fromkeys([*_FIRST, *(module.name for module in iter_modules(__path__))])
    for member in vars(import_module(f"{__name__}.{name}")).values()
    if isinstance(member, type)
    and issubclass(member, Adapter)
    and member.__module__ == f"{__name__}.{name}"
)
