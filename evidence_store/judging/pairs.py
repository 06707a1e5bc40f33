"""What a judge is shown: a claim, and passages of one page in their context."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from evidence_store.passages.document import Document
from evidence_store.passages.locating import Parts
from evidence_store.passages.markdown import spellings


@dataclass(frozen=True)
class Pair:
    """It holds only text, so that equal pairs are judged once, in any version of a page."""

    claim: str
    host: str
    title: str | None
    passages: tuple[str, ...]

    @classmethod
    def of(cls, claim: str, url: str, page: Document, parts: Parts) -> "Pair":
        passages = tuple(dict.fromkeys(map(page.context, parts)))
        return cls(spellings(claim)[-1], urlsplit(url).hostname or "", page.text.title, passages)

    @property
    def evidence(self) -> str:
        """All but the claim, as one text."""
        return "\n".join([f"{self.title or ''} ({self.host})", *self.passages])
