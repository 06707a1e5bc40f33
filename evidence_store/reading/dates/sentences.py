"""Read a sentence in which a document speaks of itself: "These terms take effect on @"."""

import re
from collections.abc import Iterator
from functools import cache

from evidence_store.models.dates import DateRole
from evidence_store.reading.dates.patterns import (
    SENTENCE_END,
    WORD_START,
    document_nouns,
    is_label,
    names_another_text,
    pattern,
)
from evidence_store.reading.dates.statements import Phrase
from evidence_store.reading.dates.vocabulary import (
    ANNEX,
    NEW,
    RESERVATION,
    VOCABULARIES,
    Vocabulary,
)

_ASIDE = r"(?: ?\([^()@]{1,60}\))?"  # (the "Terms")
_FIRST_CLAUSE = r"(?:[^.@#]{1,40}# ?,? ?(?:and|und|et|y|并|並)? ?)?"  # were updated on # and


def read_sentence(window: str, names: str) -> Iterator[Phrase]:
    for vocabulary in VOCABULARIES:
        for role, form in _forms(vocabulary):
            match = form.search(window)
            if not match or not _is_this_document(match, role, names):
                continue
            opening = pattern(SENTENCE_END).split(window[: match.start()])[-1]
            if names_another_text(opening) or pattern('["“„«]').search(opening):
                continue
            # Words before the subject set a condition: "If you live in Spain, these terms ..."
            qualified = any(map(str.isalpha, opening)) and not is_label(opening)
            if role is DateRole.EFFECTIVE and pattern(RESERVATION).match(window, match.end()):
                qualified = True
            yield Phrase(role, "sentence", vocabulary.language, qualified)


def _is_this_document(match: re.Match[str], role: DateRole, names: str) -> bool:
    subject = match.groupdict().get("subject") or ""
    if names_another_text(subject):
        return False
    if pattern(ANNEX).search(subject) and not pattern(ANNEX).search(names):
        return False
    if match.groupdict().get("weak"):
        # "Our new terms" is how the old terms announce their successor.
        return match["noun"].lower() in names.lower() and not pattern(NEW).search(subject)
    # In a news story, "this policy" is the one that the story is about.
    return role is not DateRole.EFFECTIVE or bool(document_nouns(names))


@cache
def _forms(vocabulary: Vocabulary) -> list[tuple[DateRole, re.Pattern[str]]]:
    noun = f"(?P<noun>{vocabulary.document}|{vocabulary.page})"
    subject = f"(?P<subject>{vocabulary.subject.replace('{noun}', noun)}){_ASIDE}"
    forms = [
        (role, rf"{subject} ?{_FIRST_CLAUSE}(?:{predicate})")
        for role, predicate in vocabulary.predicates.items()
    ]
    forms += [(DateRole.EFFECTIVE, f.replace("{subject}", subject)) for f in vocabulary.inverted]
    return [(role, pattern(WORD_START + form)) for role, form in forms]
