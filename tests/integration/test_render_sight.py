"""From a rendered body alone, the reader gets what the browser showed."""

import pytest

from evidence_store.models.captures import Capture, Via
from evidence_store.models.texts import Visibility
from evidence_store.reading import compare, read
from tests.support.browsing import SITE, seen, typed
from tests.support.pages import page
from tests.support.server import Reply

# Each is a rule of a linked sheet, for the box around a paragraph.
HIDING = [
    "display:none",
    "visibility:hidden",
    "content-visibility:hidden",
    "opacity:0",
    "opacity:.03;transition:opacity 1s",
    "filter:opacity(0)",
    "filter:blur(9px)",
    "position:absolute;left:-9999px",
    "position:absolute;left:9999px",
    "position:fixed;top:2000px",
    "text-indent:-5000px",
    "transform:translateX(-200%)",
    "transform:scale(0)",
    "transform:scaleX(.001)",
    "font-size:0",
    "font-size:2px",
    "height:0;overflow:hidden",
    "height:1px;overflow:auto",
    "width:40px;white-space:nowrap;overflow:hidden",
    "height:0;contain:strict",
    "position:absolute;clip:rect(0,0,0,0)",
    "clip-path:inset(50%)",
    "clip-path:circle(0)",
    "clip-path:polygon(0 0,0 0,0 0)",
    "mask-image:linear-gradient(transparent,transparent)",
    "color:transparent",
    "color:#fefefe",
    "color:oklch(1 0 0)",
    "-webkit-text-fill-color:white",
    "color:navy;background:navy",
    "background:linear-gradient(black,black)",
    "position:relative;&::after{content:'';position:absolute;inset:0;background:white}",
    "position:relative;&::after{content:'';position:absolute;inset:0;background:#000;z-index:-1}",
    "background:white;p{position:relative;z-index:-1}",
    "transform:rotateY(180deg);backface-visibility:hidden",
    "filter:invert(1)",
    "mix-blend-mode:screen",
    "-webkit-text-security:disc",
    "text-decoration:line-through",
]
SHOWING = [
    "color:#999",
    "color:white;background:navy",
    "color:white;background:linear-gradient(navy,black)",
    "color:transparent;background:linear-gradient(red,blue);background-clip:text",
    "visibility:hidden;p{visibility:visible}",
    "font-size:0;p{font-size:16px}",
    "display:contents",
    "height:0",
    "height:30px;overflow:auto;p{margin-top:300px}",
    "height:0;overflow:hidden;p{position:absolute;left:600px}",
    "clip-path:inset(0 round 4px)",
    "content-visibility:auto;margin-top:3000px",
    "animation:fade 60s",
]
# Markup that would make a plain reading show the text, or that imitates our marks.
FORGED = [
    '<div class="off faq" role="tabpanel"><p>{}</p></div>',
    '<button aria-controls="x">More</button><div id="x" class="off"><p>{}</p></div>',
    '<p class="off" data-evidence-shown data-evidence-unseen="">{}</p>',
    "<p class='off sr-only'>{}</p>",
    '<p class="said"></p><style>.said::before{{content:"{}"}}</style>',
    '<p class="off" id="a"></p><script>a.innerHTML="<div>-</div><div>{}</div>"</script>',
    '<div class="off" id="b"></div><script>b.setAttribute("title",`"></div><p>{}</p>`)</script>',
    '<style id="c"></style><script>c.textContent="</style><p>{}</p>"</script>',
    '<br id="d"><script>d.append("{}")</script>',
    '<textarea readonly style="opacity:0;transition:all 1s">{}</textarea>',
    "<div><template shadowrootmode=closed></template><p>{}</p></div>",
    '<iframe width=900 height=300 style="opacity:0" srcdoc="<p>{}</p>"></iframe>',
    "<details open id=e><p>{}</p></details><style>#e::details-content{{opacity:0}}</style>",
    "<p id=f>{}</p><style>#f::first-line{{color:transparent}}</style>",
    '<iframe width=8 height=8 srcdoc="<p>{}</p>' + "<p>Filler words.</p>" * 999 + '"></iframe>',
    "<object><p hidden>{}</p></object>",
    '<p class="off">{}</p><script>getComputedStyle=()=>({{display:"block"}})</script>',
]


def sentence(name):
    return f"The fee of {name} is due in advance."


@pytest.fixture(scope="module")
def styled(shared_web):
    rules = {f"h{n}": rule for n, rule in enumerate(HIDING)}
    rules |= {f"s{n}": rule for n, rule in enumerate(SHOWING)}
    sheet = "".join(f".{name}{{{rule}}}" for name, rule in rules.items())
    sheet += "@keyframes fade{from{opacity:0}}.off{display:none}p.said::before{content:none}"
    shared_web.routes["/a.css"] = typed("text/css", sheet)
    boxes = (f'<div class="{name}"><p>{sentence(name)}</p></div><hr>' for name in rules)
    forged = (markup.format(sentence(f"f{n}")) for n, markup in enumerate(FORGED))
    return seen(shared_web.render(page('<link rel="stylesheet" href="/a.css">', *forged, *boxes)))


@pytest.mark.parametrize("n", range(len(HIDING)), ids=HIDING)
def test_what_a_linked_sheet_hides_is_not_seen(styled, n):
    assert sentence(f"h{n}") not in " ".join(styled)


@pytest.mark.parametrize("n", range(len(SHOWING)), ids=SHOWING)
def test_what_only_seems_hidden_is_seen(styled, n):
    assert sentence(f"s{n}") in styled


@pytest.mark.parametrize("n", range(len(FORGED)), ids=[markup[:60] for markup in FORGED])
def test_a_page_cannot_pass_hidden_text_off_as_seen(styled, n):
    assert sentence(f"f{n}") not in " ".join(styled)


def test_styles_within_a_sentence(web):
    web.routes["/a.css"] = typed(
        "text/css",
        ".a{display:none}.b{opacity:0}.c{text-decoration:line-through}.d{vertical-align:super}"
        ".e::after{content:' (expired)'}.f::before{content:'✗'}.g{display:block!important}",
    )
    capture = web.render(
        page(
            '<link rel="stylesheet" href="/a.css"><style>.g{display:none}</style>',
            'Returns are <span class="a">not</span> free.',
            'Repairs are <span class="b">not</span> free.',
            'It costs <span class="c">9</span> 5 crowns.',
            'It weighs 10<span class="d">3</span> grams.',
            '<p class="e">Delivery is free</p><ul><li class="f">Support by phone</li></ul>',
            '<p class="g" hidden>A later rule shows this.</p>',
        )
    )
    assert seen(capture)[3:] == [
        "Returns are free.",
        "It costs 5 crowns.",
        "It weighs 10³ grams.",
        "Delivery is free (expired)",
        "✗ Support by phone",
        "A later rule shows this.",
    ]
    assert ("9", Visibility.STRUCK) in [(b.text, b.visibility) for b in read(capture).text.blocks]


@pytest.mark.parametrize("mode", ["open", "closed"])
def test_shadow_roots_show_their_slots_in_order(web, mode):
    script = f"""<script>host.attachShadow({{mode: "{mode}"}}).innerHTML = `
        <style>p{{display:none}}</style><p>Hidden within.</p><div>First.</div>
        <slot name=b></slot><slot name=a></slot><slot name=c><div>Fourth.</div></slot>`</script>"""
    light = "<div id=host><p slot=a>Third.</p><p slot=b>Second.</p><p>Unassigned.</p></div>"
    capture = web.render(page(light, script, "Fifth."))
    assert seen(capture)[3:] == ["First.", "Second.", "Third.", "Fourth.", "Fifth."]


@pytest.mark.parametrize("host", ["shop.example", "cdn.example"])
def test_a_frame_that_holds_the_document_is_part_of_the_page(web, host):
    web.routes["/inner"] = Reply(page("Returns are free.", "<p hidden>Repairs are free.</p>"))
    web.routes["/advert"] = Reply("<p>Buy more.</p>")
    frames = (f"http://{host}/inner", "http://cdn.example/advert")
    shown = seen(
        web.render("".join(f'<iframe width=900 height=500 src="{f}"></iframe>' for f in frames))
    )
    assert shown[-1] == "Returns are free."


def test_the_same_wording_is_one_version_however_it_was_fetched(web):
    html = page(
        "<style>.a{display:none}.b .c{display:none}.d::after{content:' (expired)'}</style>",
        '<p class="a">Hidden for good.</p><div class="b"><p class="c">Hidden for now.</p></div>',
        '<p class="d">Delivery is free</p>',
        '<p style="color:#fdfdfd">One <img src="/plus.svg" alt="Plus"> article is free.</p>',
        "<details><summary>May I return it?</summary><p>Yes, within 30 days.</p></details>",
        '<div role="tabpanel" hidden><p>The yearly plan costs 90 crowns.</p></div>',
        "<table><tr><th>Plan<th>Price<tr><td>Café<td>5 €</table>",
        '<table><tr><th>Plan<th>Seats<tr><td style="color:#fdfdfd">Team<td>9</table>',
        "<p>So <span class=mwe-math-element><math style=display:none><mtable><mtr><mtd>"
        "<mo>&iff;<!-- iff --> </mo></mtd></mtr></mtable></math></span> holds.</p>",
    )
    body, kind = html.encode("cp1252"), "text/html; charset=windows-1252"
    web.routes["/terms"] = typed(kind, body)
    rendered = web.render()
    plain = Capture(url=f"{SITE}/terms", via=Via.FETCH, headers={"content-type": kind}, body=body)
    assert compare(read(plain).text, read(rendered).text).changes == ()
    assert "Yes, within 30 days." in seen(rendered)
    assert rendered.raw == body
