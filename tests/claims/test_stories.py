"""A made-up story for each rule of the resolver. Python and SQL must tell each alike."""

import pytest

from tests.support.pages import URL, ingest, page, see

CLAIM = "The refund window is 30 days."
THIRTY = "You can return goods within 30 days of delivery."
FOURTEEN = "You can return goods within 14 days of delivery."
NONE = "We accept no returns on goods that were on sale."
OTHER = "https://other.example/terms"
WALL = "<title>Just a moment...</title><p>Checking your browser before accessing the site.</p>"


def ask(store, as_of, claim=CLAIM, **demands):
    """Python's answer, after checking that `governing()` gives the same."""
    ruling = store.govern(claim, as_of=as_of, **demands)
    arguments = {"as_of": as_of} | {k: v for k, v in demands.items() if k != "scope"}
    named = ", ".join(f"{name} := ${name}" for name in arguments)
    rows = store.sql(f"FROM governing({named})", arguments)
    for row in (row for row in rows if row["claim_id"] == ruling.claim_id):
        found = ruling.governing
        assert (row["verdict"], row["caveats"]) == (ruling.verdict, codes(ruling))
        for name in ("url", "version", "governs_from", "date_basis", "last_seen", "age_days"):
            assert row[name] == (found and getattr(found, name))
        assert row["quote"] == (found and found.passage.exact)
    assert ruling.reason
    assert ruling.next_step
    return ruling


def codes(ruling):
    return [caveat.code for caveat in ruling.caveats]


def told(store, *dates, **demands):
    return [ask(store, date, **demands).verdict for date in dates]


def start(ruling):
    found = ruling.governing
    return found.version, f"{found.governs_from:%Y-%m-%d %H:%M}", found.date_basis


def cited(store, when="2026-01-10", url=URL, quote=THIRTY, effective=None, **options):
    id = see(store, when, page(quote, effective=effective), url=url)
    store.cite(CLAIM, url=url, quote=quote, as_of=when, **options)
    return id


class TestWhatBearsOnAClaim:
    def test_a_citation_is_the_actors_word_until_another_signs_it_off(self, store):
        see(store, "2026-01-10", page(THIRTY))
        citation = store.cite(CLAIM, url=URL, quote="within 30 days")
        ruling = ask(store, "2026-02-01")
        assert (ruling.verdict, ruling.governing.basis) == ("verified", "cited")
        assert (ruling.governing.actor, ruling.governing.age_days) == ("alice", 22)
        assert codes(ruling) == ["unreviewed", "authority_unrated"]
        type(store)(store.path, actor="bob").signoff(citation.id)
        assert codes(ask(store, "2026-02-01", require_review=True)) == ["authority_unrated"]

    def test_a_rejected_citation_does_not_count(self, store):
        see(store, "2026-01-10", page(THIRTY))
        citation = store.cite(CLAIM, url=URL, quote=THIRTY)
        type(store)(store.path, actor="bob").signoff(citation.id, reject=True, reason="Other goods")
        assert told(store, "2026-02-01") == ["unverified"]

    def test_a_retracted_citation_counts_again_when_restored(self, store):
        see(store, "2026-01-10", page(THIRTY))
        retraction = store.retract(store.cite(CLAIM, url=URL, quote=THIRTY).id, reason="Mistaken")
        assert told(store, "2026-02-01") == ["unverified"]
        store.retract(retraction.id, reason="It was right")
        assert told(store, "2026-02-01") == ["verified"]

    @pytest.mark.parametrize(
        ("claim", "sentence", "quote", "kind"),
        [
            (CLAIM, FOURTEEN, FOURTEEN, "value"),
            ("The window is 30 months.", THIRTY, THIRTY, "value"),
            ("Sales end on 3 May 2026.", "Sales end on 4 May 2026.", "Sales end", "value"),
            ("It needs version 2.1.", "It needs version 2.10.", "It needs", "value"),
            ("Parcels weigh under 5 kg.", "Parcels weigh over 5 kg.", "Parcels weigh", "value"),
            ("PutObject is atomic.", "CopyObject is atomic.", "is atomic", "identifier"),
            ("We sell your data.", "We do not sell your data.", "sell your data", "negation"),
            ("Fees are never refunded.", "Fees are refunded.", "Fees are refunded.", "negation"),
            ("Fees are refundable.", "Fees are non-refundable.", "Fees are", "negation"),
        ],
    )
    def test_a_mismatch_stops_a_citation_until_confirmed(self, store, claim, sentence, quote, kind):
        see(store, "2026-01-10", page(sentence))
        citation = store.cite(claim, url=URL, quote=quote)
        assert (citation.counts, citation.mismatches[0].kind) == (False, kind)
        ruling = ask(store, "2026-02-01", claim)
        assert (ruling.verdict, ruling.candidates[0].citation_id) == ("unverified", citation.id)
        assert store.cite(claim, url=URL, quote=quote, confirm="It is a typo").counts
        assert ask(store, "2026-02-01", claim).verdict == "verified"

    @pytest.mark.parametrize(
        ("claim", "html", "quote"),
        [
            ("Returns take thirty days.", THIRTY, THIRTY),
            ("The cap is 1000 calls.", "We allow 1,000 calls.", "1,000 calls"),
            ("It ends on 2026-05-03.", "The offer ends on May 3, 2026.", "The offer ends"),
            ("PutObject is atomic.", "<h2>PutObject</h2><p>It is atomic.</p>", "It is atomic."),
            ("There is no restocking fee.", "We do not charge a restocking fee.", "We do not"),
        ],
    )
    def test_values_count_in_any_spelling_and_from_the_context(self, store, claim, html, quote):
        see(store, "2026-01-10", page(html))
        assert store.cite(claim, url=URL, quote=quote).counts

    @pytest.mark.parametrize(
        ("claim", "verdict"),
        [
            ("It’s “final” – we mean it.", "verified"),
            ('It\'s  "final" - we **mean** it', "verified"),
            ("Pro | $20 | 5 seats", "verified"),
            ("Refunds are paid. Fees are not.", "verified"),
            ('it\'s "final" - we mean it.', "unverified"),
            ("You can cancel", "unverified"),
            ("Pro | $20", "unverified"),
            ("Pro | 5 seats | $20", "unverified"),
            ("Resell the goods.", "unverified"),
            ("Delivery is free.", "unverified"),
            ("Returns are free.", "no_evidence"),
        ],
    )
    def test_only_whole_sentences_and_rows_of_the_main_text_are_quotes(self, store, claim, verdict):
        html = page(
            "It’s “final” – we mean it.",
            "Refunds are paid. Fees are not. You can cancel unless the parcel has left.",
            "<table><tr><th>Plan<th>Price<th>Seats<tr><td>Pro<td>$20<td>5 seats</table>",
            "<p>You must not:</p><ul><li>Resell the goods.</li></ul>",
            "<p hidden>Delivery is free.</p><p><s>Returns are free.</s></p>",
        )
        see(store, "2026-01-10", html)
        ruling = ask(store, "2026-02-01", claim)
        assert ruling.verdict == verdict
        assert verdict != "verified" or ruling.governing.basis == "quoted"

    def test_a_quote_does_not_support_what_it_was_cited_against(self, store):
        see(store, "2026-01-10", page("<h2>Myths</h2>", THIRTY))
        store.cite(THIRTY, url=URL, quote=THIRTY, contradicts=True)
        assert ask(store, "2026-02-01", THIRTY).verdict == "contradicted"

    def test_a_true_sentence_about_one_operation_says_nothing_of_another(self, store):
        limit = "Objects can be 5 GB."
        see(store, "2026-01-10", page("<h2>PutObject</h2>", limit, "<h2>GetObject</h2>", "Reads."))
        for claim in (limit, "The size limit is 5 GB."):
            store.cite(claim, url=URL, quote=limit, scope={"operation": "PutObject"})
            verdicts = [
                ask(store, "2026-02-01", claim, scope={"operation": operation}).verdict
                for operation in ("PutObject", "GetObject", "Put")
            ]
            assert verdicts == ["verified", "unverified", "unverified"]

    def test_a_providers_text_and_an_undated_page_back_nothing(self, store):
        lead = (
            f'{{"requestId": "1", "results": [{{"id": "1", "url": "{URL}", "text": "{THIRTY}"}}]}}'
        )
        ingest(store, lead)
        ruling = store.govern(THIRTY)
        assert (ruling.verdict, ruling.candidates[0].basis) == ("unverified", "lead")
        ingest(store, page(THIRTY), url=URL)
        assert not store.cite(CLAIM, url=URL, quote=THIRTY).counts
        assert [store.govern(claim).verdict for claim in (THIRTY, CLAIM)] == ["unverified"] * 2

    def test_a_citation_waits_for_its_page(self, store):
        assert not store.cite(CLAIM, url=URL, quote=THIRTY).counts
        see(store, "2026-01-05", page(FOURTEEN))
        assert told(store, "2026-02-01") == ["unverified"]
        see(store, "2026-01-10", page(THIRTY))
        assert told(store, "2026-01-05T12:00Z", "2026-02-01") == ["not_yet_effective", "verified"]


class TestWhichVersionGoverns:
    def test_an_asserted_date_reaches_back_before_the_first_sighting(self, store):
        snapshot = cited(store)
        assert told(store, "2025-07-01") == ["undetermined"]
        store.effective(snapshot, from_="2025-06-01", reason="The archive has it")
        ruling = ask(store, "2025-07-01")
        assert (ruling.verdict, start(ruling)) == ("verified", (1, "2025-06-01 00:00", "asserted"))
        assert "not_observed" in codes(ruling)
        assert told(store, "2025-05-31") == ["not_yet_effective"]

    def test_a_date_after_the_first_sighting_leaves_the_old_version_in_force(self, store):
        cited(store)
        see(store, "2026-02-10", page(FOURTEEN, effective="1 March 2026"))
        before, after = ask(store, "2026-02-28"), ask(store, "2026-03-01")
        assert (before.verdict, after.verdict) == ("verified", "superseded")
        assert "change_announced" in codes(before)
        assert start(after) == (2, "2026-03-01 00:00", "stated")
        assert after.governing.current_wording == FOURTEEN

    def test_a_new_date_between_two_sightings_settles_the_window(self, store):
        cited(store)
        see(store, "2026-03-20", page(FOURTEEN, effective="1 March 2026"))
        assert told(store, "2026-02-28", "2026-03-01") == ["verified", "superseded"]

    def test_a_new_date_starts_no_earlier_than_the_last_sighting_that_day(self, store):
        cited(store, "2026-03-01")
        see(store, "2026-03-20", page(FOURTEEN, effective="1 March 2026"))
        assert start(ask(store, "2026-04-01")) == (2, "2026-03-01 12:00", "stated")
        assert told(store, "2026-03-01T12:00Z", "2026-03-01T12:01Z") == ["verified", "superseded"]

    @pytest.mark.parametrize("old_date", ["1 June 2025", "1 January 2025"])
    def test_a_stated_date_never_reaches_back_past_what_was_seen(self, store, old_date):
        cited(store, effective=old_date)
        see(store, "2026-03-20", page(FOURTEEN, effective="1 June 2025"))
        ruling = ask(store, "2026-04-01")
        assert start(ruling) == (2, "2026-03-20 12:00", "observed")
        assert ruling.governing.effective.value == "2025-06-01"
        assert told(store, "2025-07-01") == ["undetermined"]

    def test_a_modification_date_starts_no_version(self, store):
        cited(store)
        see(store, "2026-03-20", page("Last updated: 1 March 2026", FOURTEEN))
        assert start(ask(store, "2026-04-01")) == (2, "2026-03-20 12:00", "observed")

    def test_two_effective_dates_settle_nothing(self, store):
        html = page("Effective date: 1 May 2026", THIRTY, effective="1 March 2026")
        see(store, "2026-01-10", html)
        ruling = ask(store, "2026-02-01", THIRTY)
        assert (start(ruling)[2], "several_dates" in codes(ruling)) == ("observed", True)

    def test_a_version_replaced_before_its_start_never_governs(self, store):
        see(store, "2026-01-10", page(FOURTEEN))
        cited(store, "2026-02-01", effective="1 March 2026")
        see(store, "2026-02-15", page(FOURTEEN, effective="1 April 2026"))
        assert "verified" not in told(store, "2026-02-10", "2026-03-15", "2026-04-15")
        assert [version.governs for version in store.history(URL).versions] == [True, False, True]

    def test_an_unseen_change_matters_only_where_it_touches_the_passage(self, store):
        cited(store)
        see(store, "2026-02-10", page(THIRTY, "We now ship to Norway."))
        see(store, "2026-03-10", page(FOURTEEN, "We now ship to Norway."))
        verdicts = told(store, "2026-01-20", "2026-02-10T12:00Z", "2026-02-20", "2026-03-10")
        assert verdicts == ["verified", "verified", "undetermined", "superseded"]
        assert "context_changed" in codes(ask(store, "2026-02-10T12:00Z"))

    @pytest.mark.parametrize(("html", "status"), [(WALL, 200), ("Oops", 503), (page(NONE), 403)])
    def test_a_failed_fetch_is_only_a_caveat(self, store, html, status):
        cited(store)
        see(store, "2026-02-10", html, status=status)
        ruling = ask(store, "2026-03-01")
        assert (ruling.verdict, "latest_fetch_failed" in codes(ruling)) == ("verified", True)

    def test_a_source_that_is_gone_has_no_version_until_it_is_back(self, store):
        cited(store)
        see(store, "2026-02-10", "Gone", status=410)
        see(store, "2026-03-10", page(THIRTY))
        verdicts = told(store, "2026-02-01", "2026-02-20", "2026-03-20")
        assert verdicts == ["verified", "superseded", "verified"]

    def test_a_wording_that_returns_is_a_third_version(self, store):
        cited(store)
        see(store, "2026-02-10", page(FOURTEEN))
        see(store, "2026-03-10", page(THIRTY))
        assert told(store, "2026-02-10T12:00Z") == ["superseded"]
        ruling = ask(store, "2026-04-01")
        assert (ruling.verdict, ruling.governing.version) == ("verified", 3)


class TestEachSourcesVerdict:
    def test_a_contradicting_passage_alone_and_beside_a_supporting_one(self, store):
        see(store, "2026-01-10", page(THIRTY, NONE))
        store.cite(CLAIM, url=URL, quote=NONE, contradicts=True)
        assert told(store, "2026-02-01") == ["contradicted"]
        store.cite(CLAIM, url=URL, quote=THIRTY)
        ruling = ask(store, "2026-02-01")
        assert (ruling.verdict, ruling.dissent[0].passage.exact) == ("disputed", NONE)

    @pytest.mark.parametrize(
        "later",
        [
            page("We ship to Norway."),
            page(THIRTY.replace("can", "cannot")),
            page(THIRTY.replace(".", ", unless they were on sale.")),
            page("<h2>Business customers</h2>", THIRTY),
            page("<p>For members only:</p>", f"<ul><li>{THIRTY}</li></ul>"),
            page(f"<p><del>{THIRTY}</del></p>"),
            page(f"<p hidden>{THIRTY}</p>"),
        ],
    )
    def test_support_that_was_dropped_altered_or_put_under_a_condition(self, store, later):
        see(store, "2026-01-10", page(THIRTY))
        store.cite(CLAIM, url=URL, quote="within 30 days")
        see(store, "2026-02-10", later)
        assert told(store, "2026-03-01") == ["superseded"]

    def test_support_that_has_yet_to_start(self, store):
        cited(store, effective="1 March 2026")
        assert told(store, "2026-02-01", "2026-03-01") == ["not_yet_effective", "verified"]

    def test_a_replaced_source_is_superseded_or_yields_to_its_successor(self, store):
        cited(store)
        store.supersede(URL, by=OTHER, from_="2026-03-01")
        assert told(store, "2026-02-28", "2026-03-01") == ["verified", "superseded"]
        cited(store, "2026-02-01", OTHER)
        ruling = ask(store, "2026-03-01")
        assert (ruling.verdict, ruling.governing.url, ruling.dissent) == ("verified", OTHER, ())


class TestTheVerdict:
    def test_the_highest_tier_decides_and_the_rest_dissent(self, store):
        cited(store)
        cited(store, url=OTHER, quote=NONE, contradicts=True)
        assert told(store, "2026-02-01") == ["disputed"]
        store.authority("other.example", tier="official", issuer="Other Ltd")
        ruling = ask(store, "2026-02-01")
        assert (ruling.verdict, ruling.governing.issuer) == ("contradicted", "Other Ltd")
        assert [(d.url, d.verdict) for d in ruling.dissent] == [(URL, "verified")]
        store.authority("shop.example", tier="original")
        assert told(store, "2026-02-01") == ["verified"]
        store.authority(URL, tier="excluded")
        assert told(store, "2026-02-01") == ["contradicted"]

    @pytest.mark.parametrize(
        ("later", "verdict"), [(FOURTEEN, "disputed"), ("We ship to Norway.", "verified")]
    )
    def test_a_peer_that_changed_the_value_disputes_it(self, store, later, verdict):
        cited(store)
        cited(store, url=OTHER)
        see(store, "2026-02-10", page(later), url=OTHER)
        assert told(store, "2026-03-01") == [verdict]

    def test_a_source_not_yet_sighted_decides_only_when_no_other_does(self, store):
        store.authority("other.example", tier="original")
        cited(store, "2026-03-01", OTHER)
        assert told(store, "2026-02-01") == ["undetermined"]
        cited(store)
        assert told(store, "2026-02-01") == ["verified"]

    def test_an_excluded_source_never_counts(self, store):
        cited(store)
        store.authority("shop.example", tier="excluded")
        assert told(store, "2026-02-01") == ["unverified"]
        assert store.govern(THIRTY).verdict == "no_evidence"

    @pytest.mark.parametrize(
        ("prefix", "covers"),
        [
            ("shop.example", True),
            ("example", True),
            ("https://shop.example/terms", True),
            ("shop.example/", True),
            ("hop.example", False),
            ("shop.example/term", False),
            ("www.shop.example", False),
        ],
    )
    def test_a_rule_covers_whole_labels_and_segments(self, store, prefix, covers):
        cited(store)
        store.authority(prefix, tier="official")
        assert (ask(store, "2026-02-01").governing.authority == "official") == covers

    @pytest.mark.parametrize(
        ("demand", "caveat"),
        [
            ({"max_age": "21 days"}, "too_old"),
            ({"min_authority": "secondary"}, "authority_too_low"),
            ({"require_review": True}, "review_required"),
        ],
    )
    def test_a_verified_that_misses_a_demand_is_unverified(self, store, demand, caveat):
        cited(store)
        assert told(store, "2026-02-01", max_age="23 days", min_authority="unrated") == ["verified"]
        ruling = ask(store, "2026-02-01", **demand)
        assert (ruling.verdict, codes(ruling)[0]) == ("unverified", caveat)

    def test_a_redirect_lends_no_authority(self, store):
        store.authority("shop.example", tier="original")
        see(store, "2026-01-10T11:59:59Z", "", status=301, headers={"Location": OTHER})
        see(store, "2026-01-10", page(THIRTY), url=OTHER)
        store.cite(CLAIM, url=URL, quote=THIRTY)
        ruling = ask(store, "2026-02-01")
        assert (ruling.verdict, ruling.governing.authority) == ("verified", "unrated")

    def test_known_at_gives_the_old_answer_after_anything_later(self, store):
        cited(store)
        then = store.govern(CLAIM, as_of="2026-03-01")
        see(store, "2026-02-10", page(FOURTEEN))
        store.retract(then.governing.citation_id, reason="Mistaken")
        store.authority("shop.example", tier="excluded")
        assert ask(store, "2026-03-01", known_at=then.known_at) == then

    def test_asking_writes_nothing(self, store):
        see(store, "2026-01-10", page(THIRTY))
        before = (store.path / "evidence.duckdb").read_bytes()
        verdicts = [store.govern(claim).verdict for claim in (THIRTY, FOURTEEN, "Whales sing.")]
        assert verdicts == ["verified", "unverified", "no_evidence"]
        assert (store.path / "evidence.duckdb").read_bytes() == before
