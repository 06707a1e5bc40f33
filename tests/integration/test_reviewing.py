"""A reviewer at work in a real browser. Needs Chromium on the PATH."""

from urllib.parse import urlencode, urljoin

import pytest
from playwright.sync_api import expect

from evidence_store import Store
from tests.support.pages import URL, page, see
from tests.support.tabs import PHONE, served, tab_on

THIRTY, FOURTEEN = (f"Refunds are accepted within {days} days." for days in (30, 14))
PETS, LEAD = "Dogs are welcome in the shop.", "Dogs must stay on a lead."
PARKING = "Parking is free for 2 hours."
TABLE = "<table><tr><th>Plan</th><th>Seats</th></tr><tr><td>Team</td><td>25</td></tr></table>"
DOGS = "Shoppers may bring dogs on a lead."
# The queue from top to bottom: the list, what to type, and the button.
STEPS = [
    ("changed", "", "Mark as seen"),
    ("lapsed", "Customers were told.", "Mark as seen"),
    ("held", "The same time.", "Confirm"),
    ("citations", "", "Approve"),
    ("citations", "Only dogs are named.", "Reject"),
    ("answers", "", "Approve"),
    ("failing", "A firewall.", "Blocked"),
    ("unrated", "Its own terms.", "Original"),
]


@pytest.fixture
def site(store):
    rest = f"We like animals. {PETS} {LEAD} Thank you.", PARKING, TABLE
    see(store, "2026-01-10", page(THIRTY, *rest))
    store.check([{"claim": THIRTY, "url": URL}], save=True)
    see(store, "2026-02-10", page(FOURTEEN, *rest))
    see(store, "2026-03-10", "Try later.", status=503)
    store.cite("Parking is free for 7000 seconds.", url=URL, quote=PARKING)
    store.cite("Dogs may come in.", url=URL, quote=PETS)
    store.cite("Cats may come in.", url=URL, quote=PETS)
    with served(store, "--reviewer", "Dana Reyes") as url:
        yield url


def tab_to(tab, target):
    """With the Tab key alone, and no further than the length of one item of the queue."""
    for _ in range(15):
        tab.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"Tab does not reach {target}")


def assert_cleared(tab, store):
    expect(tab.get_by_text("Nothing is waiting for review.")).to_be_visible()
    rulings = {row["claim"]: row for row in store.sql("FROM governing()")}
    assert rulings["Dogs may come in."]["assurance"] == "reviewed"
    assert rulings["Cats may come in."]["verdict"] == "unverified"
    assert rulings["Parking is free for 7000 seconds."]["authority"] == "original"
    own = store.sql("FROM record.ledger WHERE actor = 'Dana Reyes' ORDER BY seq")
    kinds = ["seen", "seen", "citation", *["signoff"] * 3, "quality", "authority"]
    assert [row["kind"] for row in own if row["kind"] in kinds] == kinds


def test_a_queue_is_cleared_with_the_mouse_and_no_scripts(browser, store, site):
    with tab_on(browser, site, java_script_enabled=False) as tab:
        tab.goto(site)
        for pile, reason, button in STEPS:
            item = tab.locator(f"#{pile}-1")
            item.get_by_label("Reason").fill(reason)
            with tab.expect_navigation():
                item.get_by_role("button", name=button).click()
            expect(tab.get_by_role("status")).to_be_in_viewport()
        assert_cleared(tab, store)
        tab.get_by_role("button", name="Undo").click()
        expect(tab.locator("#unrated")).to_be_visible()


def test_a_queue_is_cleared_with_the_keyboard_alone(browser, store, site):
    with tab_on(browser, site) as tab:
        tab.goto(site)
        tab_to(tab, tab.get_by_role("link", name="Changed answers"))
        tab.keyboard.press("Enter")
        for pile, reason, button in STEPS:
            item = tab.locator(f"#{pile}-1")
            tab_to(tab, item.get_by_label("Reason"))
            tab.keyboard.type(reason)
            if button == "Reject":
                tab.keyboard.press("Enter")  # must not approve
            tab_to(tab, item.get_by_role("button", name=button))
            with tab.expect_navigation():
                tab.keyboard.press("Enter")
        assert_cleared(tab, store)
        with tab.expect_navigation():
            # Playwright's own Alt+u has no character, which an access key needs.
            key = {"type": "keyDown", "modifiers": 1, "text": "u", "unmodifiedText": "u"}
            tab.context.new_cdp_session(tab).send("Input.dispatchKeyEvent", key)
        expect(tab.locator("#unrated")).to_be_visible()


def test_a_passage_is_selected_with_the_mouse(browser, store, site):
    with tab_on(browser, site) as tab:
        tab.goto(f"{site}text?{urlencode({'url': URL})}")
        start, end = (tab.get_by_text(words).bounding_box() for words in (PETS, LEAD))
        tab.mouse.move(start["x"] + 30, start["y"] + 8)
        tab.mouse.down()
        tab.mouse.move(end["x"] + 60, end["y"] + 8, steps=3)
        tab.mouse.up()
        expect(tab.get_by_label("Passage")).to_have_value(f"{PETS} {LEAD}")
        tab.get_by_label("Claim").fill(DOGS)
        tab.get_by_role("button", name="Supports").click()
        expect(tab.get_by_role("status")).to_contain_text("cites the passage for the claim")
        assert store.govern(DOGS).governing.passage.exact == f"{PETS} {LEAD}"

        tab.get_by_role("cell", name="Team").click(click_count=3)
        expect(tab.get_by_label("Passage")).to_have_value("Team | 25")
        tab.get_by_label("Claim").fill("The Team plan has 50 seats.")
        with tab.expect_navigation():
            tab.get_by_role("button", name="Contradicts").click()
        assert store.govern("The Team plan has 50 seats.").verdict == "contradicted"


def test_a_passage_is_selected_with_the_keyboard(browser, store, site):
    with tab_on(browser, site) as tab:
        tab.goto(f"{site}text?{urlencode({'url': URL, 'claim': DOGS})}")
        tab_to(tab, tab.get_by_role("link", name="Integrity"))
        tab_to(tab, tab.locator(".captured"))
        for key in [*["ArrowDown"] * 5, "Shift+ArrowDown", "Enter", "Tab"]:
            tab.keyboard.press(key)
        expect(tab.locator(".picked")).to_have_text([PETS, LEAD])
        with tab.expect_navigation():
            tab.keyboard.press("Enter")
    governing = store.govern(DOGS).governing
    assert (governing.actor, governing.passage.exact) == ("Dana Reyes", f"{PETS} {LEAD}")


def test_a_page_on_another_port_cannot_write_even_with_the_token(browser, store, site, server):
    with browser.new_context() as context:
        tab = context.new_page()
        tab.goto(site)
        form = tab.locator("#citations-1 form").evaluate("form => form.outerHTML")
        markup = form.replace('action="/act"', f'action="{urljoin(site, "/act")}"')
        tab.route(server.url("/"), lambda r: r.fulfill(body=markup, content_type="text/html"))
        tab.goto(server.url("/"))
        tab.get_by_role("button", name="Approve").click()
        expect(tab.get_by_text("the form came from another site")).to_be_visible()
        assert context.cookies() == []
    assert not store.sql("FROM signoffs")


def test_a_real_hit_is_in_view_and_the_forms_fit_a_phone(browser, data, store):
    store.ingest(data / "histories/github-terms-of-service.warc.gz")
    [source] = store.sql("SELECT DISTINCT url FROM versions")
    claim = "GitHub may train AI models on your content."
    Store(store.path, actor="agent").check([{"claim": claim, **source}], save=True)
    with served(store, "--reviewer", "Dana") as site, tab_on(browser, site) as tab:
        tab.set_viewport_size(PHONE)
        for path in ["", f"report?subject={claim}", f"changes?url={source['url']}"]:
            tab.goto(site + path)
            assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path
        assert tab.locator(".change").count() > 50
        tab.goto(f"{site}search?q=machine+account+automated+tasks")
        sentence = tab.locator("mark").first.inner_text()
        tab.locator(".entry a").first.click()
        expect(tab.locator("mark")).to_have_text(sentence)
        expect(tab.locator("mark")).to_be_in_viewport()
        assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
