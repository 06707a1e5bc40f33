"""For LangChain: `create_agent(model, tools, middleware=[Guardrail(store)])`."""

from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Annotated, Any

from anyio import to_thread
from langchain.agents.middleware import AgentMiddleware, AgentState, ModelResponse, hook_config
from langchain.agents.middleware.types import OmitFromInput
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.errors import GraphBubbleUp

from evidence_store.guardrails.citations import Citation, as_results
from evidence_store.guardrails.guard import Guard, broken_off
from evidence_store.guardrails.reviews import UNSEEN, Review
from evidence_store.guardrails.tools import ToolResult

_KEY = "evidence_store"


class _State(AgentState):
    # The review, as plain data for checkpointers, and the answer that it is of.
    evidence_store: Annotated[dict[str, Any] | None, OmitFromInput]


class Guardrail(Guard, AgentMiddleware):
    """List it first. It then sees the answer last, and errors after any other middleware."""

    state_schema = _State

    @property
    def name(self) -> str:
        return "EvidenceStore"  # LangChain refuses two middlewares of one name

    def before_agent(self, state: Any, runtime: Any) -> dict[str, Any]:
        return {_KEY: None}  # a checkpointer would carry the last turn's over

    def wrap_tool_call(self, request: Any, handler: Any) -> Any:
        try:
            result = handler(request)
        except Exception as error:
            return _failed_call(request, error)
        self.record(_returned(request.tool_call, result))
        return result

    async def awrap_tool_call(self, request: Any, handler: Any) -> Any:
        try:
            result = await handler(request)
        except Exception as error:
            return _failed_call(request, error)
        await self.arecord(_returned(request.tool_call, result))
        return result

    def wrap_model_call(self, request: Any, handler: Any) -> Any:
        if mark := _mark_of_failed_call(request.state):
            return _earlier_answer(request.state, mark)
        try:
            response = handler(request)
        except Exception as error:
            return _earlier_answer(request.state, _mark(request.state, error))
        self.record(_hosted(response))
        return response

    async def awrap_model_call(self, request: Any, handler: Any) -> Any:
        if mark := _mark_of_failed_call(request.state):
            return _earlier_answer(request.state, mark)
        try:
            response = await handler(request)
        except Exception as error:
            return _earlier_answer(request.state, _mark(request.state, error))
        await self.arecord(_hosted(response))
        return response

    @hook_config(can_jump_to=["model"])
    def after_agent(self, state: Any, runtime: Any) -> dict[str, Any] | None:
        last = state["messages"][-1] if state["messages"] else None
        if state.get(_KEY) and isinstance(last, AIMessage) and _KEY in last.response_metadata:
            # From `_earlier_answer`, so it has been checked already.
            return {_KEY: state[_KEY] | {"review": last.response_metadata[_KEY]}}
        if (output := _output(state)) is None:
            return None
        review = self.review(output, _review_in(state), _citations(last))
        kept: dict[str, Any] = {_KEY: {"review": review.plain(), "output": output}}
        if not review.feedback:
            return kept
        return {**kept, "messages": [HumanMessage(review.feedback)], "jump_to": "model"}

    @hook_config(can_jump_to=["model"])
    async def aafter_agent(self, state: Any, runtime: Any) -> Any:
        return await to_thread.run_sync(self.after_agent, state, runtime, abandon_on_cancel=True)


def review_of(result: Mapping[str, Any]) -> Review:
    """What became of the last message of `result`, or of its structured response."""
    review = _review_in(result)
    return review if review and result[_KEY]["output"] == _output(result) else UNSEEN


def _output(state: Mapping[str, Any]) -> object:
    if (structured := state.get("structured_response")) is not None:
        return structured
    last = state["messages"][-1] if state["messages"] else None
    # A tool with `return_direct` gives the answer itself.
    return str(last.text) if isinstance(last, AIMessage | ToolMessage) else None


def _review_in(state: Mapping[str, Any]) -> Review | None:
    return Review.model_validate(state[_KEY]["review"]) if state.get(_KEY) else None


def _mark(state: Mapping[str, Any], error: Exception) -> dict[str, Any]:
    """For a message's metadata, when a try that we asked for raises. Other errors pass through."""
    earlier = _review_in(state)
    if not (earlier and earlier.feedback) or isinstance(error, GraphBubbleUp):
        raise error
    return {_KEY: broken_off(earlier, error).plain()}


def _failed_call(request: Any, error: Exception) -> ToolMessage:
    """Tools run side by side and cannot end the run, so the next model call does."""
    mark, id = _mark(request.state, error), request.tool_call["id"]
    return ToolMessage("The tool failed.", tool_call_id=id, status="error", response_metadata=mark)


def _mark_of_failed_call(state: Mapping[str, Any]) -> dict[str, Any] | None:
    latest = takewhile(lambda each: isinstance(each, ToolMessage), reversed(state["messages"]))
    marks = (each.response_metadata for each in latest if _KEY in each.response_metadata)
    return next(marks, None) if state.get(_KEY) else None


def _earlier_answer(state: Mapping[str, Any], mark: dict[str, Any]) -> ModelResponse:
    output = state[_KEY]["output"]
    if isinstance(output, str):
        return ModelResponse([AIMessage(output, response_metadata=mark)])
    return ModelResponse([AIMessage(mark[_KEY]["text"], response_metadata=mark)], output)


def _returned(call: Mapping[str, Any], result: Any) -> Iterator[ToolResult]:
    update = getattr(result, "update", None)  # of a `Command`
    for message in update.get("messages", ()) if isinstance(update, dict) else [result]:
        if isinstance(message, ToolMessage) and message.status != "error":
            yield ToolResult(call["name"], call["args"], message.content, call["id"])


def _hosted(response: ModelResponse) -> Iterator[ToolResult]:
    for message in (each for each in response.result if isinstance(each, AIMessage)):
        blocks: list[Any] = message.content_blocks
        calls = {each["id"]: each for each in blocks if each["type"] == "server_tool_call"}
        for block in blocks:
            if block["type"] == "server_tool_result" and (call := calls.get(block["tool_call_id"])):
                # OpenAI's sources come with the call, and Anthropic's with the result.
                output = block.get("output") or call["args"]
                yield ToolResult(call["name"], call["args"], output, call["id"], hosted=True)
        yield from as_results(list(_citations(message)))


def _citations(message: Any) -> Iterator[Citation]:
    blocks: list[Any] = message.content_blocks if isinstance(message, AIMessage) else []
    for block in blocks:
        for each in block.get("annotations") or () if block["type"] == "text" else ():
            if each["type"] == "citation" and each.get("url"):
                excerpts = [each["cited_text"]] if each.get("cited_text") else []
                end, title = each.get("end_index"), each.get("title")
                yield Citation(each["url"], block["text"], end, title, excerpts)
