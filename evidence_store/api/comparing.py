"""`Store`: comparing issuers."""

import os
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path

from evidence_store.api.asking import Asking
from evidence_store.api.base import StrPath, member, several
from evidence_store.api.commands import Option, command
from evidence_store.errors import InputError
from evidence_store.models.matrices import By, Matrix
from evidence_store.models.receipts import Progress
from evidence_store.times import When, by_end_of

_ENDINGS = (".html", ".htm", ".csv", ".json")


class Comparing(Asking):
    task = "Compare"

    @command(
        "matrix statements.txt --judge local --save -o matrix.html",
        "matrix statements.txt --as-of 2026-01-01 --as-of today --by source",
        judged=True,
        progress="Answered",
        options={
            "as_of": Option("A date to answer for. Give it again for each. Default: now.", "T"),
            "by": Option("What stands against the statements.", choices=By),
            "url_prefix": Option(
                "Only the subjects with a page on this host, or under this URL.", "P"
            ),
            "save": Option("Keep it, to be reviewed, rechecked and bundled."),
            "title": Option("Its heading.", "TEXT"),
            "output": Option("Also write it as .html, .csv or .json.", "FILE", flags="-o --output"),
        },
        exit_status="3 if the judge failed.",
    )
    def matrix(
        self,
        statements: StrPath | Sequence[str],
        *,
        as_of: When | Iterable[When] = (),
        by: str = "issuer",
        url_prefix: str | Iterable[str] = (),
        save: bool = False,
        title: str | None = None,
        output: StrPath | None = None,
        progress: Progress | None = None,
    ) -> Matrix:
        """Answer a file of statements for every issuer, on any dates.

        The file has a statement on each line, in which {issuer} is filled in. With a judge the
        cells fill themselves. Without one, each open cell has its best passage, ready to cite.
        """
        from evidence_store.claims.assertions import authority_prefix
        from evidence_store.export.outputs import output_file
        from evidence_store.formats.text_files import content
        from evidence_store.matrices import filling
        from evidence_store.matrices.statements import statements_in, tidied

        if isinstance(statements, str | os.PathLike):
            statements = statements_in(content(Path(statements)))
        path = output_file(self._database, output) if output else None
        if path and path.suffix.lower() not in _ENDINGS:
            raise InputError("The name of the output must end in .html, .csv or .json.")
        dates = [as_of] if isinstance(as_of, str | date) else as_of or ()
        asked = filling.Asked(
            tidied(statements),
            [by_end_of(each) for each in dates],
            member(By, by),
            [authority_prefix(prefix) for prefix in several(url_prefix)],
            title,
        )
        if save:
            self._drain()
        made = filling.fill(
            self._database, self.actor, asked, self._opinions(), progress, save=save
        )
        if path:
            self._write_matrix(made, title, path)
        return made

    def _write_matrix(self, made: Matrix, title: str | None, path: Path) -> None:
        from evidence_store.db.files import write_durably
        from evidence_store.matrices.spreadsheet import as_csv
        from evidence_store.review.reporting import matrix_page

        match path.suffix.lower():
            case ".csv":
                content = as_csv(made).encode("utf-8-sig")  # or Excel takes it for Latin-1
            case ".json":
                content = made.model_dump_json(indent=2).encode()
            case _:
                content = matrix_page(self._database, made, title).encode()
        write_durably(path, content)
