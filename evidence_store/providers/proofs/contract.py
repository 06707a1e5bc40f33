"""Did the provider honour the request? A rule that is not confirmed gives `unknown`."""

from collections.abc import Callable, Iterator

from evidence_store.models.calls import Constraints, Lead, Outcome, Parse, View
from evidence_store.models.proofs import Layer, Owner, Proof
from evidence_store.providers.proofs.check import ProofCheck
from evidence_store.providers.proofs.filters import within_dates, within_domains

_REQUEST = ProofCheck(Layer.CONTRACT, "request")
_SENT = ProofCheck(Layer.CONTRACT, "filter_sent")
_DOMAINS = ProofCheck(Layer.CONTRACT, "domains")
_DATES = ProofCheck(Layer.CONTRACT, "dates")
_COUNT = ProofCheck(Layer.CONTRACT, "count")
_SIZE = ProofCheck(Layer.CONTRACT, "size")
_VIEWS = ProofCheck(Layer.CONTRACT, "views")


def contract_proofs(parse: Parse) -> list[Proof]:
    rules = parse.constraints
    if rules is None:
        return [_REQUEST.unknown("The request is not known. Save it with the response.")]
    if parse.outcome in (Outcome.ERROR, Outcome.UNCERTAIN, Outcome.UNPARSED):
        return [_REQUEST.not_run("There are no results to hold against the request.")]
    # Filters and counts bind the results, not the subpages that come with them.
    leads = [
        lead for lead in parse.leads if lead.parent_rank is None and rules.tool in (None, lead.tool)
    ]
    return [
        *_filters(leads, rules),
        *_count(leads, rules),
        *_sizes(leads, rules),
        *(_view(leads, view) for view in rules.views),
        *(
            ProofCheck(Layer.CONTRACT, name).unknown(
                "It was sent; a response does not show its effect."
            )
            for name in rules.uncheckable
        ),
    ]


def _filters(leads: list[Lead], rules: Constraints) -> list[Proof]:
    proofs = []
    if (
        rules.include_domains
        + rules.exclude_domains
        + rules.include_datasets
        + rules.exclude_datasets
    ):
        doubt = "have no URL, or turn on a rule that the provider has not confirmed"
        proofs.append(_each(_DOMAINS, leads, lambda lead: within_domains(lead, rules), doubt))
    if rules.published_from or rules.published_until:
        doubt = "are undated, or too near a bound to tell"
        proofs.append(_each(_DATES, leads, lambda lead: within_dates(lead, rules), doubt))
    if not proofs:
        return [_SENT.not_run("The request has no domain or date filter to check.")]
    return [_SENT.passed(f"It limits {' and '.join(proof.name for proof in proofs)}."), *proofs]


def _each(
    check: ProofCheck, leads: list[Lead], within: Callable[[Lead], bool | None], doubt: str
) -> Proof:
    if not leads:
        return check.unknown("There are no results to show it.")
    verdicts = [within(lead) for lead in leads]
    if False in verdicts:
        first = leads[verdicts.index(False)]
        return check.failed(
            Owner.VENDOR,
            f"{verdicts.count(False)} of {len(leads)} results are outside the {check.name} asked "
            f"for, first rank {first.rank} ({first.url}).",
        )
    if None in verdicts:
        return check.unknown(f"{verdicts.count(None)} of {len(leads)} results {doubt}.")
    return check.passed(f"All {len(leads)} results are within the {check.name} asked for.")


def _count(leads: list[Lead], rules: Constraints) -> Iterator[Proof]:
    if rules.max_results is not None:
        yield _at_most(_COUNT, len(leads), rules.max_results, "results")


def _sizes(leads: list[Lead], rules: Constraints) -> Iterator[Proof]:
    for cap in rules.size_caps:
        longest = max((_length(lead, cap.view) for lead in leads), default=0)
        yield _at_most(_SIZE, longest, cap.characters, f"characters in the longest {cap.view}")
    if rules.max_total_characters is not None:
        total = sum(_length(lead, View.EXCERPT) for lead in leads)
        yield _at_most(_SIZE, total, rules.max_total_characters, "characters in all excerpts")


def _at_most(check: ProofCheck, found: int, limit: int, what: str) -> Proof:
    detail = f"{found:,} {what}, against a limit of {limit:,}."
    return check.passed(detail) if found <= limit else check.failed(Owner.VENDOR, detail)


def _length(lead: Lead, view: View) -> int:
    return sum(len(text.text) for text in lead.texts if text.view is view)


def _view(leads: list[Lead], view: View) -> Proof:
    """One page may have no text to give. When none has, the option was ignored."""
    having = sum(_length(lead, view) > 0 for lead in leads)
    detail = f"{having} of {len(leads)} results have the {view} view that was asked for."
    if leads and having == len(leads):
        return _VIEWS.passed(detail)
    return (
        _VIEWS.unknown(detail) if having or len(leads) < 2 else _VIEWS.failed(Owner.VENDOR, detail)
    )
