import pytest

from evidence_store.models.calls import Exchange
from evidence_store.providers import parse
from evidence_store.providers.proofs import prove
from tests.providers.made_up import FARES, body, exchange, fixture


def results(call, layer, schemas=()):
    proofs = [proof for proof in prove(call, parse(call), schemas) if proof.layer == layer]
    assert all((proof.owner is not None) == (proof.result == "fail") for proof in proofs)
    return [(proof.name, proof.owner or proof.result) for proof in proofs]


def contract(provider, request, *rows):
    """Each check's result, or for a failure its owner."""
    response = {"results": rows} | ({"success": True} if provider == "valyu" else {})
    return dict(results(exchange(response, request, provider=provider), "contract"))


def policy(**members):
    return {"advanced_settings": {"source_policy": members}}


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (fixture("exa-search"), ["pass", "pass", "pass"]),
        (fixture("valyu-contents"), ["pass", "pass", "unknown"]),
        (Exchange(payload=None, error="Timed out."), ["vendor", "not_run", "unknown"]),
        (exchange({"hits": []}, http_status=200), ["pass", "adapter", "unknown"]),
        (Exchange(payload=b"<html>", http_status=200), ["pass", "vendor", "unknown"]),
        (fixture("exa-search", error="Reset."), ["vendor", "pass", "unknown"]),
        (exchange({"error": "Slow down."}, http_status=429), ["pass", "pass", "vendor"]),
        (exchange({"error": "Bad field."}, http_status=400), ["pass", "pass", "adapter"]),
        (exchange({"error": "x-api-key is invalid"}, http_status=400), ["pass", "pass", "test"]),
    ],
)
def test_transport_tells_answered_from_parsed_from_succeeded(call, expected):
    assert results(call, "transport") == list(
        zip(["answered", "parsed", "succeeded"], expected, strict=True)
    )


@pytest.mark.parametrize(
    ("provider", "sent", "url", "expected"),
    [
        ("exa", {"includeDomains": ["a.example"]}, "https://www.a.example/", "pass"),
        ("exa", {"includeDomains": ["a.example"]}, "https://docs.a.example/", "unknown"),
        ("exa", {"includeDomains": ["*.a.example"]}, "https://docs.a.example/", "pass"),
        ("exa", {"includeDomains": ["a.example"]}, "https://nota.example/", "vendor"),
        ("exa", {"includeDomains": ["a.example"]}, "https://a.example.b.example/", "vendor"),
        ("exa", {"includeDomains": ["bücher.example"]}, "https://xn--bcher-kva.example/", "pass"),
        ("exa", {"excludeDomains": ["A.example"]}, "https://a.example/", "vendor"),
        ("exa", {"excludeDomains": ["a.example"]}, "https://docs.a.example/", "unknown"),
        ("parallel", policy(include_domains=[".example"]), FARES, "pass"),
        ("parallel", policy(exclude_domains=["ferry.example"]), FARES, "vendor"),
        ("parallel", policy(include_domains=["ferry.example/fares/"]), FARES, "pass"),
        ("parallel", policy(include_domains=["ferry.example/fare"]), FARES, "vendor"),
        ("parallel", policy(include_domains=["ferry.example/Fares"]), FARES, "vendor"),
        ("parallel", policy(include_domains=[FARES], exclude_domains=[FARES]), FARES, "pass"),
        ("perplexity", {"search_domain_filter": ["-docs.ferry.example"]}, FARES, "vendor"),
        ("perplexity", {"search_domain_filter": ["docs.ferry.example/x"]}, FARES, "unknown"),
        ("perplexity", {"search_domain_filter": [FARES, f"-{FARES}"]}, FARES, "unknown"),
        ("valyu", {"included_sources": ["valyu/ferries"]}, FARES, "pass"),
        ("valyu", {"included_sources": ["valyu/trains"]}, FARES, "vendor"),
        ("valyu", {"included_sources": ["transport"]}, FARES, "unknown"),
        ("tavily", {"include_domains": ["a.example"]}, FARES, "vendor"),
        (
            "tavily",
            {"include_domains": ["a.example"], "include_domains_mode": "prefer"},
            FARES,
            None,
        ),
    ],
)
def test_domains_fail_only_by_a_confirmed_rule(provider, sent, url, expected):
    assert (
        contract(provider, sent, {"url": url, "source": "valyu/ferries"}).get("domains") == expected
    )


@pytest.mark.parametrize(
    ("published", "expected"),
    [
        ("2026-03-01T00:00:00.000Z", "pass"),
        ("2026-03-31T00:00:00.000Z", "pass"),
        ("2026-02-28T00:00:00.000Z", "vendor"),
        ("2026-04-01T00:00:00.000Z", "vendor"),
        ("2026-01-01T00:00:00.000Z", "unknown"),
        ("2026-03", "pass"),
        ("2026", "unknown"),
        (None, "unknown"),
    ],
)
def test_dates_are_checked_at_their_own_precision(published, expected):
    sent = {
        "startPublishedDate": "2026-03-01T00:00:00Z",
        "endPublishedDate": "2026-03-31T23:59:59.9Z",
    }
    assert contract("exa", sent, {"url": FARES, "publishedDate": published})["dates"] == expected


def test_the_day_of_a_bound_passes_only_where_it_is_known_to_be_inside():
    row = {"url": FARES, "date": "2026-03-01", "publish_date": "2026-03-01"}
    assert contract("parallel", policy(after_date="2026-03-01"), row)["dates"] == "pass"
    for after, expected in [
        ("03/01/2026", "unknown"),
        ("01/03/2026", "pass"),
        ("3/2/2026", "vendor"),
    ]:
        assert contract("perplexity", {"search_after_date_filter": after}, row)["dates"] == expected


def test_counts_sizes_and_views_are_checked_and_the_rest_is_unknown():
    contents = {"text": {"maxCharacters": 3}, "summary": True, "maxAgeHours": 0}
    rows = [{"url": FARES, "text": "four"}] * 2
    call = exchange({"results": rows}, {"numResults": 1, "contents": contents}, provider="exa")
    assert results(call, "contract") == [
        ("filter_sent", "not_run"),
        ("count", "vendor"),
        ("size", "vendor"),
        ("views", "pass"),
        ("views", "vendor"),
        ("maxAgeHours", "unknown"),
    ]


def test_subpages_and_other_tools_results_are_not_held_against_a_filter():
    assert ("count", "pass") in results(fixture("exa-search"), "contract")
    assert ("domains", "pass") in results(fixture("perplexity-agent"), "contract")


def test_without_the_request_or_without_results_nothing_passes():
    assert results(exchange(body("exa-search")), "contract") == [("request", "unknown")]
    assert contract("exa", {"includeDomains": ["a.example"]})["domains"] == "unknown"


def test_a_filter_that_the_discovered_schema_lacks_is_the_callers_fault():
    call = fixture("agentcore-gateway_search")
    schemas = parse(fixture("agentcore-tools_list")).tool_schemas
    assert results(call, "contract")[0] == ("in_schema", "unknown")
    assert results(call, "contract", schemas)[0] == ("in_schema", "adapter")
    others = parse(fixture("mcp-tools_list")).tool_schemas
    assert results(fixture("mcp-tools_call"), "contract", others)[0] == ("in_schema", "pass")
    assert results(call, "tool", others)[0] == ("offered", "adapter")


def test_a_tool_that_was_asked_for_and_not_used_is_the_models_fault():
    assert [result for _, result in results(fixture("perplexity-agent"), "tool")] == [
        *("pass", "pass", "pass"),  # web_search, counted as search_web
        *("pass", "model", "not_run"),  # people_search
        *("pass", "pass", "pass"),  # fetch_url, from the preset
        *("pass", "not_run", "not_run"),  # sandbox, from the preset
    ]


def test_a_tool_that_failed_under_http_200_is_the_vendors_fault():
    response = body("anthropic-web_search")
    response["content"][1]["content"] = {"error_code": "unavailable"}
    assert results(exchange(response, http_status=200), "tool") == [
        ("offered", "unknown"),
        ("invoked", "pass"),
        ("output", "vendor"),
    ]
