"""The report and the site in a real browser. Needs Chromium on the PATH."""

import json
from urllib.parse import urlencode

import pypdfium2
from evidence_store.cli.demo import NEW, OLD, POLICY
from playwright.sync_api import expect

from tests.support.pages import URL, ingest, page, see
from tests.support.reports import MARKUP, answer_id, plant_markup
from tests.support.tabs import PHONE, WIDE, served, tab_on

LISTS = ["", "claims", "answers", "sources", "calls", "search?q=terms+refund", "integrity?check=1"]

# Each label of a timeline stays inside its picture, and clear of the other labels.
CLASHING_LABELS = """() => [...document.querySelectorAll(".timeline > svg")].flatMap(svg => {
    const frame = svg.getBoundingClientRect();
    const labels = [...svg.querySelectorAll("text")]
        .map(text => [text.textContent, text.getBoundingClientRect()]).filter(([, a]) => a.width);
    return labels.filter(([, a], n) => a.left < frame.left || a.right > frame.right
        || labels.slice(n + 1).some(([, b]) =>
            a.left < b.right && b.left < a.right && Math.abs(a.top - b.top) < 10)
    ).map(([words]) => words);
})"""


def saved(store, subject, folder, **options):
    path = folder / "report.html"
    path.write_bytes(store.report(subject, **options).html.encode())
    return path.as_uri()


def look_at(tab, url):
    tab.goto(url)
    assert tab.evaluate("[window.ran, document.scripts.length]") == [None, 0]
    for size in (PHONE, WIDE):
        tab.set_viewport_size(size)
        assert tab.evaluate("document.documentElement.scrollWidth") <= size["width"], url
        assert tab.evaluate(CLASHING_LABELS) == [], url


def printed(tab):
    with pypdfium2.PdfDocument(tab.pdf(format="A4")) as pdf:
        return [" ".join(sheet.get_textpage().get_text_bounded().split()) for sheet in pdf]


def test_the_demos_answer_as_a_file_and_on_paper(browser, demo_store, tmp_path):
    url = saved(demo_store, answer_id(demo_store), tmp_path)
    with tab_on(browser, url) as tab:
        look_at(tab, url)
        expect(tab.get_by_text("1 verdict has changed.")).to_be_in_viewport()
        expect(tab.locator("mark").first).to_have_css("background-color", "rgb(253, 240, 174)")
        old, new = (tab.locator(tag).bounding_box() for tag in ("del", "ins"))
        assert old["y"] == new["y"] and old["x"] < new["x"]
        pages = printed(tab)
    assert "1 verdict has changed." in pages[0] and len(pages) <= 6
    assert "within 14 days of delivery" in " ".join(pages)
    assert "That this file is unaltered" in pages[-1]


def test_a_long_answer_prints_short_with_its_result_first(browser, store, tmp_path):
    said = [f"Parcels of class {n} are delivered within {n + 2} days." for n in range(27)]
    see(store, "2026-01-10", page(*said[:25]))
    claims = [{"claim": claim, "url": URL} for claim in said]
    url = saved(store, store.check(claims, save=True).answer_id, tmp_path)
    with tab_on(browser, url) as tab:
        look_at(tab, url)
        pages = printed(tab)
        expect(tab.locator("#claim-1 mark")).to_be_hidden()
        tab.locator("#claim-1").get_by_text("In full").click()
        expect(tab.locator("#claim-1 mark")).to_be_visible()
    assert "25 of 27 claims verified" in pages[0] and "because of claims 26, 27" in pages[0]
    assert len(pages) <= 7
    assert f"“{said[24]}” Source 1 (shop.example), version 1" in " ".join(pages)
    assert store.history(URL).versions[0].sha256 in "".join(pages).replace(" ", "")


def test_a_reviewer_finds_their_way_round_the_demo(browser, demo_store):
    with served(demo_store) as site, tab_on(browser, site) as tab:
        for path in [*LISTS, f"report?subject={POLICY}"]:
            look_at(tab, site + path)
        tab.get_by_role("link", name="Claims", exact=True).click()
        tab.get_by_label("On", exact=True).fill("2026-02-20")
        tab.get_by_role("button", name="Show", exact=True).click()
        tab.get_by_role("link", name="Not yet effective 1").click()
        tab.get_by_role("link", name=NEW).click()
        expect(tab.locator(".outcome")).to_have_text(
            ["Not yet effective (asserted)", "Verified (asserted)"]
        )
        with tab.expect_download() as download:
            tab.get_by_role("button", name="Check and download").click()
        assert download.value.suggested_filename.endswith("-2026-02-20.html")
        assert "No problem found." in download.value.path().read_text("utf-8")

        tab.get_by_role("link", name="To review").click()
        expect(tab.locator("#answers")).to_be_visible()
        demo_store.signoff(answer_id(demo_store))
        tab.reload()
        expect(tab.locator("#answers")).to_have_count(0)

        tab.get_by_role("link", name="Search", exact=True).click()
        tab.get_by_role("searchbox").fill("Harbour 30 days")
        tab.keyboard.press("Enter")
        tab.get_by_role("link", name=OLD, exact=True).click()
        expect(tab.locator(".outcome")).to_have_text(["Superseded (asserted)"])


def test_captured_markup_is_shown_and_never_run(browser, store):
    pages = plant_markup(store)
    with served(store) as site, tab_on(browser, site) as tab:
        for path, query in pages:
            look_at(tab, f"{site}{path[1:]}?{urlencode(query)}")
            assert MARKUP in tab.inner_text("main")


def test_a_real_history(browser, data, store, tmp_path):
    lines = (data / "histories/questions.jsonl").read_text("utf-8").splitlines()
    asked = next(q for q in map(json.loads, lines) if q["id"] == "q026")
    url, old = asked["url"], asked["near_miss"]
    store.ingest(data / "histories" / asked["file"])
    see(store, "2024-09-01", "A made-up outage.", url=url, status=503)
    then = asked["governing_captured_at"]
    store.cite(old, url=url, quote=old, as_of=then)
    file = saved(store, old, tmp_path, as_of=then)
    with tab_on(browser, file) as tab:
        look_at(tab, file)
        expect(tab.locator(".outcome")).to_contain_text(["Verified", "Superseded"])
        expect(tab.locator("mark")).to_have_text([old])
        expect(tab.locator("ins").first).to_have_text("Content")
        expect(tab.locator(".timeline > svg .failure")).to_have_count(1)
        assert old in printed(tab)[0]
    with served(store) as site, tab_on(browser, site) as tab:
        for path in [*LISTS, f"report?subject={url}", f"text?url={url}", f"changes?url={url}"]:
            look_at(tab, site + path)


def test_a_shadow_root_in_the_mhtml_that_chromium_saves(browser, server, store):
    shadow = '<p>The limit is <slot name="n">10</slot> seats.</p>'
    script = (
        f"document.querySelector('x-card').attachShadow({{mode: 'open'}}).innerHTML = '{shadow}'"
    )
    markup = f'<h1>Seats</h1><x-card><b slot="n">25</b></x-card><script>{script}</script>'
    with browser.new_context() as context:
        tab = context.new_page()
        tab.route("**/*", lambda route: route.fulfill(body=markup, content_type="text/html"))
        tab.goto(server.url("/seats"))
        saved = context.new_cdp_session(tab).send("Page.captureSnapshot")["data"]
    ingest(store, saved)
    assert store.govern("The limit is 25 seats.").verdict == "verified"
    assert store.govern("The limit is 10 seats.").verdict != "verified"
