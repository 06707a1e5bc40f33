"""An answer's numbered references, its list of sources, and the dates in their titles."""

import re
from collections.abc import Iterator
from datetime import datetime

from evidence_store.answers.clauses import plainly_states
from evidence_store.errors import InputError
from evidence_store.language.sentences import sentences
from evidence_store.language.written_dates import written_dates
from evidence_store.models.urls import web_url
from evidence_store.times import by_end_of

URL = r"https?://(?:[^\s<>()\[\]]|\([^\s<>()]*\))*(?:[^\s<>()\[\].,;:!?\"'”’*]|\([^\s<>()]*\))"
_DEFINITION = re.compile(r"^ {0,3}(?:[-*] )?(?:\[\^?([\w-]{1,20})\]:?|(\d{1,3})[.)])\s+(.*)$", re.M)
SOURCES = re.compile(
    r"^[#*_ \xa0]*(?:sources?|references?|citations?|footnotes?|links|quellen|fuentes)[*_: \xa0]*$",
    re.IGNORECASE | re.MULTILINE,
)
_LONGEST_RANGE = 20
# Short, because a link's title is often the page's own: "As of 2024, most ferries are electric".
_AS_OF = re.compile(r"(?i)\s*as[ _-]of[:=\s]+((?=.*\d)\S+(?:\s+\S+){0,2}|.*\d:\d\d.*?)\s*")
# With only such words beside it, a date in a title is meant as the claim's.
_AT = r"as|of|asof|at|on|in|the|date|dated|valid|effective|version|snapshot"
_AT_A_DATE = re.compile(rf"(?i)(?:[\W_]|(?:{_AT})(?![a-z]))*+")
_OVER_A_PERIOD = re.compile(rf"(?i)(?:[\W_]|(?:{_AT}|from|since|after|until|before)(?![a-z]))*+")
_TITLE = re.compile(r"""\s["'(]([^"'()]*)["')]\s*$""")

Given = list[str | datetime]
"""What a reference gives: its URLs, or else its mark, and any date in its title."""


def without_references(text: str, unread: list[str]) -> tuple[str, list[str], dict[str, Given]]:
    """A numbered line is a reference if it is in brackets, under "Sources", or pointed at."""
    heading = SOURCES.search(text)
    if heading and not re.search(URL, text[heading.end() :]):
        heading = None
    pointed_at = set(re.findall(r"\[(\d{1,3})\]", text))
    start = heading.start() if heading else len(text)
    references: dict[str, Given] = {}

    def take(line: re.Match[str]) -> str:
        name, url = line[1] or line[2], re.search(URL, line[3])
        is_reference = line[1] or line.start() >= start or name in pointed_at
        if not (is_reference and url and (source := web_url(url[0]))):
            return line[0]
        title = _TITLE.search(line[3])
        references[name.lower()] = [source, *title_dates(title[1] if title else "")]
        # An item of the answer's own list may be pointed at, and is still a claim.
        is_claim = not line[1] and _is_sentence(line[3])
        if is_claim and line.start() < start:
            return line[0]
        unread.extend(_title_in(line[3]))
        return " " * len(line[0])

    rest = _DEFINITION.sub(take, text)
    # What follows the list of sources is the answer again, and must not escape the check.
    tail = [line for line in rest[heading.end() :].split("\n") if line.strip()] if heading else []
    unnumbered = dict.fromkeys(line for line in tail if re.search(URL, line) and _is_entry(line))
    listed = [url for line in unnumbered for raw in re.findall(URL, line) if (url := web_url(raw))]
    unread.extend(title for line in unnumbered for title in _title_in(line))
    body = "\n\n".join([rest[:start], *(line for line in tail if line not in unnumbered)])
    return body, [*(str(each[0]) for each in references.values()), *listed], references


def _title_in(entry: str) -> list[str]:
    words = " ".join(re.sub(rf"{URL}|[][<>()\"]", " ", entry).split()).strip(" -*:,.")
    return [words] if " " in words and not _AS_OF.fullmatch(words) else []


def title_dates(title: str) -> list[datetime]:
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
    words = re.split(rf"[<(]?{URL}", entry)[0].strip(" -*")
    return words.endswith(".") and len(sentences(words)) == 1 and plainly_states(words)


def names_in(mark: str) -> Iterator[str]:
    """Of the references that a mark such as "1, 3-5" points at."""
    for part in mark.lower().split(","):
        ends = re.fullmatch(r" *(\d{1,3}) *[-–] *(\d{1,3}) *", part)
        if ends and int(ends[2]) - int(ends[1]) < _LONGEST_RANGE:
            yield from map(str, range(int(ends[1]), int(ends[2]) + 1))
        else:
            yield part.strip()
