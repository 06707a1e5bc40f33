"""For Pydantic AI: `Agent(model, capabilities=[Guardrail(store)])`."""

import copy
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Any, Self

from pydantic_ai import AgentRunResult, DeferredToolRequests, ModelRequestNode, RunContext
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.messages import (
    ModelRequest,
    ModelResponse,
    NativeToolCallPart,
    NativeToolReturnPart,
    TextPart,
    ToolReturn,
    UserPromptPart,
    WebCitationSource,
)
from pydantic_graph import End

from evidence_store.guardrails.citations import Citation, as_results
from evidence_store.guardrails.guard import Guard, broken_off
from evidence_store.guardrails.reviews import UNSEEN, Review
from evidence_store.guardrails.tools import ToolResult

_KEY = "evidence_store"


class Guardrail(Guard, AbstractCapability[Any]):
    """It sends an answer back with a new request. `ModelRetry` would raise after the last try."""

    _last: tuple[End[Any], Review] | None = None

    async def for_run(self, ctx: RunContext[Any]) -> Self:
        return copy.copy(self)  # so that each run has its own `_last`

    async def after_tool_execute(
        self, ctx: RunContext[Any], *, call: Any, tool_def: Any, args: Any, result: Any
    ) -> Any:
        output = result.return_value if isinstance(result, ToolReturn) else result
        await self.arecord([ToolResult(call.tool_name, call.args, output, call.tool_call_id)])
        return result

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: Any, response: ModelResponse
    ) -> ModelResponse:
        await self.arecord(_hosted(response))
        return response

    async def after_node_run(self, ctx: RunContext[Any], *, node: Any, result: Any) -> Any:
        if not isinstance(result, End) or isinstance(result.data.output, DeferredToolRequests):
            return result
        earlier = self._last[1] if self._last else None
        if self._last and result is self._last[0]:  # from `on_node_run_error`
            return result
        cited = _citations(last) if (last := _last_response(ctx.messages)) else ()
        review = await self.areview(result.data.output, earlier, cited)
        self._last = result, review
        if review.feedback:
            return ModelRequestNode(ModelRequest([UserPromptPart(review.feedback)]))
        return result

    async def on_node_run_error(self, ctx: RunContext[Any], *, node: Any, error: Exception) -> Any:
        if not (self._last and self._last[1].feedback):
            raise error
        self._last = self._last[0], broken_off(self._last[1], error)
        return self._last[0]

    async def after_run(
        self, ctx: RunContext[Any], *, result: AgentRunResult[Any]
    ) -> AgentRunResult[Any]:
        if self._last and (last := _last_response(result.all_messages())):
            end, review = self._last
            # As plain data on the message, which is saved with the history and never sent.
            kept = {"review": review.plain(), "output": _digest(end.data.output)}
            last.metadata = {**(last.metadata or {}), _KEY: kept}
        return result


def review_of(result: Any) -> Review:
    """What became of `result.output`."""
    last = _last_response(result.new_messages())
    kept = (last.metadata or {}).get(_KEY) if last else None
    is_same = (
        kept and isinstance(result, AgentRunResult) and kept["output"] == _digest(result.output)
    )
    return Review.model_validate(kept["review"]) if kept and is_same else UNSEEN


def _digest(output: object) -> str:
    return sha256(repr(output).encode(errors="surrogatepass")).hexdigest()


def _last_response(messages: Sequence[Any]) -> ModelResponse | None:
    return next((each for each in reversed(messages) if isinstance(each, ModelResponse)), None)


def _hosted(response: ModelResponse) -> Iterator[ToolResult]:
    asked = {p.tool_call_id: p.args for p in response.parts if isinstance(p, NativeToolCallPart)}
    for part in response.parts:
        if isinstance(part, NativeToolReturnPart):
            id = part.tool_call_id
            yield ToolResult(part.tool_name, asked.get(id), part.content, id, hosted=True)
    yield from as_results(list(_citations(response)))


def _citations(response: ModelResponse) -> Iterator[Citation]:
    for part in (each for each in response.parts if isinstance(each, TextPart)):
        for citation in part.citations or ():
            end = citation.anchor.end if citation.anchor else None
            for source in citation.sources:
                if isinstance(source, WebCitationSource):
                    yield Citation(source.url, part.content, end, source.title, source.excerpts)
