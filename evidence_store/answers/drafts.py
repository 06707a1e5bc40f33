"""An answer in any of the forms that `check` takes."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from evidence_store.answers.markdown import read
from evidence_store.claims.questions import Claim
from evidence_store.db.reader import Reader
from evidence_store.errors import InputError
from evidence_store.formats.text_files import content, table_in, text_of, unfenced, with_line_feeds
from evidence_store.models.answers import Statement
from evidence_store.models.base import storable
from evidence_store.models.calls import Exchange
from evidence_store.models.urls import source_url
from evidence_store.providers import exchanges_in, parse
from evidence_store.providers.wire.encoding import BOM
from evidence_store.times import by_end_of, shown

MOST_CHARACTERS = 1_000_000
MOST_CLAIMS = 1000
_HEADINGS = {
    "claim": ("claim", "claims", "statement"),
    "url": ("url", "source url", "link", "source"),
    "quote": ("quote",),
    "scope": ("scope",),
    # Not "date", which may as well be when the page was published or the row was written.
    "as_of": ("as of", "as_of", "as-of", "asof", "as of date"),
}
# Prose can begin with "HTTP/2" or "data:" too.
_RESPONSE = re.compile(r"\s*(?:\{|//|data: ?\{|event: ?[\w.]+\s*\n|HTTP/[\d.]+ \d{3}\b.*\n)")


@dataclass(frozen=True)
class Draft:
    text: str
    statements: Sequence[Statement]
    """Those without URLs are uncited."""
    links: Sequence[str]
    question: str | None = None
    call_id: str | None = None
    remarks: Sequence[str] = ()
    """Sentences that state no fact, which are not among the statements."""
    asides: Sequence[Statement] = ()
    """Headings, lead-ins, questions and labels, until each is found to be a claim or not."""
    unread: Sequence[str] = ()

    def __post_init__(self) -> None:
        if not self.statements and not self.remarks:
            raise InputError("The answer has no sentence to check. Give Markdown, or claims.")
        if max(len(self.statements), len(self.asides)) > MOST_CLAIMS:
            raise InputError(f"The answer has more than {MOST_CLAIMS:,} sentences. Split it.")


def from_file(path: Path) -> Draft:
    advice = "Give a file or a call's id. In Python, give Markdown as text=."
    return from_bytes(content(path, advice))


def from_bytes(data: bytes) -> Draft:
    return from_text(text_of(data))


def from_text(text: str) -> Draft:
    text = unfenced(with_line_feeds(storable(text.lstrip(BOM))))
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"The answer has more than {MOST_CHARACTERS:,} characters. Split it.")
    if _RESPONSE.match(text) or _is_json_list(text):
        return _from_json(text)
    if table := table_in(text, _HEADINGS, {"claim", "url"}):
        # A title asserts nothing, but a sentence above the headings must not escape the check.
        above = (line.strip(' \t,;"') for line in text.split("\n")[: table.heading_line - 1])
        uncited = [{"claim": line} for line in above if line.endswith((".", "!", "。"))]
        return from_claims([*(row.cells for row in table.rows()), *uncited])
    return _from_markdown(text)


def from_claims(rows: Sequence[Mapping[str, object]]) -> Draft:
    statements = [_statement(row, number) for number, row in enumerate(rows, 1)]
    links = dict.fromkeys(url for statement in statements for url in statement.urls)
    return Draft("\n\n".join(map(_line, statements)), statements, list(links))


def from_call(reader: Reader, typed_id: str) -> Draft:
    id = reader.entry(typed_id, "call")["id"]
    [row] = reader.rows(
        "SELECT payload, provider, operation, endpoint, request, http_status"
        " FROM record.calls WHERE id = $id",
        id=id,
    )
    return replace(_generated(Exchange(**row)), call_id=id)


def _line(statement: Statement) -> str:
    dated = [f"(as of {shown(statement.as_of)})"] if statement.as_of else []
    return " ".join([statement.claim, *dated, *(f"<{url}>" for url in statement.urls)])


def _is_json_list(text: str) -> bool:
    """Markdown too can begin with a bracket."""
    return "".join(text[:200].split()).startswith(("[{", "[]"))


def _from_json(text: str) -> Draft:
    exchanges = exchanges_in(text.encode())
    documents = []
    with suppress(ValueError, RecursionError):
        documents = [json.loads(exchange.payload or b"") for exchange in exchanges]
    if len(documents) == 1 and isinstance(documents[0], dict):
        listed = documents[0].get("claims")
        documents = listed if isinstance(listed, list) else documents
    if len(exchanges) == 1 and not any(_fields(row).get("claim") for row in documents):
        return _generated(exchanges[0])
    return from_claims(documents)


def _generated(exchange: Exchange) -> Draft:
    parsed = parse(exchange)
    if not parsed.answer:
        raise InputError(
            "This holds no answer to check. Give Markdown, a provider's generated answer, "
            "or a list of {claim, url, quote}."
        )
    return replace(_from_markdown(parsed.answer.markdown), question=parsed.query)


def _from_markdown(text: str) -> Draft:
    found = read(text)
    asides = {(said.claim, said.urls, said.as_of): said for said in found.asides}
    return Draft(
        text, found.statements, found.links, asides=[*asides.values()], unread=found.unread
    )


def _fields(row: object) -> dict[str, object]:
    return {str(k).strip().lower(): v for k, v in row.items()} if isinstance(row, Mapping) else {}


def _statement(row: object, number: int) -> Statement:
    fields = _fields(row)
    claim, url, quote, as_of = (
        next(filter(None, map(fields.get, _HEADINGS[name])), "")
        for name in ("claim", "url", "quote", "as_of")
    )
    quotes = quote if isinstance(quote, list | tuple) else [quote]
    scope = fields.get("scope") or {}
    if isinstance(scope, str):
        scope = dict(pair.partition("=")[::2] for pair in scope.split(","))
    try:
        if not (
            isinstance(claim, str)
            and isinstance(url, str)
            and all(isinstance(q, str) for q in quotes)
        ):
            raise InputError("Its claim, url and quote must be text.")
        if not isinstance(as_of, str | date):
            raise InputError('Write its as_of as text, like "2026-03-01".')
        if not isinstance(scope, Mapping):
            raise InputError('Write its scope like {"operation": "PutObject"}.')
        checked = Claim.of(claim, {str(key): str(value) for key, value in scope.items()})
        urls = (source_url(url),) if url.strip() else ()
        own_date = by_end_of(as_of) if str(as_of).strip() else None
    except InputError as error:
        raise InputError(f"Claim {number}: {error}") from None
    passages = tuple(dict.fromkeys(filter(None, (str(each).strip() for each in quotes))))
    return Statement(
        claim=checked.text,
        urls=urls,
        quote=" … ".join(passages) or None,
        quotes=passages,
        as_of=own_date,
        scope=dict(checked.scope),
    )
