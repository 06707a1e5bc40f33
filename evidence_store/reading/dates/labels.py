"""Read a label, "Effective date: @", or failing that a dateline, "By Ann Lee | @"."""

import re
from collections.abc import Iterator
from functools import cache

from evidence_store.models.dates import DateRole
from evidence_store.reading.dates.patterns import (
    ANY_BY,
    ANY_DOCUMENT,
    ANY_LABEL,
    TIME,
    WORD_START,
    document_nouns,
    names_another_text,
    pattern,
)
from evidence_store.reading.dates.statements import Phrase
from evidence_store.reading.dates.vocabulary import (
    ANNEX,
    AT_THE_EARLIEST,
    DATE,
    ENDING,
    FOR,
    NEW,
    OCCASION,
    STARTING,
    VOCABULARIES,
    WE,
    WEEKDAY,
    Vocabulary,
)

SHORT_LINE = 160
"""A line up to this long may be a byline or a row of labels. A longer one is prose."""

_SEPARATOR = r"[|·•⋅/–—-]"
_VERSION = r"\b(?:versi[oó]n|ver|rev|revision|v)\b[.: |]*v?[\d.]*|\bv\d[\d.]*|版本号?:? ?[\d.]*"
_OF_THIS = (
    r" (?:of (?:th(?:is|ese)|current)|dieser|de ce(?:s|tte)?|de est\w+)"
    rf" (?:\w+ ){{0,2}}(?:{ANY_DOCUMENT})"
)
_VERSION_NOUNS = "version fassung versión"
_LINE_END = r"\W*$| ?[|·•]"
_AND = r" ?(?:and|und|et|y|&|/) ?$"


def read_label(window: str, names: str) -> Iterator[Phrase]:
    found = _label_before_date(window)
    if not found:
        if starts := pattern(rf"\W*(?:{STARTING}) @").match(window):
            if document_nouns(names) and pattern(_LINE_END).match(window, starts.end()):
                yield Phrase(DateRole.EFFECTIVE, "label", None)
        elif _is_dateline(window):
            yield Phrase(DateRole.PUBLISHED, "dateline", None)
        return
    match, role, language = found
    before, after = window[: match.start()], window[match.end() :]
    if role is DateRole.EFFECTIVE:
        holds = _is_masthead(before, match[0], names) and _is_complete(match[0], after)
    else:
        holds = _opens_a_field(before, match[0], window) or _is_its_name(before, window, names)
    if holds:
        is_open = role is DateRole.EFFECTIVE and pattern(AT_THE_EARLIEST).match(after)
        yield Phrase(role, "label", language, qualified=bool(match["whom"] or is_open))
    if joint := pattern(_AND).search(before):  # "Last updated and effective: @"
        yield from read_label(f"{before[: joint.start()]}: @{after}", names)


def _label_before_date(window: str) -> tuple[re.Match[str], DateRole, str] | None:
    """The longest label that leads up to the date."""
    found = [
        (match, role, vocabulary.language)
        for vocabulary in VOCABULARIES
        for role in DateRole
        if (match := _label(vocabulary, role).search(window))
    ]
    return min(found, key=lambda label: label[0].start(), default=None)


def _is_masthead(before: str, label: str, names: str) -> bool:
    """Whether all that precedes a label is other labels, a version and this document's name."""
    if names_another_text(before):
        return False
    others = rf"(?:{ANY_LABEL})(?:[^#]{{0,12}}#|{_AND})|{_VERSION}"
    name = re.sub(r"^\W+|\W+$", "", pattern(others).sub("", before))
    if not name:
        return True
    if pattern(f"{NEW}|{WE}|{ENDING}").search(name):
        return False
    if name.lower() in names.lower().splitlines():
        return True
    nouns = document_nouns(name)
    if label[0].islower() and before.rstrip()[-1].isalpha():  # "This part takes effect ..."
        return {name.lower()} == nouns and nouns <= document_nouns(f"{names} {_VERSION_NOUNS}")
    return bool(nouns) and nouns <= document_nouns(names) and len(name.split()) <= 6


def _is_complete(label: str, after: str) -> bool:
    """Whether the line is done with the date, unlike "Effective 1 May 2025, prices rise"."""
    if ":" in label or "|" in label:
        return True
    rest = pattern(rf"^[ ,]*{TIME}").sub("", after)
    next_field = rf"\W*(?:{ANY_LABEL}|{_VERSION}|(?:to|until|bis|au|hasta el)?\W*#)"
    if pattern(rf"\W*$| ?[|·•()\[\]]|{next_field}").match(rest):
        return True
    if pattern(" ?[.。;]").match(rest):  # A sentence that follows must be about the document.
        return len(rest.split()) <= 4 or names_another_text(rest) or bool(document_nouns(rest))
    # A link such as "Archived versions" often follows with no mark between.
    return names_another_text(rest) and len(rest.split()) <= 4 and "," not in rest


def _opens_a_field(before: str, label: str, window: str) -> bool:
    """Whether a label starts its line or a part of it, unlike "a study published on @"."""
    if names_another_text(before) or "©" in before[-12:]:
        return False
    if not any(map(str.isalnum, before)):
        return True
    set_apart = pattern(rf"(?:[#(,.。]|{_SEPARATOR}|{TIME}|^(?:{ANY_LABEL}){_AND}) ?$").search(
        before
    )
    if len(window) <= SHORT_LINE:
        return bool(set_apart or not label[0].islower())
    # A title, its date and the opening paragraph can share one line.
    is_title = len(before) <= SHORT_LINE / 2 and not re.search(r'[.,;"“] ?\w', before)
    return is_title and ":" in label and label[0].isupper()


def _is_its_name(before: str, window: str, names: str) -> bool:
    """As in "Terms last updated: @"."""
    nouns = document_nouns(before)
    is_name = bool(nouns) and nouns <= document_nouns(names) and len(before.split()) <= 4
    is_another = names_another_text(before) or pattern(f"{NEW}|{WE}|{ANNEX}").search(before)
    return is_name and not is_another and len(window) <= SHORT_LINE


def _is_dateline(window: str) -> bool:
    """Whether a lone date is set apart from the few words around it, as under a headline."""
    if len(window) > SHORT_LINE or re.search("[#©]", window) or names_another_text(window):
        return False
    if pattern(rf"(?:{OCCASION})\W*@").search(window):
        return False
    place = r"(?:\S+ ){0,2}\S+,"
    before = rf"\W*|(?:{ANY_BY})\b.{{2,60}}|.*{_SEPARATOR}|{place}|(?:{DATE}) ?:|(?:\w+ )?(?:am|le)"
    after = rf"\W*$|[ ,]*{TIME}| ?{_SEPARATOR}|[ ,]+(?:{ANY_BY})\b| in (?-i:[A-Z])\w+$"
    return bool(pattern(rf"(?:{before}) ?(?:(?:{WEEKDAY})\W+)?@(?:{after})").match(window))


@cache
def _label(vocabulary: Vocabulary, role: DateRole) -> re.Pattern[str]:
    whom = rf"(?P<whom> \(?(?:{FOR}) [^:@#.]{{1,60}}(?=:))"
    between = rf"(?:[ :|,.\])】–—-]|\b(?:{vocabulary.on}|the|in|{WEEKDAY})\b|{TIME}){{0,12}}"
    return pattern(rf"{WORD_START}(?:{vocabulary.labels[role]})(?:{_OF_THIS}|{whom})?{between}@")
