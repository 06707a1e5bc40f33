"""Named ways in which a passage that search found differs from a claim.

They tell a reader where to look. Finding none says nothing: a candidate never counts.
"""

from collections.abc import Iterator, Mapping, Sequence

from evidence_store.judging.rules.bounds import amounts, broken_bounds
from evidence_store.judging.rules.mismatches import disowned, hidden, value_mismatches
from evidence_store.judging.rules.qualifiers import other_period, other_version
from evidence_store.judging.rules.subjects import other_column, other_row, other_section
from evidence_store.judging.rules.substitutions import substitutions
from evidence_store.models.passages import Mismatch, MismatchKind
from evidence_store.models.texts import BlockKind
from evidence_store.passages.document import Document, Sentence, Span, extent
from evidence_store.passages.markdown import spellings
from evidence_store.passages.negation import negations, reversed_words
from evidence_store.passages.patterns import deferred
from evidence_store.passages.scope import in_scope
from evidence_store.passages.tokens import fold, unnumbered
from evidence_store.passages.values import Kind, terms, values

_WORD = deferred(r"\p{L}{3,}|\p{Han}")
# The share of a negated clause's words that the other side needs, for the negation to be theirs.
_SAME_CLAUSE = 0.6
_CLAUSE = deferred(r"[^,;:()，；]+")


def contrasts(claim: str, page: Document, span: Span, scope: Mapping[str, str]) -> list[Mismatch]:
    claim, run = spellings(claim)[-1], page.around(span)
    said, context = page.cut(extent(run)), page.context(span)
    found = [
        *_other_scope(scope, context, run[0]),
        *other_section(claim, page, run[0]),
        *other_row(claim, page, run[0]),
        *other_column(claim, run[0]),
        *_other_values(claim, said, context, run[0]),
        *_negation(claim, said, run[0].block.lead_in or ""),
        *(substitutions(claim, said, context) if run[0].block.kind is not BlockKind.ROW else ()),
        *other_period(claim, context),
        *other_version(claim, said, context),
        *hidden(run),
        *disowned(run),
    ]
    return list(dict.fromkeys(found or _part(claim, page, run)))


def _other_scope(scope: Mapping[str, str], context: str, sentence: Sentence) -> Iterator[Mismatch]:
    for key, value in scope.items():
        if not in_scope(context, {key: value}):
            under = " > ".join(sentence.block.headings[-2:])
            place = f"is under {under}" if under else "does not name it"
            yield Mismatch(
                kind=MismatchKind.SCOPE, message=f"the {key} asked is {value}, the passage {place}"
            )


def _other_values(claim: str, said: str, context: str, sentence: Sentence) -> Iterator[Mismatch]:
    claimed = amounts(claim)
    yield from broken_bounds(claimed, said)
    exact = [amount.value for amount in claimed if not amount.test]
    over = " ".join(reversed(sentence.block.headings))
    known = terms(claim)
    # "Another operation" is most often named by a heading, not by the sentence.
    headed = [v for v in values(over) if v.kind is Kind.IDENTIFIER and v.key not in known][:1]
    yield from value_mismatches(exact, [*values(said), *headed], context, rivalled=True)


def _negation(claim: str, said: str, lead_in: str) -> Iterator[Mismatch]:
    said = f"{lead_in.rstrip(':')} {said}"
    if flipped := reversed_words(claim, said):
        message = f'only one of the claim and the passage negates "{flipped[0]}"'
    elif not negations(said) and (word := _denied(claim, said)):
        message = f'the claim says "{word}", the passage has no negation'
    elif not negations(claim) and (word := _denied(said, claim)):
        message = f'the passage says "{word}", the claim has no negation'
    else:
        return
    yield Mismatch(kind=MismatchKind.NEGATION, message=message)


def _denied(text: str, other: str) -> str | None:
    """The negation in a clause of the text that the other text shares."""
    theirs = _beginnings(other)
    for clause in _CLAUSE.findall(text):
        if negating := negations(clause):
            ours = _beginnings(clause) - _beginnings(" ".join(negating))
            if len(ours & theirs) >= _SAME_CLAUSE * min(len(ours), len(theirs)) > 0:
                return negating[0]
    return None


def _beginnings(text: str) -> set[str]:
    return {word[:5] for word in _WORD.findall(text.lower())}


def _part(claim: str, page: Document, run: Sequence[Sentence]) -> Iterator[Mismatch]:
    ours, theirs = fold(claim.rstrip(".。")), fold(unnumbered(page.cut(extent(run))).rstrip(".。"))
    if ours != theirs and f" {ours} " in f" {theirs} ":
        message = "the claim is only a part of the sentence, and the rest may change its meaning"
        yield Mismatch(kind=MismatchKind.PART, message=message)
