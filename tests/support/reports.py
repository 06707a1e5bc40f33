"""Reading a report as a person would, and made-up evidence that tries to be more than text."""

from html import escape

import lxml.html

from tests.support.pages import page, see

MARKUP = (
    '</title></style>"><script>window.ran = 1</script>'
    '<img src="/planted" onerror="window.ran = 1"><a href="javascript:window.ran = 1">'
)
HOSTILE_URL = "https://hostile.example/terms?q='onmouseover='window.ran=1"
HOSTILE_CLAIM = f"=SUM(A1) refunds take 30 days {MARKUP}"


def words(html, path="//main"):
    """The text of some elements, without the pictures' tooltips."""
    tree = lxml.html.fromstring(html)
    for title in tree.xpath("//svg//title"):
        title.drop_tree()
    return " ".join(" ".join(found.text_content() for found in tree.xpath(path)).split())


def each(html, path):
    return [
        " ".join((found if isinstance(found, str) else found.text_content()).split())
        for found in lxml.html.fromstring(html).xpath(path)
    ]


def answer_id(store):
    return store.sql("SELECT id FROM answers")[0]["id"]


def plant_markup(store):
    """Put markup wherever text comes from outside, and return the site's pages that show it."""
    text = escape(MARKUP)
    live = "<script>window.ran = 1; fetch('/planted')</script><img src='/planted'>"
    for when, days in [("2026-01-10", 30), ("2026-02-10", 14)]:
        parts = f"<h2>{text}</h2>", f"@refunds take {days} days {text} in all.", "x" * 300, live
        see(store, when, page(*parts, title=text), url=HOSTILE_URL)
    results = [
        {"url": url, "title": MARKUP, "text": f"Refunds {MARKUP}"}
        for url in (HOSTILE_URL, "javascript:window.ran = 1")
    ]
    response = {"requestId": MARKUP, "results": results}
    [call] = store.record(
        response, request={"query": f"refunds {MARKUP}"}, provider="exa", operation="search"
    ).calls
    store.authority("hostile.example", tier="secondary", issuer=MARKUP, reason=MARKUP)
    quote = f"@refunds take 30 days {MARKUP} in all."
    cited = store.cite(
        HOSTILE_CLAIM, url=HOSTILE_URL, quote=quote, as_of="2026-01-10", confirm=MARKUP
    )
    claims = [{"claim": HOSTILE_CLAIM, "url": HOSTILE_URL}]
    saved = store.check(claims, question=MARKUP, as_of="2026-01-10T12:00Z", save=True).answer_id
    type(store)(store.path, actor=MARKUP).signoff(cited.id, reason=MARKUP)
    return [
        *(("/report", {"subject": subject}) for subject in (cited.id, saved, HOSTILE_URL)),
        *((path, {}) for path in ("/", "/claims", "/answers", "/calls")),
        ("/sources", {}),
        ("/call", {"id": call.id}),
        ("/text", {"url": HOSTILE_URL}),
        ("/search", {"q": f"refunds {MARKUP}"}),
    ]


def assert_inert(html):
    assert not each(html, "//script | //img | //iframe | //@*[starts-with(name(), 'on')]")
    assert not each(html, "//@style | //@src")
    assert all(link.startswith(("https://", "/", "#")) for link in each(html, "//a/@href"))
    [policy] = each(html, "//meta[@http-equiv='Content-Security-Policy']/@content")
    assert policy.startswith("default-src 'none'") and "unsafe" not in policy
