"""The answer to `govern`, to be read in five seconds."""

from collections.abc import Iterable, Iterator

from evidence_store.models.claims import Assurance, Authority, Basis, Evidence, Ruling, Verdict
from evidence_store.models.dates import DateBasis, DateRole
from evidence_store.times import shown

from ..terminal import Line, Styled, bold, count, dim, field, indented, table, wrapped
from .pages import whose_copy
from .passages import all_words, judgement, quoted

_COLOURS = {
    Verdict.VERIFIED: "green",
    Verdict.CONTRADICTED: "red",
    Verdict.DISPUTED: "red",
    Verdict.NO_EVIDENCE: None,
}
_WHY_THEN = {
    DateBasis.ASSERTED: "asserted by an actor",
    DateBasis.STATED: "stated by the page",
    DateBasis.OBSERVED: "observed: its first sighting",
}
_SHOWN_CANDIDATES = 3


def verdict(given: Verdict, assurance: Assurance | None = None) -> Styled:
    """The citer's word alone must not look like a finding."""
    label = f"{given.upper()} ({assurance})" if assurance else given.upper()
    if given is Verdict.VERIFIED and assurance is Assurance.ASSERTED:
        return Styled(label, "yellow")
    return bold(label, _COLOURS.get(given, "yellow"))


def ruling(answer: Ruling) -> Iterator[Line]:
    scope = "".join(f"  [{key}={value}]" for key, value in answer.scope.items())
    yield verdict(answer.verdict, answer.assurance), f"  {answer.claim}{scope}"
    yield from wrapped(answer.reason)
    yield ""
    if answer.governing:
        yield from _governing(answer.governing)
    for evidence in answer.dissent:
        yield from _other("Dissent", evidence)
    for evidence in answer.candidates[:_SHOWN_CANDIDATES]:
        yield from _other("Lead" if evidence.basis is Basis.LEAD else "Candidate", evidence)
    for similar in answer.similar_claims:
        facts = ", ".join(filter(None, [similar.verdict, similar.assurance, similar.claim_id]))
        yield from field("Similar", f"{similar.claim} ({facts})")
    for caveat in answer.caveats:
        yield from field("Caveat", f"{caveat.code}: {caveat.message}", "yellow")
    for due in answer.due:
        yield from field("Due", due.message, "yellow")
    yield from field("Next", answer.next_step)
    yield dim(f"As of {shown(answer.as_of)}, by ledger entries 1 to {answer.ledger_position}.")


def caveat_codes(codes: Iterable[str]) -> Iterator[Line]:
    """For a list of claims, where the messages would drown the verdicts."""
    return field("  Caveats", ", ".join(codes), "yellow")


def source(evidence: Evidence) -> str:
    return f"{evidence.url} ({', '.join(filter(None, [evidence.authority, evidence.issuer]))})"


def _governing(evidence: Evidence) -> Iterator[Line]:
    if evidence.passage:
        yield from quoted(evidence.passage)
    if evidence.passage_version != evidence.version:
        yield from indented(f"in version {evidence.passage_version}", faint=True)
    if evidence.current_wording:
        yield from indented(f'"{evidence.current_wording}"', "magenta")
        yield from indented(f"in version {evidence.version}", faint=True)
    yield ""
    yield from field("Source", source(evidence))
    yield from field("Copy", whose_copy(evidence))
    if evidence.first_seen and evidence.last_seen and evidence.governs_from and evidence.date_basis:
        seen = " to ".join(dict.fromkeys(map(shown, [evidence.first_seen, evidence.last_seen])))
        age = f" ({count(evidence.age_days, 'day')} old)" if evidence.age_days else ""
        yield from field("Version", f"{evidence.version}, seen {seen}{age}")
        start = f"from {shown(evidence.governs_from)} ({_WHY_THEN[evidence.date_basis]})"
        yield from field("Governs", start)
    for role in DateRole:
        if date := getattr(evidence, role):
            yield from field(role.title(), f'{date.value} ({date.basis}: "{date.raw}")')
    bases = {
        Basis.CITED: f"cited by {evidence.actor} ({evidence.citation_id})",
        Basis.JUDGED: "found by the store, and judged",
    }
    yield from field("Basis", bases.get(evidence.basis, "quoted word for word"))
    yield from field("Judgement", judgement(evidence.judgement))
    yield from field("Confirmed", evidence.confirmation, "yellow")


def _other(label: str, evidence: Evidence) -> Iterator[Line]:
    facts = [source(evidence), evidence.version and f"version {evidence.version}", evidence.verdict]
    facts += [
        whose_copy(evidence),
        evidence.assurance,
        evidence.judgement.id if evidence.judgement else None,
    ]
    yield from field(label, ", ".join(str(fact) for fact in facts if fact))
    passage = evidence.passage
    if words := evidence.current_wording or (all_words(passage) if passage else evidence.lead_text):
        under = f"{passage.headings[-1]}: " if passage and passage.headings else ""
        yield from field("", f'{under}"{words}"', "cyan")
    for mismatch in evidence.mismatches:
        yield from field("", f"but {mismatch.message}", "yellow")


def authority_rules(rules: Iterable[Authority]) -> Iterator[Line]:
    header = ("prefix", "tier", "issuer", "actor", "id", "reason")
    return table(header, ([getattr(rule, name) for name in header] for rule in rules))
