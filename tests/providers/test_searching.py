import json
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evidence_store.errors import InputError
from evidence_store.models.searches import SearchQuery
from evidence_store.providers import parse, route_of
from evidence_store.providers.searching import search_request

MARCH, APRIL = date(2026, 3, 1), date(2026, 4, 2)


def request_for(**members):
    return search_request(SearchQuery(**{"text": "ferry fares"} | members))


@pytest.mark.parametrize("provider", ["exa", "valyu", "parallel", "perplexity"])
@pytest.mark.parametrize("domains", ["include_domains", "exclude_domains"])
def test_the_adapter_reads_back_what_was_asked(provider, domains):
    until = None if provider == "parallel" else APRIL
    typed = {domains: ["https://Ferry.example/Fares/", "a.example", "a.example"]}
    request = request_for(
        provider=provider, max_results=20, published_from=MARCH, published_until=until, **typed
    )
    attempt = parse(request.attempt)
    rules = attempt.constraints
    assert route_of(request.url) == (provider, "search")
    assert (attempt.outcome, attempt.query, rules.max_results) == ("uncertain", "ferry fares", 20)
    assert getattr(rules, domains) == ("a.example", "ferry.example/Fares")
    assert rules.published_from.earliest.date() == MARCH
    assert (rules.published_until and rules.published_until.earliest.date()) == until


def test_a_request_names_its_key_and_leaves_out_what_was_not_asked():
    query = SearchQuery(text="fares", provider="perplexity", published_until=APRIL)
    request = search_request(query, origin="http://127.0.0.1:8000/")
    assert (request.url, request.key_variable) == (
        "http://127.0.0.1:8000/search",
        "PERPLEXITY_API_KEY",
    )
    assert request.headers("k")["authorization"] == "Bearer k"
    assert request_for().headers("k")["x-api-key"] == "k"
    assert json.loads(request.body) == {
        "query": "fares",
        "max_results": 10,
        "search_before_date_filter": "04/02/2026",
    }


BOTH = {"include_domains": ["a.example"], "exclude_domains": ["b.example"]}


@pytest.mark.parametrize(
    ("members", "message"),
    [
        (
            {"provider": "brave"},
            "Choose exa, firecrawl, jina, parallel, perplexity, searxng, serper",
        ),
        ({"text": " "}, "empty"),
        ({"max_results": 21}, "1 to 20"),
        ({"published_from": APRIL, "published_until": MARCH}, "Swap"),
        ({"provider": "parallel", "published_until": MARCH}, "no filter for a latest date"),
        ({"provider": "parallel", **BOTH}, "Give one list"),
        ({"provider": "perplexity", **BOTH}, "Give one list"),
        ({"provider": "perplexity", "include_domains": ["-a.example"]}, "cannot filter by"),
        ({"provider": "perplexity", "exclude_domains": ["a.example"] * 21}, "takes 20 domains"),
        ({"provider": "firecrawl", **BOTH}, "Give one list"),
        ({"provider": "firecrawl", "include_domains": ["a.example/x"]}, "by a path"),
        ({"provider": "jina", "exclude_domains": ["a.example"]}, "jina has no filter"),
        ({"provider": "jina", "published_from": MARCH}, "jina has no filter"),
        ({"provider": "searxng"}, "SEARXNG_BASE_URL"),
        ({"include_domains": [".gov"]}, "exa cannot filter by '.gov'"),
    ],
)
def test_what_a_provider_cannot_express_is_refused(members, message):
    with pytest.raises(InputError, match=message):
        request_for(**members)


PIECES = st.sampled_from([*"./*-?#: é\n", "a", "Ferry.example", "https://"])


@given(st.sampled_from(["exa", "valyu", "parallel", "perplexity"]), st.lists(PIECES, max_size=5))
def test_any_domain_is_refused_or_sent_as_a_filter(provider, pieces):
    with suppress(InputError):
        request = request_for(provider=provider, include_domains=("".join(pieces),))
        assert request.body != request_for(provider=provider).body
