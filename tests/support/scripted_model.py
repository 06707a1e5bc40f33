"""A made-up model on loopback, in OpenAI's Responses format and Anthropic's Messages format."""

import json
from dataclasses import dataclass
from itertools import count

from tests.support.server import Reply

_JSON = {"Content-Type": "application/json"}
REFUSE = object()


@dataclass
class Call:
    name: str
    arguments: dict


@dataclass
class Hosted:
    """A hosted search, then a text with no link, whose citation comes beside it."""

    text: str
    url: str


class ScriptedModel:
    """`scripts` has the turns for each question, so that runs can overlap."""

    def __init__(self, server):
        self.scripts, self.requests, self._ids = {}, [], count()
        self.origin, self.base_url = server.url(""), server.url("/v1")
        server.routes["/v1/responses"] = lambda request: self._answer(request, _response)
        server.routes["/v1/messages"] = lambda request: self._answer(request, _message)

    def says(self, *turns, to=""):
        self.scripts[to] = list(turns)

    def _answer(self, request, shape):
        self.requests.append(sent := request.body.decode())
        turns = next(turns for question, turns in self.scripts.items() if question in sent)
        if (turn := turns.pop(0) if turns else REFUSE) is REFUSE:
            return Reply('{"error": {"type": "made_up", "message": "No."}}', 400, _JSON)
        body = shape(turn, next(self._ids))
        if json.loads(sent).get("stream"):
            events = _response_events(body) if shape is _response else _message_events(body)
            lines = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
            return Reply(lines, headers={"Content-Type": "text/event-stream"})
        return Reply(json.dumps(body), headers=_JSON)


def _response(turn, n):
    def message(text, *annotations):
        content = [{"type": "output_text", "text": text, "annotations": annotations}]
        return {"type": "message", "id": f"msg_{n}", "role": "assistant", "content": content}

    if isinstance(turn, Call):
        call = {"name": turn.name, "arguments": json.dumps(turn.arguments)}
        output = [{"type": "function_call", "id": f"fc_{n}", "call_id": f"call_{n}", **call}]
    elif isinstance(turn, Hosted):
        action = {
            "type": "search",
            "query": "refunds",
            "sources": [{"type": "url", "url": turn.url}],
        }
        span = {"start_index": 0, "end_index": len(turn.text)}
        output = [
            {"type": "web_search_call", "id": f"ws_{n}", "action": action},
            message(turn.text, {"type": "url_citation", "url": turn.url, "title": "Terms", **span}),
        ]
    else:
        output = [message(turn)]
    return {
        "id": f"resp_{n}",
        "object": "response",
        "created_at": 1,
        "model": "made-up",
        "status": "completed",
        "output": [item | {"status": "completed"} for item in output],
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "usage": {
            "input_tokens": 1,
            "output_tokens": 1,
            "total_tokens": 2,
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens_details": {"reasoning_tokens": 0},
        },
    }


def _response_events(body):
    """Of a plain text."""
    [item] = body["output"]
    at = {"item_id": item["id"], "output_index": 0, "content_index": 0, "logprobs": []}
    events = [
        {"type": "response.created", "response": body | {"output": [], "status": "in_progress"}},
        {"type": "response.output_item.added", "output_index": 0, "item": item | {"content": []}},
        {"type": "response.output_text.delta", "delta": item["content"][0]["text"], **at},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": body},
    ]
    return [event | {"sequence_number": n} for n, event in enumerate(events)]


def _message(turn, n):
    """Of a hosted search. Anthropic ends a block where the cited words end."""
    id, page = f"srvtoolu_{n}", {"url": turn.url, "title": "Terms"}
    cited = {"type": "web_search_result_location", "cited_text": turn.text, "encrypted_index": "x"}
    found = [{"type": "web_search_result", "encrypted_content": "x", **page}]
    return {
        "id": f"msg_{n}",
        "type": "message",
        "role": "assistant",
        "model": "made-up",
        "stop_reason": "end_turn",
        "usage": {"input_tokens": 1, "output_tokens": 1},
        "content": [
            {
                "type": "server_tool_use",
                "id": id,
                "name": "web_search",
                "input": {"query": "refunds"},
            },
            {"type": "web_search_tool_result", "tool_use_id": id, "content": found},
            {"type": "text", "text": turn.text[:8]},
            {"type": "text", "text": turn.text[8:-1], "citations": [cited | page]},
            {"type": "text", "text": turn.text[-1:]},
        ],
    }


def _message_events(body):
    yield {"type": "message_start", "message": body | {"content": [], "stop_reason": None}}
    for index, block in enumerate(body["content"]):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": body["usage"]}
    yield {"type": "message_stop"}
