"""Whether a text says "not", and of what. These are word lists: they raise doubt, never support."""

from collections import defaultdict
from functools import lru_cache

import regex

from evidence_store.language.patterns import deferred
from evidence_store.language.tokens import fold

_IDIOM = deferred(
    r"\b(?:not (?:limited to|only)|without (?:limitation|limiting)|(?<=whether )or not|no \. (?=\d)"
    r"|nicht nur|non seulement|no s[oó]lo)|不 [仅但同断过]|非 [常洲]|未 来|无 [论线]|不 限 于"
)
_CONTRACTION = deferred(r"\b(?:can ' t|cannot|won ' t)\b|n ' t\b")
_DISOWNED = deferred(r"\b(?:false|untrue|incorrect|wrong|myth|misconception) that\b")
_NEGATION = deferred(
    "not|no|never|none|nor|neither|without|nothing|nobody|nowhere|non"
    "|nicht|nichts|kein(?:e[mnrs]?|esfalls)?|nie|niemals|niemand|ohne|weder"
    "|pas|jamais|aucune?|sans|ni|rien|nunca|jamás|sin|ningún|ningun[oa]|tampoco|nadie"
    "|não|niet|geen|не|нет|[不没沒无無未非勿禁]"
)
_JAPANESE = deferred("な い|ま せ ん")
# Words that deny on their own, so that "is prohibited" agrees with "is not allowed".
_DENIAL = deferred(
    "prohibit(?:s|ed)?|forbid(?:s|den)?|disallow(?:s|ed)?|unable|unavailable|unsupported"
    "|ineligible|impossible|nonrefundable|verboten|untersagt|interdite?s?|prohibid[oa]s?"
)
_NEGATIVE_PREFIX = deferred(
    r"(?:un(?!less|der|it|i[oqv])|non|dis(?=a[glp]))(?=\p{L}{4})"
    r"|i[lmnr](?=\p{L}{2,}(?:ble|lid|gal|rect|lete|ive|cure|ient)$)"
)
_PREFIXED = deferred(
    r"(?i)(?P<verb>\b(?:is|are|be|was|were|remains?) (?:\w+ly )?)?"
    r"\b(?:non[-‐‑]|no[-‐‑]|not[-‐‑]for[-‐‑])(?P<root>\p{L}+)(?P<more>,| and\b| \p{L}{5})?"
)
_NEW_CLAUSE = deferred("[,;.()]|but|and|if|unless|when|while|which|that|who|aber|mais|pero")
_ENDING = deferred(r"(?<=...)(?:ing|ed|es|e|s)$")
_FILLER = deferred(
    "an?|the|be|been|being|is|are|was|were|to|any|of|in|for|have|has|had|yet|longer|currently"
    "|always|also|ever|at|by|as|[-\"']"
)


def negations(text: str) -> list[str]:
    """The negating words of a text."""
    return [word for word in _words(text) if _denies(word)]


def without_prefixed(text: str, other: str) -> str:
    """Without words such as "non-exclusive", whose prefix denies nothing that the other text has.

    One that is all that a sentence says, as in "Fees are non-refundable", stays.
    """
    theirs = {word[:5] for word in _words(other)}

    def kept(word: "regex.Match[str]") -> str:
        is_shared = word["root"].lower()[:5] in theirs
        return word[0] if is_shared or (word["verb"] and not word["more"]) else word["more"] or ""

    return _PREFIXED.sub(kept, text)


def reversed_words(one: str, other: str) -> list[str]:
    """The words of `one` that it affirms where `other` only denies them, or the reverse."""
    ours, theirs = _polarities(one), _polarities(other)
    return [
        word
        for word in dict.fromkeys(_words(one))
        for stem in _stems(word)
        if stem in ours and stem in theirs and ours[stem].isdisjoint(theirs[stem])
    ]


@lru_cache(maxsize=1 << 14)
def _denies(word: str) -> bool:
    return bool(_NEGATION.fullmatch(word) or _DENIAL.fullmatch(word))


def _words(text: str) -> list[str]:
    folded = _DISOWNED.sub("not", _CONTRACTION.sub(" not", fold(text).lower()))
    return _JAPANESE.sub("不", _IDIOM.sub(" ", folded)).split()


def _polarities(text: str) -> dict[str, set[bool]]:
    """For each word's stem: whether it stands affirmed (True), denied (False) or both.

    A negation surely denies the next word, and may or may not reach the rest of its clause.
    """
    seen: dict[str, set[bool]] = defaultdict(set)
    now, later = {True}, {True}
    for word in _words(text):
        if _NEGATION.fullmatch(word):
            now, later = {False}, {True, False}
        elif _NEW_CLAUSE.fullmatch(word):
            now = later = {True}
        elif not _FILLER.fullmatch(word):
            if word.isalpha():
                stem, *unprefixed = _stems(word)
                seen[stem] |= now
                for root in unprefixed:
                    seen[root] |= {not affirmed for affirmed in now}
            now = later
    return seen


@lru_cache(maxsize=1 << 14)
def _stems(word: str) -> tuple[str, ...]:
    """The word's stem, then its stem without a prefix such as "un", if it has one."""
    forms = [word, word[match.end() :]] if (match := _NEGATIVE_PREFIX.match(word)) else [word]
    return tuple(_ENDING.sub("", form) for form in forms)
