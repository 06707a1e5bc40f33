"""The few rules that are nearly always right, and that no judge can overrule."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from evidence_store.judging.rules.mismatches import objections
from evidence_store.models.passages import Mismatch, MismatchKind
from evidence_store.passages.document import Document
from evidence_store.passages.locating import Parts

_ELSEWHERE = {MismatchKind.SCOPE, MismatchKind.ROW, MismatchKind.HIDDEN}


def vetoes(claim: str, page: Document, parts: Parts, url: str) -> list[Mismatch]:
    """Why these passages cannot support the claim."""
    found = objections(claim, page, parts, urlsplit(url).hostname or "")
    return [mismatch for mismatch in found if mismatch.kind in _ELSEWHERE]


def is_about_the_claim(found: Iterable[Mismatch]) -> bool:
    """False for a passage that cannot contradict the claim either, such as another row."""
    return all(mismatch.kind not in _ELSEWHERE for mismatch in found)
