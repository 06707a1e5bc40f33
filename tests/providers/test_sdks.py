"""The providers' own SDKs accept the made-up fixtures, and what they make of them parses alike."""

import json
import pkgutil
from dataclasses import asdict
from datetime import date

import pytest
import requests
from pydantic import TypeAdapter

from evidence_store.models.calls import CostBasis, Exchange, Outcome
from evidence_store.models.searches import SearchQuery
from evidence_store.providers import parse
from evidence_store.providers.searching import search_request
from tests.calls.wire import reply
from tests.providers.made_up import FARES, NAMES, body, exchange, fixture

# What the SDKs warn of, such as their own deprecations, is not under test.
pytestmark = pytest.mark.filterwarnings("ignore")

TYPES = {
    "valyu-search": "valyu.types.response:SearchResponse",
    "valyu-contents": "valyu.types.contents:ContentsResponse",
    "valyu-contents_job": "valyu.types.contents:ContentsJobStatus",
    "valyu-contents_job-accepted": "valyu.types.contents:ContentsJobCreateResponse",
    "valyu-answer": "valyu.types.answer:AnswerSuccessResponse",
    "exa-agent_run": "exa_py.agent.types:AgentRun",
    "exa-research": "exa_py.research.models:ResearchCompletedDto",
    "exa-monitor": "exa_py.monitors.types:CreateSearchMonitorResponse",
    "exa-monitor_run": "exa_py.monitors.types:SearchMonitorRun",
    "parallel-search": "parallel.types:SearchResult",
    "parallel-extract": "parallel.types:ExtractResponse",
    "parallel-task_run": "parallel.types:TaskRun",
    "parallel-task_result": "parallel.types:TaskRunResult",
    "parallel-monitor": "parallel.types:Monitor",
    "parallel-monitor_events": "parallel.types:PaginatedMonitorEvents",
    "parallel-chat": "openai.types.chat:ChatCompletion",
    "parallel-responses": "openai.types.responses:Response",
    "perplexity-search": "perplexity.types:SearchCreateResponse",
    "perplexity-chat": "perplexity.generated.api:CompletionResponseOutput",
    "perplexity-async_chat": "perplexity.generated.api:AsyncApiChatCompletionsResponseOutput",
    "perplexity-agent": "perplexity.generated.api:ResponsesResponseOutput",
    "openai-responses": "openai.types.responses:Response",
    "anthropic-web_search": "anthropic.types:Message",
    "mcp-tools_list": "mcp.types:ListToolsResult",
    "mcp-tools_call": "mcp.types:CallToolResult",
    "agentcore-tools_list": "mcp.types:ListToolsResult",
    "agentcore-gateway_search": "mcp.types:CallToolResult",
}
EXA_METHODS = {"exa-search": "search", "exa-contents": "get_contents", "exa-answer": "answer"}
FIRECRAWL = {"firecrawl-scrape": "scrape", "firecrawl-search": "search"}


def read_alike(name, dump, *lost):
    wire, dumped = parse(Exchange(payload=fixture(name).payload)), parse(exchange(dump))
    assert dumped.model_dump(exclude={*lost}) == wire.model_dump(exclude={*lost})


def test_only_shapes_that_no_sdk_types_go_unchecked():
    assert sorted({*NAMES} - {*TYPES, *EXA_METHODS, *FIRECRAWL, "agentcore-search"}) == [
        "brave-search",
        "exa-webhook",
        "jina-read",
        "jina-search",
        "parallel-webhook",
        "searxng-search",
        "serper-search",
        "tavily-extract",
        "tavily-search",
    ]


@pytest.mark.parametrize("name", TYPES)
def test_the_sdk_type_accepts_the_fixture_and_its_dump_reads_alike(name):
    wire = body(name)
    model = pkgutil.resolve_name(TYPES[name]).model_validate(wire.get("result", wire))
    read_alike(name, model.model_dump())


@pytest.mark.parametrize("name", EXA_METHODS)
def test_exas_dataclasses_read_alike_but_for_the_request_id(name, monkeypatch):
    from exa_py import Exa

    monkeypatch.setattr(Exa, "request", lambda *args, **options: body(name))
    dump = asdict(getattr(Exa("made-up"), EXA_METHODS[name])(FARES))
    read_alike(name, dump, "request_id")
    assert parse(exchange(dump)).request_id == dump.get("request_id")  # none before exa-py 2.30


@pytest.mark.parametrize("name", FIRECRAWL)
def test_firecrawls_objects_read_alike_but_for_what_the_sdk_drops(name, server):
    from firecrawl import Firecrawl

    server.routes[f"/v2/{FIRECRAWL[name]}"] = reply(name)
    answer = getattr(Firecrawl("made-up", server.url("")), FIRECRAWL[name])(FARES)
    read_alike(name, answer.model_dump(), *("request_id", "usage") * name.endswith("search"))


def test_a_search_request_is_what_firecrawls_sdk_sends(server):
    from firecrawl import Firecrawl

    server.routes["/v2/search"] = reply("firecrawl-search")
    asked = {"exclude_domains": ["a.example"]}
    Firecrawl("made-up", server.url("")).search("q", limit=10, tbs="cdr:1,cd_min:3/1/2026", **asked)
    query = SearchQuery(text="q", provider="firecrawl", published_from=date(2026, 3, 1), **asked)
    ours = json.loads(search_request(query).body)
    assert ours.items() <= json.loads(server.requests[0].body).items()


def test_agentcores_dataclass_is_not_taken_for_parallel():
    from bedrock_agentcore.tools.web_search_client import WebSearchResponse

    name = "agentcore-gateway_search"
    payload = json.loads(body(name)["result"]["content"][0]["text"])
    read_alike(name, asdict(WebSearchResponse.from_payload(payload)), "tool_uses")


def test_botocore_accepts_the_direct_search():
    from botocore.loaders import Loader
    from botocore.model import ServiceModel
    from botocore.validate import validate_parameters

    service = ServiceModel(Loader().load_service_model("bedrock-agentcore", "service-2"))
    shape = service.operation_model("InvokeWebSearch").output_shape
    validate_parameters(body("agentcore-search"), shape)
    read_alike("agentcore-search", body("agentcore-search") | {"ResponseMetadata": {}})


class Canned(requests.adapters.BaseAdapter):
    def __init__(self, status, content):
        self.response = requests.Response()
        self.response.status_code, self.response._content = status, json.dumps(content).encode()

    def send(self, request, **options):
        return self.response


def valyu_answering(status, content):
    from valyu import Valyu

    session = requests.Session()
    session.mount("https://", Canned(status, content))
    return Valyu("made-up", base_url="https://valyu.example", session=session)


@pytest.mark.parametrize(
    ("status", "content", "options", "basis"),
    [
        (402, {"error": "No credit."}, {}, CostBasis.UNKNOWN),
        (200, {"success": True, "results": [{"odd": 1}]}, {}, CostBasis.UNKNOWN),
        (200, {}, {"included_sources": ["not a source"]}, CostBasis.NOT_INCURRED),
    ],
)
def test_what_valyus_sdk_invents_is_not_believed(store, status, content, options, basis):
    dump = valyu_answering(status, content).search("fares", **options).model_dump()
    assert (bool(dump["tx_id"]), dump["total_deduction_dollars"]) == (True, 0)
    found = parse(exchange(dump))
    assert (found.outcome, found.request_id, found.reported_cost_usd) == (Outcome.ERROR, None, None)
    store.record(dump)
    assert store.sql("SELECT cost_basis FROM calls") == [{"cost_basis": basis}]


def test_a_failed_poll_is_not_a_failed_job():
    dump = valyu_answering(500, {"error": "Down."}).get_contents_job("cj_1").model_dump()
    found = parse(exchange(dump))
    assert (dump["status"], found.outcome, found.job_events) == ("failed", Outcome.ERROR, ())


@pytest.mark.parametrize(
    ("provider", "parameters"),
    [
        ("parallel", "parallel.types:ClientSearchParams"),
        ("perplexity", "perplexity.types:SearchCreateParams"),
    ],
)
def test_a_search_request_has_only_parameters_that_the_sdk_knows(provider, parameters):
    query = SearchQuery(
        text="fares",
        provider=provider,
        include_domains=["a.example"],
        published_from=date(2026, 3, 1),
    )
    sent = json.loads(search_request(query).body)
    known = TypeAdapter(pkgutil.resolve_name(parameters))
    assert json.loads(known.dump_json(known.validate_python(sent), exclude_none=True)) == sent
