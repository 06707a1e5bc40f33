"""`Store`: the record for analysts."""

import os
from pathlib import Path
from typing import Any, Literal, TextIO, overload

from evidence_store.errors import InputError
from evidence_store.models.rows import Limits, Rows, Status
from evidence_store.storage.files import replacing
from evidence_store.storage.sandbox import Parameters, Select
from evidence_store.store.front import Front, StrPath, member


class Analysis(Front):
    @overload
    def sql(
        self, query: str, parameters: Parameters | None = None, *, output: Literal["rows"] = "rows"
    ) -> list[dict[str, Any]]: ...
    @overload
    def sql(self, query: str, parameters: Parameters | None = None, *, output: str) -> Any: ...
    def sql(self, query: str, parameters: Parameters | None = None, *, output: str = "rows") -> Any:
        """Run one SELECT. It can neither write nor touch other files.

        `parameters` fill its `?` or `$name` marks. `output` is "rows" (a list of dicts), "arrow",
        "pandas" or "polars".
        """
        from evidence_store.exchange import results

        select = Select(self._database, query, parameters)
        return results.frame(select, member(results.Frame, output))

    def sql_to(
        self,
        file: StrPath | TextIO,
        query: str,
        parameters: Parameters | None = None,
        *,
        format: str | None = None,
    ) -> int:
        """Write a SELECT's rows as "csv", "json", "jsonl" or "parquet", and return their number.

        The format defaults to the file's ending. In CSV, text that a spreadsheet would run as a
        formula gets a leading apostrophe.
        """
        from evidence_store.exchange import results

        select = Select(self._database, query, parameters)
        if not isinstance(file, str | os.PathLike):
            if (form := member(results.Format, format or "csv")) is results.Format.PARQUET:
                raise InputError("Parquet is not text. Name a file for it with -o.")
            return results.write(select, form, file)
        path = self._outside(file)
        form = member(results.Format, format or path.suffix[1:])
        if form is results.Format.PARQUET:
            return select.to_parquet(path)
        with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as opened:
            return results.write(select, form, opened)

    def sql_bounded(self, query: str, *, offset: int = 0, limits: Limits | None = None) -> Rows:
        """One page of a SELECT that is not trusted, under hard limits on time, memory and size."""
        from evidence_store.exchange import bounded

        return bounded.select(self._database, query, offset, limits or Limits())

    def status(self) -> Status:
        """The store at a glance."""
        from evidence_store.exchange.status import status

        return status(self._database)

    def _outside(self, file: StrPath) -> Path:
        path = Path(file).expanduser().resolve()
        if path.is_relative_to(self.path):
            raise InputError(f"{path} is inside the store. Name a place outside it.")
        return path
