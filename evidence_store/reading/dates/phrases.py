"""Decide from the words around a date whether it is the document's own, and in which role."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from evidence_store.models.dates import DateRole
from evidence_store.passages.written_dates import WrittenDate
from evidence_store.reading.dates import vocabulary as words
from evidence_store.reading.dates.vocabulary import VOCABULARIES, Vocabulary

REACH = 240
"""Characters read on each side of a date: a long subject and predicate, but bounded work."""

SHORT_LINE = 160
"""A line up to this long may be a byline or a row of labels. A longer one is prose."""

_DOCUMENT = "|".join(vocabulary.document for vocabulary in VOCABULARIES)
_TIME = r"\d\d?[:.h]\d\d(?::\d\d)?(?: ?(?:[ap]\.?m\.?|uhr))?(?: [a-z]{2,4})?"
_VERSION = (
    r"\b(?:version|versión|ver|rev|revision|v)\b[.: |]*v?[\d.]*|\bv\d[\d.]*|版本号?:? ?[\d.]*"
)
_SENTENCE_END = r"[.!?](?: |$)|[。;]"
_NOT_HAN = r"[^\W\u3400-\u9fff]"
# `@` and `#` mark dates, so the page's own are blanked. Full-width marks become plain ones.
_PLAIN = str.maketrans("@#：（）｜，；\n", "  :()|,; ")


@dataclass(frozen=True, slots=True)
class Phrase:
    role: DateRole
    basis: str
    """`label`, `sentence` or `byline`."""
    language: str
    qualified: bool = False


def read_line(
    line: str, dates: list[WrittenDate], title: str
) -> Iterator[tuple[WrittenDate, Phrase]]:
    """The dates of a line that are the document's own. `title` is what it calls itself."""
    plain = line.translate(_PLAIN)
    edges = [0, *(edge for date in dates for edge in (date.start, date.end)), len(line)]
    gaps = [plain[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    effective: Phrase | None = None
    for index, date in enumerate(dates):
        before = "#".join(gaps[max(0, index - 3) : index + 1])[-REACH:]
        after = "#".join(gaps[index + 1 : index + 4])[:REACH]
        window = re.sub(r"\s+", " ", f"{before}@{after}")
        phrases = [*_sentences(window, title)] or [*_labels(window, title, len(line))]
        if not phrases and effective and not _ends_statement(gaps[index]):
            # "Effective 1 May for new members and 1 June for all others" states two dates.
            phrases = [Phrase(effective.role, effective.basis, effective.language, qualified=True)]
        effective = next((p for p in phrases if p.role is DateRole.EFFECTIVE), None)
        yield from ((date, phrase) for phrase in phrases)


def is_label(text: str) -> bool:
    """Whether the text is a date's label and nothing else, like a table's header cell."""
    return bool(_pattern(rf"\W*(?:{_any_label()})\W*").fullmatch(text))


def names_document(text: str) -> bool:
    return bool(_pattern(rf"(?<!{_NOT_HAN})(?:{_DOCUMENT})(?!{_NOT_HAN})").search(text))


def names_another_text(text: str) -> bool:
    """Whether the text speaks of a law, or of an earlier or later version."""
    return bool(_pattern(f"{words.LAW}|{words.OTHER_VERSION}").search(text))


def _sentences(window: str, title: str) -> Iterator[Phrase]:
    """Read "These terms take effect on @"."""
    for vocabulary in VOCABULARIES:
        for role in DateRole:
            match = _sentence_pattern(vocabulary, role).search(window)
            if match and _speaks_of_itself(match, role, title):
                opening = _pattern(_SENTENCE_END).split(window[: match.start()])[-1]
                if names_another_text(opening) or _pattern('["“„«]').search(opening):
                    continue
                qualified = any(c.isalpha() for c in opening) and not is_label(opening)
                yield Phrase(role, "sentence", vocabulary.language, qualified)


def _speaks_of_itself(match: re.Match[str], role: DateRole, title: str) -> bool:
    subject = match["subject"]
    if names_another_text(subject):
        return False
    if match.groupdict().get("weak"):
        # "Our new terms" is how the old terms announce their successor.
        return match["noun"].lower() in title.lower() and not _pattern(words.NEW).search(subject)
    # In a news story, "this policy" is the one that the story is about.
    return role is not DateRole.EFFECTIVE or names_document(title)


def _labels(window: str, title: str, line_length: int) -> Iterator[Phrase]:
    """Read "Effective date: @", and failing that "By Ann Lee, @"."""
    matches = [
        (match, role, vocabulary)
        for vocabulary in VOCABULARIES
        for role in DateRole
        if (match := _label_pattern(vocabulary, role).search(window))
    ]
    for match, role, vocabulary in sorted(matches, key=lambda found: found[0].start())[:1]:
        before, after = window[: match.start()], window[match.end() :]
        if role is DateRole.EFFECTIVE:
            if _is_masthead(before, title) and _is_complete(match[0], after):
                yield Phrase(role, "label", vocabulary.language)
        elif _opens_a_field(before, match[0], line_length):
            yield Phrase(role, "label", vocabulary.language)
    if not matches and line_length <= SHORT_LINE:
        for vocabulary in VOCABULARIES:
            if _byline_pattern(vocabulary).match(window):
                yield Phrase(DateRole.PUBLISHED, "byline", vocabulary.language)


def _is_masthead(before: str, title: str) -> bool:
    """Whether all that precedes a label is other labels, a version and the document's name."""
    if names_another_text(before) or _pattern(words.NEW + " " + r"(?!on|:|#|and)\w").search(before):
        return False
    rest = _pattern(rf"(?:{_any_label()})[^#]{{0,12}}(?:#|\b(?:and|&) $)|{_VERSION}").sub(
        "", before
    )
    rest = re.sub(r"^\W+|\W+$", "", rest)
    name = rf"(?:[\w&'’.-]+ ){{0,4}}\w*(?:{_DOCUMENT})(?: (?:of|and|&|de|d['’]\w+)(?: \w+){{0,3}})?"
    return (
        not rest
        or rest.lower() in title.lower().split("\n")
        or bool(_pattern(name).fullmatch(rest))
    )


def _is_complete(label: str, after: str) -> bool:
    """Whether the line is done with the date, unlike "Effective 1 May 2025, prices rise"."""
    if ":" in label or "|" in label:
        return True
    rest = _pattern(rf"^[ ,]*(?:(?:at|um|à) )?{_TIME}").sub("", after)
    done = rf"\W*$| ?[.。|·•()\[\]]|\W*(?:{_any_label()}|{_VERSION})|\W*(?:to|until|bis)?\W*#"
    return bool(_pattern(done).match(rest))


def _opens_a_field(before: str, label: str, line_length: int) -> bool:
    """Whether a label starts its line or a part of it, unlike "a study published on @"."""
    if names_another_text(before) or "©" in before[-12:]:
        return False
    if not any(character.isalnum() for character in before):
        return True
    set_apart = _pattern(rf"(?:[#|·•/(,.。–—-]|{_TIME}) ?$").search(before)
    return line_length <= SHORT_LINE and bool(set_apart or not label[0].islower())


def _ends_statement(gap: str) -> bool:
    return bool(_pattern(f"{_SENTENCE_END}|[|]|{words.ENDING}|{words.LAW}").search(gap))


@cache
def _sentence_pattern(vocabulary: Vocabulary, role: DateRole) -> re.Pattern[str]:
    subject = vocabulary.subject.replace(
        "{noun}", f"(?P<noun>{vocabulary.document}|{vocabulary.page})"
    )
    aside = r"(?: ?\([^()@]{1,60}\))?"
    # "... were updated on # and take effect on @"
    earlier = r"(?:[^.@#]{1,40}# ?,? ?(?:and|und|et|y|并|並)? ?|(?:is|are) \w+ and )?"
    return _pattern(
        rf"(?<!{_NOT_HAN})(?P<subject>{subject}){aside} ?{earlier}(?:{vocabulary.predicates[role]})"
    )


@cache
def _label_pattern(vocabulary: Vocabulary, role: DateRole) -> re.Pattern[str]:
    between = rf"(?:[ :|,.–—-]|\b(?:{vocabulary.on}|the|{words.WEEKDAY})\b|{_TIME}){{0,12}}"
    return _pattern(rf"(?<!{_NOT_HAN})(?:{vocabulary.labels[role]}){between}@")


@cache
def _byline_pattern(vocabulary: Vocabulary) -> re.Pattern[str]:
    by = rf"(?:{vocabulary.by})\b:? ?"
    name = r"[^@#]{2,60}?"
    end = rf"[ ,|·•/–—-]*(?:$|(?:at |um |à )?{_TIME}|[|·•/–—-]|\d|in |{by})"
    return _pattern(rf"{by}{name}@{end}|(?:(?:{words.WEEKDAY})\W+)?@[ ,|·•/–—-]+{by}\w")


@cache
def _any_label() -> str:
    return "|".join(label for v in VOCABULARIES for label in v.labels.values())


@cache
def _pattern(source: str) -> re.Pattern[str]:
    """Compiled on first use: most commands read no page."""
    return re.compile(source, re.IGNORECASE)
