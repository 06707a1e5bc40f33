"""A search: its leads, or why there are none."""

from collections.abc import Iterator

from evidence_store.models.calls import Lead, Outcome
from evidence_store.models.searches import Action, Search
from evidence_store.times import shown

from ..terminal import Line, bold, count, dim, field, indented
from .costs import dollars, spend

_SHOWN_CHARACTERS = 300
_MEANINGS = {
    Outcome.NO_RESULTS: "The provider found nothing.",
    Outcome.UNUSABLE_RESULTS: "It gave results, and none names a web page.",
    Outcome.ERROR: "It failed, and was not retried.",
    Outcome.UNCERTAIN: "No whole answer came. It may have been billed, so it was not retried.",
    Outcome.UNPARSED: "The answer could not be read. Its bytes are kept.",
}


def search(found: Search) -> Iterator[Line]:
    request = found.request
    if found.outcome:
        yield from _answer(found, found.outcome)
    elif found.action is Action.OVER_BUDGET:
        yield bold("over budget", "red"), "  Nothing was sent. Raise --budget to go on."
    else:
        yield bold("dry run"), "  Nothing was sent or recorded."
        yield from field("Request", f"POST {request.url}")
        key = f"{request.auth_header}: {request.auth_prefix}${request.key_variable}"
        yield from field("Key", key if request.sends_key else None)
        yield from field("Body", request.body)
    yield from field("Budget", dollars(found.budget_usd))
    yield from field("Before", spend(found.spend) if found.spend else None)


def _answer(found: Search, outcome: Outcome) -> Iterator[Line]:
    for lead in found.leads:
        yield from _lead(lead)
    leads = f"{count(len(found.leads), 'lead')}. To cite one, `fetch` its page."
    colour = "green" if outcome is Outcome.OK else "yellow"
    yield bold(outcome, colour), f"  {_MEANINGS.get(outcome, leads)}"
    if found.duplicates or found.non_web:
        dropped = count(found.duplicates, "duplicate"), count(found.non_web, "non-web result")
        yield from field("Dropped", ", ".join(dropped))
    if found.http_status not in (None, 200):
        wait = f", retry after {found.retry_after}" if found.retry_after else ""
        yield from field("Status", f"HTTP {found.http_status}{wait}")
    for notice in found.notices:
        words = ": ".join(filter(None, [notice.url, notice.code, notice.message]))
        yield from field(notice.level.capitalize(), words)
    if found.action is Action.REUSED and found.retrieved_at:
        yield from field("Reused", f"The answer of {shown(found.retrieved_at)}. Nothing was sent.")
    elif found.reported_cost_usd is not None:
        yield from field("Cost", f"{dollars(found.reported_cost_usd)}, as reported")
    yield from field("Proofs", f"evidence-store proofs {found.call_id}")


def _lead(lead: Lead) -> Iterator[Line]:
    published = f"  {lead.published.value}" if lead.published else ""
    yield f"{lead.rank}. ", bold(lead.title or "(no title)"), dim(published)
    yield f"  {lead.url}"
    for text in lead.texts[:1]:
        words = " ".join(text.text.split())
        cut = "…" if len(words) > _SHOWN_CHARACTERS else ""
        yield from indented(f"{text.view}: {words[:_SHOWN_CHARACTERS]}{cut}", faint=True)
    yield ""
