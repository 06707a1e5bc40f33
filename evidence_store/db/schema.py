"""Reading the SQL in `schema/`: the script, the tables' columns, and the comments."""

import re
from collections import ChainMap
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

FORMAT_VERSION = 2
RULES = ("resolver", "calls", "views")
"""The folders of views and macros, in the order in which they build on one another."""

_DEFINITION = re.compile(
    r"(?P<about>(?:^--.*\n)+)CREATE (?:OR REPLACE )?(?P<kind>TABLE|VIEW|MACRO) (?P<name>[\w.]+)"
    r"(?P<body>(?s:.*?);)$",
    re.MULTILINE,
)
_COLUMN = re.compile(
    r'^    "?(?P<name>\w+)"? (?P<type>[A-Z]+(?:\(.*?\))?[][]*)[^-\n]*(?:-- (?P<about>.*))?$',
    re.MULTILINE,
)
_SELECTED = re.compile(r'"?(\w+)"?,? +-- (.*)$', re.MULTILINE)
_PASSED_ON = re.compile(r"^    \w+\.(\w+)(?:::JSON AS \w+)?,?$", re.MULTILINE)
_EVERYWHERE = {
    "seq": "The ledger entry that commits to this row.",
    "n": "The row's place among its record's rows in this table, from 0.",
}


def definitions(version: int = FORMAT_VERSION) -> str:
    """The script that makes an empty store of a format."""
    if version < FORMAT_VERSION:
        return (files("evidence_store.schema") / "released" / f"{version}.sql").read_text("utf-8")
    return "\n".join(map(script, ("tables", *RULES)))


def statements(version: int = FORMAT_VERSION) -> Iterator[tuple[str, str, str]]:
    """Each definition's kind (TABLE, VIEW or MACRO), its name, and the SQL after that."""
    return ((m["kind"], m["name"], m["body"]) for m in _DEFINITION.finditer(definitions(version)))


@cache
def columns(version: int = FORMAT_VERSION) -> dict[str, dict[str, str]]:
    """For each table of the record, its columns and their types."""
    return {
        table: {column["name"]: column["type"] for column in found}
        for table, found in _tables(version).items()
    }


def comments() -> Iterator[tuple[str, str]]:
    """What each COMMENT is on, such as `COLUMN calls.id`, and its words, from the SQL's own."""
    described = {
        table: {c["name"]: c["about"] or _EVERYWHERE[c["name"]] for c in found}
        for table, found in _tables().items()
    }
    for found in _DEFINITION.finditer(definitions()):
        kind, name, body = found["kind"], found["name"], found["body"]
        about = {}
        if kind == "TABLE":
            about = described[name.removeprefix("record.")]
        elif kind == "VIEW":
            about = _view_comments(body, described)
        elif re.search(r"\)\s+AS TABLE\b", body):
            kind = "MACRO TABLE"
        yield f"{kind} {name}", " ".join(found["about"].replace("--", "").split())
        yield from ((f'COLUMN {name}."{column}"', words) for column, words in about.items())


def _view_comments(body: str, described: dict[str, dict[str, str]]) -> dict[str, str]:
    """A column without a comment of its own has that of the column that it passes on."""
    tables = [
        t
        for t in re.findall(r"(?:record|resolver|billing|lifecycle)\.(\w+)", body)
        if t in described
    ]
    inherited = ChainMap(*(described[table] for table in tables))
    passed_on = {column: inherited[column] for column in _PASSED_ON.findall(body)}
    return passed_on | dict(_SELECTED.findall(body))


def _tables(version: int = FORMAT_VERSION) -> dict[str, list[re.Match[str]]]:
    return {
        name.removeprefix("record."): list(_COLUMN.finditer(body))
        for kind, name, body in statements(version)
        if kind == "TABLE"
    }


def script(folder: str) -> str:
    found = sorted((files("evidence_store.schema") / folder).iterdir(), key=lambda file: file.name)
    return "\n".join(file.read_text(encoding="utf-8") for file in found)
