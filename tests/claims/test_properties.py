"""What holds for any history, whatever order it arrives in."""

from hypothesis import given, settings
from hypothesis import strategies as st

from evidence_store import QuoteRefusedError
from evidence_store.times import by_end_of
from tests.support.pages import ingest, page, warc

URLS = ["https://shop.example/terms", "https://blog.example/review"]
SENTENCES = [f"You can return goods within {days} days." for days in (14, 30)]
CLAIM = "The refund window is 30 days."
DAYS = [f"2026-0{month}-10" for month in range(1, 6)]
ASKED = ["2026-01-01", "2026-02-10T12:00:00Z", "2026-03-20", "2026-07-01"]
FIELDS = ("url", "version", "governs_from", "date_basis", "last_seen", "age_days")

responses = st.one_of(
    st.tuples(
        st.builds(
            page,
            st.sampled_from([*SENTENCES, "We ship to Norway."]),
            effective=st.sampled_from([None, None, "1 February 2026", "1 April 2026"]),
        ),
        st.just(200),
    ),
    st.sampled_from([(page(SENTENCES[1]), 200), ("Gone", 410), ("Busy", 503)]),
)
histories = st.dictionaries(
    st.tuples(st.sampled_from(URLS), st.sampled_from(DAYS)), responses, min_size=2, max_size=6
).map(lambda found: [(*key, *response) for key, response in found.items()])


def cite_all(store):
    """Before any page is held, so that no order of arrival is favoured."""
    for url in URLS:
        store.cite(CLAIM, url=url, quote=SENTENCES[1])
    store.cite(SENTENCES[0], url=URLS[0], quote=SENTENCES[0])


def answers(store, **options):
    return [
        store.sql(
            "SELECT * EXCLUDE (ledger_position) FROM governing(as_of := ?, known_at := ?)",
            [as_of, options.get("known_at")],
        )
        for as_of in ASKED
    ]


@settings(max_examples=8)
@given(histories, st.randoms(use_true_random=False))
def test_the_order_of_ingestion_does_not_matter(new_store, captures, random):
    at_once, one_by_one = new_store(), new_store()
    cite_all(at_once)
    ingest(at_once, warc(*captures))
    cite_all(one_by_one)
    for capture in random.sample(captures, len(captures)):
        ingest(one_by_one, warc(capture))
    assert answers(at_once) == answers(one_by_one)
    assert at_once.history(URLS[0]) == one_by_one.history(URLS[0])


@settings(max_examples=6)
@given(histories, histories, st.sampled_from(ASKED))
def test_later_records_never_change_an_answer_at_a_fixed_known_at(new_store, first, later, as_of):
    store = new_store()
    cite_all(store)
    snapshot = ingest(store, warc(*first)).snapshots[0]
    claims = [CLAIM, SENTENCES[1], "Goods can be returned within 21 days."]
    known_at = store.govern(CLAIM).known_at
    before = [store.govern(claim, as_of=as_of, known_at=known_at) for claim in claims]
    in_sql = answers(store, known_at=known_at)

    ingest(store, warc(*later))
    store.authority("blog.example", tier="original")
    store.supersede(URLS[0], by=URLS[1], from_="2026-02-01")
    store.retract(snapshot.id, reason="A bad capture")
    for claim in claims:
        try:
            store.cite(claim, url=URLS[1], quote="You can return goods", contradicts=True)
        except QuoteRefusedError:
            continue

    assert [store.govern(claim, as_of=as_of, known_at=known_at) for claim in claims] == before
    assert answers(store, known_at=known_at) == in_sql


@settings(max_examples=6)
@given(histories, st.booleans())
def test_intervals_agree_with_governing_at_both_ends_and_between(new_store, captures, replaced):
    store = new_store()
    cite_all(store)
    ingest(store, warc(*captures))
    if replaced:
        store.supersede(URLS[0], by=URLS[1], from_="2026-04-20")
    same = "claim_id, verdict, url, version, governs_from, date_basis, quote"
    intervals = store.sql(f"SELECT valid_from, valid_to, {same} FROM verdict_intervals()")
    spans = [(row.pop("valid_from"), row.pop("valid_to")) for row in intervals]
    for as_of in {*map(by_end_of, ASKED), *(end for span in spans for end in span)}:
        covering = [row for row, (a, b) in zip(intervals, spans, strict=True) if a <= as_of <= b]
        assert covering == store.sql(f"SELECT {same} FROM governing(as_of := ?)", [as_of])


@settings(max_examples=8)
@given(histories)
def test_sql_and_python_agree_and_recording_a_claim_does_not_change_it(new_store, captures):
    store = new_store()
    ingest(store, warc(*captures))
    unrecorded = [store.govern(SENTENCES[1], as_of=as_of) for as_of in ASKED]
    # This records the claim, with a citation that waits for ever.
    store.cite(SENTENCES[1], url="https://nowhere.example/", quote=SENTENCES[1])
    for ruling, [row] in zip(unrecorded, answers(store), strict=True):
        if ruling.governing:
            assert row["verdict"] == ruling.verdict
            assert row["caveats"] == [caveat.code for caveat in ruling.caveats]
            assert [row[name] for name in FIELDS] == [getattr(ruling.governing, n) for n in FIELDS]
        else:
            assert (row["verdict"], row["url"]) == ("unverified", None)
