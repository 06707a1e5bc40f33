"""What one call did and did not prove."""

from evidence_store.db.reader import Reader
from evidence_store.errors import InputError
from evidence_store.models.proofs import CallProofs, Layer, Proof


def call_named(reader: Reader, typed_id: str) -> str:
    """The call that an id names. An attempt's id gives the call that answered it."""
    id: str = reader.entry(typed_id, "call")["id"]
    id = reader.value("SELECT id FROM record.calls WHERE attempt_id = $id", id=id) or id
    if not reader.value("SELECT true FROM resolver.parses($up_to) WHERE call_id = $id", id=id):
        raise InputError(f"{id} is retracted or erased. Give the id of a call that stands.")
    return id


def proofs(reader: Reader, typed_id: str) -> CallProofs:
    id = call_named(reader, typed_id)
    [head] = reader.rows(
        "SELECT seq, call_id, provider, operation, query, outcome FROM resolver.parses($up_to)"
        " WHERE call_id = $id",
        id=id,
    )
    rows = reader.rows(
        f"""
        WITH asked_parse AS (FROM record.parses WHERE seq = {head.pop("seq")})
        SELECT layer, name, result, detail, owner FROM proving.proofs('asked_parse', $up_to)
        ORDER BY list_position($layers, layer), n, detail
        """,
        layers=[layer.value for layer in Layer],
    )
    return CallProofs(proofs=tuple(map(Proof.model_validate, rows)), **head)
