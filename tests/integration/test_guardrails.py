"""The three guardrails in the real frameworks, with a scripted model and a made-up shop."""

import asyncio
import json
import subprocess
import sys

import agents
import anthropic
import openai
import pydantic_ai
import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import after_agent
from langchain.agents.structured_output import ProviderStrategy, ToolStrategy
from langchain_anthropic import ChatAnthropic
from langchain_core.messages import AIMessage
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from pydantic import BaseModel
from pydantic_ai.capabilities import Hooks, WebSearch
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.openai import OpenAIResponsesModel
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.providers.openai import OpenAIProvider

from evidence_store import Store
from evidence_store.guardrails import langchain as for_langchain
from evidence_store.guardrails import openai_agents as for_openai
from evidence_store.guardrails import pydantic_ai as for_pydantic
from tests.support.guarded import FALSE, TRUE, Shop, example, leads
from tests.support.scripted_model import REFUSE, Call, Hosted, ScriptedModel

SEARCH = Call("search", {"query": "refunds"})
FEEDBACK = "did not pass its check"


class Report(BaseModel):
    summary: str


@pytest.fixture(autouse=True)
def _nothing_leaves_the_machine(monkeypatch, model):
    agents.set_tracing_disabled(True)
    for name, value in {
        "OPENAI_AGENTS_DISABLE_TRACING": "1",
        "LANGSMITH_TRACING": "false",
        "LANGCHAIN_TRACING_V2": "false",
        "OTEL_SDK_DISABLED": "true",
        "PYDANTIC_AI_NO_BANNER": "1",
        "OPENAI_BASE_URL": model.base_url,
        "OPENAI_API_KEY": "made-up",
        "ANTHROPIC_BASE_URL": model.origin,
        "ANTHROPIC_API_KEY": "made-up",
    }.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def model(server):
    return ScriptedModel(server)


@pytest.fixture
def shop(server):
    return Shop(server)


class Framework:
    """`ask` gives the answer and its review."""

    def __init__(self, store, shop, model):
        self.store, self.base_url, self.origin = store, model.base_url, model.origin

        def search(query: str) -> list[dict]:
            """Search the web."""
            return shop.results

        self.search = search

    def guardrail(self, **options):
        return self.module.Guardrail(self.store, allow_private=True, **options)

    def client(self):
        return openai.AsyncOpenAI(base_url=self.base_url, max_retries=0)

    def answer(self, **options):
        return asyncio.run(self.asker(**options)("How long for a refund?"))


class OpenAIAgents(Framework):
    module = for_openai

    def model(self):
        return agents.OpenAIResponsesModel("made-up", self.client())

    def agent(self, **more):
        tools = [agents.function_tool(self.search), agents.WebSearchTool()]
        return agents.Agent(name="a", model=self.model(), **{"tools": tools} | more)

    def asker(self, shape=None, **options):
        agent, guardrail = self.agent(output_type=shape), self.guardrail(**options)

        async def ask(question):
            result = await guardrail.run(agent, question)
            return result.final_output, for_openai.review_of(result)

        return ask


class PydanticAI(Framework):
    module = for_pydantic

    def model(self):
        return OpenAIResponsesModel("made-up", provider=OpenAIProvider(openai_client=self.client()))

    def anthropic(self):
        client = anthropic.AsyncAnthropic(base_url=self.origin, max_retries=0)
        return AnthropicModel("made-up", provider=AnthropicProvider(anthropic_client=client))

    def asker(self, shape=None, **options):
        agent = pydantic_ai.Agent(
            self.model(),
            tools=[self.search],
            output_type=pydantic_ai.PromptedOutput(shape) if shape else str,
            capabilities=[self.guardrail(**options), WebSearch()],
        )

        async def ask(question):
            result = await agent.run(question)
            return result.output, for_pydantic.review_of(result)

        return ask


class LangChain(Framework):
    module = for_langchain

    def model(self):
        return ChatOpenAI(
            model="made-up", base_url=self.base_url, use_responses_api=True, max_retries=0
        )

    def anthropic(self):
        return ChatAnthropic(model="made-up", base_url=self.origin, max_retries=0)

    def asker(self, shape=None, **options):
        agent = create_agent(
            self.model(),
            [self.search],
            middleware=[self.guardrail(**options)],
            response_format=shape and ProviderStrategy(shape),
        )

        async def ask(question):
            result = await agent.ainvoke({"messages": [question]})
            output = result["structured_response"] if shape else result["messages"][-1].text
            return output, for_langchain.review_of(result)

        return ask


@pytest.fixture(params=[OpenAIAgents, PydanticAI, LangChain])
def framework(request, store, shop, model):
    return request.param(store, shop, model)


def only(*frameworks):
    return pytest.mark.parametrize("framework", frameworks, indirect=True)


def test_a_wrong_answer_goes_back_although_the_tool_said_so(framework, model, shop, store):
    model.says(SEARCH, shop.wrong, shop.right)
    answer, review = framework.answer()
    assert (answer, review.status, review.tries) == (shop.right, "passed", 2)
    assert review.check.claims[0].governing.url == shop.url
    assert FEEDBACK in model.requests[2] and TRUE in model.requests[2]
    assert model.requests[2].count("How long for a refund?") == 1
    assert leads(store) == [("search", shop.url)]
    assert shop.server.paths.count("/terms") == 1


def test_after_the_last_try_the_answer_comes_back_as_failed(framework, model, shop):
    model.says(shop.wrong, shop.other, shop.wrong, shop.other, shop.right)
    answer, review = framework.answer(retries=3)
    assert (answer, review.status, review.tries) == (shop.other, "failed", 4)
    assert (review.fixes[0].page_says, review.feedback) == (TRUE, None)


def test_a_try_that_raises_leaves_the_answer_before_it(framework, model, shop):
    model.says(shop.wrong, SEARCH, REFUSE)
    answer, review = framework.answer()
    assert (answer, review.status, review.feedback) == (shop.wrong, "failed", None)
    assert "400" in review.trouble


@only(PydanticAI, LangChain)  # the Agents SDK tells the model of a tool's error
def test_so_does_a_tool_that_raises_on_a_later_try(framework, model, shop):
    del shop.results
    model.says(shop.wrong, SEARCH, shop.right)
    answer, review = framework.answer()
    assert (answer, review.status, len(model.requests)) == (shop.wrong, "failed", 2)
    assert "AttributeError" in review.trouble


@only(OpenAIAgents)
def test_an_empty_try_leaves_the_answer_before_it(framework, model, shop):
    model.says(shop.wrong, "")
    answer, review = framework.answer()
    assert (answer, review.status) == (shop.wrong, "failed")


def test_a_first_try_that_raises_is_raised_and_its_results_are_kept(framework, model, shop, store):
    model.says(SEARCH, REFUSE)
    with pytest.raises(Exception, match="400"):
        framework.answer()
    assert leads(store) == [("search", shop.url)]


def test_a_greeting_is_not_sent_back(framework, model):
    model.says("Hello! Which shop do you mean?")
    answer, review = framework.answer()
    assert (answer, review.status) == ("Hello! Which shop do you mean?", "no_claims")
    assert len(model.requests) == 1


def test_a_damaged_store_neither_loses_nor_passes_the_answer(framework, model, shop, store):
    (store.path / "evidence.duckdb").write_bytes(b"damaged" * 2000)
    model.says(SEARCH, shop.right)
    answer, review = framework.answer()
    assert (answer, review.status, len(model.requests)) == (shop.right, "not_checked", 2)


def test_overlapping_runs_have_their_own_counts(framework, model, shop):
    model.says(shop.right, to="first?")
    model.says(shop.wrong, shop.other, shop.right, to="second?")
    model.says(shop.wrong, shop.other, shop.wrong, shop.right, to="third?")
    ask = framework.asker()

    async def together():
        return await asyncio.gather(*map(ask, model.scripts))

    ends = [(review.status, review.tries) for _, review in asyncio.run(together())]
    assert ends == [("passed", 1), ("passed", 3), ("failed", 3)]


def test_a_hosted_search_is_recorded_and_its_citations_are_links(framework, model, shop, store):
    model.says(Hosted(FALSE, shop.url), Hosted(TRUE, shop.url))
    answer, review = framework.answer()
    assert (answer, review.status, review.tries) == (TRUE, "passed", 2)
    assert set(leads(store)) == {("web_search", shop.url), ("citations", shop.url)}
    assert store.sql("SELECT DISTINCT query FROM calls WHERE query IS NOT NULL") == [
        {"query": "refunds"}
    ]


@only(PydanticAI, LangChain)
def test_anthropics_hosted_search_too(framework, model, shop, store):
    framework.model = framework.anthropic
    model.says(Hosted(FALSE, shop.url), Hosted(TRUE, shop.url))
    answer, review = framework.answer()
    assert (answer, review.status, review.tries) == (TRUE, "passed", 2)
    assert set(leads(store)) == {("web_search", shop.url), ("citations", shop.url)}


def test_a_structured_output_is_checked_only_with_text(framework, model, shop):
    wrong, right = (json.dumps({"summary": text}) for text in (shop.wrong, shop.right))
    model.says(right, wrong, right, wrong, REFUSE)
    ends = [
        framework.answer(shape=Report),
        *(framework.answer(shape=Report, text=lambda report: report.summary) for _ in range(2)),
    ]
    assert [(report.summary, review.status) for report, review in ends] == [
        (shop.right, "not_checked"),
        (shop.right, "passed"),
        (shop.wrong, "failed"),
    ]


def test_the_manuals_example(framework, model, shop, store):
    store.fetch(shop.url, allow_private=True)
    model.says(SEARCH, shop.wrong, shop.right)
    # In a process of its own, since a framework's `run_sync` leaves its event loop open.
    script = f"""
from evidence_store import Store
from tests.integration import test_guardrails as t
from types import SimpleNamespace as given
store, question = Store({str(store.path)!r}), "How long for a refund?"
ours = t.{type(framework).__name__}(
    store, given(results={shop.results!r}), given(base_url={model.base_url!r}, origin=None)
)
model, search = ours.model(), ours.search
{example("python", framework.module.__name__)}
print(review.status, review.tries, answer, end="")
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed == f"passed 2 {shop.right}"
    assert leads(store) == [("search", shop.url)]


@only(OpenAIAgents)
def test_openai_keeps_the_callers_hooks_session_and_usage(framework, model, shop):
    seen, session = [], agents.SQLiteSession("one")

    class Theirs(agents.RunHooks):
        async def on_tool_start(self, context, agent, tool):
            seen.append(context.context)

        async def on_tool_end(self, context, agent, tool, result):
            seen.append(result)

    model.says(shop.wrong, SEARCH, shop.right)
    options = {"hooks": Theirs(), "session": session, "context": "mine"}
    result = asyncio.run(framework.guardrail().run(framework.agent(), "How long?", **options))
    session.close()
    assert for_openai.review_of(result).passed
    assert seen == ["mine", shop.results]
    assert (model.requests[-1].count("How long?"), model.requests[-1].count(FEEDBACK)) == (1, 1)
    assert result.context_wrapper.usage.requests == 3


@only(OpenAIAgents)
def test_openai_goes_on_from_the_servers_history(framework, model, shop):
    model.says(shop.wrong, shop.right)
    run = framework.guardrail().run(framework.agent(), "How long?", previous_response_id="resp_x")
    assert for_openai.review_of(asyncio.run(run)).passed
    again = json.loads(model.requests[1])
    assert (again["previous_response_id"], len(again["input"])) == ("resp_0", 1)


@only(OpenAIAgents)
def test_openai_checks_a_paused_run_once_it_is_resumed(framework, model, shop):
    agent = framework.agent(tools=[agents.function_tool(framework.search, needs_approval=True)])
    model.says(SEARCH, shop.wrong, shop.right)

    async def both():
        paused = await framework.guardrail().run(agent, "How long?")
        state = paused.to_state()
        state.approve(paused.interruptions[0])
        return paused, await framework.guardrail().run(agent, state)

    assert [for_openai.review_of(r).status for r in asyncio.run(both())] == [
        "not_checked",
        "passed",
    ]


@only(PydanticAI)
def test_pydantic_streams(framework, model, shop):
    agent = pydantic_ai.Agent(framework.model(), capabilities=[framework.guardrail()])

    async def streamed():
        async with agent.run_stream("How long?") as stream:
            output = await stream.get_output()
        async with agent.run_stream_events("How long?") as events:
            result = [event async for event in events][-1].result
        return [(output, stream), (result.output, result)]

    model.says(shop.wrong, shop.wrong, shop.right)
    ends = [(text, for_pydantic.review_of(r).status) for text, r in asyncio.run(streamed())]
    assert ends == [(shop.wrong, "not_checked"), (shop.right, "passed")]


@only(PydanticAI)
def test_pydantic_sends_back_an_output_tools_answer(framework, model, shop):
    guardrail = framework.guardrail(text=lambda report: report.summary)
    agent = pydantic_ai.Agent(framework.model(), output_type=Report, capabilities=[guardrail])
    model.says(*(Call("final_result", {"summary": text}) for text in (shop.wrong, shop.right)))
    result = asyncio.run(agent.run("How long?"))
    assert (result.output.summary, for_pydantic.review_of(result).tries) == (shop.right, 2)
    assert model.requests[1].count("function_call_output") == 1
    assert pydantic_ai.ModelMessagesTypeAdapter.validate_json(result.all_messages_json())


@only(PydanticAI)
def test_pydantic_does_not_pass_an_answer_that_was_changed_later(framework, model, shop):
    async def change(ctx, *, result):
        result.output = shop.wrong
        return result

    capabilities = [Hooks(after_run=change), framework.guardrail()]
    model.says(shop.right)
    result = asyncio.run(pydantic_ai.Agent(framework.model(), capabilities=capabilities).run("?"))
    assert (result.output, for_pydantic.review_of(result).status) == (shop.wrong, "not_checked")


@only(LangChain)
def test_langchain_counts_each_turn_of_a_thread_anew(framework, model, shop):
    middleware, thread = [framework.guardrail(retries=1)], {"configurable": {"thread_id": "1"}}
    agent = create_agent(framework.model(), middleware=middleware, checkpointer=InMemorySaver())
    model.says(shop.wrong, shop.other, shop.wrong, shop.right)
    reviews = [for_langchain.review_of(agent.invoke({"messages": [q]}, thread)) for q in "ab"]
    assert [(r.status, r.tries) for r in reviews] == [("failed", 2), ("passed", 2)]


@only(LangChain)
def test_langchain_sends_back_an_output_tools_answer(framework, model, shop):
    middleware = [framework.guardrail(text=lambda report: report.summary)]
    agent = create_agent(
        framework.model(), middleware=middleware, response_format=ToolStrategy(Report)
    )
    model.says(*(Call("Report", {"summary": text}) for text in (shop.wrong, shop.right)))
    result = agent.invoke({"messages": ["How long?"]})
    assert result["structured_response"].summary == shop.right
    assert for_langchain.review_of(result).passed


@only(LangChain)
def test_langchain_does_not_pass_an_answer_that_was_changed_later(framework, model, shop):
    change = after_agent(lambda *_: {"messages": [AIMessage(shop.wrong)]}, name="change")
    agent = create_agent(framework.model(), middleware=[change, framework.guardrail()])
    model.says(shop.right)
    assert for_langchain.review_of(agent.invoke({"messages": ["?"]})).status == "not_checked"


def test_a_failing_judge_is_not_the_models_fault(framework, model, shop, store):
    def judge(claim, evidence):
        raise RuntimeError("made-up outage")

    framework.store = Store(store.path, judge=judge)
    model.says(said := shop.linked("You have 30 days after delivery to ask for a refund."))
    answer, review = framework.answer()
    assert (answer, review.status, len(model.requests)) == (said, "not_checked", 1)
    assert "made-up outage" in review.trouble
