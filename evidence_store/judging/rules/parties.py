"""A claim about a party or product that the page never names.

One vendor's "We may sell your data" says nothing of another. No dictionary tells a name from a
word, since many names are words. Grammar does: only names and mass nouns stand bare as a subject.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

from evidence_store.anchoring.document import Document
from evidence_store.language.boundaries import opens_sentences
from evidence_store.language.patterns import deferred
from evidence_store.language.stemming import common_terms, terms
from evidence_store.language.tokens import clean
from evidence_store.language.values import values
from evidence_store.models.passages import Mismatch, MismatchKind

_WORD = r"[\p{L}\d]++(?:[.&-][\p{L}\d]++)*+"
_CAPITALISED = rf"(?=\p{{Ll}}*+\p{{Lu}}){_WORD}"
_RUN = deferred(rf"(?<![\w.&'’-])(?:^{_WORD}|{_CAPITALISED})(?: {_CAPITALISED})*+")
_LOWER_CASE = deferred(
    r"(?<=(?:,|\b(?i:under|per|by|to|on|in|that|if|when|says)) )\p{Ll}{3,}+"
    r"(?=['’]s (?:terms|polic|privacy|rules|app|web|service|plan|price))"
    r"|(?<=, )\p{Ll}{3,}+(?= (?:may|can|will) )"
)
# What follows a subject that acts. "May be" and "is" also follow things, so they need more.
_ACTS = deferred(
    r"""(?x) ['’]s\ | \ (?:(?:\w+ly|also|never|always|still)\ )?
    (?: (?:may|might|can|cannot|can['’]t|could|will|won['’]t|would|must|shall|should)
        (?:\ not)?+ \ (?!(?:\w+ly\ )?(?:be|take|last|occur|happen|vary|cost|apply|result|lead)\b)
      | (?:does|did|doesn['’]t|didn['’]t|has|had)\b (?!\ (?:to\ be|been))
      | (?:is|was|isn['’]t)\ (?:not\ )?
        (?:an?|liable|responsible|based|owned|operated
          |(?:allowed|free|required|obliged|entitled)\ to)\b
      | (?!(?:is|was|as|takes|lasts|costs|means|counts)\b) [a-z]++(?<=[^su]s)
        \ (?:the|an?|your?|its|their|all|any|no|every|each|whether
            |users|customers|members|personal|[$€£]?\d+)\b
      | (?:say|keep|sell|share|collect|store|retain|delete|offer|give|let|allow|require|use|own
          |accept|provide|support|charge|refund|ship|encrypt|ban|prohibit|promise|pay|train)s
        \ (?!(?:are|were|have|can|may|must|will|do|of|from)\b)
    )"""
)
_ORDINARY = deferred(
    r"""(?x)
      \w{3,}(?:ing|[ts]ion|ment|[ae]nce|ity|ship|ness|ery|acy|age|ware|ism|ure|ally|ive|able|ous)s?
    | \w+ying | (?:log|sign|check|opt|set|back|pay|pick)-?(?:in|out|up|on|off)s? | wi-?fi
    | (?:some|any|every|no)(?:one|body|thing)? | (?:what|who|when|which|how)(?:ever)?
    | all|each|both|either|neither|none|one|other|another|most|many|much|more|only|here|today|let
    | (?:people|children|staff|data|content|support|access|use|spam|e?-?mail|cash|money|tax|credit
      |interest|law|consent|notice|help|abuse|fraud|misuse|theft|traffic|time|downtime|uptime
      |water|food|power|work|research|history|revenue|income|profit|growth|part|party|partie
      |customer|user|member|client|buyer|seller|vendor|provider|company|owner|recipient|employee
      |service|term|policy|account|plan|product|site|website|app|internet|web|confidential|section
      |article|act|contract|general|free|basic|standard|premium|personal|privacy|state|union|city
      |north|south|east|west|united|kingdom|republic|president|god|english|christmas|earth)s?
    | (?:mon|tues|wednes|thurs|fri|satur|sun)days?
    | january|february|march|april|may|june|july|august|(?:septem|octo|novem|decem)ber
    | french|dutch|swiss|british|britons?|danish|danes?|irish|polish|spanish|greeks?|thai|welsh
    | scottish|finnish|usa?|uk|eu|eea|u\.s|u\.k|england|scotland|wales|california\w*
    """
)
_USERS = deferred(r" (?:users|customers|members|subscribers) ")
_OF_USERS = deferred(
    r"(?i)\w+(?:ed|al|ic|[ae]nt|ar|ly|ss|er|ate|ile|ign|-\w+)|new|old|young|paid|pro|plus|team"
    r"|trial|guest|adult|teen|minor|home|online|enterprise|desktop|beta|few|several|certain|such"
)
_PEOPLE = deferred(r"(?:i?ans?|ese|ish|is?|ic|e?s)$")
_WE = deferred(r"(?i)\b(?:we|our|us)\b")
_GERMAN = deferred(r"\b(?:der|das|des|dem|und|ist|wird|werden|nicht|für|mit|eine?[mnrs]?)\b")


class _Name(NamedTuple):
    words: list[str]
    """Those that are no ordinary words."""
    initials: str
    is_subject: bool


def other_party(
    claim: str, page: Document, context: str, host: str, issuer: str | None
) -> Iterator[Mismatch]:
    """The claim's subject is a name that the page lacks, or the page lacks all its names."""
    if is_german(claim):
        return
    found = list(_names(claim))
    others = (name for name in found if not all(word in (issuer or "") for word in name.words))
    unknown = [name for name in others if not _is_named(name, with_title(page), context, host)]
    for name in unknown:
        if name.is_subject or len(unknown) == len(found):
            message = f"the claim is about {' '.join(name.words)}, which the page never names"
            yield Mismatch(kind=MismatchKind.SCOPE, message=message)
            return


def with_title(page: Document) -> str:
    return f"{page.text.title or ''}\n{page.whole}"


def names_party(party: str, text: str, host: str, issuer: str | None) -> bool:
    """Whether a page is that party's own, or this text of it has the name."""
    name = _Name([party.replace(" ", "")], party[0], is_subject=True)
    return party in (issuer or "") or _is_named(name, text, "we", host)


def is_german(text: str) -> bool:
    """There every noun has a capital, so a synonym looks like another name."""
    return bool(_GERMAN.search(text))


def _names(claim: str) -> Iterator[_Name]:
    for value in values(claim := clean(claim)):
        if value.unit:  # such as "30 degrees Celsius"
            claim = claim.replace(value.raw, "0")
    claim = claim.lstrip("\"'“‘( ")
    for run in [*_RUN.finditer(claim), *_LOWER_CASE.finditer(claim)]:
        before, words = claim[: run.start()], run[0].split()
        is_first = not before or bool(re.search(r"[.!?:|\"“] ?$", before))
        if is_first and len(words) > 1 and opens_sentences(words[0]):  # "Once Lex has"
            words, is_first = words[1:], False
        has_users = _USERS.match(claim, run.end()) and not _OF_USERS.fullmatch(run[0])
        acts = bool(has_users or _ACTS.match(claim, run.end()))
        if is_first and not _is_marked(words[0]) and (len(words) > 1 or not acts):
            # Its capital shows nothing. It may still begin a name, as in "Lex Premium".
            words = words if len(words) > 1 and acts else words[1:]
        elif is_first and re.fullmatch(r"\w+[^su]s", words[0]) and not _is_marked(words[0]):
            continue
        is_subject = acts and (is_first or before.endswith(", "))
        words = [word for word in words if not is_ordinary(word, acts=is_subject)]
        if words and not (before.endswith((" in ", "In ")) and not acts):
            initials = "".join(word[0] for word in run[0].split()).upper()
            yield _Name(words, initials, is_subject and len(words) == len(run[0].split()))


def _is_marked(word: str) -> bool:
    """Spelled as only a name is, such as xAI and GitHub."""
    return any(a.islower() and b.isupper() for a, b in pairwise(word))


def is_ordinary(word: str, *, acts: bool) -> bool:
    head, lower = word.partition("-")[0], word.lower()
    if (
        word[0].isdecimal()
        or (re.search(r"-\d", word) and not acts)
        or len(head) < 2
        or set(terms(head)) <= common_terms()
    ):
        return True
    if head.removesuffix("s").isupper() and not acts and len(head) < 5:  # such as VAT and URLs
        return True
    is_word = _ORDINARY.fullmatch(lower) or _ORDINARY.fullmatch(head.lower())
    return is_place(head) or (bool(is_word) and not _is_marked(word))


def is_place(word: str) -> bool:
    """Or its people."""
    stem = _PEOPLE.sub("", lower := word.lower())
    return lower in _places() or (
        stem != lower and len(stem) > 2 and any(p.startswith(stem[:4]) for p in _places())
    )


@cache
def _places() -> frozenset[str]:
    """The words in the names of countries and continents."""
    table = (files("tzdata.zoneinfo") / "iso3166.tab").read_text(encoding="utf-8")
    countries = " ".join(line[3:] for line in table.split("\n") if not line.startswith("#"))
    return frozenset(re.findall(r"\w{4,}", f"{countries} Europe Asia Africa America".lower()))


def _is_named(name: _Name, whole: str, context: str, host: str) -> bool:
    labels = [_letters(label) for label in (*host.split(".")[:-1], host.removeprefix("www."))]
    words, initials, _ = name
    if len(initials) > 1 and (
        initials in re.findall(r"\b[A-Z]+\b", whole) or initials.lower() in labels
    ):
        return True
    for word in words:
        letters = _letters(word)
        if any(label.startswith(letters) or label.endswith(letters) for label in labels):
            return True
        if any(len(label) > 3 and letters.startswith(label) for label in labels):
            return True
        if word.isupper() and re.search(r"\w+ (?:of |and )?".join(map(re.escape, word)), whole):
            return True
        # In "you may not replicate", a page that speaks as "we" does not name Replicate.
        is_loose = not word.istitle() or not _WE.search(context)
        pattern = _spellings(word)
        if re.search(pattern, _unaccented(context)) or any(
            is_loose or not found[0].islower() for found in re.finditer(pattern, _unaccented(whole))
        ):
            return True
    return False


def _spellings(word: str) -> str:
    """Matches the word in any case, with spaces or marks inside, or with another ending."""
    letters = _letters(word.partition("-")[0] if word.istitle() else word)
    stem, ending = (letters[:-2], "") if len(letters) > 6 else (letters, r"(?:s|\d+)?(?![a-z])")
    return rf"(?i)(?<![a-z]){'[ .&-]?'.join(map(re.escape, stem))}{ending}"


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, _unaccented(text).lower()))


def _unaccented(text: str) -> str:
    return (
        text
        if text.isascii()
        else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    )
