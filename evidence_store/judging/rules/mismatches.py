"""Named reasons to doubt that a passage says what a claim says."""

import re
from collections.abc import Iterator, Sequence

from evidence_store.judging.rules.bounds import opposed_bounds
from evidence_store.judging.rules.qualifiers import other_period, other_version
from evidence_store.judging.rules.subjects import other_column, other_row, other_section
from evidence_store.judging.rules.substitutions import in_place
from evidence_store.models.passages import Mismatch, MismatchKind
from evidence_store.passages.disowning import disowning
from evidence_store.passages.document import Document, Sentence, Span, extent
from evidence_store.passages.locating import Parts
from evidence_store.passages.markdown import spellings
from evidence_store.passages.negation import negations, reversed_words
from evidence_store.passages.tokens import fold
from evidence_store.passages.values import Kind, Value, terms, values

_CLAUSE_END = re.compile(r"[,;，；]\s|\s[|—–]\s|$")
# The formula of a right to withdraw. It reverses only a claim about reasons.
_NO_REASON = re.compile(r"without (?:giving|stating) (?:any|a) reasons?|ohne Angabe von Gründen")
_REASON = re.compile(r"reason|explain|explanation|justif|why|gr[uü]nd", re.IGNORECASE)
_WORKING = re.compile("business|working", re.IGNORECASE)


def objections(claim: str, document: Document, parts: Parts, host: str = "") -> list[Mismatch]:
    """Why a supporting citation should not count until someone confirms it."""
    claim = spellings(claim)[-1]
    context = "\n".join(document.context(part) for part in parts)
    runs = [document.around(part) for part in parts]
    said = " ".join(document.cut(extent(run)) for run in runs)
    sentences = [sentence for run in runs for sentence in run]
    return [
        *value_mismatches(values(claim), values(said), context, also=host.split(".")),
        *opposed_bounds(claim, said),
        *other_period(claim, context),
        *negation_mismatches(claim, document, parts),
        *in_place(claim, said, context, elsewhere=f"{host} {document.whole}"),
        *other_version(claim, said, context),
        *(_other_subject(claim, document, sentences[0]) if len(sentences) == 1 else ()),
        *hidden(sentences),
        *(mismatch for run in runs for mismatch in disowned(run)),
    ]


def _other_subject(claim: str, document: Document, sentence: Sentence) -> Iterator[Mismatch]:
    yield from other_section(claim, document, sentence)
    yield from (m for m in other_row(claim, document, sentence) if m.kind is MismatchKind.ROW)
    yield from other_column(claim, sentence)


def disowned(run: Sequence[Sentence]) -> Iterator[Mismatch]:
    if words := disowning(run):
        yield Mismatch(kind=MismatchKind.NEGATION, message=f'the page says of it: "{words}"')


def hidden(run: Sequence[Sentence]) -> Iterator[Mismatch]:
    if any(sentence.hidden for sentence in run):
        message = "the page hides this passage from its readers"
        yield Mismatch(kind=MismatchKind.HIDDEN, message=message)


def relied_on(claim: str, context: str) -> list[str]:
    """The claim's values that the context has. Once it loses one, it backs the claim no more."""
    claimed = {value.key for value in values(spellings(claim)[-1]) if not value.weak}
    return sorted(claimed & terms(context))


def value_mismatches(
    claimed: Sequence[Value],
    said: Sequence[Value],
    context: str,
    *,
    also: Sequence[str] = (),
    rivalled: bool = False,
) -> Iterator[Mismatch]:
    """The claimed values that are nowhere in the context, each with its rivals in what is said."""
    available, known = values(context), terms(context).union(also)
    spare = [v for v in said if not v.weak and v.key not in {c.key for c in claimed}]
    for value in {(v.key, v.unit): v for v in claimed if not v.weak}.values():
        if value.key in known:
            rivals = [other for other in available if other.key == value.key]
            if not rivals or not all(_in_other_units(value, rival) for rival in rivals):
                continue
        else:
            rivals = [other for other in spare if other.kind is value.kind]
            rivals = [r for r in rivals if r.dated == value.dated and r.key not in value.implies]
            rivals = [other for other in rivals if other.unit == value.unit] or rivals
        if rivals or not rivalled:
            yield _value_mismatch(value, rivals)


def _in_other_units(ours: Value, theirs: Value) -> bool:
    if ours.unit != theirs.unit:
        return bool(ours.unit and theirs.unit)
    claimed, said = (bool(_WORKING.search(value.raw)) for value in (ours, theirs))
    return claimed != said and (claimed or "calendar" in ours.raw)


def _value_mismatch(value: Value, rivals: Sequence[Value]) -> Mismatch:
    kind = MismatchKind.IDENTIFIER if value.kind is Kind.IDENTIFIER else MismatchKind.VALUE
    theirs = " and ".join(dict.fromkeys(rival.raw for rival in rivals[:3]))
    ending = f"the page says {theirs}" if rivals else "which the passage does not have"
    return Mismatch(kind=kind, message=f"the claim says {value.raw}, {ending}")


def negation_mismatches(claim: str, document: Document, parts: Parts) -> Iterator[Mismatch]:
    said = " ".join(_as_meant(document, part) for part in parts)
    if not _REASON.search(claim):
        said = _NO_REASON.sub("", said)
    ours, theirs = negations(claim), negations(said)
    if fold(claim).rstrip(" .") == fold(said).rstrip(" ."):
        return
    if ours and not theirs:
        message = f'the claim says "{ours[0]}", the passage has no negation'
    elif theirs and not ours:
        message = f'the passage says "{theirs[0]}", the claim has no negation'
    elif flipped := reversed_words(claim, said):
        message = f'only one of the claim and the passage negates "{flipped[0]}"'
    else:
        return
    yield Mismatch(kind=MismatchKind.NEGATION, message=message)


def _as_meant(document: Document, span: Span) -> str:
    """A quote with the words that can reverse it: its lead-in, and its sentence thus far."""
    run = document.around(span)
    clause_end = _CLAUSE_END.search(document.whole, span.end - 1, run[-1].end)
    said = document.cut(Span(run[0].start, clause_end.end() if clause_end else span.end))
    return f"{run[0].block.lead_in or ''} {said}"
