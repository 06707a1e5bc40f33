"""`find`, on made-up pages."""

import shutil

import pytest
from evidence_store.cli.demo import API, BLOG, OLD, POLICY
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.claims import retrieval
from evidence_store import InputError, Store, StoreError
from tests.support.pages import URL, page, see
from tests.support.server import Reply, redirect

THIRTY, FOURTEEN = (f"You can return goods within {n} days of delivery." for n in (30, 14))


def quotes(store, text, **options):
    return [hit.quote for hit in store.find(text, **options).hits]


def test_each_kind_of_work_is_found_from_other_words(demo_store):
    hits = demo_store.find("how long is harbour's window for refunding?", limit=30).hits
    first = {hit.kind: hit for hit in reversed(hits)}
    assert set(first) == {"passage", "lead", "claim", "answer", "call"}
    assert (first["call"].text, first["call"].provider) == ("Harbour refund window", "exa")
    assert {hit.text: hit.verdict for hit in hits if hit.kind == "claim"}[OLD] == "superseded"


def test_a_hit_carries_its_source_version_dates_age_and_authority(demo_store):
    [hit] = demo_store.find("restocking", as_of="2026-03-25").hits
    assert (hit.url, hit.version, hit.age_days, hit.current) == (POLICY, 2, 5, True)
    assert (hit.authority, hit.issuer, hit.effective.value) == ("original", "Harbour", "2026-03-01")
    assert hit.quote == "We do not charge a restocking fee."


@pytest.mark.parametrize(
    ("filters", "urls"),
    [
        ({}, {POLICY, BLOG, API}),
        ({"url_prefix": "harbour.example"}, {POLICY, API}),
        ({"url_prefix": ["https://docs.harbour.example/ap", "shopping-tips.example"]}, {API, BLOG}),
        ({"min_authority": "official"}, {POLICY, API}),
        ({"as_of": "2026-03-01"}, {POLICY}),
        ({"as_of": "2026-03-22", "max_age": "3d"}, {POLICY}),
        ({"as_of": "2025-01-01"}, set()),
    ],
)
def test_filters(demo_store, filters, urls):
    hits = demo_store.find("order", kind="passage", limit=30, **filters).hits
    assert {hit.url for hit in hits} == urls


def test_the_same_passage_in_ten_versions_is_one_hit(store):
    for day in range(1, 11):
        see(store, f"2026-01-{day:02}", page(f"{THIRTY} We have {day} shops."))
    [hit] = store.find("returning goods").hits
    assert (hit.version, hit.current) == (10, True)
    see(store, "2026-02-01", page(FOURTEEN))
    found = {hit.quote: (hit.version, hit.current) for hit in store.find("returning goods").hits}
    assert found == {THIRTY: (10, False), FOURTEEN: (11, True)}
    assert quotes(store, "returning goods", as_of="2026-01-20") == [THIRTY]


def test_phrases_alternatives_numbers_and_other_languages(store):
    said = {
        "en": ["There is no class action.", "Action in class is banned.", "We allow 1,000 calls."],
        "de": ["Die Kündigungen sind schriftlich einzureichen."],
        "zh": ["我们将在三十天内退款。", "款式可以退换。"],
        "ja": ["商品の返品は受け付けません。"],
    }
    for language, sentences in said.items():
        for n, sentence in enumerate(sentences):
            html = page(sentence).replace('"en"', f'"{language}"')
            see(store, "2026-01-10", html, url=f"{URL}/{language}{n}")
    assert quotes(store, '"class actions"') == said["en"][:1]
    assert set(quotes(store, '"class action" OR 1000')) == set(said["en"][::2])
    assert quotes(store, "kundigung") == said["de"]
    assert quotes(store, "退款") == said["zh"][:1]
    assert quotes(store, "返品できますか") == said["ja"]


def test_hits_are_short_and_pages_fit_together(store):
    see(
        store, "2026-01-10", page("word " * 500, *(f"Word number {n} is here." for n in range(900)))
    )
    hits = store.find("word", limit=40).hits
    assert max(len(hit.text.split()) for hit in hits) == 150
    assert store.find("word", limit=5, offset=30).hits == hits[30:35]


def test_per_source_finds_a_page_under_both_ends_of_its_redirect(store, server):
    server.routes |= {"/old": redirect("/new"), "/new": Reply(page(THIRTY))}
    store.fetch(server.url("/old"), allow_private=True)
    for url in map(server.url, ("/old", "/new")):
        [row] = store.find("return goods", url_prefix=url, per_source=True).sources
        assert (row.url, row.status) == (url, "match")


def test_long_words_and_long_rules(store):
    digest, word = "ab" * 32, "பல்கலைக்கழகங்களுக்கான"
    see(store, "2026-01-10", page(f"Its checksum is {digest}.", f"It is for {word} alone."))
    assert quotes(store, digest) and quotes(store, word)
    assert not quotes(store, f'"checksum is {"0" * 64}"')
    store.authority(f"{URL}/{'a' * 2000}", tier="original")
    assert not quotes(store, digest, min_authority="original")


@pytest.mark.parametrize("ending", ["store", "term", "idx"])
def test_an_index_that_is_damaged_inside_is_rebuilt_or_names_the_fix(store, ending):
    see(store, "2026-01-10", page(*(f"Clause w{n} is about refund x{n * n}." for n in range(1500))))
    store.find("refund")
    path = max(store.path.glob(f"index/*.{ending}"), key=lambda path: path.stat().st_size)
    content = path.read_bytes()
    quarter = len(content) // 4
    path.write_bytes(content[:quarter] + bytes(2 * quarter) + content[3 * quarter :])
    try:
        for n in range(0, 1500, 150):
            store.find(f"clause refund w{n} x{n * n}")
    except StoreError as error:
        assert f"Delete {path.parent}" in str(error)
        shutil.rmtree(path.parent)
    assert quotes(store, "refund")


def test_per_source_tells_a_missing_page_from_a_missing_clause(store, run):
    see(store, "2026-01-10", page("Disputes go to binding arbitration."), url=f"{URL}/a")
    see(store, "2026-03-10", page("Disputes go to court."), url=f"{URL}/a")
    see(store, "2026-01-10", page("This is binding."), url=f"{URL}/b")
    see(store, "2026-01-10", "Busy", url=f"{URL}/c", status=503)
    see(store, "2026-03-10", page("Arbitration is binding."), url=f"{URL}/d")
    prefixes = ["--url-prefix", "shop.example", "--url-prefix", "never.example"]

    def statuses(*more):
        rows = run.json("find", "binding arbitration", "--per-source", *prefixes, *more)["sources"]
        return " ".join(row["status"] for row in rows)

    assert statuses() == "no_snapshot no_match no_match no_snapshot match"
    assert statuses("--as-of", "2026-02-01") == "no_snapshot match no_match no_snapshot no_snapshot"
    with pytest.raises(InputError, match="Leave out --kind"):
        store.find("arbitration", per_source=True, kind="lead")


def test_what_was_retracted_or_is_no_content_is_not_found(store):
    store.retract(see(store, "2026-01-10", page(THIRTY)), reason="A bad capture")
    see(store, "2026-01-11", page(THIRTY), status=503)
    assert store.find("goods").hits == ()


@pytest.mark.parametrize("damage", ["lost", "emptied", "garbled", "another history"])
def test_the_index_rebuilds_itself(store, new_store, damage):
    see(store, "2026-01-10", page(THIRTY))
    assert quotes(store, "goods") == [THIRTY]
    index = store.path / "index"
    if damage in ("lost", "another history"):
        shutil.rmtree(index)
    for file in index.glob("*"):
        if damage == "emptied" or file.suffix == ".store":
            file.write_bytes(b"" if damage == "emptied" else file.read_bytes()[::-1])
    if damage == "another history":
        other = new_store()
        see(other, "2026-01-10", page(FOURTEEN))
        other.find("goods")
        shutil.copytree(other.path / "index", index)
    assert quotes(Store(store.path), "goods") == [THIRTY]


@pytest.fixture(scope="module")
def small_store(new_store):
    see(store := new_store(), "2026-01-10", page(THIRTY))
    return store


@settings(max_examples=60)
@given(st.lists(st.one_of(st.text(max_size=5), st.sampled_from([*'"():*\\^~', " OR ", "\ud800"]))))
def test_any_text_is_a_valid_query(small_store, pieces):
    assert small_store.find(f"goods OR {''.join(pieces)}").hits


def test_wice(data):
    figures = retrieval(data / "claims/wice")["ours"]
    assert figures["right in the first hit"].rate >= 0.88
    assert figures["right in the first five"].rate >= 0.97
