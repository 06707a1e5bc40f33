"""The sentences of a Markdown answer, each with the links and numbered references that it has."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice

from markdown_it import MarkdownIt
from markdown_it.token import Token

from evidence_store.answers.outline import Line, Outline
from evidence_store.errors import InputError
from evidence_store.language.sentences import sentences
from evidence_store.language.values import Value, values
from evidence_store.language.written_dates import written_dates
from evidence_store.models.answers import Statement
from evidence_store.models.urls import web_url
from evidence_store.times import by_end_of

MAX_NESTING = 30
"""A list and its item are two blocks."""

_URL = r"https?://(?:[^\s<>()\[\]]|\([^\s<>()]*\))*(?:[^\s<>()\[\].,;:!?\"'”’*]|\([^\s<>()]*\))"
_DEFINITION = re.compile(r"^ {0,3}(?:[-*] )?(?:\[\^?([\w-]{1,20})\]:?|(\d{1,3})[.)])\s+(.*)$", re.M)
_SOURCES = re.compile(
    r"^[#*_ \xa0]*(?:sources?|references?|citations?|footnotes?|links|quellen|fuentes)[*_: \xa0]*$",
    re.IGNORECASE | re.MULTILINE,
)
_MARK = re.compile(rf"[\[【]\^?((?:[\w-]+ *[,–] *)*[\w-]+)[\]】]|({_URL})")
# A link with such words is a reference. Any other link's words are part of its sentence.
_LABEL = re.compile(
    r"\W*+(?:\d+|sources?(?: \d+)?|ref|link|here|(?>\S+\.[a-z]{2})\S*+|https?:\S++)?\W*+",
    re.IGNORECASE,
)
_ASKS = re.compile(r"^\W*(?:what|why|how|when|where|who|which)\b|\?", re.IGNORECASE)
_VERB = re.compile(r"\w (?:is|are|was|were|has|have|can|cannot|will|must|costs?|takes?) \S")
_NO_REFERENCE = re.compile(r"(?<=\w)\[|\[(?:0|\d{4,})\]")
_HOLE = "\0"
_SOURCE = r"(?:^|(?<=[.!(])|(?<=[.!] ))Sources?:"
_BEFORE_A_LABEL = re.compile(rf"(?:\(|{_SOURCE})$")
_HOLES = re.compile(
    rf"(?<!\s)\s*+(?:\((?:(?i:sources?|see):?)?[\s,;]*+(?:{_HOLE}[\s,;]*+)+\)"
    rf"|{_SOURCE}(?:[\s,;]*+{_HOLE})+\.?$|{_HOLE})"
)
_LONGEST_RANGE = 20
_FEW = re.compile(r"[1-9]|10")
# A lead-in counts or numbers what follows it: "Two options:", "Here are 3 ways:", "Step 2:".
_BEFORE_A_COUNT = re.compile(r"(?i)(?:the |(?:here|below|there|i)\b[\w'’ ]*)?")
_NUMBERED = re.compile(r"\w+ \w+ ?[:：(]")
# Short, because a link's title is often the page's own: "As of 2024, most ferries are electric".
_AS_OF = re.compile(r"(?i)\s*as[ _-]of[:=\s]+((?=.*\d)\S+(?:\s+\S+){0,2}|.*\d:\d\d.*?)\s*")
# With only such words beside it, a date in a title is meant as the claim's.
_AT = r"as|of|asof|at|on|in|the|date|dated|valid|effective|version|snapshot"
_AT_A_DATE = re.compile(rf"(?i)(?:[\W_]|(?:{_AT})(?![a-z]))*+")
_OVER_A_PERIOD = re.compile(rf"(?i)(?:[\W_]|(?:{_AT}|from|since|after|until|before)(?![a-z]))*+")
_TITLE = re.compile(r"""\s["'(]([^"'()]*)["')]\s*$""")

_Hole = list[str | datetime]
"""What a reference gives: its URLs, or else its mark, and any date in its title."""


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
    body, reading.listed, references = _without_references(text, reading.unread)
    outline = Outline()
    for line, is_title in _lines(body, reading.unread):
        text, holes, link_words = _marked(line.tokens, references, reading)
        for part, words, given in _by_source(line, text, holes):
            found = list(_statements(words, given, link_words))
            reading.links += () if is_title else (url for said in found for url in said.urls)
            for said in outline.placed(part, [s for s in found if any(map(str.isalnum, s.claim))]):
                is_claim = not is_title and _asserts(said)
                (reading.statements if is_claim else reading.asides).append(said)
    reading.links = list(dict.fromkeys([*reading.links, *reading.listed]))
    return reading


def _without_references(text: str, unread: list[str]) -> tuple[str, list[str], dict[str, _Hole]]:
    """A numbered line is a reference if it is in brackets, under "Sources", or pointed at."""
    heading = _SOURCES.search(text)
    if heading and not re.search(_URL, text[heading.end() :]):
        heading = None
    pointed_at = set(re.findall(r"\[(\d{1,3})\]", text))
    start = heading.start() if heading else len(text)
    references: dict[str, _Hole] = {}

    def take(line: re.Match[str]) -> str:
        name, url = line[1] or line[2], re.search(_URL, line[3])
        is_reference = line[1] or line.start() >= start or name in pointed_at
        if not (is_reference and url and (source := web_url(url[0]))):
            return line[0]
        title = _TITLE.search(line[3])
        references[name.lower()] = [source, *_dates(title[1] if title else "")]
        # An item of the answer's own list may be pointed at, and is still a claim.
        is_claim = not line[1] and _is_sentence(line[3])
        if is_claim and line.start() < start:
            return line[0]
        unread.extend(_title_in(line[3]))
        return " " * len(line[0])

    rest = _DEFINITION.sub(take, text)
    # What follows the list of sources is the answer again, and must not escape the check.
    tail = [line for line in rest[heading.end() :].split("\n") if line.strip()] if heading else []
    unnumbered = dict.fromkeys(line for line in tail if re.search(_URL, line) and _is_entry(line))
    listed = [url for line in unnumbered for raw in re.findall(_URL, line) if (url := web_url(raw))]
    unread.extend(title for line in unnumbered for title in _title_in(line))
    body = "\n\n".join([rest[:start], *(line for line in tail if line not in unnumbered)])
    return body, [*(str(each[0]) for each in references.values()), *listed], references


def _title_in(entry: str) -> list[str]:
    words = " ".join(re.sub(rf"{_URL}|[][<>()\"]", " ", entry).split()).strip(" -*:,.")
    return [words] if " " in words and not _AS_OF.fullmatch(words) else []


def _dates(title: str) -> list[datetime]:
    """The claim's own date, from a link's title such as "as of 2026-02-01"."""
    if len(title) >= 80:
        return []
    try:
        day = dated[1] if (dated := _AS_OF.fullmatch(title)) else _day_in(title)
        return [by_end_of(day)] if day else []
    except InputError as error:
        raise InputError(f"In the link title {title!r}: {error}") from None


def _day_in(title: str) -> str | None:
    """A date that was ignored would have the claim checked as of today."""
    title = title.replace("_", " ")
    dates = written_dates(title, terse=True)
    if not dates:
        return None
    start, end = dates[0].start, dates[-1].end
    rest = f"{title[:start]} {title[end:]}".strip()
    if not rest and all(len(each) == len("2026-02") for each in dates[0].values):
        return None  # a newsletter's own title
    if len(dates) == 1 and _AT_A_DATE.fullmatch(rest):
        return title[start:end]
    if _OVER_A_PERIOD.fullmatch(rest):
        raise InputError('Give one day, like "as of 2026-02-01".')
    return None


def _is_entry(line: str) -> bool:
    return line.lstrip().startswith(("-", "*", "<", "[", "http")) and not _is_sentence(line)


def _is_sentence(entry: str) -> bool:
    """One plain statement and then its URL, as against a page's title or a citation."""
    words = re.split(rf"[<(]?{_URL}", entry)[0].strip(" -*")
    return words.endswith(".") and len(sentences(words)) == 1 and _states(words)


def _lines(body: str, unread: list[str]) -> Iterator[tuple[Line, bool]]:
    """Each paragraph, item, row and heading, and whether it seems a title."""
    # The parser silently drops what lies deeper than its own limit, so ours comes first.
    settings = {"html": False, "maxNesting": MAX_NESTING + 2}
    tokens = MarkdownIt("commonmark", settings).enable("table").parse(body)
    if any(token.level > MAX_NESTING for token in tokens):
        raise InputError(f"The answer nests more than {MAX_NESTING} blocks. Flatten its lists.")
    unread.extend(t.content.strip() for t in tokens if t.type in ("fence", "code_block"))
    row: list[Token] = []
    columns, column = list[int](), 0
    for before, opening, token in zip(tokens[-1:] + tokens, tokens, tokens[1:], strict=False):
        inline = token.children or []
        if token.type == "tr_close":
            yield from [(Line(row, "row", token.level, tuple(columns)), False)] if row else ()
            row, columns, column = [], [], 0
        elif token.type != "inline":
            continue
        elif opening.type == "td_open":
            row += [*([Token("text", "", 0, content=" | ")] if row else []), *inline]
            columns += [column] if row else []
            column += 1
        elif opening.type == "th_open":
            yield Line(inline, "header", opening.level, (column,)), True
            column += 1
        elif opening.type == "heading_open":
            yield Line(inline, "heading", int(opening.tag[1])), not _states(token.content)
        elif before.type == "list_item_open":
            yield Line(inline, "item", opening.level), False
        else:
            yield Line(inline, "paragraph", opening.level), False


def _states(words: str) -> bool:
    """Whether a heading or a link's words say something, and are not just a title."""
    if not _VERB.search(words) or _ASKS.search(words):
        return False
    return words.endswith(".") or any(not value.weak for value in values(words))


def _marked(
    line: Sequence[Token], references: dict[str, _Hole], reading: Reading
) -> tuple[str, list[_Hole], list[str]]:
    """The line's words with a hole for each reference, what each gives, and the links' words."""
    text, holes, kept = "", list[_Hole](), list[str]()
    link: tuple[_Hole, int] | None = None

    def hole(mark: re.Match[str]) -> str:
        named = () if mark[2] else _numbers(mark[1])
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
            link = [url, *_dates(title)] if url else [], len(text)
        elif token.type == "link_close" and link:
            (given, start), link = link, None
            in_brackets = bool(_BEFORE_A_LABEL.search(text[:start].rstrip(f" ,;{_HOLE}")[-12:]))
            after_sentence = text[:start].rstrip(f" {_HOLE}").endswith((".", "!", "。"))
            is_label = _LABEL.fullmatch(text[start:]) or in_brackets
            is_last = after_sentence and token is line[-1]
            goes_on = text[start:].startswith(("or ", "and ", "but "))
            is_words = goes_on or not (is_label or (is_last and not _states(text[start:])))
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


def _by_source(line: Line, text: str, holes: list[_Hole]) -> list[tuple[Line, str, list[_Hole]]]:
    """A row whose cells each link their own page is a row for each cell, after any label."""
    cells = text.split(" | ")
    first = int(_HOLE not in cells[0])
    are_linked = all(_HOLE in cell and any(map(str.isalnum, cell)) for cell in cells[first:])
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


def _label(words: str, given: _Hole) -> list[Statement]:
    """One word, such as "terms", can only be a name."""
    if words.isascii() and words.isalpha():
        return []
    urls = tuple(each for each in given if isinstance(each, str))
    as_of = next((each for each in given if isinstance(each, datetime)), None)
    return [Statement(claim=words.strip(), urls=urls, as_of=as_of)]


def _numbers(mark: str) -> Iterator[str]:
    for part in mark.lower().split(","):
        ends = re.fullmatch(r" *(\d{1,3}) *[-–] *(\d{1,3}) *", part)
        if ends and int(ends[2]) - int(ends[1]) < _LONGEST_RANGE:
            yield from map(str, range(int(ends[1]), int(ends[2]) + 1))
        else:
            yield part.strip()


def _statements(text: str, holes: list[_Hole], link_words: list[str]) -> Iterator[Statement]:
    """A reference belongs to the sentence that it stands in, or stands right after."""
    plain, places, at = "", list[int](), 0
    for found in _HOLES.finditer(text):
        plain, at = plain + text[at : found.start()], found.end()
        places += [len(plain)] * found[0].count(_HOLE)
    plain += text[at:]
    spans = sentences(plain)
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
