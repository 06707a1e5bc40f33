"""A checked answer, and a saved one then and now."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime

from evidence_store.models.answers import Answer, AnswerProblem, Check, CheckedClaim, Signoff
from evidence_store.models.claims import Assurance, Evidence, Ruling, Stance, Verdict
from evidence_store.models.passages import Passage
from evidence_store.times import shown

from ..terminal import Line, bold, count, dim, field, wrapped
from . import saved_matrices
from .passages import all_words
from .rulings import caveat_codes, source, verdict


def check(checked: Check) -> Iterator[Line]:
    for claim in checked.claims:
        yield from _claim(claim, checked.as_of)
        yield ""
    for sentence in checked.uncited:
        yield from field("Uncited", sentence, "yellow")
    for sentence in checked.remarks:
        yield from field("No fact", sentence)
    for words in checked.unread:
        yield from field("Not read", words)
    for link in checked.unretrieved:
        yield from field("Not held", link.reason, "yellow")
    for lacking in checked.unsupported_values:
        yield from field("No passage", f"has {lacking.value}, as in: {lacking.sentence}", "yellow")
    backed = sum(claim.ok for claim in checked.claims)
    issuers = f" ({', '.join(checked.issuers)})" if checked.issuers else ""
    for message in dict.fromkeys(due.message for claim in checked.claims for due in claim.due):
        yield from field("Due", message, "yellow")
    asserted = sum(claim.ok and claim.assurance is Assurance.ASSERTED for claim in checked.claims)
    yield (
        bold("PASSED", "green") if checked.ok else bold("FAILED", "red"),
        f"  {backed} of {count(len(checked.claims), 'claim')} backed,"
        f" by {count(len(checked.issuers), 'issuer')}{issuers}."
        + (f" {asserted:,} on the citer's word alone." if asserted else "")
        + f" {count(len(checked.uncited), 'uncited sentence')}.",
    )
    yield from field("Saved", checked.answer_id and f"evidence-store answer {checked.answer_id}")


def answer(saved: Answer) -> Iterator[Line]:
    yield bold(saved.question or saved.id)
    outcome = "passed" if saved.ok else "failed"
    how = ", as a matrix" if saved.matrix_by else f", when it {outcome} its check"
    yield dim(f"Saved by {saved.actor} on {shown(saved.recorded_at)}{how}.")
    if saved.retracted:
        yield bold("It has been retracted.", "red")
    for caveat in saved.caveats:
        yield from field("Caveat", f"{caveat.code}: {caveat.message}", "yellow")
    if cells := saved_matrices.of_answer(saved):
        yield ""
        yield from saved_matrices.cells(cells)
        outdated = Counter(id for each in saved.claims if each.cell for id in each.cell.outdates)
        yield from signoffs(saved.signoffs, outdated, "cell")
        return
    for claim in saved.claims:
        yield ""
        yield from wrapped(claim.claim)
        is_dated = claim.then.as_of != saved.as_of and claim.then.as_of == claim.now.as_of
        yield from field("  As of", shown(claim.then.as_of) if is_dated else None)
        for label, given, ruling in (
            ("Then", claim.verdict_then, claim.then),
            ("Now", claim.verdict_now, claim.now),
        ):
            shown_as = verdict(given, ruling.assurance if given is ruling.verdict else None)
            yield dim(f"  {label:<9}"), shown_as, f"  {_version(ruling.governing)}"
        yield from caveat_codes(caveat.code for caveat in claim.now.caveats)
        for problem in claim.problem_codes:
            yield from field("  Problem", problem.message, "red")
        yield from field("  But now", _wrong_link(claim.now), "red")
        if claim.changed:
            yield from field("  Why", claim.now.reason)
            wording = claim.now.governing.current_wording if claim.now.governing else None
            yield from field("  Now says", wording and f'"{wording}"', "magenta")
    yield ""
    yield from signoffs(saved.signoffs)
    changed = sum(claim.changed for claim in saved.claims)
    yield f"{changed} of {count(len(saved.claims), 'verdict')} changed since {shown(saved.as_of)}."
    if elsewhere := sum(bool(_wrong_link(claim.now)) for claim in saved.claims):
        rest = "1 verdict rests" if elsewhere == 1 else f"{elsewhere:,} verdicts rest"
        yield bold(f"{rest} only on a page that the answer does not link.", "red")


def _wrong_link(ruling: Ruling) -> str | None:
    return next((c.message for c in ruling.caveats if c.code == AnswerProblem.WRONG_LINK), None)


def signoffs(
    given: Iterable[Signoff], outdated: Mapping[str, int] | None = None, what: str = "verdict"
) -> Iterator[Line]:
    for signoff in given:
        words = ": ".join(filter(None, [f"by {signoff.reviewer}", signoff.reason]))
        label, colour = ("Approved", None) if signoff.approved else ("Rejected", "red")
        yield from field(label, words, colour)
        if changed := (outdated or {}).get(signoff.id):
            since = f"{count(changed, what)} changed since this approval"
            yield from field("Outdated", f"{since} of {shown(signoff.recorded_at)}.", "yellow")


def _claim(claim: CheckedClaim, as_of: datetime) -> Iterator[Line]:
    fails = claim.verdict is Verdict.VERIFIED and not claim.ok
    yield (
        verdict(claim.verdict, claim.assurance),
        bold(" BUT FAILS" * fails, "red"),
        f"  {claim.claim}",
    )
    yield from field("  Part of", claim.sentence)
    yield from field("  As of", shown(claim.as_of) if claim.as_of != as_of else None)
    shown_for = claim.governing or next(iter(claim.candidates), None)
    if shown_for and shown_for.passage:
        yield from field("  Source" if claim.governing else "  Nearest", _version(shown_for))
        yield from field("  Under", _frame(shown_for.passage))
        yield from field(
            "", f'"{shown_for.current_wording or all_words(shown_for.passage)}"', "cyan"
        )
    against = (e for e in claim.dissent if e.stance is Stance.CONTRADICTS and not claim.ok)
    for passage in filter(None, (evidence.passage for evidence in against)):
        yield from field("  Against", f'"{all_words(passage)}"', "magenta")
    yield from caveat_codes(caveat.code for caveat in claim.caveats)
    for problem in claim.problems:
        yield from field("  Problem", problem, "red")
    if not claim.ok and not claim.problems:
        yield from field("  Why", claim.reason)
        yield from field("  Next", claim.next_step)


def _frame(passage: Passage) -> str:
    """What a row or a list's item cannot be read without."""
    is_sentence = passage.sentence.endswith((".", "!", "?"))
    over = [*(() if is_sentence else passage.headings[-1:]), passage.lead_in, passage.table_header]
    return " > ".join(filter(None, over))


def _version(evidence: Evidence | None) -> str:
    if not evidence:
        return ""
    start = f", from {shown(evidence.governs_from)}" if evidence.governs_from else ""
    return f"{source(evidence)}, version {evidence.version}{start}"
