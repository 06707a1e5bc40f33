"""Statements against issuers. The vendors are made up."""

import csv
import json
import shlex
import zipfile

import pytest

from evidence_store import InputError, Store
from evidence_store.watching.messages import message
from tests.support.judges import Scripted
from tests.support.pages import page, see
from tests.support.server import Reply

ACME, BOLT, BOLT_PRIVACY = (
    "https://acme.example/terms",
    "https://bolt.example/terms",
    "https://bolt.example/privacy",
)
TRAINS = "{issuer} may train models on customer data."
SLOPPY = "{{ Issuer }} may train models on customer data."
WILL_NOT = "We will not train models on your data."
MAY, MAY_REWORDED = "We may train models on your data.", "Your data can serve to train our models."
OTHER = "Parcels leave the depot at noon."


@pytest.fixture
def vendors(store):
    store.authority("acme.example", tier="official", issuer="Acme")
    store.authority("bolt.example", tier="official", issuer="Bolt")
    see(store, "2025-01-10", page(WILL_NOT), url=ACME)
    see(store, "2025-05-01", page(WILL_NOT), url=ACME)
    see(store, "2025-06-10", page(MAY_REWORDED), url=ACME)
    see(store, "2025-09-10", page(MAY), url=ACME)
    see(store, "2025-10-10", page(MAY, OTHER), url=ACME)
    see(store, "2025-02-10", page(OTHER), url=BOLT)
    see(store, "2025-02-10", page("We keep logs for a week."), url=BOLT_PRIVACY)
    return store


@pytest.fixture
def judge():
    claim = TRAINS.format(issuer="Acme")
    return Scripted([(claim, MAY), (claim, MAY_REWORDED)], [(claim, WILL_NOT)])


def answers(matrix):
    return [(cell.subject, cell.answer) for cell in matrix.cells]


@pytest.mark.parametrize("save", [False, True])
def test_with_a_judge_it_fills_itself(vendors, judge, save):
    before = vendors.sql("FROM ledger")
    dates = ["2025-01-01", "2025-03-01", "2025-05-20", "today"]
    made = judge.on(vendors).matrix([TRAINS], as_of=dates, save=save)
    assert [cell.answer for cell in made.cells] == [
        *("unknown", "no", "unknown", "yes"),
        *("unknown", "not_stated", "not_stated", "not_stated"),
    ]
    first, no, between, yes = made.cells[:4]
    assert "backfill" in first.next_step and "backfill" in between.next_step
    assert (no.quote, no.version, no.or_earlier) == (WILL_NOT, 1, True)
    assert (yes.quote, yes.url, yes.version, yes.assurance) == (MAY, ACME, 4, "judged")
    assert (f"{yes.since:%F}", yes.or_earlier, yes.changed_from) == (
        "2025-06-10",
        True,
        "unknown",
    )
    assert (made.cells[-1].assurance, bool(made.answer_id)) == ("judged", save)
    assert save or vendors.sql("FROM ledger") == before


def test_without_a_judge_each_cell_has_its_best_passage_ready_to_cite(vendors, run):
    acme, bolt = vendors.matrix([TRAINS]).cells
    assert (acme.answer, acme.quote, acme.assurance, acme.reason) == (
        "unknown",
        MAY,
        None,
        f"No one has looked at version 4 of {ACME}.",
    )
    run(*shlex.split(acme.next_step.partition("evidence-store ")[2]))
    run(*shlex.split(bolt.next_step.partition("evidence-store ")[2]))
    acme, bolt = vendors.matrix([TRAINS]).cells
    assert (acme.answer, acme.assurance, f"{acme.since:%F}") == ("yes", "asserted", "2025-09-10")
    assert bolt.answer == "unknown"  # it has another document
    run(*shlex.split(bolt.next_step.partition("evidence-store ")[2]))
    assert answers(vendors.matrix([TRAINS])) == [("Acme", "yes"), ("Bolt", "not_stated")]


def test_an_absence_lapses_with_its_version_and_can_be_rejected(vendors):
    claim = TRAINS.format(issuer="Bolt")
    first = vendors.cite(claim, url=BOLT, absent=True)
    assert (first.counts, first.absent_in, vendors.cite(claim, url=BOLT, absent=True).added) == (
        True,
        1,
        False,
    )
    second = vendors.cite(claim, url=BOLT_PRIVACY, absent=True)

    def bolt(*dates):
        return [
            c.answer for c in vendors.matrix([TRAINS], as_of=dates).cells if c.subject == "Bolt"
        ]

    reviewer = Store(vendors.path, actor="dana")
    rejection = reviewer.signoff(second.id, reject=True, reason="See clause 4")
    Store(vendors.path, actor="eve").cite(claim, url=BOLT_PRIVACY, absent=True)
    assert bolt() == ["unknown"]
    reviewer.retract(rejection.id, reason="I misread it")
    assert bolt() == ["not_stated"]
    see(vendors, "2025-08-01", page(OTHER, MAY), url=BOLT)
    assert bolt("2025-02-10T12:00:00Z", "2025-05-01", "today") == [
        "not_stated",
        "unknown",
        "unknown",
    ]
    see(vendors, "2025-09-01", "Not found", url=BOLT, status=404)
    assert bolt() == ["not_stated"]


def test_not_stated_has_the_caveats_of_each_copy_that_was_read(vendors):
    def silent_in(*urls, as_of="today"):
        for url in urls:
            vendors.cite(TRAINS.format(issuer="Bolt"), url=url, absent=True)
        cell = vendors.matrix([TRAINS], as_of=[as_of]).cells[-1]
        assert cell.answer == "not_stated"
        return cell.caveats

    see(vendors, "2025-08-01", "Try later", url=BOLT_PRIVACY, status=503)
    assert silent_in(BOLT, BOLT_PRIVACY) == ("latest_fetch_failed",)
    assert silent_in(as_of="2025-07-01") == ()
    see(vendors, "2025-09-01", page("We keep logs for a week."), url=BOLT_PRIVACY)
    assert silent_in() == ()
    vendors.add_page(f"{BOLT}/annex", page(OTHER), fetched_at="2025-10-01")
    assert silent_in(f"{BOLT}/annex") == ("supplied",)


def test_an_absence_needs_a_page_that_does_not_speak(vendors):
    with pytest.raises(InputError, match="counts for or against"):
        vendors.cite(MAY, url=ACME, absent=True)
    with pytest.raises(InputError, match="no snapshot"):
        vendors.cite(MAY, url="https://other.example/", absent=True)
    with pytest.raises(InputError, match="no quote"):
        vendors.cite(MAY, url=ACME, quote=MAY, absent=True)


def test_a_judge_that_is_unsure_or_fails_leaves_the_cell_open(vendors, run):
    def fails(claim, evidence):
        raise OSError("no model")

    for judge in (lambda *_: ("neutral", 0.4), lambda *_: ("contradicts", 0.6), fails):
        made = Store(vendors.path, judge=judge).matrix([TRAINS], save=True)
        assert {cell.answer for cell in made.cells} == {"unknown"}
    assert len(made.failures) == 2


def test_a_cell_is_held_to_its_own_subject(vendors):
    """Also in SQL, when all issuers share the words of a statement."""
    see(vendors, "2025-03-01", page(WILL_NOT), url="https://blog.example/bolt")
    see(vendors, "2025-11-01", page(OTHER, WILL_NOT), url=BOLT)
    vendors.cite(MAY, url=BOLT, quote=WILL_NOT, contradicts=True)
    made = vendors.matrix([MAY], save=True)
    assert (answers(made), made.left_out) == (
        [("Acme", "yes"), ("Bolt", "no")],
        ("https://blog.example/bolt",),
    )
    assert vendors.govern(MAY).verdict == "disputed"
    assert [vendors.govern(cell.claim_id).verdict for cell in made.cells] == [
        "verified",
        "contradicted",
    ]
    assert [
        tuple(row.values()) for row in vendors.sql("SELECT subject, answer FROM cells()")
    ] == answers(made)
    by_source = vendors.matrix([MAY], by="source", url_prefix="bolt.example")
    assert answers(by_source) == [(BOLT_PRIVACY, "unknown"), (BOLT, "no")]


def test_documents_that_disagree_are_mixed(vendors):
    see(vendors, "2025-03-01", page(WILL_NOT), url=(faq := "https://acme.example/faq"))
    vendors.cite(MAY, url=faq, quote=WILL_NOT, contradicts=True)
    cell = vendors.matrix([MAY]).cells[0]
    assert (cell.answer, {cell.quote, cell.counter_quote}) == ("mixed", {MAY, WILL_NOT})


def test_without_rules_each_site_is_an_issuer_under_its_own_name(store):
    see(store, "2025-01-10", page("AcMe may train models on customer data."), url=ACME)
    [cell] = store.matrix([TRAINS], save=True).cells
    assert (cell.subject, cell.claim, cell.answer) == (
        "acme.example",
        TRAINS.format(issuer="AcMe"),
        "yes",
    )
    store.authority("acme.example", tier="official", issuer="Acme Ltd")
    assert store.govern(cell.claim_id).verdict == "verified"


def test_a_saved_matrix_is_reviewed_rechecked_and_bundled(vendors, judge, server, tmp_path):
    url = server.url("/terms")
    vendors.authority(server.url("/"), tier="official", issuer="Acme")
    vendors.authority("acme.example", tier="excluded")
    vendors.authority("bolt.example", tier="excluded")
    see(vendors, "2025-01-10", page(WILL_NOT), url=url)
    judged = judge.on(vendors)
    made = judged.matrix([TRAINS], save=True, title="Who trains <b>on</b> us?")
    assert (
        judged.matrix([TRAINS], save=True, title="Who trains <b>on</b> us?").answer_id
        == made.answer_id
    )
    reviewer = Store(vendors.path, actor="dana")
    for id in (*made.cells[0].rests_on, made.answer_id):
        reviewer.signoff(id)
    assert vendors.sql("SELECT answer, assurance FROM cells()") == [
        {"answer": "no", "assurance": "reviewed"}
    ]

    server.routes["/terms"] = Reply(page(MAY))
    [change] = judged.recheck(allow_private=True).changes
    assert (change.before, change.verdict) == ("contradicted", "verified")
    assert vendors.answer(made.answer_id).changed
    html = " ".join(vendors.report(made.answer_id).html.split())
    for words in ("1 cell has changed since", "no when saved", "Approved by", "&lt;b&gt;on"):
        assert words in html
    vendors.bundle(made.answer_id, bundle := tmp_path / "matrix.zip")
    assert vendors.verify(bundle).ok


def test_absences_are_bundled_and_erased_with_their_pages(vendors, judge, tmp_path):
    made = judge.on(vendors).matrix([TRAINS], save=True)
    vendors.bundle(made.answer_id, bundle := tmp_path / "matrix.zip")
    assert vendors.verify(bundle).ok
    with zipfile.ZipFile(bundle) as packed:
        assert any(b"We keep logs" in packed.read(name) for name in packed.namelist())
    vendors.erase(BOLT_PRIVACY, reason="A made-up request", yes=True)
    assert {row["url"] for row in vendors.sql("SELECT url FROM absences")} <= {ACME, BOLT}
    assert vendors.verify().ok and vendors.report(made.answer_id).html


@pytest.mark.parametrize(
    "saved",
    [
        f"{TRAINS}\n=1+1 is what it costs, at most.\n".encode(),
        f"# Ours\r\n\r\n- {TRAINS}\r\n2. =1+1 is what it costs, at most.".encode("utf-16"),
        f'Statement\n{SLOPPY}\n"=1+1 is what it costs, at most."\n'.encode("utf-8-sig"),
    ],
)
def test_files_in_and_out(vendors, run, tmp_path, saved):
    (file := tmp_path / "statements.txt").write_bytes(saved)
    assert len(run.json("matrix", file, "--as-of", "2025-03-01", "--as-of", "today")["cells"]) == 8
    for name in ("m.csv", "m.json", "m.html"):
        assert "Acme" in run("matrix", file, "-o", tmp_path / name).stdout
    rows = list(csv.DictReader((tmp_path / "m.csv").read_text("utf-8-sig").splitlines()))
    assert [row["statement"] for row in rows[::2]] == [TRAINS, "'=1+1 is what it costs, at most."]
    assert json.loads((tmp_path / "m.json").read_text())["cells"][0]["quote"] == MAY
    assert MAY in (tmp_path / "m.html").read_text()
    assert run("matrix", "-", "--format", "csv", input=saved).stdout.startswith(
        "statement,subject,"
    )


@pytest.mark.parametrize(
    ("statements", "options", "why"),
    [
        ([], {}, "from 1 to"),
        (["Does {issuer} train?"], {}, "a question"),
        (["{vendor} trains."], {}, "Only {issuer}"),
        ([TRAINS], {"by": "planet"}, "issuer, source"),
        ([TRAINS], {"output": "m.xlsx"}, ".html, .csv or .json"),
        ([TRAINS], {"url_prefix": "none.example"}, "no page"),
    ],
)
def test_bad_input(vendors, statements, options, why):
    with pytest.raises(InputError, match=why):
        vendors.matrix(statements, **options)


def as_in_sql(store, made):
    """The saved cells' answers, on which Python and SQL must agree."""
    found = answers(store.matrix(made.statements))
    assert [
        tuple(row.values()) for row in store.sql("SELECT subject, answer FROM cells()")
    ] == found
    return dict(found)


def test_erasing_an_objection_gives_no_yes(vendors, judge):
    see(vendors, "2025-03-01", page(WILL_NOT, title="Questions"), url=(faq := f"{ACME}/faq"))
    made = judge.on(vendors).matrix([TRAINS], save=True)
    assert as_in_sql(vendors, made)["Acme"] == "mixed"
    vendors.erase(faq, reason="A made-up request", yes=True)
    assert as_in_sql(vendors, made)["Acme"] == "unknown"
    assert vendors.govern(made.cells[0].claim_id).verdict == "undetermined"


def test_a_page_that_redirects_to_another_issuer_is_not_silent_for_its_own(vendors, judge):
    see(vendors, "2025-11-01", "", url=ACME, status=301, headers={"Location": BOLT})
    see(vendors, "2025-11-02", page(OTHER), url=BOLT)
    assert as_in_sql(vendors, judge.on(vendors).matrix([TRAINS], save=True))["Acme"] == "unknown"


def test_since_follows_a_supersession(vendors):
    see(vendors, "2025-09-01", page(WILL_NOT), url=(faq := f"{ACME}/faq"))
    vendors.cite(MAY, url=faq, quote=WILL_NOT, contradicts=True)
    vendors.supersede(faq, by=ACME, from_="2025-12-01")
    cell = vendors.matrix([MAY]).cells[0]
    assert (cell.answer, f"{cell.since:%F}", cell.or_earlier) == ("yes", "2025-12-01", False)


def test_a_tenant_does_not_answer_for_its_host(store):
    see(store, "2025-01-10", page(OTHER), url="https://github.io/terms")
    see(store, "2025-01-10", page(MAY), url="https://made-up.github.io/terms")
    assert answers(store.matrix([MAY])) == [("github.io/", "unknown"), ("made-up.github.io", "yes")]


@pytest.mark.parametrize("has_run", [False, True])
@pytest.mark.parametrize("reply", [Reply(page(OTHER, MAY)), Reply("Not here", status=404)])
def test_a_silence_that_lapses_is_news_once(store, server, run, reply, has_run):
    url, claim = server.url("/terms"), "We may train models on customer data."
    see(store, "2025-01-10", page(OTHER), url=url)
    server.routes["/terms"] = Reply(page(OTHER))
    store.matrix([claim], save=True)
    if has_run:
        assert not store.recheck(allow_private=True).has_news
    store.cite(claim, url=url, absent=True)
    server.routes["/terms"] = reply
    told = store.recheck(allow_private=True)
    assert [cell.claim for cell in told.opened] == [claim] and told.has_news
    assert [gone.url for gone in told.gone] == [url] * (reply.status == 404)
    assert "was not stated" in message([told])[1]
    assert url in store.matrix([claim]).cells[0].reason
    assert not store.recheck(allow_private=True).has_news


def test_a_message_quotes_the_clause_and_not_the_date_line(store, server):
    see(store, "2025-01-10", page("Effective date: 1 May 2024", OTHER), url=server.url("/terms"))
    store.watch(server.url("/terms"))
    server.routes["/terms"] = Reply(page("Effective date: 1 June 2025", OTHER, MAY))
    assert MAY in message([store.recheck(allow_private=True)])[1]


EXCEPTION = "Notwithstanding the foregoing, feedback data may serve to train models."
LEAD_IN = "We will not train models on these kinds of customer data:"


@pytest.mark.parametrize(
    ("says", "answer"),
    [((WILL_NOT, OTHER), "no"), ((WILL_NOT, EXCEPTION), "unknown"), ((LEAD_IN,), "unknown")],
)
def test_a_no_is_whole_and_unopposed(store, says, answer):
    store.authority("acme.example", tier="official", issuer="Acme")
    see(store, "2025-01-10", page(*says), url=ACME)
    judge = Scripted([], [(TRAINS.format(issuer="Acme"), says[0])])
    assert answers(judge.on(store).matrix([TRAINS])) == [("Acme", answer)]


def test_a_rule_does_not_refute_what_holds_in_some_cases(store):
    see(store, "2025-01-10", page(WILL_NOT), url=ACME)
    claim = "We may train models on some of your data."
    assert Scripted([], [(claim, WILL_NOT)]).on(store).matrix([claim]).cells[0].answer == "unknown"
