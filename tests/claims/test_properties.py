"""What holds for any history, whatever order it arrives in.

A write costs far more than a row does, so all the seeded examples share a store, each with sources
and claims of its own. EVIDENCE_EXAMPLES says how many there are.
"""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, groupby, product, zip_longest
from operator import itemgetter
from random import Random
from string import ascii_lowercase

import pytest

from evidence_store import QuoteRefusedError, Store
from evidence_store.claims.citing import Offer, cite
from evidence_store.claims.questions import Claim
from evidence_store.db.database import Database
from evidence_store.models.claims import Stance
from evidence_store.times import by_end_of
from tests.support.extracts import by_extract, on_the_whole_record
from tests.support.pages import ingest, page, warc

pytestmark = pytest.mark.slow

EXAMPLES = int(os.environ.get("EVIDENCE_EXAMPLES", 8))
DAYS = [f"2026-0{month}-10" for month in range(1, 6)]
ASKED = ["2026-01-01", "2026-02-10T12:00:00Z", "2026-03-20", "2026-07-01"]
FIELDS = ("url", "version", "governs_from", "date_basis", "last_seen", "age_days")


@dataclass
class Example:
    name: str

    def __post_init__(self):
        self.random = Random(self.name)
        self.urls = [f"https://{site}-{self.name}.example/terms" for site in ("shop", "blog")]
        self.fourteen, self.thirty = (
            f"You can return {self.name} within {n} days." for n in (14, 30)
        )
        self.claim = f"The refund window for {self.name} is 30 days."
        self.captures, self.as_of = self.history(), self.random.choice(ASKED)

    def history(self):
        times = self.random.sample(list(product(self.urls, DAYS)), self.random.randint(2, 6))
        return [(*key, *self._response()) for key in times]

    def _response(self):
        if self.random.random() < 0.5:
            return self.random.choice([(page(self.thirty), 200), ("Gone", 410), ("Busy", 503)])
        said = self.random.choice([self.fourteen, self.thirty, "We ship to Norway."])
        effective = self.random.choice([None, None, "1 February 2026", "1 April 2026"])
        return page(said, effective=effective), 200


ALL = [Example("goods" + "".join(n)) for n in product(ascii_lowercase, repeat=2)][:EXAMPLES]
# One query rules on all examples, but `govern` takes a call for each.
ONE_BY_ONE = ALL[:50]


def cite_at_once(store, offers, unless=()):
    with Database.at(store.path).writing(store.actor) as writer:
        for claim, offer in offers:
            with suppress(*unless):
                cite(writer, Claim.of(claim), offer)


def all_at_once(histories):
    return warc(*(capture for history in histories for capture in history))


def answers(store, known_at=None):
    query = "SELECT * EXCLUDE (ledger_position) FROM governing(as_of := ?, known_at := ?)"
    return [store.sql(query, [as_of, known_at]) for as_of in ASKED]


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    def make(store):
        return Store(
            shutil.copytree(store.path, tmp_path_factory.mktemp("copy") / "s"), actor="alice"
        )

    return make


@pytest.fixture(scope="module")
def cited(new_store):
    """Before any page is held, so that no order of arrival is favoured."""
    offers = [(e.claim, Offer(url, [e.thirty])) for e in ALL for url in e.urls]
    offers += [(e.fourteen, Offer(e.urls[0], [e.fourteen])) for e in ALL]
    cite_at_once(store := new_store(), offers)
    return store


@pytest.fixture(scope="module")
def filled(cited, copy):
    ingest(store := copy(cited), all_at_once(e.captures for e in ALL))
    return store


@pytest.fixture(scope="module")
def revised(filled, copy):
    """With later records of many kinds, and the time before them."""
    store = copy(filled)
    known_at = store.govern(ALL[0].claim).known_at
    ingest(store, all_at_once(e.history() for e in ALL))
    for example in ALL[::2]:
        store.authority(example.urls[1], tier="original")
    for at, example in enumerate(ALL[::3]):
        start = "2026-04-20" if at % 2 else "2026-02-01"
        store.supersede(example.urls[0], by=example.urls[1], from_=start)
    for row in filled.sql("SELECT min(id) AS id FROM snapshots GROUP BY url ORDER BY url")[::5]:
        store.retract(row["id"], reason="A bad capture")
    for row in store.sql("SELECT id FROM citations ORDER BY id")[::7]:
        Store(store.path, actor="bob").signoff(row["id"], reject=row["id"][-1] < "8", reason="Read")
    against = [
        (claim, Offer(e.urls[1], ["You can return"], Stance.CONTRADICTS))
        for e in ALL[1::2]
        for claim in (e.claim, e.thirty)
    ]
    cite_at_once(store, against, unless=[QuoteRefusedError])
    return store, known_at


def test_the_order_of_ingestion_does_not_matter(cited, filled, copy):
    one_by_one = copy(cited)
    for captures in zip_longest(*(Random(e.name).sample(e.captures, len(e.captures)) for e in ALL)):
        ingest(one_by_one, warc(*filter(None, captures)))
    at_once, apart = answers(filled), answers(one_by_one)
    # A waiting citation is tied to the first copy that arrives, and wording is new beside that one.
    for row in chain(*at_once, *apart):
        row["caveats"] = [code for code in row["caveats"] if code != "new_wording"]
    assert at_once == apart
    for example in ALL:
        assert filled.history(example.urls[0]) == one_by_one.history(example.urls[0])


def test_later_records_never_change_an_answer_at_a_fixed_known_at(filled, revised):
    later, known_at = revised
    assert answers(later, known_at) == answers(filled, known_at) != answers(later)
    claims = (
        (e, claim)
        for e in ONE_BY_ONE
        for claim in (e.claim, e.thirty, f"{e.name} can be returned within 21 days.")
    )
    for e, claim in claims:
        asked = {"as_of": e.as_of, "known_at": known_at}
        now, then = (store.govern(claim, **asked) for store in (later, filled))
        # Search ranks its suggestions by how rare each word is in the whole index.
        ranked = (
            set() if then.governing else {"candidates", "similar_claims", "reason", "next_step"}
        )
        assert now.model_dump(exclude=ranked) == then.model_dump(exclude=ranked)


def test_intervals_agree_with_governing_at_both_ends_and_between(revised):
    store = revised[0]
    same = "claim_id, verdict, url, version, governs_from, date_basis, quote, assurance"
    intervals = store.sql(f"SELECT valid_from, valid_to, {same} FROM verdict_intervals()")
    spans = [(row.pop("valid_from"), row.pop("valid_to")) for row in intervals]
    for as_of in {*map(by_end_of, ASKED), *(end for span in spans for end in span)}:
        covering = [row for row, (a, b) in zip(intervals, spans, strict=True) if a <= as_of <= b]
        assert covering == store.sql(f"SELECT {same} FROM governing(as_of := ?)", [as_of])


def test_merged_intervals_join_neighbours_that_differ_only_in_their_version(revised):
    query = "FROM verdict_intervals(merged := ?) ORDER BY claim_id, valid_from"
    apart, merged = (revised[0].sql(query, [flag]) for flag in (False, True))
    alike = itemgetter("claim_id", "verdict", "url", "quote", "assurance")
    runs = [list(run) for _, run in groupby(apart, alike)]
    assert merged == [run[0] | {"valid_to": run[-1]["valid_to"]} for run in runs]
    assert len(merged) < len(apart)


@pytest.mark.parametrize(("as_of", "rewound"), [(ASKED[2], False), (ASKED[1], True)])
def test_an_extract_answers_as_the_whole_record_does(revised, as_of, rewound):
    store, known_at = revised
    with Database.at(store.path).reading() as reader:
        if rewound:
            reader = reader.at(store_position(reader, known_at), known_at)
        as_of = by_end_of(as_of)
        assert by_extract(reader, as_of) == on_the_whole_record(reader, as_of)


def store_position(reader, known_at):
    return reader.value("SELECT resolver.position_at($known_at)", known_at=known_at)


def test_sql_and_python_agree_and_recording_a_claim_does_not_change_it(new_store):
    ingest(store := new_store(), all_at_once(e.captures for e in ALL))
    unrecorded = [(e, day, store.govern(e.thirty, as_of=day)) for e in ONE_BY_ONE for day in ASKED]
    # This records each claim, with a citation that waits for ever.
    cite_at_once(store, [(e.thirty, Offer("https://nowhere.example/", [e.thirty])) for e in ALL])
    in_sql = dict(zip(ASKED, answers(store), strict=True))
    for example, day, ruling in unrecorded:
        [row] = (row for row in in_sql[day] if row["claim"] == example.thirty)
        if ruling.governing:
            assert row["verdict"] == ruling.verdict
            assert row["caveats"] == [caveat.code for caveat in ruling.caveats]
            assert [row[name] for name in FIELDS] == [getattr(ruling.governing, n) for n in FIELDS]
        else:
            assert (row["verdict"], row["url"]) == ("unverified", None)
