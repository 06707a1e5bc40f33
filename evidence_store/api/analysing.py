"""`Store`: the record for analysts."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TextIO, overload

from evidence_store.api.base import Base, StrPath, member
from evidence_store.api.commands import Option, command
from evidence_store.models.exports import Export
from evidence_store.models.receipts import Progress
from evidence_store.models.rows import Limits, Rows, Status

if TYPE_CHECKING:
    from evidence_store.query.sandbox import Select

Parameters = Sequence[object] | Mapping[str, object]


class Analysing(Base):
    task = "Analyse"

    @command("status")
    def status(self) -> Status:
        """Show the store at a glance."""
        from evidence_store.query.status import status

        return status(self._database)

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
        from evidence_store.query import results

        return results.frame(self._select(query, parameters), member(results.Frame, output))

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
        from evidence_store.export.outputs import output_file
        from evidence_store.query import results

        select = self._select(query, parameters)
        form = member(results.Format, format) if format else None
        if isinstance(file, str | os.PathLike):
            return results.save(select, form, output_file(self._database, file))
        return results.write(select, form or results.Format.CSV, file)

    def sql_bounded(self, query: str, *, offset: int = 0, limits: Limits | None = None) -> Rows:
        """One page of a SELECT that is not trusted, under hard limits on time, memory and size."""
        from evidence_store.query import bounded

        return bounded.select(self._database, query, offset, limits or Limits())

    @command(
        "export --parquet s3://bucket/evidence",
        "export --duckdb copy.duckdb --warc pages.warc.gz",
        progress="Wrote",
        options={
            "duckdb": Option("A copy of the database, for any DuckDB client.", "FILE"),
            "warc": Option("Every snapshot. Gzipped if the name ends in .gz.", "FILE"),
            "parquet": Option(
                "The views as a dataset, which several stores may share. Only changes are written.",
                "DIR_OR_S3_URL",
            ),
            "memory": Option("DuckDB's limit. Default: 512, or up to 2048 if needed.", "MB"),
        },
    )
    def export(
        self,
        *,
        duckdb: StrPath | None = None,
        warc: StrPath | None = None,
        parquet: StrPath | None = None,
        memory: int | None = None,
        progress: Progress | None = None,
    ) -> Export:
        """Write the store as DuckDB, WARC or Parquet.

        All that one run writes shows the same moment. It is safe to repeat or interrupt, and others
        may go on writing meanwhile.
        """
        from evidence_store.audit import backups, ledger
        from evidence_store.export import exporting

        targets = exporting.Targets.named(self._database, duckdb, warc, parquet)
        self._database.require()
        with backups.apart_from_backups(self._database, exclusive=False):
            return exporting.export(self._database, targets, ledger.tree, memory, progress)

    def _select(self, query: str, parameters: Parameters | None) -> "Select":
        from evidence_store.query.sandbox import Select

        return Select(self._database, query, parameters)
