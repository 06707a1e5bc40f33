"""Telling English words that state something from a title, with no dictionary of verbs.

"Kestrel ships to Alaska" and "Recent changes to prices" have one shape. So where grammar does not
settle it, a page does: it shows which words it uses as verbs, and with what.
"""

import re
from collections.abc import Iterable, Iterator

from evidence_store.judging.remarks import is_remark
from evidence_store.language.stemming import terms


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_AUXILIARIES = _set("""
    is are was were has have had do does did can cannot could will would may might must shall should
    isn't aren't wasn't weren't hasn't haven't don't doesn't didn't can't couldn't won't wouldn't
""")
_SUBJECTS = _set("we you they it he she")
_OBJECTS = _set("a an the no all any every your its their our you us them")
_RELATIVES = _set("what why how when where who which whether if that")
_JOINERS = _set("and or but of to for in on at by with from about as per vs within after before")
_SMALL = _AUXILIARIES | _SUBJECTS | _OBJECTS | _RELATIVES | _JOINERS | {"not", "i"}
_BEFORE_A_VERB = _SUBJECTS | _set("not never cannot can will may must don't doesn't won't can't")
_WORD = re.compile(r"\w+(?:['.,-]\w+)*")
_BETWEEN = re.compile(r"[,;:.!] |[()—–|]| - ")
_TELLS = re.compile(r"(?i)^\W*(?:did|do) you know(?: that)?")
# What only points at the text that follows.
_POINTS = re.compile(
    r"^(?:(?:and|but|so) )?(?:here|below|i)\b|\b(?:as follows|(?:is|are) (?:below|here)|following)$"
    r"|\bthe following\b"
)


def states(text: str) -> bool:
    """Grammar alone shows a subject, a verb, and something said."""
    for words in _clauses(text):
        if _POINTS.search(" ".join(words)):
            continue
        if len(words) > 2 and words[0].partition("'")[0] in _SUBJECTS and words[0] != "it":
            return True
        for at, word in enumerate(words[1:-1], 1):
            # In "Things you can do" and "Fees that are due", the verb only describes the noun.
            if word in _RELATIVES or (word in {"i", *_SUBJECTS} and words[at - 1] not in _SMALL):
                break
            is_month = word == "may" and (words[at - 1] in _SMALL or words[at + 1].isdigit())
            if word in _AUXILIARIES and not is_month:
                return True
        if any(after[0] in _OBJECTS - {"you"} for _, after in _verbs(words)):
            return True
    return False


def may_state(text: str) -> bool:
    """One of its words could be a verb, between a subject and something more."""
    return any(any(_verbs(words)) for words in _clauses(text))


def retells(text: str, sentences: Iterable[str]) -> bool:
    """It has a verb of one of these sentences, and then a word that follows the verb there."""
    said = [
        (terms(verb), _stems(after)) for words in _clauses(text) for verb, after in _verbs(words)
    ]
    for sentence in sentences if said else ():
        words = _words(sentence)
        after_markers = (
            (word, words[at + 1 :])
            for at, word in enumerate(words[1:], 1)
            if words[at - 1] in _BEFORE_A_VERB
        )
        for verb, after in (*after_markers, *_verbs(words)):
            stem = terms(verb)
            if any(stem == ours and rest & _stems(after) for ours, rest in said):
                return True
    return False


def _clauses(text: str) -> Iterator[list[str]]:
    """Those that neither ask nor are about the conversation."""
    told = _TELLS.sub("", text)
    if told == text and text.rstrip().endswith(("?", "？")):
        return
    for clause in _BETWEEN.split(told):
        words = _words(clause)
        if words and words[0] not in _RELATIVES and not is_remark(clause):
            yield words


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("’", "'"))


def _verbs(words: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each word with a verb's ending and place, and the words after it."""
    for at, word in enumerate(words[1:-1], 1):
        follows_a_subject = words[at - 1] not in _SMALL - _SUBJECTS
        is_inflected = word not in _SMALL and re.search(r"[^\Wsu]s$|\w\wed$", word)
        if follows_a_subject and is_inflected and words[at + 1] not in ("and", "or", "of"):
            yield word, words[at + 1 :]


def _stems(words: list[str]) -> set[str]:
    return set(terms(" ".join(word for word in words if word not in _SMALL)))
