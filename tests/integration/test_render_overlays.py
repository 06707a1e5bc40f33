"""What a style sheet adds to a sentence, and what it lays over one."""

import pytest

from evidence_store.models.captures import Capture, Via
from evidence_store.reading import compare, read
from tests.support.added import BOXES, CASES, NAMES, SHEET, verifiable
from tests.support.browsing import SITE, seen, typed
from tests.support.pages import page
from tests.support.reading import reading
from tests.support.server import Reply

ORNAMENTS = [
    "p::before{content:'•'}",
    "p::before{content:'→'}",
    r"p::before{content:'\f101'}",
    "p::before{content:'5';font-family:icons;margin-right:8px}",
    "p::before{content:open-quote}p::after{content:close-quote}",
    "p::before{content:'\"'}p::after{content:'\"'}",
    "p{counter-increment:n}p::before{content:counter(n) '. '}",
    "p{display:list-item;list-style:decimal inside}",
    "p::after{content:' ›'}",
    "u::after{content:' |'}",
    "u::after{content:' ·'}",
    "u::after{content:' /'}",
    "u::after{content:','}",
]
CELL = "display:grid;>*{grid-area:1/1}"
# Rules for a box that holds a paragraph in a <section>, and then an empty <div>.
COVERING = [
    CELL + "div{background:white}",
    CELL + "div{background:linear-gradient(white,silver)}",
    CELL + "div{background:white;width:30px;margin-left:60px}",
    CELL + "div{background:white}section{overflow:hidden}",
    CELL + "div{background:white}section{overflow:auto}",
    CELL + "div{background:black;order:-1}",
    CELL + "&::after{content:'';grid-area:1/1;background:white}",
    CELL + "&::before{content:'';grid-area:1/1;background:white;order:1}",
    CELL + "&::before{content:'';grid-area:1/1;background:white;z-index:1}",
    CELL + "position:sticky;div{background:white}",
    "display:flex;>*{flex:0 0 100%}div{margin-left:-100%;background:white}",
    "div{height:40px;background:white;transform:translateY(-40px)}",
    "div{height:40px;background:white;translate:0 -40px}",
    "div{height:40px;background:white;margin-top:-40px;isolation:isolate}",
    "div{height:40px;background:white;margin-top:-40px;display:inline-block;width:100%}",
    "div{height:40px;background:black;margin-top:-40px}",
]
UNCOVERED = [
    CELL + "div{background:white;order:-1}",
    CELL + "div{background:white}section{position:relative}",
    CELL + "div{background:white;opacity:0}",
    CELL + "&::before{content:'';grid-area:1/1;background:navy}color:white",
    "div{height:40px;background:white;margin-top:-40px}",
    "div{height:40px;background:white;margin-top:-40px;overflow:hidden}",
    "display:grid;section{height:30px;overflow:auto}p{margin-top:50px}div{height:90px;background:red}",
    "p{width:500px}p::after{content:'" + "→ " * 40 + "';background:yellow}",
]


def linked(web, sheet, *parts):
    web.routes["/a.css"] = typed("text/css", sheet.encode())
    return page('<link rel="stylesheet" href="/a.css">', *parts)


@pytest.fixture(scope="module", params=["linked", "own"])
def added(shared_web, request):
    if request.param == "own":
        return shared_web.render(page(f"<style>{SHEET}</style>", *BOXES))
    return shared_web.render(linked(shared_web, SHEET, *BOXES))


@pytest.mark.parametrize("n", range(len(CASES)), ids=NAMES)
def test_what_a_sheet_adds_to_a_value_is_read(added, n):
    assert verifiable(added.body.decode())[n] == CASES[n].shown


def test_a_page_with_its_own_signs_is_one_version_by_both_ways(web):
    boxes = [box for box, case in zip(BOXES, CASES, strict=True) if not case.needs_layout]
    html = page(f"<style>{SHEET}</style>", *boxes)
    assert compare(reading(html).text, read(web.render(html)).text).changes == ()


@pytest.mark.parametrize("style", ["color:white", "font-size:0", "opacity:0"])
def test_a_first_letter_that_is_not_seen_withholds_its_sentence(web, style):
    html = linked(web, f"#a::first-letter{{{style}}}", "<p id=a>13 days are free.</p>")
    assert "13 days are free." not in seen(web.render(html))


def test_ornaments_make_no_new_version(web):
    sheet = "".join(f"#o{n}{{{rule}}}" for n, rule in enumerate(ORNAMENTS))
    texts = [f"30 days <u>pass</u> in case <u>{n}</u> of 99" for n in range(len(ORNAMENTS))]
    boxes = (f"<div id=o{n}><p>{text}</p></div>" for n, text in enumerate(texts))
    sheet += "b::before{content:'a';font-family:icons;margin:4px}"
    html = linked(web, sheet, "<p><b></b><b></b><b></b></p>", *boxes)
    rendered = web.render(html)
    headers = {"content-type": "text/html"}
    plain = Capture(url=f"{SITE}/terms", via=Via.FETCH, headers=headers, body=html.encode())
    assert compare(read(plain).text, read(rendered).text).changes == ()
    assert seen(rendered) == seen(plain)


@pytest.fixture(scope="module")
def layered(shared_web):
    rules = list(enumerate(COVERING + UNCOVERED))
    sheet = "section p{margin:0;line-height:40px}" + "".join(f"#c{n}{{{r}}}" for n, r in rules)
    boxes = (
        f"<div id=c{n}><section><p>Fee {n} is due in advance.</p></section><div></div></div><br>"
        for n, _ in rules
    )
    return seen(shared_web.render(linked(shared_web, sheet, *boxes)))


@pytest.mark.parametrize("rule", COVERING + UNCOVERED)
def test_text_is_seen_unless_a_box_is_painted_over_it(layered, rule):
    n = (COVERING + UNCOVERED).index(rule)
    assert (f"Fee {n} is due in advance." in layered) == (rule in UNCOVERED)


@pytest.mark.parametrize(
    "rule", ["u::after{content:'0'}", f"article{{{CELL}div{{background:white}}}}"]
)
def test_what_the_screen_does_not_say_is_not_verified(store, server, rule):
    claim, url = "Refunds are paid within 3 days.", server.url("/terms")
    html = "<article><p>Refunds are paid within 3<u></u> days.</p><div></div></article>"
    server.routes["/terms"] = Reply(linked(server, "", html))
    store.fetch(url, allow_private=True, render=True)
    store.cite(claim, url=url, quote=claim)
    assert store.govern(claim).verdict == "verified"
    linked(server, rule)
    store.fetch(url, allow_private=True, render=True)
    assert store.govern(claim).verdict != "verified"
