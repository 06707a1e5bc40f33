"""Following several vendors through the queue, the reports and the terminal. All are made up."""

import json
import zipfile
from datetime import UTC, datetime, timedelta

import pytest

from evidence_store.audit.bundles import writing
from evidence_store.watching.messages import message
from tests.support.pages import page, see
from tests.support.reports import each, words

ACME, BOLT, DUNE = (f"https://{name}.example/terms" for name in ("acme", "bolt", "dune"))
TRAINS = "{issuer} may use your content to train AI models."
MAY, WILL_NOT = (f"We {verb} use your content to train AI models." for verb in ("may", "will not"))
CLAUSE, OTHER = "Your content can be used to improve our models.", "Parcels leave at noon."
SOON = datetime.now(UTC) + timedelta(days=40)


def claim(issuer):
    return TRAINS.format(issuer=issuer)


def vendor(store, name, when, *parts, **options):
    store.authority(f"{name.lower()}.example", tier="official", issuer=name)
    see(store, when, page(*parts, **options), url=f"https://{name.lower()}.example/terms")


@pytest.fixture
def announced(store):
    """Acme will not train, and has announced that it may."""
    vendor(store, "Acme", "2026-01-10", WILL_NOT, effective="1 January 2026")
    store.cite(claim("Acme"), url=ACME, quote=WILL_NOT, contradicts=True)
    see(store, "2026-03-10", page(MAY, effective=f"{SOON:%d %B %Y}"), url=ACME)
    return store


@pytest.fixture
def silent(store):
    vendor(store, "Dune", "2026-01-10", OTHER)
    store.cite(claim("Dune"), url=DUNE, absent=True)
    return store


def test_a_lapsed_absence_is_settled_by_its_own_source_alone(silent, dana):
    vendor(silent, "Bolt", "2026-01-10", MAY)
    see(silent, "2026-02-10", page(OTHER, CLAUSE), url=DUNE)
    offered = words(dana.open("/report", subject=claim("Dune")), "//section[@id='settle']")
    assert CLAUSE in offered and BOLT not in offered
    silent.cite(claim("Dune"), url=BOLT, quote=MAY, confirm="A mistake.")
    assert f"version 2 of {DUNE}" in words(dana.open(pile="lapsed"))
    dana.open("/report", subject=claim("Dune"))
    assert dana.fields("Supports")["url"] == DUNE
    silent.cite(claim("Dune"), url=DUNE, quote=CLAUSE, confirm="It says so.")
    assert "lapsed" not in dana.piles()


def test_a_passage_that_was_reworded_leads_to_no_other_issuer(store, dana):
    vendor(store, "Bolt", "2026-01-10", MAY)
    vendor(store, "Dune", "2026-01-10", WILL_NOT)
    store.cite(claim("Dune"), url=DUNE, quote=WILL_NOT, contradicts=True)
    see(store, "2026-02-10", page(CLAUSE), url=DUNE)
    offered = words(dana.open("/report", subject=claim("Dune")), "//section[@id='settle']")
    assert DUNE in offered and BOLT not in offered


def test_the_lists_count_a_matrixs_cells_as_its_page_does(silent, dana):
    id = silent.matrix([TRAINS], save=True).answer_id
    listed = words(dana.open("/answers"))
    assert "No cell changed" in listed and "Issuers compared: “[issuer] may" in listed
    silent.mark_seen(id)
    see(silent, "2026-02-10", page(OTHER, CLAUSE), url=DUNE)
    assert "1 cell has changed since" in words(dana.open("/report", subject=id))
    assert "1 of 1 changed" in words(dana.open("/answers"))
    assert "1 of 1 changed" in words(dana.open(pile="changed"))


def test_a_no_that_was_cited_before_saving_is_no_conflict(announced, dana):
    assert "conflict" in dana.piles()
    announced.matrix([TRAINS], save=True)
    assert "conflict" not in dana.piles()
    assert "@issuer" in words(dana.open("/search", q="Acme train"))


def test_search_says_what_is_in_force(announced, dana):
    hits = each(dana.open("/search", q="train"), "//main//li[.//mark]")
    [old], [new] = ([hit for hit in hits if said in hit] for said in (WILL_NOT, MAY))
    assert "In force on" in old and "though no longer on the page" in old
    assert "Not in force on" in new and "takes effect on" in new


def test_a_past_cell_offers_the_passage_that_was_in_force(store, dana):
    vendor(store, "Bolt", "2026-01-10", WILL_NOT, effective="1 January 2026")
    vendor(store, "Bolt", "2026-09-10", MAY, effective="1 September 2026")
    store.cite(claim("Bolt"), url=BOLT, quote=MAY)
    cell = store.matrix([TRAINS], as_of=["2026-07-01", "today"], save=True).cells[0]
    html = dana.open("/report", subject=cell.claim_id, as_of="2026-07-01")
    assert "What it rested on then" not in html and "which was not in force" in html
    assert dana.fields("Contradicts")["quote"] == WILL_NOT
    dana.press("Contradicts")
    assert store.matrix([TRAINS], as_of="2026-07-01").cells[0].answer == "no"


def test_a_page_that_went_is_in_the_queue_and_the_digest(silent, dana, tmp_path):
    see(silent, "2026-02-10", "<h1>Not found</h1>", url=DUNE, status=404)
    assert DUNE in words(dana.open(pile="failing"))
    dana.press("Mark as seen")
    assert "failing" not in dana.piles()
    for since, is_told in [("2026-02-01", True), ("2026-03-01", False)]:
        silent.diff(since=since, output=tmp_path / "digest.html")
        assert (DUNE in words((tmp_path / "digest.html").read_text("utf-8"))) is is_told


def test_an_announced_change_has_its_date_in_the_grid_and_the_digest(announced, tmp_path):
    announced.matrix(
        [TRAINS], as_of=["2026-02-01", "2026-04-01", "today"], output=tmp_path / "m.html"
    )
    grid = words((tmp_path / "m.html").read_text("utf-8"), "//table[@class='grid']")
    assert f"new version from {SOON.day} {SOON:%b}" in grid
    announced.diff(output=tmp_path / "digest.html")
    told = words((tmp_path / "digest.html").read_text("utf-8"), "//p[@class='digest-claim']")
    assert "not in force yet" in told and "Now" not in told


def test_the_terminal_speaks_of_cells(announced, silent, run, tmp_path, monkeypatch):
    monkeypatch.setenv("EVIDENCE_KEY", str(tmp_path / "key"))
    vendor(silent, "Bolt", "2026-01-10", OTHER)
    silent.cite(claim("Bolt"), url=BOLT, absent=True)
    id, path = silent.matrix([TRAINS], save=True).answer_id, tmp_path / "matrix.zip"
    see(silent, "2026-02-10", page(OTHER, CLAUSE), url=DUNE)
    for command in [("answer", id), ("bundle", id, "-o", path), ("verify", path)]:
        said = " ".join(run(*command).stdout.split())
        assert "3 cells: 1 no, 1 not stated, 1 unknown. 1 changed" in said
        assert "unknown not stated when saved" in said and said.count(claim("Acme")) == 1
        assert not any(word in said for word in ("unverified", "contradicted", "its check"))
    assert "the key in $EVIDENCE_KEY" in said
    assert "that you named" in run("verify", path, "--key", tmp_path / "key").stdout
    assert "cells" not in json.loads(zipfile.ZipFile(path).read("subject.json"))


@pytest.mark.parametrize(
    ("true", "false", "fault"),
    [
        (b'"then": "not_stated"', b'"then": "yes"', "answers yes"),
        (b'"now": "not_stated"', b'"now": "yes"', "answers yes"),
        (b'"silence": "asserted"', b'"silence": "reviewed"', "answers not_stated (reviewed)"),
        (b'"silence": null', b'"silence": "reviewed"', "answers no (reviewed)"),
    ],
)
def test_a_bundles_cells_say_no_more_than_its_records(
    announced, silent, run, tmp_path, monkeypatch, true, false, fault
):
    readable = writing._readable
    monkeypatch.setattr(writing, "_readable", lambda d: readable(d).replace(true, false))
    id = silent.matrix([TRAINS], save=True).answer_id
    made = run("bundle", id, "-o", tmp_path / "b.zip", "--key", tmp_path / "key", status=3)
    assert f"cells.json {fault}" in " ".join(made.stderr.split())


def test_a_reviewed_silence_is_bundled(silent, dana, run, tmp_path):
    dana.open(pile="absences")
    dana.press("Approve")
    id = silent.matrix([f"**{TRAINS}**"], save=True).answer_id
    made = run("bundle", id, "-o", tmp_path / "b.zip", "--key", tmp_path / "key")
    assert "not stated (reviewed" in " ".join(made.stdout.split())


@pytest.mark.parametrize("form", ["table", "csv", "json"])
def test_every_format_tells_of_a_source_without_an_issuer(silent, run, form):
    see(silent, "2026-01-10", page(MAY), url=BOLT)
    assert "without an issuer" in run("matrix", "-", "--format", form, input=TRAINS).output


@pytest.fixture
def lapsing(silent):
    """Dune says nothing, in a saved matrix, and has announced a version that no one has read."""
    id = silent.matrix([TRAINS], save=True).answer_id
    silent.recheck(older_than="9999d")
    see(silent, "2026-03-10", page(OTHER, CLAUSE, effective=f"{SOON:%d %B %Y}"), url=DUNE)
    return id


def test_a_version_announced_over_a_silence_is_told_everywhere(
    silent, lapsing, run, dana, tmp_path
):
    day, path = f"{SOON:%Y-%m-%d}", tmp_path / "matrix.zip"
    (statements := tmp_path / "statements.txt").write_text(TRAINS)
    assert f"new version Dune not stated 2026-01-10 or earlier asserted {day}" in " ".join(
        run("matrix", statements).stdout.split()
    )
    assert day in run("matrix", statements, "--format", "csv").stdout
    run("bundle", lapsing, "-o", path, "--key", tmp_path / "key")
    for command in [("answer", lapsing), ("verify", path)]:
        said = " ".join(run(*command).stdout.split())
        assert "not stated (asserted" in said and f"takes effect on {day}" in said
    assert "A new version takes effect" in words(dana.open(pile="announced"))
    dana.press("Mark as seen")
    assert "announced" not in dana.piles()

    told = silent.recheck(older_than="9999d")
    assert f"On {day}, not stated becomes unknown" in message([told])[1]
    again = silent.recheck(older_than="9999d")
    assert not again.has_news and again.still_upcoming == told.upcoming


def test_an_announced_version_can_be_settled_ahead(silent, lapsing, dana):
    [cell] = silent.matrix([TRAINS]).cells
    dana.open("/report", subject=cell.claim_id, as_of=cell.announced_for.isoformat())
    dana.press("Says nothing on this")
    [cell] = silent.matrix([TRAINS]).cells
    assert (cell.answer, cell.announced_for) == ("not_stated", None)
    assert not silent.recheck(older_than="9999d").upcoming


def test_a_cell_and_the_claim_that_filled_it_are_told_once(store, run, dana):
    vendor(store, "Acme", "2026-01-10", WILL_NOT)
    store.cite(claim("Acme"), url=ACME, quote=WILL_NOT, contradicts=True)
    vendor(store, "Bolt", "2026-01-10", MAY)
    store.cite(claim("Bolt"), url=BOLT, quote=MAY)
    store.matrix([TRAINS], save=True)
    store.recheck(older_than="9999d")
    see(store, "2026-02-10", page(OTHER), url=BOLT)
    said = run("recheck", "--older-than", "9999d", status=1).stdout
    assert said.count(claim("Bolt")) == 1 and "1 verdict changed" in said
    assert "UNKNOWN" in said and "Was yes" in " ".join(said.split())
    assert words(dana.open(pile="lapsed")).count(claim("Bolt")) == 1
    no, _ = store.matrix([TRAINS]).cells
    assert "Correct the claim" not in words(dana.open("/report", subject=no.claim_id))


def test_a_cells_own_page_gives_its_answer(silent, dana):
    [cell] = silent.matrix([TRAINS], save=True).cells
    shown = words(dana.open("/report", subject=cell.claim_id))
    assert "Not stated (asserted)" in shown and "says nothing on this" in shown
    assert "Unverified" not in shown and "Next step" not in shown
    see(silent, "2026-02-10", page(OTHER, CLAUSE), url=DUNE)
    assert "said nothing on this" in words(dana.open("/report", subject=cell.claim_id))
    assert "--absent" in silent.matrix([TRAINS]).cells[0].next_step


def test_settling_an_open_cell_is_no_change_to_the_matrix(store, dana):
    vendor(store, "Bolt", "2026-01-10", CLAUSE)
    saved = store.matrix([TRAINS], save=True)
    store.cite(saved.cells[0].claim_id, url=BOLT, quote=CLAUSE, confirm="It says so.")
    assert not store.answer(saved.answer_id).changed and "changed" not in dana.piles()
    assert "1 that was open is settled" in words(dana.open("/report", subject=saved.answer_id))


@pytest.mark.parametrize("new", [CLAUSE, "Whatever we hold may teach the machine."])
def test_the_digest_tells_of_a_silence_that_lapsed(silent, tmp_path, new):
    id = silent.matrix([TRAINS], save=True).answer_id
    see(silent, "2026-02-10", page("Parcels leave at one.", new), url=DUNE)
    assert silent.answer(id).changed
    silent.diff(output=tmp_path / "digest.html")
    shown = words((tmp_path / "digest.html").read_text("utf-8"))
    assert f"The version before said nothing on: {claim('Dune')} Now Unknown" in shown
    assert (shown.index(new) < shown.index("Parcels leave")) is (new == CLAUSE)


def test_search_can_be_kept_to_pages(announced, dana):
    announced.matrix([TRAINS], save=True)
    assert "Claim:" in words(dana.open("/search", q="train"))
    found = words(dana.open("/search", q="train", kind="pages"))
    assert MAY in found and "Claim:" not in found


def test_an_unread_version_stays_in_the_queue_beside_an_announced_one(silent, dana):
    silent.matrix([TRAINS], save=True)
    see(silent, "2026-02-10", page(OTHER, CLAUSE), url=DUNE)
    see(silent, "2026-03-10", page(CLAUSE, effective=f"{SOON:%d %B %Y}"), url=DUNE)
    dana.open(pile="announced")
    dana.press("Mark as seen")
    assert words(dana.open(pile="lapsed")).count(f"version 2 of {DUNE}") == 1


def test_reading_a_version_for_the_cell_reads_it_for_the_claim(silent, dana, tmp_path):
    [cell] = silent.matrix([TRAINS], save=True).cells
    see(silent, "2026-02-10", page(OTHER, "Parcels are weighed."), url=DUNE)
    silent.cite(cell.claim_id, url=DUNE, absent=True)
    assert "lapsed" not in dana.piles()
    silent.diff(output=tmp_path / "digest.html")
    assert "said nothing" not in (tmp_path / "digest.html").read_text("utf-8")


def test_the_digest_gives_the_cell_of_the_page_that_changed(store, tmp_path):
    said = "The vendor may use your content to train AI models."
    for name in ("Acme", "Bolt", "Dune"):
        vendor(store, name, "2026-01-10", OTHER)
        store.cite(said, url=f"https://{name.lower()}.example/terms", absent=True)
    store.matrix([said], save=True)
    see(store, "2026-02-10", page(OTHER, CLAUSE), url=BOLT)
    store.diff(output=tmp_path / "digest.html")
    assert f"{said} Now Unknown" in words((tmp_path / "digest.html").read_text("utf-8"))


def test_a_silent_announcement_does_not_hide_the_next(silent, lapsing):
    silent.cite(claim("Dune"), url=DUNE, absent=True, as_of=SOON + timedelta(days=2))
    later = SOON + timedelta(days=30)
    see(silent, "2026-04-10", page(MAY, effective=f"{later:%d %B %Y}"), url=DUNE)
    assert silent.matrix([TRAINS]).cells[0].announced_for.date() == later.date()
    assert [c.on.date() for c in silent.recheck(older_than="9999d").upcoming] == [later.date()]


def test_a_silent_successor_does_not_hide_its_next_version(silent):
    new, later = "https://dune.example/new-terms", SOON + timedelta(days=30)
    see(silent, "2026-02-10", page(OTHER, "Parcels are weighed."), url=new)
    silent.cite(claim("Dune"), url=new, absent=True)
    silent.supersede(DUNE, by=new, from_=SOON, reason="The old page says so.")
    silent.matrix([TRAINS], save=True)
    see(silent, "2026-04-10", page(CLAUSE, effective=f"{later:%d %B %Y}"), url=new)
    assert [c.on.date() for c in silent.recheck(older_than="9999d").upcoming] == [later.date()]


def test_a_retracted_matrix_has_no_more_news(silent, lapsing, dana):
    silent.retract(lapsing, reason="We have left them.")
    assert not silent.recheck(older_than="9999d").upcoming and "announced" not in dana.piles()


def test_a_claim_that_repeats_a_told_cell_is_no_news(store):
    vendor(store, "Acme", "2026-01-10", WILL_NOT, effective="1 January 2026")
    [cell] = store.matrix([TRAINS], save=True).cells
    store.cite(cell.claim_id, url=ACME, quote=WILL_NOT, contradicts=True)
    see(store, "2026-03-10", page(OTHER, effective=f"{SOON:%d %B %Y}"), url=ACME)
    assert store.recheck(older_than="9999d").upcoming
    store.cite(claim("Acme"), url=ACME, quote=WILL_NOT, contradicts=True, as_of="2026-02-01")
    assert not store.recheck(older_than="9999d").has_news


@pytest.mark.parametrize(
    ("as_of", "effective"),
    [(SOON + timedelta(days=5), SOON), (None, datetime(2026, 3, 1, tzinfo=UTC))],
)
def test_an_open_cell_that_a_later_version_answers_has_changed(store, as_of, effective):
    vendor(store, "Bolt", "2026-01-10", OTHER, effective="1 January 2026")
    id = store.matrix([TRAINS], as_of=as_of, save=True).answer_id
    now = datetime.now(UTC).isoformat()
    see(store, now, page(MAY, effective=f"{effective:%d %B %Y}"), url=BOLT)
    store.cite(claim("Bolt"), url=BOLT, quote=MAY)
    assert store.answer(id).changed


def test_a_text_that_comes_back_is_silent_again(silent, dana, tmp_path):
    silent.matrix([TRAINS], save=True)
    see(silent, "2026-02-10", page(OTHER, CLAUSE), url=DUNE)
    see(silent, "2026-03-10", page(OTHER), url=DUNE)
    cells = silent.matrix([TRAINS], as_of=["2026-02-11", "today"]).cells
    assert [cell.answer for cell in cells] == ["unknown", "not_stated"]
    assert "lapsed" not in dana.piles()
