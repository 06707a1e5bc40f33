"""One adapter for each provider."""

from evidence_store.providers.adapter import Adapter
from evidence_store.providers.adapters.exa import Exa
from evidence_store.providers.adapters.parallel import Parallel
from evidence_store.providers.adapters.valyu import Valyu

BUILT_IN: tuple[Adapter, ...] = (Valyu(), Exa(), Parallel())
