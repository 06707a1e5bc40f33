"""How a passage that search found differs from a claim. With no mismatch, citing it counts."""

from collections.abc import Iterator, Mapping, Sequence

from evidence_store.anchoring.document import Document, Sentence, Span, extent
from evidence_store.judging.rules.mismatches import objections
from evidence_store.language.markdown import spellings
from evidence_store.language.scope import in_scope
from evidence_store.language.tokens import fold, unnumbered
from evidence_store.models.passages import Mismatch, MismatchKind


def contrasts(
    claim: str, page: Document, span: Span, scope: Mapping[str, str], host: str = ""
) -> list[Mismatch]:
    """The objections to citing its whole sentences, or else why they are no quote of the claim."""
    run = page.around(span)
    found = [
        *_other_scope(scope, page.context(span), run[0]),
        *objections(claim, page, (extent(run),), host),
    ]
    return found or list(_part(spellings(claim)[-1], page, run))


def _other_scope(scope: Mapping[str, str], context: str, sentence: Sentence) -> Iterator[Mismatch]:
    for key, value in scope.items():
        if not in_scope(context, {key: value}):
            under = " > ".join(sentence.block.headings[-2:])
            place = f"is under {under}" if under else "does not name it"
            yield Mismatch(
                kind=MismatchKind.SCOPE, message=f"the {key} asked is {value}, the passage {place}"
            )


def _part(claim: str, page: Document, run: Sequence[Sentence]) -> Iterator[Mismatch]:
    ours, theirs = fold(claim.rstrip(".。")), fold(unnumbered(page.cut(extent(run))).rstrip(".。"))
    if ours != theirs and f" {ours} " in f" {theirs} ":
        message = "the claim is only a part of the sentence, and the rest may change its meaning"
        yield Mismatch(kind=MismatchKind.PART, message=message)
