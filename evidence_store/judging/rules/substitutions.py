"""A name or a word of the claim, where the page has another in its place."""

from collections.abc import Iterator

import regex
from rapidfuzz import fuzz, process

from evidence_store.judging.rules.parties import is_german
from evidence_store.language.numbers import ORDINALS
from evidence_store.language.patterns import deferred
from evidence_store.models.passages import Mismatch, MismatchKind

_WORD = deferred(r"[\p{L}\p{M}]+(?:-[\p{L}\p{M}]+)*|\d+")
_ARTICLES = frozenset(("a", "an", "the", "s"))
# Out of 100. At this, one word is another's inflection or misspelling.
_SAME_WORD = 80
_OPPOSITES = """
    increase/increased/increases/rose/raised decrease/decreased/decreases/fell/reduced/lowered
    minimum/min maximum/max; required/mandatory optional; enabled/enables disabled/disables
    included/includes excluded/excludes; added removed; first last; earliest latest
    positive/favorable/favourable negative/unfavorable/unfavourable/mixed; best worst; most least
    highest/largest/biggest lowest/smallest; higher/larger lower/smaller
    older/oldest younger/youngest; won/wins lost/loses; success/successful failure/failed
    public private; free paid; true false
    accepted/approved/allowed rejected/refused/denied; synchronous asynchronous; inside outside
    north/northern south/southern; east/eastern west/western
"""
_PAIRS = [
    [set(side.split("/")) for side in pair.split()]
    for pair in regex.split(r"[;\n]", _OPPOSITES.strip())
]


def in_place(claim: str, said: str, context: str, elsewhere: str) -> Iterator[Mismatch]:
    """Between the same two words: opposites, and names not found `elsewhere`."""
    ours, theirs = _words(claim.lower()), _words(said.lower())
    for one, other in _opposites(set(ours), set(_words(context.lower()))):
        if _places(ours, one) & _places(theirs, other):
            yield _mismatch(one, other)
    if is_german(said):
        return
    rivals = {(before, after): name for name, before, after in _names(_words(said), set(ours))}
    for name, *place in _names(_words(claim), set(_words(context.lower()))):
        rival = rivals.get((place[0], place[1]))
        if rival and name.split()[0].lower() not in elsewhere.lower():
            yield _mismatch(name, rival)


def _opposites(claimed: set[str], available: set[str]) -> Iterator[tuple[str, str]]:
    for pair in _PAIRS:
        for one, other in (pair, pair[::-1]):
            if one & claimed and other & available and not (one & available or other & claimed):
                yield min(one & claimed), min(other & available)


def _places(words: list[str], word: str) -> set[tuple[str, str]]:
    padded = ["", *words, ""]
    return {(padded[at], padded[at + 2]) for at, each in enumerate(words) if each == word}


def _words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text) if word.lower() not in _ARTICLES]


def _names(words: list[str], known: set[str]) -> Iterator[tuple[str, str, str]]:
    """Each name or ordinal that the other side lacks, with the words around it.

    The first word is left out: it is capitalised anyway, and is often the page's unnamed subject.
    """
    start = None
    for at, word in enumerate([*words, ""]):
        if (word[:1].isupper() or word in ORDINALS) and not _is_among(word.lower(), known):
            start = at if start is None else start
        elif start is not None:
            if start:
                yield " ".join(words[start:at]), words[start - 1].lower(), word.lower()
            start = None


def _is_among(word: str, known: set[str]) -> bool:
    return (
        word in known
        or len(word) < 3
        or any(other.startswith(word[:5]) or word in other.split("-") for other in known)
        or process.extractOne(word, known, scorer=fuzz.ratio, score_cutoff=_SAME_WORD) is not None
    )


def _mismatch(ours: str, theirs: str) -> Mismatch:
    message = f"the claim says {ours}, the page says {theirs}"
    return Mismatch(kind=MismatchKind.WORD, message=message)
