"""The statements of a matrix, as people list them."""

import csv
import re
from collections.abc import Iterable

from evidence_store.errors import InputError
from evidence_store.formats.text_files import text_of, unfenced
from evidence_store.models.base import storable
from evidence_store.pages.locate import check_words

MOST_STATEMENTS = 200
ISSUER = "{issuer}"

_BULLET = re.compile(r"(?:[-*•]|\d{1,3}[.)])\s+")
_PLACEHOLDER = re.compile(r"\{+\s*(\w+)\s*\}+")
_HEADING = re.compile(r"(?:statement|claim)s?\W*", re.IGNORECASE)
_ONE_CELL = re.compile(r'"(?:[^"]|"")*"[,;]*')


def statements_in(data: bytes) -> list[str]:
    """One on each line. A column that a spreadsheet saved has a heading, and quotation marks."""
    lines = [line.strip() for line in unfenced(text_of(data)).split("\n")]
    lines = [
        next(csv.reader([line]))[0].rstrip(";") if _ONE_CELL.fullmatch(line) else line
        for line in lines
    ]
    return [
        _BULLET.sub("", line, count=1) if _BULLET.match(line) else line
        for line in lines
        if any(map(str.isalnum, line)) and not (line.startswith("#") or _HEADING.fullmatch(line))
    ]


def tidied(statements: Iterable[str]) -> list[str]:
    found = list(dict.fromkeys(map(_tidied, statements)))
    if not 0 < len(found) <= MOST_STATEMENTS:
        raise InputError(
            f"A matrix has from 1 to {MOST_STATEMENTS} statements, one on each line, such as: "
            f"{ISSUER} may train its models on customers' data."
        )
    return found


def _tidied(statement: str) -> str:
    check_words(statement, "statement")
    statement = " ".join(storable(statement).split())
    if statement.endswith("?"):
        raise InputError(f"{statement[:80]!r} is a question. Write what a yes would say.")
    names = {name.lower() for name in _PLACEHOLDER.findall(statement)}
    if names and "issuer" not in names and _PLACEHOLDER.match(statement):
        raise InputError(f"Only {ISSUER} is filled in, and {statement[:80]!r} has another name.")
    return _PLACEHOLDER.sub(lambda m: ISSUER if m[1].lower() == "issuer" else m[0], statement)
