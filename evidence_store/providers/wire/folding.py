"""Folds a stream's events into the body that the same call gives when it is not streamed.

Providers share a few stream layouts, so an adapter has to know only the unstreamed shape.
"""

from collections import defaultdict
from typing import NamedTuple

from evidence_store.providers.wire.events import EventStream
from evidence_store.providers.wire.node import Node

_RESPONSE_ENDS = {f"response.{end}" for end in ("completed", "failed", "incomplete", "cancelled")}
# Members that come only in the closing frame of a stream.
_CLOSING = ("success", "costDollars", "output.costDollars", "output.basis", "error", "run.error")


class Folded(NamedTuple):
    body: Node
    finished: bool


def fold(stream: EventStream) -> Folded:
    types = {event["type"].text or "" for event in stream.events}
    if any("jsonrpc" in event for event in stream.events):
        return _json_rpc(stream)
    if "message_start" in types:
        return Folded(_message(stream), "message_stop" in types)
    if any(kind.startswith("response.") for kind in types):
        return Folded(_response(stream), bool(types & _RESPONSE_ENDS))
    return _chunks(stream)


def _members(node: Node) -> dict[str, object]:
    return {name: member.value for name, member in node.items() if member.value is not None}


def _json_rpc(stream: EventStream) -> Folded:
    """Pings and log notifications may come ahead of the reply."""
    replies = [event for event in stream.events if "result" in event or "error" in event]
    return Folded(replies[-1], True) if replies else Folded(Node({"jsonrpc": "2.0"}), False)


def _chunks(stream: EventStream) -> Folded:
    """Chat completion chunks, and any stream whose frames each add members to one object."""
    body: dict[str, object] = {}
    words: list[str] = []
    finished = stream.done
    for event in stream.events:
        choice = event["choices"].first
        words += choice["delta.content"].texts
        # Exa and Valyu, whose chunks name no model, send sources or cost after the last word.
        finished |= bool((choice["finish_reason"] and event["model"]) or event.present(*_CLOSING))
        body |= {k: v for k, v in _members(event).items() if v or k not in body}
    if "choices" in body:
        body["choices"] = [{"message": {"content": "".join(words)}}]
    return Folded(Node(body), finished)


def _response(stream: EventStream) -> Node:
    """The Responses layout. Its last event holds everything, unless the stream broke off."""
    body: dict[str, object] = {"object": "response"}
    items: list[object] = []
    words: list[str] = []
    for event in stream.events:
        body |= _members(event["response"])
        match event["type"].text:
            case "response.output_text.delta":
                words += event["delta"].texts
            case "response.output_item.done":
                items.append(event["item"].value)
                if event["item.type"].text == "message":
                    words = []
            case "error":
                body["error"] = (event["error"] or event).value
    if words:
        text = {"type": "output_text", "text": "".join(words)}
        items.append({"type": "message", "content": [text]})
    return Node(body | {"output": body.get("output") or items})


def _message(stream: EventStream) -> Node:
    """Anthropic's layout: numbered content blocks, each grown by deltas."""
    body: dict[str, object] = {}
    blocks: dict[int | None, Node] = {}
    deltas: dict[int | None, list[Node]] = defaultdict(list)
    for event in stream.events:
        match event["type"].text:
            case "message_start":
                body |= _members(event["message"])
            case "content_block_start":
                blocks[event["index"].integer] = event["content_block"]
            case "content_block_delta":
                deltas[event["index"].integer].append(event["delta"])
            case "message_delta":
                usage = _members(Node(body)["usage"]) | _members(event["usage"])
                body |= _members(event["delta"]) | {"usage": usage}
            case "error":
                body["error"] = event["error"].value
    return Node(body | {"content": [_block(blocks[at], deltas[at]) for at in blocks]})


def _block(start: Node, deltas: list[Node]) -> dict[str, object]:
    def joined(name: str) -> str:
        return "".join(part[name].text or "" for part in [start, *deltas])

    return _members(start) | {
        "text": joined("text"),
        "input": (Node.parse(joined("partial_json")) or start["input"]).value,
        "citations": [delta["citation"].value for delta in deltas if delta["citation"]],
    }
