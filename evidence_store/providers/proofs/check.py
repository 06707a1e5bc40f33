"""A short way to write a check's four results."""

from dataclasses import dataclass
from functools import lru_cache

from evidence_store.models.proofs import Layer, Owner, Proof, Result


@dataclass(frozen=True, slots=True)
class ProofCheck:
    layer: Layer
    name: str

    def passed(self, detail: str) -> Proof:
        return self._proof(Result.PASS, detail)

    def failed(self, owner: Owner, detail: str) -> Proof:
        return self._proof(Result.FAIL, detail, owner)

    def unknown(self, detail: str) -> Proof:
        return self._proof(Result.UNKNOWN, detail)

    def not_run(self, detail: str) -> Proof:
        return self._proof(Result.NOT_RUN, detail)

    def _proof(self, result: Result, detail: str, owner: Owner | None = None) -> Proof:
        return _proof(self.layer, self.name, result, detail, owner)


@lru_cache(maxsize=256)  # most calls prove the same things in the same words
def _proof(layer: Layer, name: str, result: Result, detail: str, owner: Owner | None) -> Proof:
    return Proof(layer=layer, name=name, result=result, detail=detail, owner=owner)
