"""`Store`: the record for analysts."""

import os
from typing import Any, Literal, TextIO, overload

from evidence_store.exchange.outputs import output_file
from evidence_store.models.exports import Export
from evidence_store.models.receipts import Progress
from evidence_store.models.rows import Limits, Rows, Status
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
        form = member(results.Format, format) if format else None
        if isinstance(file, str | os.PathLike):
            return results.save(select, form, output_file(self._database, file))
        return results.write(select, form or results.Format.CSV, file)

    def sql_bounded(self, query: str, *, offset: int = 0, limits: Limits | None = None) -> Rows:
        """One page of a SELECT that is not trusted, under hard limits on time, memory and size."""
        from evidence_store.exchange import bounded

        return bounded.select(self._database, query, offset, limits or Limits())

    def status(self) -> Status:
        """The store at a glance."""
        from evidence_store.exchange.status import status

        return status(self._database)

    def export(
        self,
        *,
        duckdb: StrPath | None = None,
        warc: StrPath | None = None,
        parquet: StrPath | None = None,
        memory: int | None = None,
        progress: Progress | None = None,
    ) -> Export:
        """Write the store as it is at one moment, in any of three forms. Others may go on writing.

        `duckdb` and `warc` are files. `parquet` is a folder or an s3:// URL that several stores
        may share, where only what has changed is written. `memory` is DuckDB's limit, in MB.
        By default it is 512, and is raised up to 2,048 if that is too little.
        """
        from evidence_store.audit import backups, ledger
        from evidence_store.exchange.exports import exporting

        targets = exporting.Targets.named(self._database, duckdb, warc, parquet)
        self._database.require()
        with backups.apart_from_backups(self._database, exclusive=False):
            return exporting.export(self._database, targets, ledger.tree, memory, progress)
