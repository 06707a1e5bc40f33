import json

import pytest

from evidence_store.models.calls import Exchange, Outcome
from evidence_store.providers import parse
from tests.providers.made_up import FARES, SENTENCE, body, fixture, stream


def words(text, **members):
    halves = (text[:9], text[9:])
    return [{"choices": [{"delta": {"content": half}}], **members} for half in halves]


def valyu():
    whole = body("valyu-answer")
    results = {"search_results": whole.pop("search_results")}
    return [results, *words(whole.pop("contents")), whole | {"search_results": []}]


def exa():
    whole = body("exa-answer")
    return [*words(whole.pop("answer")), {"citations": whole.pop("citations")}, whole]


def sonar():
    whole = body("perplexity-chat")
    text = whole.pop("choices")[0]["message"]["content"]
    return [*words(text, **whole), whole | {"choices": [{"finish_reason": "stop"}]}]


def responses():
    whole = body("openai-responses")
    return [
        {"type": "response.created", "response": whole | {"output": [], "status": "in_progress"}},
        {"type": "response.output_item.done", "item": whole["output"][0]},
        {"type": "response.output_text.delta", "delta": SENTENCE},
        {"type": "response.completed", "response": whole},
    ]


def anthropic():
    whole = body("anthropic-web_search")
    use, result, text = whole["content"]
    blocks = [use | {"input": {}}, result, {"type": "text", "text": ""}]
    deltas = [
        (0, {"partial_json": json.dumps(use["input"])}),
        (2, {"citation": text["citations"][0]}),
        (2, {"text": text["text"]}),
    ]
    return [
        {"type": "message_start", "message": whole | {"content": [], "stop_reason": None}},
        *(
            {"type": "content_block_start", "index": i, "content_block": b}
            for i, b in enumerate(blocks)
        ),
        *({"type": "content_block_delta", "index": i, "delta": delta} for i, delta in deltas),
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}},
        {"type": "message_stop"},
    ]


def task():
    return [{"type": "task_run.progress_msg.plan"}, body("parallel-task_result")]


def mcp():
    return [{"jsonrpc": "2.0", "method": "notifications/message"}, body("agentcore-gateway_search")]


ANSWERS = {
    "valyu-answer": valyu,
    "exa-answer": exa,
    "perplexity-chat": sonar,
    "openai-responses": responses,
    "anthropic-web_search": anthropic,
}
STREAMS = ANSWERS | {"parallel-task_result": task, "agentcore-gateway_search": mcp}


@pytest.mark.parametrize("name", STREAMS)
@pytest.mark.parametrize(
    "between", [b"\n\n", b"\r\n\r\n: ping\r\n\r\nevent: x\r\n", b"\n", b" \n \n"]
)
def test_a_stream_reads_like_the_unstreamed_body(name, between):
    payload = stream(*STREAMS[name]()).replace(b"\n\n", between)
    assert parse(Exchange(payload=payload)) == parse(Exchange(payload=fixture(name).payload))


@pytest.mark.parametrize("name", ANSWERS)
def test_a_stream_cut_in_its_last_event_keeps_what_came(name):
    found = parse(fixture(name, payload=stream(*ANSWERS[name]())[:-9]))
    assert (found.outcome, found.notices[-1].code) == (Outcome.PARTIAL, "broken_off")
    assert found.answer.text.startswith(SENTENCE)
    assert found.leads[0].url == FARES
    assert found.reported_cost_usd is None


@pytest.mark.parametrize("name", STREAMS)
def test_a_stream_cut_before_anything_came_is_uncertain(name):
    assert parse(fixture(name, payload=stream(*STREAMS[name]())[:20])).outcome is Outcome.UNCERTAIN


def test_a_stream_in_an_unknown_layout_is_unparsed():
    assert parse(Exchange(payload=stream({"hits": []}))).outcome is Outcome.UNPARSED


def test_one_document_broken_across_two_events_is_put_together():
    *opening, citations, closing = exa()
    text = json.dumps(citations)
    cut = text.index("crossing")
    payload = stream(*opening, text[:cut], text[cut:], closing)
    assert parse(fixture("exa-answer", payload=payload)) == parse(fixture("exa-answer"))


def test_an_error_in_a_stream_is_reported():
    payload = stream(*words(SENTENCE), {"error": {"message": "Overloaded."}})
    found = parse(fixture("exa-answer", payload=payload))
    assert (found.outcome, found.notices[0].message) == (Outcome.PARTIAL, "Overloaded.")


def test_a_research_stream_ends_with_its_output():
    step = {"researchId": "r_1", "eventType": "task-output", "output": {"content": "A draft."}}
    output = {"outputType": "completed", "content": SENTENCE, "costDollars": {"total": 1}}
    last = step | {"eventType": "research-output", "output": output}
    whole, cut = (
        parse(fixture("exa-research", payload=stream(*e))) for e in ([step, last], [step])
    )
    assert (whole.answer.text, whole.reported_cost_usd) == (SENTENCE, 1)
    assert whole.job_events[0].confirms_end
    assert (cut.answer, cut.job_events[0].confirms_end) == (None, False)
