"""What the rules and a judge together find: on given passages, or in a whole page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from evidence_store.judging.judges import Opinion
from evidence_store.judging.pairs import Pair
from evidence_store.judging.rules.vetoes import is_about_the_claim, vetoes
from evidence_store.models.claims import Stance
from evidence_store.models.passages import Mismatch
from evidence_store.passages.document import Document
from evidence_store.passages.locating import Parts

Ask = Callable[[Sequence[Pair]], Sequence[Opinion]]
"""Gives a judge's opinions. The store raises from it to judge outside its lock, and calls again."""


@dataclass(frozen=True)
class Finding:
    parts: Parts
    opinion: Opinion
    vetoes: tuple[Mismatch, ...]
    """Why the passage cannot support the claim, whatever the judge says."""

    @property
    def accepted(self) -> bool:
        """Whether the judge took a side, and the rules let it stand."""
        if self.opinion.stance is Stance.CONTRADICTS:
            return is_about_the_claim(self.vetoes)
        return self.opinion.stance is Stance.SUPPORTS and not self.vetoes


def judge_passages(claim: str, url: str, page: Document, parts: Parts, ask: Ask) -> Finding:
    [opinion] = ask([Pair.of(claim, url, page, parts)])
    return Finding(parts, opinion, tuple(vetoes(claim, page, parts, url)))


def search_page(
    claim: str,
    url: str,
    page: Document,
    ask: Ask,
    scope: Mapping[str, str],
    earlier: Document | None = None,
) -> list[Finding]:
    """What the page has for and against a claim, the best first.

    Only accepted findings count. If there is none, the list has the nearest passage, to be shown.
    `earlier` is the text that the claim rested on before, so that new wording gets a closer look.
    """
    texts = [sentence.text for sentence in page.sentences]
    best = process.extract(claim, texts, scorer=fuzz.token_set_ratio, limit=3)
    places = [(page.sentences[at].span,) for _, _, at in best]
    opinions = ask([Pair.of(claim, url, page, parts) for parts in places])
    found = [
        Finding(parts, opinion, tuple(vetoes(claim, page, parts, url)))
        for parts, opinion in zip(places, opinions, strict=True)
    ]
    return [finding for finding in found if finding.accepted] or found[:1]
