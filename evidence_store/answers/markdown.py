"""The sentences of a Markdown answer, each with the links and numbered references that it has."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice

from markdown_it import MarkdownIt
from markdown_it.token import Token

from evidence_store.answers.clauses import plainly_states
from evidence_store.answers.outline import Line, Outline
from evidence_store.answers.references import (
    SOURCES,
    URL,
    Given,
    names_in,
    title_dates,
    without_references,
)
from evidence_store.errors import InputError
from evidence_store.language.sentences import sentences
from evidence_store.language.values import Value, values
from evidence_store.models.answers import Statement
from evidence_store.models.urls import web_url

MAX_NESTING = 30
"""A list and its item are two blocks."""

_MARK = re.compile(rf"[\[【]\^?((?:[\w-]+ *[,–] *)*[\w-]+)[\]】]|({URL})")
# A link with such words is a reference. Any other link's words are part of its sentence.
_LABEL = re.compile(
    r"\W*+(?:\d+|sources?(?: \d+)?|ref|link|here|(?>\S+\.[a-z]{2})\S*+|https?:\S++)?\W*+",
    re.IGNORECASE,
)
_NO_REFERENCE = re.compile(r"(?<=\w)\[|\[(?:0|\d{4,})\]")
_HOLE = "\0"
_SOURCE = r"(?:^|(?<=[.!(])|(?<=[.!] ))Sources?:"
_BEFORE_A_LABEL = re.compile(rf"(?:\(|{_SOURCE})$")
_HOLES = re.compile(
    rf"(?<!\s)\s*+(?:\((?:(?i:sources?|see):?)?[\s,;]*+(?:{_HOLE}[\s,;]*+)+\)"
    rf"|{_SOURCE}(?:[\s,;]*+{_HOLE})+\.?(?=$|\s+[^\sa-z])|{_HOLE})"
)
_FEW = re.compile(r"[1-9]|10")
# A lead-in counts or numbers what follows it: "Two options:", "Here are 3 ways:", "Step 2:".
_BEFORE_A_COUNT = re.compile(r"(?i)(?:the |(?:here|below|there|i)\b[\w'’ ]*)?")
_NUMBERED = re.compile(r"\w+ \w+ ?[:：(]")


@dataclass
class Reading:
    statements: list[Statement] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    """All of them, whether or not a sentence has them."""
    asides: list[Statement] = field(default_factory=list)
    """Headings, lead-ins, questions and labels. The pages may yet show one to be a claim."""
    unread: list[str] = field(default_factory=list)
    """Code, the words of images, and the titles in a list of sources."""
    listed: list[str] = field(default_factory=list)
    """The links that are numbered references, or in a list of sources."""


def read(text: str) -> Reading:
    reading = Reading()
    body, reading.listed, references = without_references(text, reading.unread)
    outline = Outline()
    for line, is_title in _lines(body, reading.unread):
        text, holes, link_words = _marked(line.tokens, references, reading)
        for part, words, given in _by_source(line, text, holes):
            found = list(_statements(words, given, link_words))
            reading.links += () if is_title else (url for said in found for url in said.urls)
            for said in outline.placed(
                _worded(part, words), [s for s in found if _has_words(s.claim)]
            ):
                is_claim = not is_title and _asserts(said)
                (reading.statements if is_claim else reading.asides).append(said)
    reading.links = list(dict.fromkeys([*reading.links, *reading.listed]))
    return reading


def _lines(body: str, unread: list[str]) -> Iterator[tuple[Line, bool]]:
    """Each paragraph, item, row and heading, and whether it seems a title."""
    # The parser silently drops what lies deeper than its own limit, so ours comes first.
    settings = {"html": False, "maxNesting": MAX_NESTING + 2}
    tokens = MarkdownIt("commonmark", settings).enable("table").parse(body)
    if any(token.level > MAX_NESTING for token in tokens):
        raise InputError(f"The answer nests more than {MAX_NESTING} blocks. Flatten its lists.")
    unread.extend(t.content.strip() for t in tokens if t.type in ("fence", "code_block"))
    row: list[Token] = []
    columns, column, of_sources = list[int](), 0, set[int]()
    for before, opening, token in zip(tokens[-1:] + tokens, tokens, tokens[1:], strict=False):
        inline = token.children or []
        if token.type == "tr_close":
            yield from [(Line(row, "row", token.level, tuple(columns)), False)] if row else ()
            row, columns, column = [], [], 0
        elif token.type != "inline":
            continue
        elif opening.type == "td_open":
            is_label = (
                row and column in of_sources and [t.type for t in inline[:1]] == ["link_open"]
            )
            cell = [_text("("), *inline, _text(")")] if is_label else inline
            row += [*([_text(" | ")] if row else []), *cell]
            columns += [column] if row else []
            column += 1
        elif opening.type == "th_open":
            yield Line(inline, "header", opening.level, (column,)), True
            of_sources = {n for n in of_sources if n < column}
            of_sources |= {column} if SOURCES.search(token.content) else set()
            column += 1
        elif opening.type == "heading_open":
            yield Line(inline, "heading", int(opening.tag[1])), not plainly_states(token.content)
        elif before.type == "list_item_open":
            yield Line(inline, "item", opening.level), False
        else:
            yield Line(inline, "paragraph", opening.level), False


def _text(words: str) -> Token:
    return Token("text", "", 0, content=words)


def _marked(
    line: Sequence[Token], references: dict[str, Given], reading: Reading
) -> tuple[str, list[Given], list[str]]:
    """The line's words with a hole for each reference, what each gives, and the links' words."""
    text, holes, kept = "", list[Given](), list[str]()
    link: tuple[Given, int] | None = None

    def hole(mark: re.Match[str]) -> str:
        named = () if mark[2] else names_in(mark[1])
        urls = [each for n in named for each in references.get(n, [""])] or [web_url(mark[2]) or ""]
        if not any(urls) and not (mark[1] or "").isdigit():
            return mark[0]
        # Neither argv[1] nor the [2019] of a law report is a reference that lacks its URL.
        is_other = _NO_REFERENCE.match(mark.string, mark.start())
        holes.append([url or mark[0] for url in urls if url or not is_other])
        return _HOLE

    for token in line:
        # Not before parsing, where plain spaces could indent a sentence into unchecked code.
        words = token.content.replace("\xa0", " ")
        if token.type == "link_open":
            url, title = web_url(token.attrs.get("href")), str(token.attrs.get("title", ""))
            link = [url, *title_dates(title)] if url else [], len(text)
        elif token.type == "link_close" and link:
            (given, start), link = link, None
            in_brackets = bool(_BEFORE_A_LABEL.search(text[:start].rstrip(f" ,;{_HOLE}")[-12:]))
            after_sentence = text[:start].rstrip(f" {_HOLE}").endswith((".", "!", "。"))
            is_label = _LABEL.fullmatch(text[start:]) or in_brackets
            is_last = after_sentence and token is line[-1]
            goes_on = text[start:].startswith(("or ", "and ", "but "))
            is_words = goes_on or not (is_label or (is_last and not plainly_states(text[start:])))
            if is_words:
                kept.append(text[start:])
            elif not _LABEL.fullmatch(text[start:]):
                reading.asides += _label(text[start:], given)
            text = (text if is_words else text[:start]) + _HOLE
            holes.append(given)
        elif token.type == "text" and not link:
            text += _MARK.sub(hole, words)
        elif token.type == "image":
            reading.unread.append(words)
        else:
            text += " " if token.type.endswith("break") else words
    return text, holes, kept


def _by_source(line: Line, text: str, holes: list[Given]) -> list[tuple[Line, str, list[Given]]]:
    """A row whose cells each link their own page is a row for each cell, after any label."""
    cells = text.split(" | ")
    first = int(_HOLE not in cells[0])
    are_linked = all(_HOLE in cell and _has_words(cell) for cell in cells[first:])
    # In "[Acme](URL) | 14 days [1]", a linked name is still the label.
    has_words = first or all(cell.rstrip(f"() {_HOLE}").endswith(".") for cell in cells)
    is_split = are_linked and has_words and len(set(map(tuple, holes))) > 1
    if not (line.kind == "row" and len(line.columns) == len(cells) and is_split):
        return [(line, text, holes)]
    given = iter(holes)
    return [
        (
            line._replace(columns=(*line.columns[:first], column)),
            " | ".join([*cells[:first], cell]),
            list(islice(given, cell.count(_HOLE))),
        )
        for column, cell in zip(line.columns[first:], cells[first:], strict=True)
    ]


def _worded(line: Line, text: str) -> Line:
    cells = zip(line.columns, text.split(" | "), strict=False)
    return line._replace(worded=tuple(column for column, cell in cells if _has_words(cell)))


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def _label(words: str, given: Given) -> list[Statement]:
    """One word, such as "terms", can only be a name."""
    if words.isascii() and words.isalpha():
        return []
    urls = tuple(each for each in given if isinstance(each, str))
    as_of = next((each for each in given if isinstance(each, datetime)), None)
    return [Statement(claim=words.strip(), urls=urls, as_of=as_of)]


def _statements(text: str, holes: list[Given], link_words: list[str]) -> Iterator[Statement]:
    """A reference belongs to the sentence that it stands in, or stands right after."""
    plain, places, at = "", list[int](), 0
    for found in _HOLES.finditer(text):
        plain, at = plain + text[at : found.start()], found.end()
        places += [len(plain)] * found[0].count(_HOLE)
    plain += text[at:]
    # A cell with only a link is no sentence, so its link is that of the one before.
    spans = [
        (start, end)
        for number, (start, end) in enumerate(sentences(plain))
        if not number or _has_words(plain[start:end])
    ]
    for (start, end), following in zip(
        spans, [*(s for s, _ in spans[1:]), len(plain) + 1], strict=True
    ):
        inside = holes[bisect_left(places, start) : bisect_left(places, following)]
        given = dict.fromkeys(url for each in inside for url in each if isinstance(url, str))
        dates = {day for each in inside for day in each if isinstance(day, datetime)}
        if len(dates) > 1:
            raise InputError(f"The links of {plain[start:end][:80]!r} have two dates. Split it.")
        claim = plain[start:end].strip().removesuffix("|").strip()
        last = (words for words in link_words if claim.rstrip(".!").endswith(f" {words}"))
        yield Statement(
            claim=claim,
            link_words=next(last, None) if given else None,
            urls=tuple(url for url in given if "://" in url),
            undefined=tuple(mark for mark in given if "://" not in mark),
            as_of=next(iter(dates), None),
        )


def _asserts(statement: Statement) -> bool:
    """Not an uncited question, nor a lead-in with no value but a count, as in "Two options:"."""
    claim = statement.claim
    if statement.urls or statement.undefined or not claim.endswith(("?", ":", "？", "：")):
        return True
    stated = (value for value in values(claim) if not value.weak and not _is_count(value, claim))
    return claim.endswith((":", "：")) and any(stated)


def _is_count(value: Value, lead_in: str) -> bool:
    """Of the answer's own parts, unlike that of "Up to 10 users:"."""
    numbered = _NUMBERED.match(lead_in)
    is_placed = _BEFORE_A_COUNT.fullmatch(lead_in, 0, value.start) or (
        numbered and value.end < numbered.end()
    )
    return bool(is_placed and not value.unit and _FEW.fullmatch(value.key))
