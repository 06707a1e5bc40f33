"""Why a citation does not count when there is no judge: the vetoes, and some weaker tests."""

import re
from collections.abc import Iterator

from evidence_store.anchoring.document import Document, Span
from evidence_store.anchoring.locating import Parts
from evidence_store.judging.rules.amounts import Amount, amounts
from evidence_store.judging.rules.cited import Cited
from evidence_store.judging.rules.qualifiers import other_period
from evidence_store.judging.rules.quantities import is_met, is_opposed, mismatch, same
from evidence_store.judging.rules.substitutions import in_place
from evidence_store.judging.rules.tables import other_row
from evidence_store.judging.rules.vetoes import passage_vetoes
from evidence_store.language.markdown import spellings
from evidence_store.language.negation import negations, reversed_words, without_prefixed
from evidence_store.language.tokens import fold
from evidence_store.language.values import Kind, terms, values
from evidence_store.models.passages import Mismatch, MismatchKind

_CLAUSE_END = re.compile(r"[,;，；]\s|\s[|—–]\s|$")
# The formula of a right to withdraw. It reverses only a claim about reasons.
_NO_REASON = re.compile(r"without (?:giving|stating) (?:any|a) reasons?|ohne Angabe von Gründen")
_REASON = re.compile(r"reason|explain|explanation|justif|why|gr[uü]nd", re.IGNORECASE)
_WORKING = re.compile("business|working", re.IGNORECASE)


def objections(claim: str, page: Document, parts: Parts, host: str = "") -> list[Mismatch]:
    """Why a supporting citation should not count until someone confirms it.

    Whose page it is stays the citer's word, since the citer chose the page.
    """
    cited = Cited(claim, page, parts)
    claim, sure = cited.claim, list(passage_vetoes(cited))
    found = [
        *sure,
        *_unmatched_values(cited, host, sure),
        *other_period(claim, cited.context),
        *_negation(claim, page, parts),
        *in_place(claim, cited.said, cited.context, elsewhere=f"{host} {page.whole}"),
        *(m for row in cited.rows if len(cited.sentences) == 1 for m in other_row(claim, row)),
    ]
    return list(dict.fromkeys(found))


def relied_on(claim: str, context: str) -> list[str]:
    """The claim's values that the context has. Once it loses one, it backs the claim no more."""
    claimed = {value.key for value in values(spellings(claim)[-1]) if not value.weak}
    return sorted(claimed & terms(context))


def _unmatched_values(cited: Cited, host: str, sure: list[Mismatch]) -> Iterator[Mismatch]:
    """Values that only a reader could tell to follow from the passages, and opposite bounds."""
    available = [*cited.stated, *cited.around]
    known = terms(cited.context).union(host.split("."))
    for ours in cited.claimed:
        is_told = any(each.message.startswith(f"the claim says {ours.raw},") for each in sure)
        is_article = ours.value.key == "1" and ours.value.raw.startswith(("a ", "an "))
        if is_told or ours.value.weak or is_article:
            continue
        if twins := [other for other in available if _is_plainly(ours, other)]:
            stated = [twin for twin in twins if twin in cited.stated]
            if stated and all(is_opposed(ours, twin) for twin in stated):
                yield mismatch(ours, stated[:1])
        elif ours.value.key in known and not ours.value.unit:
            continue
        elif not (ours.test and is_met(ours, cited.stated)):
            yield mismatch(ours, _rivals(ours, cited))


def _is_plainly(ours: Amount, other: Amount) -> bool:
    """Terms tell weeks from days, and working days from others, so a duration keeps its unit."""
    if "time" in ours.kinds and other.value.unit and ours.value.unit != other.value.unit:
        return False
    is_working = _WORKING.search(ours.value.raw) and not _WORKING.search(other.value.raw)
    return same(ours, other) and not (is_working and other.value.unit)


def _rivals(ours: Amount, cited: Cited) -> list[Amount]:
    # Another operation is most often named by a heading, not by the sentence.
    headed = amounts(" ".join(reversed(cited.sentences[0].block.headings)))
    pool = [*cited.stated, *[each for each in headed if each.value.kind is Kind.IDENTIFIER][:1]]
    claimed = {each.value.key for each in cited.claimed if each is not ours}
    rivals = [
        other
        for other in pool
        if other.value.kind is ours.value.kind and other.value.dated == ours.value.dated
        if not other.value.weak and other.value.key not in claimed.union(ours.value.implies[1:])
    ]
    return [other for other in rivals if other.kinds & ours.kinds] or rivals


def _negation(claim: str, document: Document, parts: Parts) -> Iterator[Mismatch]:
    said = " ".join(_as_meant(document, part) for part in parts)
    if not _REASON.search(claim):
        said = _NO_REASON.sub("", said)
    ours, theirs = (negations(without_prefixed(a, b)) for a, b in ((claim, said), (said, claim)))
    if fold(claim).rstrip(" .") == fold(said).rstrip(" ."):
        return
    # The "not" of a lead-in reaches over its colon.
    if flipped := reversed_words(claim, said if ours else said.replace(":", "")):
        message = f'only one of the claim and the passage negates "{flipped[0]}"'
    elif ours and not negations(said):
        message = f'the claim says "{ours[0]}", the passage has no negation'
    elif theirs and not negations(claim):
        message = f'the passage says "{theirs[0]}", the claim has no negation'
    else:
        return
    yield Mismatch(kind=MismatchKind.NEGATION, message=message)


def _as_meant(document: Document, span: Span) -> str:
    """A quote with the words that can reverse it: its lead-in, and its sentence thus far."""
    run = document.around(span)
    clause_end = _CLAUSE_END.search(document.whole, span.end - 1, run[-1].end)
    said = document.cut(Span(run[0].start, clause_end.end() if clause_end else span.end))
    return f"{run[0].block.lead_in or ''} {said}"
