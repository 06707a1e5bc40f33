"""What a judge is shown: a claim, and passages of one page in their context."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from urllib.parse import urlsplit

from evidence_store.anchoring.document import Document, Sentence
from evidence_store.anchoring.locating import Parts
from evidence_store.language.markdown import spellings
from evidence_store.language.tokens import unnumbered
from evidence_store.models.texts import CELL_SEPARATOR, BlockKind

_MARKS = {**dict.fromkeys("✓✔☑✅", "yes"), **dict.fromkeys("✗✘✕✖×❌", "no")}
_AFTER_COLON = re.compile(r"(?<=:)\s+")


@dataclass(frozen=True)
class Pair:
    """It holds only text, so that equal pairs are judged once, in any version of a page."""

    claim: str
    host: str
    title: str | None
    passages: tuple[str, ...]
    """One for each section: its headings, then whole sentences after their lead-ins."""
    issuer: str | None = None
    """Who publishes the page, if the claim names them as an authority rule does."""
    is_cell: bool = False
    """In a matrix, a contradiction is an answer in its own right, and so needs more care."""

    @classmethod
    def of(
        cls, claim: str, url: str, page: Document, parts: Parts, issuer: str | None = None
    ) -> "Pair":
        cited = {s.start: s for span in parts for s in page.around(span) if not s.hidden}
        sections = groupby(map(cited.__getitem__, sorted(cited)), lambda s: s.block.headings)
        passages = tuple(_passage(list(run), page.text.title or "") for _, run in sections)
        host = urlsplit(url).hostname or ""
        return cls(spellings(claim)[-1], host, page.text.title, passages, issuer)

    @property
    def evidence(self) -> str:
        """All but the claim, as one text."""
        origin = f"{self.host}, published by {self.issuer}" if self.issuer else self.host
        return "\n".join([f"{self.title or ''} ({origin})".lstrip(), *self.passages])


def _passage(run: Sequence[Sentence], title: str) -> str:
    headings = [unnumbered(heading).rstrip("¶#§:. ") for heading in run[0].block.headings]
    path = " > ".join(heading for heading in headings if heading != title)
    text = _text(run)
    return f"{path}: {text}" if path else text


def _text(run: Sequence[Sentence]) -> str:
    said: list[str] = []
    for sentence in run:
        said += _unsaid(sentence.block.lead_in or "", said)
        said.append(_row(sentence) if sentence.block.kind is BlockKind.ROW else sentence.text)
    return " ".join(said)


def _unsaid(lead_in: str, said: Sequence[str]) -> list[str]:
    """A lead-in is given once for the items under it, and not at all if it was quoted."""
    clauses = _AFTER_COLON.split(lead_in) if lead_in else []
    return [clause for clause in clauses if not any(clause in earlier for earlier in said)]


def _row(row: Sentence) -> str:
    """Each cell after its column's name, so that a judge does not have to count columns."""
    header = row.block.table_header
    cells, names = _cells(row.text), _cells(header or "")
    if not header or len(cells) != len(names):
        return "\n".join(filter(None, [header, row.text]))
    said = (_MARKS.get(cell.rstrip("\ufe0f"), cell) or "(empty)" for cell in cells)
    return (
        "; ".join(f"{n}: {cell}" if n else cell for n, cell in zip(names, said, strict=True)) + "."
    )


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.split(CELL_SEPARATOR.strip())]
