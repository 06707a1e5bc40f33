"""Asking a language model for one of a few labels, over Chat Completions or Messages."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import ClassVar

from evidence_store.providers.wire.node import Node

# Not a JSON parser, which would let the second of two answers win.
_CHOICE = re.compile(r'\s*\{\s*"answer"\s*:\s*"([\w-]+)"\s*\}\s*')


class Chat(ABC):
    """One provider's wire format."""

    base_url: ClassVar[str]
    """As the provider's SDK reads it from the environment."""
    path: ClassVar[str]
    headers: ClassVar[Mapping[str, str]] = {}

    @abstractmethod
    def body(self, system: str, user: str, labels: Iterable[str]) -> dict[str, object]: ...

    @abstractmethod
    def reply(self, body: Node) -> str | None:
        """The text, if the model ended by itself and said nothing else. Its thinking is ignored."""

    def choice(self, body: Node) -> str | None:
        chosen = _CHOICE.fullmatch(self.reply(body) or "")
        return chosen[1] if chosen else None


class _Completions(Chat):
    base_url = "https://api.openai.com/v1"
    path = "/chat/completions"

    def body(self, system: str, user: str, labels: Iterable[str]) -> dict[str, object]:
        # No cap on tokens: servers disagree on its name, and a model's thinking counts towards it.
        schema = {"name": "judgement", "strict": True, "schema": _schema(labels)}
        return {
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": user}],
            "response_format": {"type": "json_schema", "json_schema": schema},
            "temperature": 0,
        }

    def reply(self, body: Node) -> str | None:
        choice, *others = list(body["choices"]) or [Node()]
        more = others or choice["message.refusal"] or choice["message.tool_calls"]
        ended = choice["finish_reason"].text == "stop"
        return choice["message.content"].text if ended and not more else None


class _Messages(Chat):
    base_url = "https://api.anthropic.com"
    path = "/v1/messages"
    headers: ClassVar = {"anthropic-version": "2026-10-21"}

    def body(self, system: str, user: str, labels: Iterable[str]) -> dict[str, object]:
        return {
            "system": system,
            "messages": [{"role": "user", "content": user}],
            "output_config": {"format": {"type": "json_schema", "schema": _schema(labels)}},
            "max_tokens": 8192,  # required, and with room to think first
        }

    def reply(self, body: Node) -> str | None:
        thoughts = ("thinking", "redacted_thinking")
        said = [block for block in body["content"] if block["type"].text not in thoughts]
        ended = body["stop_reason"].text == "end_turn"
        return said[0]["text"].text if ended and len(said) == 1 else None


def _schema(labels: Iterable[str]) -> dict[str, object]:
    return {
        "type": "object",
        "properties": {"answer": {"type": "string", "enum": list(labels)}},
        "required": ["answer"],
        "additionalProperties": False,
    }


CHATS = {"openai": _Completions(), "anthropic": _Messages()}
