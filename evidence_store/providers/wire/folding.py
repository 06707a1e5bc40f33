"""Folds a stream's events into the body that the same call gives when it is not streamed.

These are the layouts that several providers share. `Adapter.fold_stream` reads any other.
"""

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
    if any(kind.startswith("response.") for kind in types):
        return Folded(_response(stream), bool(types & _RESPONSE_ENDS))
    return _chunks(stream)


def members(node: Node) -> dict[str, object]:
    return {name: member.value for name, member in node.items() if member.value is not None}


def _chunks(stream: EventStream) -> Folded:
    """Chat completion chunks, and any stream whose frames each add members to one object."""
    body: dict[str, object] = {}
    choices: dict[int, list[Node]] = {}
    finished = stream.done
    for event in stream.events:
        for choice in event["choices"]:
            choices.setdefault(choice["index"].integer or 0, []).append(choice)
        choice = event["choices"].first
        # Exa and Valyu, whose chunks name no model, send sources or cost after the last word.
        finished |= bool((choice["finish_reason"] and event["model"]) or event.present(*_CLOSING))
        body |= {k: v for k, v in members(event).items() if v or k not in body}
    if "choices" in body:
        body["choices"] = [_choice(choices[index]) for index in sorted(choices)] or [_choice([])]
    return Folded(Node(body), finished)


def _choice(pieces: list[Node]) -> dict[str, object]:
    words = (word for piece in pieces for word in piece["delta.content"].texts)
    notes = (piece["delta.annotations"] or piece["message.annotations"] for piece in pieces)
    reasons = (reason for piece in pieces for reason in piece["finish_reason"].texts)
    message = {"content": "".join(words), "annotations": [n.value for each in notes for n in each]}
    return {"message": message, "finish_reason": next(reasons, None)}


def _response(stream: EventStream) -> Node:
    """The Responses layout. Its last event holds everything, unless the stream broke off."""
    body: dict[str, object] = {"object": "response"}
    items: list[object] = []
    words: list[str] = []
    for event in stream.events:
        body |= members(event["response"])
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
