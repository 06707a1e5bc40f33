"""Whether a scope's values, such as `PutObject`, are named in a passage's context."""

import unicodedata
from collections.abc import Mapping

import regex

from evidence_store.language.patterns import deferred
from evidence_store.language.tokens import UNSPACED, clean

_LETTERS = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+"
# A name goes on through hyphens and version numbers: gpt-4 is not gpt-4-turbo, nor gpt-4.1.
_NAME = deferred(
    rf"(?:[vV](?=\d))?({_LETTERS}(?:(?:[-_]|\.(?=\d)){_LETTERS})*[+#]*|[{UNSPACED}])",
    regex.VERSION1,
)


def names(text: str) -> str:
    """The names in a text, in lower case and between spaces, so that SQL can use `contains`."""
    found = _NAME.findall(unicodedata.normalize("NFKC", clean(text)))
    return f" {' '.join(found).lower()} "


def in_scope(context: str, scope: Mapping[str, str]) -> bool:
    named = names(context) if scope else ""
    return all(names(value) in named for value in scope.values())
