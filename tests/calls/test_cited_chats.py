"""Chat Completions with `url_citation` annotations. The replies are made up."""

import httpx2
import pytest

from evidence_store.models.calls import Exchange
from evidence_store.providers import parse
from tests.calls.wire import KEY, LAST_CHUNK, STREAM_HEAD, chunk, reply, rows
from tests.providers.made_up import FARES, NEWS, SENTENCE, exchange, stream
from tests.support.pages import page, see

pytestmark = pytest.mark.filterwarnings("ignore")

HEAD = {"id": "chatcmpl-1", "created": 1, "model": "made-up-search"}
ANSWER = f"{SENTENCE} Bicycles travel free of charge on 3 routes."


def cited(url, end=0, **more):
    citation = {"url": url, "title": "Fares", "start_index": 0, "end_index": end, **more}
    return {"type": "url_citation", "url_citation": citation}


def whole(text, *annotations, **more):
    message = {"role": "assistant", "content": text, "annotations": annotations}
    choice = {"index": 0, "message": message, "finish_reason": "stop"}
    return HEAD | {"object": "chat.completion", "choices": [choice]} | more


def piece(index=0, reason=None, **delta):
    choice = {"index": index, "delta": delta, "finish_reason": reason}
    return HEAD | {"object": "chat.completion.chunk", "choices": [choice]}


def ask(store, server, *annotations, streamed):
    from openai import OpenAI
    from openai.types.chat import ChatCompletion

    ChatCompletion.model_validate(whole(ANSWER, *annotations))
    pieces = [piece(content=ANSWER[:9]), piece(content=ANSWER[9:]), piece(annotations=annotations)]
    events = stream(*pieces, piece(reason="stop"), HEAD | {"choices": []}, "[DONE]")
    server.routes["/chat/completions"] = (
        [STREAM_HEAD, chunk(events), LAST_CHUNK] if streamed else reply(whole(ANSWER, *annotations))
    )
    with OpenAI(
        api_key=KEY, base_url=server.url(""), http_client=store.wrap(httpx2.Client())
    ) as ai:
        messages = [{"role": "user", "content": "fares"}]
        list(ai.chat.completions.create(model="made-up", messages=messages, stream=streamed))


@pytest.mark.parametrize("streamed", [False, True])
def test_a_cited_chat_is_kept_and_checked_and_another_is_left_alone(store, server, streamed):
    see(store, "2026-01-01", page(SENTENCE), url=FARES)
    ask(store, server, streamed=streamed)
    assert rows(store, "FROM calls") == []
    ask(store, server, cited(FARES, len(SENTENCE)), streamed=streamed)
    [call] = store.sql("FROM calls")
    assert (call["provider"], call["outcome"], call["query"]) == ("openai", "ok", "fares")
    assert rows(store, "SELECT url, title FROM leads") == [(FARES, "Fares")]
    checked = store.check(call["id"])
    assert ([claim.verdict for claim in checked.claims], len(checked.uncited)) == (["verified"], 1)


def test_openrouter_gives_excerpts_and_a_cost_but_no_offsets():
    notes = [cited(FARES, content=SENTENCE), cited(FARES, content=SENTENCE), cited(NEWS)]
    own = {"id": "gen-1", "provider": "Made-up", "usage": {"cost": 0.02}}
    found = parse(exchange(whole(ANSWER, *notes, **own)))
    assert (found.provider, str(found.reported_cost_usd)) == ("openrouter", "0.02")
    assert [[text.text for text in lead.texts] for lead in found.leads] == [[SENTENCE], []]
    assert found.answer.markdown == f"{ANSWER}\n\n- <{FARES}>\n- <{NEWS}>"


def test_a_models_own_marks_get_a_meaning_only_where_it_is_known():
    text, notes = f"{SENTENCE}[2] Bikes go free.[1]", (cited(NEWS, 50), cited(FARES, 34))
    unknown = parse(exchange(whole(text, *notes))).answer
    assert (unknown.text, [each.number for each in unknown.references]) == (text, [None, None])
    sonar = parse(exchange(whole(text, *notes, model="perplexity/sonar"))).answer
    assert sonar.markdown.endswith(f"[1]: {NEWS}\n[2]: {FARES}")


def test_streamed_choices_stay_apart_and_a_cut_stream_is_partial():
    pieces = (piece(0, content="Other."), piece(1, content=SENTENCE, annotations=[cited(FARES)]))
    found = parse(Exchange(payload=stream(*pieces)))
    assert (found.outcome, found.answer.text) == ("partial", SENTENCE)
