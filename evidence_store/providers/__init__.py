"""Provider calls as pure functions, from bytes to models. No store and no network.

What every recorded call passes through is exported here. The rest is imported where it is used:
`proofs`, `searching` and `webhooks`.
"""

from evidence_store.providers.masking import configured_keys, keys_in, mask
from evidence_store.providers.parsing import parse
from evidence_store.providers.registry import Route, route_of
from evidence_store.providers.saved import exchanges_in, is_text_reply

__all__ = [
    "Route",
    "configured_keys",
    "exchanges_in",
    "is_text_reply",
    "keys_in",
    "mask",
    "parse",
    "route_of",
]
