"""Words that change while the document does not: counters, ages, clocks and copyright years.

"120 views" can also be a quota. So a counter must be all that its part of a short line says, its
number must not be round, and its page must quote no prices.
"""

import re
from collections.abc import Iterable
from datetime import UTC, datetime

from evidence_store.language.references import without
from evidence_store.language.written_dates import written_dates
from evidence_store.models.dates import Precision
from evidence_store.models.texts import Block, BlockKind
from evidence_store.reading.date_lines import is_date_line
from evidence_store.reading.typography import has_price

_LONGEST_STATUS_LINE = 160
_LONGEST_PRICE_TAG = 40
_MOST_WORDS_IN_LABEL = 4
_COUNT = r"\d[\d.,\s]{0,12}[km万]?"
_ROUND = re.compile(r"\d[.,\s]?000\b|(?<![\d.,])(?:\d00|\d+0[km万])\b", re.IGNORECASE)
_COUNTED = (
    r"(?:(?:page )?views?|reads?|likes?|shares?|comments?|replies|claps|votes|followers|hits"
    r"|visit(?:or)?s|stars|forks|downloads|users online|aufrufe|kommentare?|besucher|vues"
    r"|commentaires?|visitas|vistas|comentarios?|次?(?:浏览|阅读|点击|评论)(?:次数|量|数)?)"
)
_UNIT = r"(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|month|year|[smhdwy])s?"
_AGE = (
    rf"(?:(?:about |over |almost )?(?:\d+|an?|one|a few) ?{_UNIT} ago|just now|yesterday|today"
    r"|vor (?:\d+|eine[mr]) \w+|gestern|heute|il y a (?:\d+|une?) \w+|hace (?:\d+|una?) \w+"
    r"|\d+ ?(?:秒|分钟|小时|天|周|个月|年)前)"
)
_EVENT = (
    r"(?:(?:last |zuletzt )?(?:updated?|posted|published|edited|modified|asked|answered|active"
    r"|aktualisiert|veröffentlicht|mis à jour|publié|actualizado|publicado|更新于|发布于)[:：]? ?)"
)
_AUTHOR = r"(?:by (?:\S+ ){0,2}\S+)"
_COUNTER = re.compile(rf"{_COUNT} ?{_COUNTED}|{_COUNTED} ?[:：(]? ?{_COUNT}\)?", re.IGNORECASE)
_STATUS = re.compile(
    rf"""(?:this \w+ (?:has been|was) )?(?:viewed|read|accessed|visited) {_COUNT} ?times"""
    rf"""|(?:you are )?visitor (?:number|no\.|#) ?{_COUNT}"""
    rf"""|{_COUNT} ?(?:(?:out )?of {_COUNT} ?)?(?:\w+ )?found this (?:\w+ )?(?:help|use)ful"""
    rf"""|{_EVENT}?(?:{_AUTHOR} )?{_AGE}(?: {_AUTHOR})?"""
    r"""|(?:this )?page (?:was )?(?:generated|rendered|served|loaded) (?:at|on|in) .*\d.*"""
    r"""|(?:generated|rendered) (?:(?:at|on) .*\d:\d\d.*|in [\d.]+ ?(?:ms|s|seconds))"""
    r"""|(?:ctrl|cmd|alt|⌘|⌃|⌥) ?\+? ?[a-z/]"""  # a shortcut, by the visitor's keyboard
    r"""|(?:request|ray|trace|session) id:? \S+|(?:current|server) time:? .*\d.*""",
    re.IGNORECASE,
)
_PARTS = re.compile(r"(\s*[·•|]\s*|\s[-–—]\s|[,.?]\s|\.$)")
_YEARS = r"(?:19|20)\d\d(?:\s?[-–—,]\s?(?:(?:19|20)?\d\d|present)){0,30}"
_COPYRIGHT = re.compile(rf"((?:©|\b[Cc]opyright:?(?: \([cC]\))?|^\([cC]\))\s*){_YEARS}\b")
_COPYRIGHT_AFTER_NAME = re.compile(rf"((?:^|[Cc]opyright |[.|·] )©[^\d]{{1,40}}){_YEARS}\b")
_BEFORE_COPYRIGHT = re.compile(rf"\b{_YEARS}(?=\W{{0,3}}(?:©|[Aa]ll [Rr]ights [Rr]eserved))")


def quotes_prices(blocks: Iterable[Block]) -> bool:
    return any(b.main and len(b.text) <= _LONGEST_PRICE_TAG and has_price(b.text) for b in blocks)


def steady(block: Block, *, among_prices: bool) -> str:
    """The block's text without its volatile words."""
    text = without(block.reference_marks, block.text)
    if "©" in text or "opyright" in text or "eserved" in text or text.startswith(("(c)", "(C)")):
        text = _COPYRIGHT_AFTER_NAME.sub(r"\1", _COPYRIGHT.sub(r"\1", text))
        text = _BEFORE_COPYRIGHT.sub("", text)
    stands_alone = block.kind is BlockKind.PARAGRAPH and not block.lead_in
    if len(text) > _LONGEST_STATUS_LINE or not stands_alone:
        return text
    parts = _PARTS.split(text)[::2]
    kept = [part for part in parts if not _is_volatile(part, among_prices)]
    return text if kept == parts else " ".join(filter(None, kept))


def moved_day(before: str, after: str) -> tuple[datetime, datetime] | None:
    """The two days of a line that only dates the page, if nothing else in it differs."""
    (old, old_rest), (new, new_rest) = _day_and_rest(before), _day_and_rest(after)
    is_dating = not any(map(str.isalnum, old_rest)) or is_date_line(before)
    if (
        old
        and new
        and old_rest == new_rest
        and is_dating
        and len(old_rest.split()) <= _MOST_WORDS_IN_LABEL
    ):
        return old, new
    return None


def _day_and_rest(text: str) -> tuple[datetime | None, str]:
    match written_dates(text) if len(text) <= _LONGEST_STATUS_LINE else []:
        case [found] if found.precision is Precision.DAY and len(found.values) == 1:
            day = datetime.fromisoformat(found.values[0]).replace(tzinfo=UTC)
            return day, text[: found.start] + text[found.end :]
    return None, text


def _is_volatile(part: str, among_prices: bool) -> bool:
    if _COUNTER.fullmatch(part):
        return not among_prices and not _ROUND.search(part)
    return _STATUS.fullmatch(part) is not None
