"""`Store`: the record for analysts."""

from typing import Any

from evidence_store.storage import sandbox
from evidence_store.store.front import Front


class Analysis(Front):
    def sql(self, query: str, parameters: sandbox.Parameters | None = None) -> list[dict[str, Any]]:
        """Run one SELECT on the store's views. It can neither write nor touch other files."""
        return sandbox.select(self._database, query, parameters)
