"""The vocabularies as compiled patterns, and the checks that try every language."""

import re
from functools import cache

from evidence_store.language.written_dates import MONTHS
from evidence_store.models.dates import DateRole
from evidence_store.reading.dates.vocabulary import LAW, OTHER_VERSION, VOCABULARIES

# Like `\b`, but Chinese is written without spaces.
WORD_START = r"(?<![^\W\u3400-\u9fff])"
WORD_END = r"(?![^\W\u3400-\u9fff])"

SENTENCE_END = r"[.!?](?: |$)|[。;]"
TIME = r"(?:(?:at|um|à) )?\d\d?[:.h]\d\d(?::\d\d)?(?: ?(?:[ap]\.?m\.?|uhr))?(?: (?-i:[A-Z]{2,4}))?"

ANY_LABEL = "|".join(label for v in VOCABULARIES for label in v.labels.values())
ANY_REVISION = "|".join(v.labels[DateRole.MODIFIED] for v in VOCABULARIES)
ANY_DOCUMENT = "|".join(v.document for v in VOCABULARIES)
ANY_BY = "|".join(v.by for v in VOCABULARIES)
_ANY_ON = "|".join(v.on for v in VOCABULARIES)

_ANY_MONTH = "|".join(MONTHS)

_LONGEST_LABEL = 60


@cache
def pattern(source: str) -> re.Pattern[str]:
    """Compiled on first use, since most pages need only a few."""
    return re.compile(source, re.IGNORECASE)


def is_label(text: str) -> bool:
    """Whether the text is a date's label and nothing else, like a table's header cell."""
    label = rf"\W*(?:{ANY_LABEL})(?: ?\b(?:{_ANY_ON}))*\W*"
    return len(text) <= _LONGEST_LABEL and bool(pattern(label).fullmatch(text))


def unglued(text: str) -> str:
    """With the spaces that inline elements lack, as in "TermsLast updatedMay 5, 2025"."""
    text = pattern(rf"(?-i:(?<=[a-z\d])(?=[A-Z]))(?=(?:{ANY_LABEL}))").sub(" ", text)
    glued = rf"\b(?:{ANY_LABEL})(?: ?(?:{_ANY_ON}))?(?<=[a-z])(?=\d|(?:{_ANY_MONTH})\.? ?\d)"
    return pattern(glued).sub(r"\g<0> ", text)


def document_nouns(text: str) -> set[str]:
    """The words in the text, such as "terms" or "policy", that name a kind of document."""
    return set(pattern(rf"{WORD_START}(?:{ANY_DOCUMENT}){WORD_END}").findall(text.lower()))


def names_another_text(text: str) -> bool:
    """Whether the text speaks of a law, or of an earlier or later version."""
    return bool(pattern(f"{LAW}|{OTHER_VERSION}").search(text))
