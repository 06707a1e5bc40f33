"""OpenAI's Responses layout, which Perplexity and Parallel also speak."""

from evidence_store.models.calls import Lead, Level, Notice, Outcome
from evidence_store.models.generated import GeneratedAnswer, Reference
from evidence_store.models.jobs import JobKind
from evidence_store.providers.adapter import Call, Reading
from evidence_store.providers.parts.answers import Numbering, sources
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
    for annotation in (each for part in parts for each in _annotations(part)):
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
        answer=_answer(parts, numbered or []),
        notices=(error_in(body) or failure_of(body)) + ((cut,) if status == "incomplete" else ()),
        usage=usage_in(body["usage"]),
        job_events=RUN.events(call, body, body["id"], reason=reason) if is_job else (),
        cost_key=body["id"].text and f"response:{body['id'].text}",
    )


def _annotations(part: Node) -> list[Node]:
    return [each for each in part["annotations"] if each["url"].text]


def _answer(parts: list[Node], numbered: list[Reference]) -> GeneratedAnswer | None:
    numbering, paragraphs, unmarked = Numbering(), [], []
    for part in parts:
        text, pieces, done = part["text"].text or "", [], 0
        for annotation in sorted(_annotations(part), key=lambda a: a["end_index"].integer or 0):
            cited = sources([lead(0, annotation)])
            # The offsets are into the answer, where OpenAI has already written the link.
            end = annotation["end_index"].integer
            if numbered or not end or end < 0 or str(annotation["url"].text) in text:
                unmarked += cited
            else:
                pieces += [text[done:end], numbering.marks(cited)]
                done = end
        paragraphs.append("".join([*pieces, text[done:]]))
    text = "\n\n".join(filter(None, paragraphs))
    references = (*numbered, *numbering.references, *dict.fromkeys(unmarked))
    return GeneratedAnswer(text=text, references=references) if text else None
