"""The layers of proof that one exchange settles by itself: transport, contract and tool."""

from collections.abc import Iterable

from evidence_store.models.calls import Exchange, Parse
from evidence_store.models.proofs import Proof
from evidence_store.models.tools import ToolSchema
from evidence_store.providers.proofs.contract import contract_proofs
from evidence_store.providers.proofs.tools import schema_proofs, tool_proofs
from evidence_store.providers.proofs.transport import transport_proofs


def prove(exchange: Exchange, parse: Parse, schemas: Iterable[ToolSchema] = ()) -> list[Proof]:
    """At least one proof for each layer. `schemas` are all the tools that the server listed."""
    listed = {schema.name: schema for schema in schemas}
    return [
        *transport_proofs(exchange, parse),
        *schema_proofs(parse, listed),
        *contract_proofs(parse),
        *tool_proofs(parse, listed),
    ]
