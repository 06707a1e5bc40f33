"""`Store`: the record for analysts."""

import os
from pathlib import Path
from typing import Any, Literal, TextIO, overload

from evidence_store.errors import InputError
from evidence_store.models.exports import Export
from evidence_store.models.receipts import Progress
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
        path = self._output_file(file)
        try:
            form = member(results.Format, format or path.suffix[1:])
        except InputError as error:
            raise InputError(
                f"{error} Choose one with --format, or by the file's ending."
            ) from None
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

    def export(
        self,
        *,
        duckdb: StrPath | None = None,
        warc: StrPath | None = None,
        parquet: StrPath | None = None,
        memory: int = 1024,
        progress: Progress | None = None,
    ) -> Export:
        """Write the store as it is at one moment, in any of three forms. Others may go on writing.

        `duckdb` and `warc` are files. `parquet` is a folder or an s3:// URL that several stores
        may share, where only what has changed is written. `memory` is DuckDB's limit, in MB.
        """
        from evidence_store.audit import backups, ledger
        from evidence_store.exchange.exports import exporting, places

        targets = exporting.Targets(
            self._output_file(duckdb) if duckdb else None,
            self._output_file(warc) if warc else None,
            str(parquet) if places.is_url(parquet) else self._outside(parquet) if parquet else None,
        )
        if memory < 1:
            raise InputError("Give --memory as a number of megabytes, such as 1024.")
        with self._reading():
            pass  # which says so if there is no store
        with backups.apart_from_backups(self._database, exclusive=False):
            return exporting.export(self._database, targets, ledger.tree, memory, progress)

    def _output_file(self, file: StrPath) -> Path:
        if "://" in str(file):
            raise InputError("Only `export --parquet` writes to a URL. Name a local file.")
        path = self._outside(file)
        if path.exists() and not path.is_file():
            raise InputError(f"{file} is not an ordinary file. Name a file.")
        if path.name == self._database.path.name and path.with_name("turn.lock").exists():
            raise InputError(f"{path} is the record of another store. Name another file.")
        return path

    def _outside(self, file: StrPath) -> Path:
        path = Path(file).expanduser().resolve()
        if path.is_relative_to(self.path):
            raise InputError(f"{path} is inside the store. Name a place outside it.")
        return path
