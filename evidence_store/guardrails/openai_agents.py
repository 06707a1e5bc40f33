"""For the OpenAI Agents SDK: `await Guardrail(store).run(agent, question)`.

The SDK's own output guardrails can only raise, so this one stands in for `Runner`.
"""

from collections.abc import Iterator
from typing import Any

from agents import (
    Agent,
    GuardrailFunctionOutput,
    ModelResponse,
    OutputGuardrail,
    OutputGuardrailResult,
    RunHooks,
    Runner,
    RunResult,
)

from evidence_store.errors import EvidenceError
from evidence_store.guardrails.citations import Citation, as_results
from evidence_store.guardrails.guard import Guard, broken_off
from evidence_store.guardrails.reviews import UNSEEN, Review
from evidence_store.guardrails.tools import ToolResult


class Guardrail(Guard):
    async def run(self, agent: Agent[Any], input: Any, **options: Any) -> RunResult:
        """`Runner.run`, with its options. The result is that of the last try."""
        options["hooks"] = _Recording(self, options.get("hooks") or RunHooks())
        result, review = await Runner.run(agent, input, **options), None
        while not _is_paused(result):
            review = await self.areview(result.final_output, review, _last_citations(result))
            if not review.feedback:
                return _with_review(result, review)
            try:
                result = _after(result, await Runner.run(**_again(result, review, options)))
            except Exception as error:
                return _with_review(result, broken_off(review, error))
        return result

    def run_sync(self, agent: Agent[Any], input: Any, **options: Any) -> RunResult:
        """`Runner.run_sync`. Not `asyncio.run`, since the SDK's clients belong to its loop."""
        options["hooks"] = _Recording(self, options.get("hooks") or RunHooks())
        result, review = Runner.run_sync(agent, input, **options), None
        while not _is_paused(result):
            review = self.review(result.final_output, review, _last_citations(result))
            if not review.feedback:
                return _with_review(result, review)
            try:
                result = _after(result, Runner.run_sync(**_again(result, review, options)))
            except Exception as error:
                return _with_review(result, broken_off(review, error))
        return result


def review_of(result: RunResult) -> Review:
    """What became of `result.final_output`."""
    found = (each.output.output_info for each in result.output_guardrail_results)
    return next((each for each in found if isinstance(each, Review)), UNSEEN)


def _is_paused(result: RunResult) -> bool:
    return bool(result.interruptions or result.checkpoint_reason)


def _again(result: RunResult, review: Review, options: dict[str, Any]) -> dict[str, Any]:
    """A session or the server may hold the history already, and must not get it twice."""
    history = []
    is_chained = options.get("previous_response_id") or options.get("auto_previous_response_id")
    if is_chained and not options.get("conversation_id"):
        options = options | {"previous_response_id": result.last_response_id}
    elif options.get("session") is None and not options.get("conversation_id"):
        history = result.to_input_list()
    return options | {
        "starting_agent": result.last_agent,
        "input": [*history, {"role": "user", "content": review.feedback}],
        "context": result.context_wrapper.context,  # a resumed run has brought its own
    }


def _after(earlier: RunResult, result: RunResult) -> RunResult:
    if result.final_output == "":
        raise EvidenceError("it gave no answer")
    result.context_wrapper.usage.add(earlier.context_wrapper.usage)
    return result


def _with_review(result: RunResult, review: Review) -> RunResult:
    output = GuardrailFunctionOutput(output_info=review, tripwire_triggered=False)
    guardrail = OutputGuardrail(lambda *_: output, name="evidence_store")
    result.output_guardrail_results.append(
        OutputGuardrailResult(guardrail, result.final_output, result.last_agent, output)
    )
    return result


class _Recording(RunHooks):
    """Records as results arrive, so that a run that raises loses none. Calls the caller's hooks."""

    def __init__(self, guard: Guard, theirs: RunHooks) -> None:
        self._guard, self._theirs = guard, theirs
        for name in dir(RunHooks):
            if name.startswith("on_") and name not in vars(_Recording):
                setattr(self, name, getattr(theirs, name))

    async def on_tool_end(self, context: Any, agent: Any, tool: Any, result: object) -> None:
        arguments, id = (getattr(context, n, None) for n in ("tool_arguments", "tool_call_id"))
        await self._guard.arecord([ToolResult(tool.name, arguments, result, id)])
        await self._theirs.on_tool_end(context, agent, tool, result)

    async def on_llm_end(self, context: Any, agent: Any, response: ModelResponse) -> None:
        await self._guard.arecord(_hosted(response))
        await self._theirs.on_llm_end(context, agent, response)


def _hosted(response: ModelResponse) -> Iterator[ToolResult]:
    for item in response.output:
        if item.type == "web_search_call":
            found = item.model_dump(mode="json", exclude_none=True, warnings=False)
            asked = {k: v for k, v in found.get("action", {}).items() if k != "sources"}
            yield ToolResult("web_search", asked, found, item.id, hosted=True)
        elif item.type == "mcp_call":
            yield ToolResult(item.name, item.arguments, item.output, item.id)
    yield from as_results(list(_citations(response)))


def _last_citations(result: RunResult) -> Iterator[Citation]:
    for response in result.raw_responses[-1:]:
        yield from _citations(response)


def _citations(response: ModelResponse) -> Iterator[Citation]:
    messages = (item for item in response.output if item.type == "message")
    for part in (part for message in messages for part in message.content):
        if part.type == "output_text":
            for each in part.annotations or ():
                if each.type == "url_citation":
                    yield Citation(each.url, part.text, each.end_index, each.title)
