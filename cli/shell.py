"""An interactive prompt for SQL."""

import sys
from contextlib import suppress

import duckdb

from evidence_store import EvidenceError, Store

from .printing.rows import rows
from .terminal import complain, dim, print_lines, table

_HELP = """\
End a query with ;. Tab completes names.
  .views       list the views
  .about NAME  describe the columns of a view or macro
  .quit        leave"""
_VIEWS = """
    SELECT view_name AS name, comment FROM duckdb_views()
    WHERE schema_name = 'main' AND NOT internal
    UNION ALL
    SELECT function_name || '()', comment FROM duckdb_functions()
    WHERE schema_name = 'main' AND NOT internal
    ORDER BY name
"""
_COLUMNS = """
    SELECT table_name, column_name, data_type, comment FROM duckdb_columns()
    WHERE schema_name = 'main' AND NOT internal ORDER BY table_name, column_index
"""


class Shell:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._views, self._columns = store.sql(_VIEWS), store.sql(_COLUMNS)
        self._live = sys.stdin.isatty()

    def run(self) -> None:
        if self._live:
            self._complete_names()
            print_lines(map(dim, _HELP.splitlines()))
        pending = ""
        while True:
            try:
                line = input(("     ...> " if pending else "evidence> ") if self._live else "")
                if not pending and line.strip() in (".quit", ".exit"):
                    return None
                if not pending and line.startswith("."):
                    self._explain(*line.rstrip("(); ").split()[:2])
                else:
                    *queries, pending = _split(f"{pending}\n{line}")
                    for query in filter(None, queries):
                        self._query(query)
            except KeyboardInterrupt:
                pending = ""
                print_lines([""])
            except EOFError:
                return self._query(pending) if pending else None

    def _query(self, query: str) -> None:
        try:
            print_lines(rows(self._store.sql(query)))
        except EvidenceError as error:
            complain(f"Error: {error}")

    def _explain(self, command: str, name: str = "") -> None:
        columns = [[*row.values()][1:] for row in self._columns if row["table_name"] == name]
        if command == ".about" and any(view["name"] == f"{name}()" for view in self._views):
            found = self._store.sql(f"DESCRIBE FROM {name}()")
            print_lines(table(("column", "type"), ([*row.values()][:2] for row in found)))
        elif command in (".views", ".tables"):
            print_lines(table(("name", "what it has"), ([*v.values()] for v in self._views)))
        elif command == ".about" and columns:
            print_lines(table(("column", "type", "meaning"), columns))
        elif command == ".about":
            complain(f"There is no view {name!r}. .views lists them.")
        else:
            print_lines(_HELP.splitlines())

    def _complete_names(self) -> None:
        names = {view["name"].rstrip(")") for view in self._views}
        names |= {column["column_name"] for column in self._columns}

        def complete(start: str, nth: int) -> str | None:
            found = sorted(name for name in names if name.startswith(start))
            return found[nth] if nth < len(found) else None

        with suppress(ImportError):  # Windows has no readline
            import readline

            readline.set_completer(complete)
            uses_libedit = "libedit" in (readline.__doc__ or "")
            readline.parse_and_bind("bind ^I rl_complete" if uses_libedit else "tab: complete")


def _split(typed: str) -> list[str]:
    """Cut at each semicolon that is in no string or comment. What is only comments is empty."""
    text = typed.encode(errors="replace")  # the tokenizer counts bytes
    pieces, start, has_words = [], 0, False
    for at, kind in duckdb.tokenize(text.decode()):
        if text[at : at + 1] == b";":
            pieces.append(text[start:at].decode().strip() if has_words else "")
            start, has_words = at + 1, False
        else:
            has_words |= kind != duckdb.token_type.comment
    rest = text[start:].decode().lstrip()
    in_comment = rest.count("/*") > rest.count("*/")
    return [*pieces, rest if has_words or in_comment else ""]
