"""One adapter for each provider."""

from evidence_store.providers.adapter import Adapter
from evidence_store.providers.adapters.agentcore import AgentCore
from evidence_store.providers.adapters.anthropic import Anthropic
from evidence_store.providers.adapters.brave import Brave
from evidence_store.providers.adapters.exa import Exa
from evidence_store.providers.adapters.mcp import Mcp
from evidence_store.providers.adapters.openai import OpenAI
from evidence_store.providers.adapters.parallel import Parallel
from evidence_store.providers.adapters.perplexity import Perplexity
from evidence_store.providers.adapters.tavily import Tavily
from evidence_store.providers.adapters.valyu import Valyu

# AgentCore borrows MCP's layout, so it comes first.
BUILT_IN: tuple[Adapter, ...] = (
    Valyu(),
    Tavily(),
    Exa(),
    Parallel(),
    Perplexity(),
    Brave(),
    Anthropic(),
    OpenAI(),
    AgentCore(),
    Mcp(),
)
