"""Was each tool offered, was it invoked as its schema allows, and is its output there?"""

from collections.abc import Iterator, Mapping

from evidence_store.models.calls import Parse
from evidence_store.models.proofs import Layer, Owner, Proof
from evidence_store.models.tools import UNNAMED_TOOL, ToolSchema, ToolUse
from evidence_store.providers.proofs.check import ProofCheck
from evidence_store.providers.wire.node import Node

_IN_SCHEMA = ProofCheck(Layer.CONTRACT, "in_schema")
_OFFERED = ProofCheck(Layer.TOOL, "offered")
_INVOKED = ProofCheck(Layer.TOOL, "invoked")
_OUTPUT = ProofCheck(Layer.TOOL, "output")
_OPEN_ENDED = ("$ref", "anyOf", "oneOf", "allOf", "patternProperties", "additionalProperties")


def tool_proofs(parse: Parse, listed: Mapping[str, ToolSchema]) -> Iterator[Proof]:
    if parse.tool_schemas:
        names = ", ".join(schema.name for schema in parse.tool_schemas)
        yield _OFFERED.passed(f"The server lists {names}.")
    elif not parse.tool_uses:
        yield _INVOKED.not_run("The call shows no tool.")
    for use in parse.tool_uses:
        yield from (_offered(use, listed), _invoked(use), _output(use))


def schema_proofs(parse: Parse, listed: Mapping[str, ToolSchema]) -> Iterator[Proof]:
    """A server may ignore an argument that its schema lacks, such as a filter, and say nothing."""
    if not (parse.constraints and parse.constraints.arguments and parse.tool_uses):
        return
    name = parse.tool_uses[0].name
    if name not in listed:
        yield _IN_SCHEMA.unknown(f"No schema of {name} is known. Record the server's tools/list.")
        return
    schema = Node.parse(listed[name].input_schema)
    found = {path: _declares(schema, path) for path in parse.constraints.arguments}
    if missing := [path for path, declared in found.items() if declared is False]:
        yield _IN_SCHEMA.failed(Owner.ADAPTER, f"The schema of {name} has no {missing[0]}.")
    elif vague := [path for path, declared in found.items() if declared is None]:
        yield _IN_SCHEMA.unknown(f"The schema of {name} does not spell out {vague[0]}.")
    else:
        yield _IN_SCHEMA.passed(f"The schema of {name} has every argument that was sent.")


def _declares(schema: Node, path: str) -> bool | None:
    for name in path.split("."):
        properties = dict(schema["properties"].items())
        if name not in properties:
            closed = "properties" in schema and not any(schema[each] for each in _OPEN_ENDED)
            return False if closed else None
        schema = properties[name]
    return True


def _offered(use: ToolUse, listed: Mapping[str, ToolSchema]) -> Proof:
    if use.offered or use.name in listed:
        return _OFFERED.passed(f"{use.name} was offered.")
    if use.offered is False:
        return _OFFERED.failed(Owner.TEST, f"The request does not offer {use.name}.")
    if listed and use.name != UNNAMED_TOOL:
        return _OFFERED.failed(Owner.ADAPTER, f"The server does not list {use.name}.")
    return _OFFERED.unknown(f"Nothing recorded shows whether {use.name} was offered.")


def _invoked(use: ToolUse) -> Proof:
    if use.invocations is None:
        return _INVOKED.unknown(f"The response is unfinished, and {use.name} may yet be used.")
    if use.invocations:
        return _INVOKED.passed(f"Invocations of {use.name}: {use.invocations}.")
    if use.offered and not use.by_default:
        return _INVOKED.failed(Owner.MODEL, f"The model answered without using {use.name}.")
    return _INVOKED.not_run(f"The request did not ask for {use.name}.")


def _output(use: ToolUse) -> Proof:
    if not use.invocations:
        return _OUTPUT.not_run(f"{use.name} was not seen to run.")
    outputs = use.outputs or 0
    detail = f"Outputs of {use.name}: {outputs}; failures: {use.failures}."
    if use.max_invocations is not None and outputs > use.max_invocations:
        return _OUTPUT.failed(Owner.VENDOR, f"{detail} The limit was {use.max_invocations}.")
    if not outputs:
        return _OUTPUT.failed(Owner.VENDOR, detail)
    return _OUTPUT.unknown(detail) if use.failures else _OUTPUT.passed(detail)
