"""Telling English words that state something from a title, with no dictionary of verbs.

"Kestrel ships to Alaska" and "Recent changes to prices" have one shape. So where grammar does not
settle it, a page does: it shows which words it uses as verbs, and with what.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from evidence_store.judging.remarks import is_remark, is_talk
from evidence_store.language.negation import negations
from evidence_store.language.stemming import terms
from evidence_store.language.values import values

Phrase = tuple[str, str, str]
"""A verb's stem, its preposition if it has one, and the stem of a word that follows."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_AUXILIARIES = _set("""
    is are was were has have had do does did can cannot could will would may might must shall should
    isn't aren't wasn't weren't hasn't haven't don't doesn't didn't can't couldn't won't wouldn't
""")
_SUBJECTS = _set("we you they it he she")
_OBJECTS = _set("a an the no nothing all any every your its their our us them")
_RELATIVES = _set("what why how when where who which whether if that while unless")
_PREPOSITIONS = _set("""
    of to for in on at by with from about as per vs within after before under over without between
    across during against into through throughout outside inside around near beyond among via upon
    above behind like except despite versus since until toward towards than
""")
_JOINERS = _PREPOSITIONS | _set("and or but")
_SMALL = _AUXILIARIES | _SUBJECTS | _OBJECTS | _RELATIVES | _JOINERS | {"not", "i"}
_BEFORE_A_VERB = _SUBJECTS | _set("not never cannot can will may must don't doesn't won't can't")
_WORD = re.compile(r"\w+(?:['.,-]\w+)*")
_SHORT_IS = re.compile(r"\b(it|there|that|here|what|\w+thing)'s\b")
_ASKS = re.compile(r"^\W*(?:what|why|how|when|where|who|which)\b|\?", re.IGNORECASE)
_VERB = re.compile(r"\w (?:is|are|was|were|has|have|can|cannot|will|must|costs?|takes?) \S")
_ENDS_IN_S = re.compile(r"[^\Wsu]s$")
_BETWEEN = re.compile(r"[,;:.!] |[()—–|]| - ")
_TELLS = re.compile(r"(?i)^\W*(?:did|do) you know(?: that)?")
_YES_OR_NO = re.compile(r"(?i)^\W*(?:yes|no)[,:!] |: (?:yes|no)\W*$")
# What follows these is stated, as in "I confirmed that" and "Why", but not "Here are fees that".
_FRAME = re.compile(r"^(?:(?:here|i|note)\b.*?(?<!s) that|(?:here is )?why(?! not)) ")
_SPEAKER = re.compile(r"^(?:(?:and|but|so) )?(?:here|below|i|this is what)\b")
_POINTER = re.compile(r"(?:\w+ed )?(?:as follows|below)|here|these|this|(?:\w+ )?the following")
_LONGEST_TITLE = 7
_REACH = 3
"""How many words after a title's verb are compared with the page's."""


def plainly_states(words: str) -> bool:
    """Whether a heading or a link's words say something, and are not just a title."""
    if not _VERB.search(words) or _ASKS.search(words):
        return False
    return words.endswith(".") or any(not value.weak for value in values(words))


def states(text: str) -> bool:
    """Grammar alone shows a subject, a verb, and something said."""
    return bool(_YES_OR_NO.search(text)) or any(map(_states, stating(text)))


def may_state(text: str) -> bool:
    """One of its words could be a verb, between a subject and something more."""
    return any(any(_verbs(words)) for words in stating(text))


def denials(text: str) -> Iterator[str]:
    """Clauses such as "No refunds", which need no verb to say something."""
    for words in stating(text):
        if len(words) > 1 and (words[0] in ("no", "not") or "never" in words):
            yield " ".join(words)


def phrases_in_title(text: str) -> set[Phrase]:
    """All that it may have. In "Data shared with others", a participle only describes the noun."""
    return {
        phrase
        for words in stating(text)
        for at in _verbs(words)
        if not (words[at].endswith("ed") and words[at + 1] in _PREPOSITIONS)
        for phrase in _phrases(words, at, _REACH)
    }


def phrases_in_prose(sentences: Iterable[str]) -> set[Phrase]:
    """Only those whose verb is surely one: by the word before it, or as its sentence's first."""
    found = set[Phrase]()
    for sentence in sentences:
        words = _words(sentence)
        verbs = [at for at in range(1, len(words) - 1) if words[at - 1] in _BEFORE_A_VERB]
        if sentence.endswith(".") and _AUXILIARIES.isdisjoint(words):
            verbs += [at for at in _verbs(words) if _is_inflected(words[at])][:1]
        found.update(phrase for at in verbs for phrase in _phrases(words, at, len(words)))
    return found


def subject(sentence: str) -> str | None:
    """Its first words, if they are plainly what it is about."""
    words = _words(sentence)
    verbs = [*_verbs(words), *(at for at, word in enumerate(words) if word in _AUXILIARIES)]
    count = min(verbs, default=0)
    found = " ".join(sentence.split()[:count])
    is_plain = (_SMALL - {"the", "of"}).isdisjoint(words[:count]) and not _BETWEEN.search(
        f"{found} "
    )
    is_pointer = words[:1] in (["this"], ["these"], ["there"], ["here"])
    return found if 0 < count <= _LONGEST_TITLE and is_plain and not is_pointer else None


def is_small(word: str) -> bool:
    """A word of grammar, which names nothing."""
    return word.lower() in _SMALL


def _states(words: list[str]) -> bool:
    for at, word in enumerate(words[1:-1], 1):
        # In "Things you can do" and "Fees that are due", the verb only describes the noun.
        if word in _RELATIVES or (word in {"i", *_SUBJECTS} and words[at - 1] not in _SMALL):
            break
        is_month = word == "may" and (words[at - 1] in _SMALL or words[at + 1].isdigit())
        if word in _AUXILIARIES and not is_month:
            return _says_more(words, at)
    if len(words) > 2 and words[0].partition("'")[0] in _SUBJECTS - {"it"}:
        return True
    return any(_has_an_object(words, at) and _says_more(words, at) for at in _verbs(words))


def _has_an_object(words: list[str], verb: int) -> bool:
    """A long title hangs on prepositions. So there, any other word may begin an object."""
    if words[verb + 1] in _OBJECTS:
        return True
    is_long = len(words) > _LONGEST_TITLE and not words[verb + 1].endswith("ing")
    return is_long and _PREPOSITIONS.isdisjoint(words[: verb + 2])


def _says_more(words: list[str], verb: int) -> bool:
    """Than "are as follows". A denial would reverse the list that it leads to."""
    return not _POINTER.fullmatch(" ".join(words[verb + 1 :])) or bool(negations(" ".join(words)))


def stating(text: str) -> Iterator[list[str]]:
    """The words of those clauses that neither ask nor are about the conversation."""
    told = _TELLS.sub("", text).rstrip()
    clauses = [each for each in _BETWEEN.split(told) if _words(each)]
    if not _TELLS.match(text) and told.endswith(("?", "？")):
        # What comes before the question itself is stated: "Delivery is free, so why wait?"
        asking = _AUXILIARIES | _RELATIVES
        clauses = list(takewhile(lambda each: _words(each)[0] not in asking, clauses[:-1]))
    for clause in clauses:
        said = _FRAME.sub("", " ".join(_words(clause)))
        words = said.split()
        if words[0] in _RELATIVES or _SPEAKER.match(said) or is_remark(clause):
            continue
        if not (told.endswith(":") and is_talk(words)):
            yield words


def _words(text: str) -> list[str]:
    return _WORD.findall(_SHORT_IS.sub(r"\1 is", text.lower().replace("’", "'")))


def _verbs(words: list[str]) -> Iterator[int]:
    """The places of words that could agree with a subject before them, and have more after."""
    for at, word in enumerate(words[1:-1], 1):
        before = words[at - 1]
        if word in _SMALL or before in _SMALL - _SUBJECTS or words[at + 1] in ("and", "or", "of"):
            continue
        follows_a_plural = _ENDS_IN_S.search(before) and not word.endswith("ing")
        if _is_inflected(word) or follows_a_plural:
            yield at


def _is_inflected(word: str) -> bool:
    return bool(_ENDS_IN_S.search(word)) or (len(word) > 3 and word.endswith("ed"))


def _phrases(words: list[str], verb: int, reach: int) -> Iterator[Phrase]:
    after = words[verb + 1 :]
    stem, preposition = " ".join(terms(words[verb])), after[0] * (after[0] in _PREPOSITIONS)
    for following in terms(" ".join(word for word in after if word not in _SMALL))[:reach]:
        yield stem, preposition, following
