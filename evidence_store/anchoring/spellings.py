"""A name may be spelled in several ways. A unit's symbol and an identifier in code may not."""

import re
from collections import Counter
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from evidence_store.language.units import Unit, unit_at

_WORD = re.compile(r"(?<![\w@-])-{0,2}[A-Za-z_]\w*(?:[.-][A-Za-z]\w*)*")
_CODE_BEFORE = re.compile(r"[`$<={]$|\w[(\[.:][\"']?$")
_CODE_AFTER = re.compile(r"[`>]|\[(?!\d+])|\((?!s\))| ?=|[\"']:|::")
_CAMEL = re.compile(r"[a-z][A-Z]")
_SHORTEST_MISSPELT = 7
_LONGEST_SYMBOL = 4
_METHODS = frozenset(("GET", "PUT", "POST", "PATCH", "DELETE", "HEAD", "OPTIONS"))
_MOST_PAIRS = 10_000


def spelled_alike(like: str, text: str) -> tuple[str, str]:
    """Both texts, with each name that they spell differently spelled as in the first."""
    ours, theirs = _only_in(text, like), _only_in(like, text)
    if len(ours) * len(theirs) > _MOST_PAIRS:
        return like, text
    for word in sorted(ours, key=len, reverse=True):
        if other := next((other for other in theirs if _is_one_name(word, other)), None):
            pattern = re.compile(rf"(?<![\w.-]){re.escape(word)}(?!\w)")
            text, like = pattern.sub(other, text), pattern.sub(other, like)
    return like, text


def changes_case_of_code(before: str, after: str) -> bool:
    """Whether a symbol or an identifier differs in case alone: Mb and MB, userId and userID."""
    old, new = (list(_WORD.finditer(text)) for text in (before, after))
    kept = {match[0] for match in old} & {match[0] for match in new}
    gone = {match[0].lower(): match for match in old if match[0] not in kept}
    for match in new:
        if match[0] not in kept and (was := gone.get(match[0].lower())):
            is_code = all(_is_code(each) for each in (was, match))
            if is_code or _are_other_units(was[0], match[0]) or _are_variables(was[0], match[0]):
                return True
    return False


def _only_in(text: str, other: str) -> list[str]:
    """The names that `text` has more often."""
    return list(Counter(_names(text)) - Counter(_names(other)))


def _names(text: str) -> Iterator[str]:
    """Each word outside code, and each two that may be one name: "Pay Pal"."""
    last = None
    for match in _WORD.finditer(text):
        if not _is_code(match):
            yield match[0]
            if last and text[last.end() : match.start()] == " " and last[0][0].isupper():
                yield f"{last[0]} {match[0]}"
            last = match


def _is_code(word: re.Match[str]) -> bool:
    text, start = word.string, word.start()
    return bool(
        "_" in word[0]
        or word[0].startswith("-")
        or _CODE_BEFORE.search(text[max(0, start - 3) : start])
        or _CODE_AFTER.match(text, word.end())
    )


def _is_one_name(one: str, other: str) -> bool:
    # Names start with a capital, or with one small letter, as iPhone does.
    if not any(word[:1].isupper() or word[1:2].isupper() for word in (one, other)):
        return False
    first, second = (re.sub(r"[ .-]", "", word).lower() for word in (one, other))
    if first == second:
        is_symbol = bool(_units(one) or _units(other)) and len(first) <= _LONGEST_SYMBOL
        return not is_symbol and not _METHODS & {one, other}
    if min(len(first), len(second)) < _SHORTEST_MISSPELT or not (first + second).isalpha():
        return False
    if (first[0], first[-1]) != (second[0], second[-1]) or "." in one + other:
        return False
    # One other letter may well make another identifier: AuthnRequest and AuthzRequest.
    is_slip = set(first) == set(second) or bool(_CAMEL.search(one)) != bool(_CAMEL.search(other))
    return is_slip and OSA.distance(first, second, score_cutoff=1) == 1


def _are_other_units(one: str, other: str) -> bool:
    """Single letters are too often an item's letter or a word."""
    units = _units(one), _units(other)
    return len(one) > 1 and all(units) and not set(units[0]) & set(units[1])


def _units(word: str) -> list[Unit]:
    units, _, end = unit_at(word, 0)
    return units if end == len(word) else []


def _are_variables(one: str, other: str) -> bool:
    return all(word[:2].islower() and _CAMEL.search(word) for word in (one, other))
