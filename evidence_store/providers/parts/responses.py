"""OpenAI's Responses layout, which Perplexity and Parallel also speak."""

from evidence_store.models.calls import Lead, Level, Notice, Outcome
from evidence_store.models.generated import Reference
from evidence_store.models.jobs import JobKind
from evidence_store.providers.adapter import Call, Reading
from evidence_store.providers.parts.answers import annotated, citations_in
from evidence_store.providers.parts.jobs import Lifecycle, failure_of
from evidence_store.providers.parts.leads import lead
from evidence_store.providers.parts.notices import error_in, usage_in
from evidence_store.providers.wire.node import Node

RUN = Lifecycle(
    JobKind.RUN,
    open=("queued", "in_progress", "requires_action", "cancelling"),
    terminal=("completed", "failed", "cancelled", "incomplete"),
)


def is_response(body: Node) -> bool:
    return body["object"].text == "response"


def is_settled(body: Node) -> bool:
    """Whether the model has had its chance to use a tool."""
    return body["status"].text == "completed"


def read_response(
    call: Call, found: list[Lead], numbered: list[Reference] | None = None
) -> Reading:
    """Read the members that all providers share. `found` is what the provider's tools returned."""
    body, status = call.body, call.body["status"].text
    parts = [part for item in body["output"].where("type", "message") for part in item["content"]]
    leads, seen = list(found), {each.url for each in found}
    for annotation in (each for part in parts for each in citations_in(part)):
        if (cited := lead(len(leads) + 1, annotation)).url not in seen:
            leads.append(cited)
            seen.add(cited.url)
    reason = body["incomplete_details.reason"]
    cut = Notice(level=Level.WARNING, code="incomplete", message=reason.text)
    # A response that was answered at once is no job to keep track of.
    polled = (call.exchange.endpoint or "").startswith("GET ")
    is_job = body["background"] or polled or (status in RUN.open and not call.events)
    return Reading(
        outcome=Outcome.PARTIAL if status == "incomplete" else Outcome.OK,
        request_id=body["id"].text,
        session_id=body["conversation.id"].text,
        tier=body["model"].text,
        leads=tuple(leads),
        answer=annotated([(part["text"], citations_in(part)) for part in parts], numbered or []),
        notices=(error_in(body) or failure_of(body)) + ((cut,) if status == "incomplete" else ()),
        usage=usage_in(body["usage"]),
        job_events=RUN.events(call, body, body["id"], reason=reason) if is_job else (),
        cost_key=body["id"].text and f"response:{body['id'].text}",
    )
