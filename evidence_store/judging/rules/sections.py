"""A claim that is about another section than its passage."""

from collections.abc import Iterator

from rapidfuzz import fuzz

from evidence_store.anchoring.document import Sentence
from evidence_store.language.scope import names
from evidence_store.models.passages import Mismatch, MismatchKind

# Out of 100. At this, two sections say the same kind of thing, each of its own subject.
_PARALLEL = 65


def other_section(claim: str, sentence: Sentence) -> Iterator[Mismatch]:
    """The claim names a neighbouring section in place of this one, and that has its own say."""
    page = sentence.document
    claimed, said, path = _words(claim), _words(sentence.text), sentence.path
    for depth, heading in enumerate(path):
        neighbours = {p[: depth + 1] for p in page.paths if p[:depth] == path[:depth] != p}
        for neighbour in sorted(neighbours):
            ours, theirs = _words(heading), _words(neighbour[-1])
            if not (set() < theirs - ours <= claimed - said) or (ours - theirs) & claimed:
                continue
            for other in page.sentences:
                if (
                    other.path[: depth + 1] == neighbour
                    and fuzz.ratio(other.wording, sentence.wording) >= _PARALLEL
                ):
                    meant, over = other.block.headings[depth], sentence.block.headings[depth]
                    message = f"the claim is about {meant}, the passage is under {over}"
                    yield Mismatch(kind=MismatchKind.SCOPE, message=message)
                    return


def _words(text: str) -> set[str]:
    return set(names(text).split())
