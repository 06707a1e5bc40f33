import pytest

from evidence_store.models.captures import Capture, Quality, Redirect, Via
from evidence_store.reading import read
from tests.support.reading import URL, prose, reading

PAGE = "<p>Fees are due monthly.</p>"


def site(title, body):
    return f"""<title>{title}</title><nav><a href="/">Home</a> <a href="/login">Sign in</a></nav>
        <div>{body}</div><footer>© 2031 Acme. All rights reserved.</footer>"""


@pytest.mark.parametrize(
    ("status", "quality"),
    [
        *[(status, Quality.CONTENT) for status in (None, 200, 203, 304)],
        *[(status, Quality.GONE) for status in (404, 410)],
        *[(status, Quality.BLOCKED) for status in (401, 403, 429, 451, 999)],
        *[(status, Quality.ERROR) for status in (202, 206, 400, 500, 503, 599)],
        (204, Quality.EMPTY),
    ],
)
def test_the_status_decides_first_and_the_text_is_kept(status, quality):
    result = reading(PAGE, http_status=status)
    assert (result.quality, result.text.whole) == (quality, "Fees are due monthly.")
    assert (result.reason is None) == (quality is Quality.CONTENT)


def test_no_body_is_unreachable():
    result = reading(None, error="timed out")
    assert (result.quality, result.reason) == (Quality.UNREACHABLE, "timed out")


def redirected(target, status=200, url=URL):
    hop = Redirect(url=url, status=301, location=target)
    return reading(PAGE, url=url, http_status=status, redirects=(hop,))


def test_an_archived_redirect_is_empty():
    result = redirected("https://example.org/tos", status=301)
    assert (result.quality, result.reason) == (
        Quality.EMPTY,
        "redirects to https://example.org/tos",
    )


@pytest.mark.parametrize(
    ("url", "target", "quality"),
    [
        (URL, "https://www.example.org/", Quality.ERROR),
        (URL, "https://example.org/en-us/index.html", Quality.ERROR),
        (URL, "https://buyer.example/", Quality.ERROR),
        (URL, "https://example.org/login?next=/legal/terms", Quality.BLOCKED),
        (URL, "https://example.org/tos", Quality.CONTENT),
        (URL, "https://example.org/?page_id=7", Quality.CONTENT),
        (URL, "https://terms.example.org/", Quality.CONTENT),
        ("https://example.org/", "https://example.org/de/", Quality.CONTENT),
    ],
)
def test_where_a_redirect_ends(url, target, quality):
    assert redirected(target, url=url).quality is quality


BLOCKED = [
    site("Acme", "<p>We are verifying your browser.</p><p>This should not take very long.</p>"),
    site("Acme", "<h1>Before you continue to Acme</h1><p>We use data to run our services.</p>"),
    site("Acme", "<h1>Vérification en cours</h1><p>Prouvez que vous n’êtes pas un robot.</p>"),
    site("安全检查", "<p>正在检查您的浏览器，请稍候…</p>"),
    """<title>Just a moment...</title><h1>example.org</h1><h2>Verifying you are human. This may take
    a few seconds.</h2><p>example.org needs to review the security of your connection before
    proceeding.</p><div>Ray ID: 8f00aa</div>""",
    """<title>Attention Required! | Shield</title><h1>Sorry, you have been blocked</h1>
    <h2>Why have I been blocked?</h2><p>This website uses a security service to protect itself from
    attacks. Several actions could trigger this block, such as sending malformed data.</p>
    <h2>What can I do?</h2><p>You can email the site owner to say that you were blocked.</p>""",
    """<title>Access Denied</title><h1>Access Denied</h1>You don't have permission to access
    "http://example.org/terms" on this server.<p>Reference #18.4c1.17</p>""",
    "<title>example.org</title><p>Please enable JS and disable any ad blocker</p>"
    "<script src='https://ct.captcha-delivery.example/c.js'></script>",
    "<script src='/_Incapsula_Resource?x=1'></script>",
    "<h1>403 Forbidden</h1><hr><center>nginx</center>",
    "<p>Our systems have detected unusual traffic from your computer network.</p>",
    "<h1>Sicherheitsabfrage</h1><p>Bitte bestätigen Sie, dass Sie kein Roboter sind.</p>",
    "<p>访问过于频繁，请完成下方验证后继续。</p>",
    site("Acme", "<h1>Sign in</h1><form><label>Email</label><input type=password></form>"),
    site("Acme", "<h1>Welcome back</h1><input type=password><p>Don't have an account? Join.</p>"),
    site("Terms", "<h1>Terms</h1><p>You must be logged in to view this page.</p>"),
    site("Acme", "<p>Inicia sesión para ver este contenido.</p>"),
    site("News", f"{prose('fees', 2)}<p>Subscribe now to continue reading.</p>"),
]
ERRORS = [
    site("Acme", "<h1>Lost in space?</h1><p>This page doesn’t exist. Maybe it never did.</p>"),
    site("Acme", "<p>This domain is for sale!</p><p>Our experts answer within 24 hours.</p>"),
    site("Acme", "<h1>Nie znaleziono strony</h1><p>Strona, której szukasz, nie istnieje.</p>"),
    site("Page not found | Acme", "<h1>Well, this is awkward</h1><p>A dog ate it for lunch.</p>"),
    site("Acme", "<h1>404</h1><p>Looks like you took a wrong turn.</p>"),
    site("Acme", "<h1>Oops!</h1><p>We couldn’t find the page you wanted. Try a search.</p>"),
    site("Acme", "<p>The page you are looking for might have been removed or renamed.</p>"),
    site("Acme", "<p>Die gesuchte Seite wurde leider nicht gefunden.</p>"),
    site("Acme", "<h1>Oups</h1><p>La page que vous cherchez n’existe pas.</p>"),
    site("Acme", "<p>Lo sentimos, la página solicitada no existe.</p>"),
    site("Acme", "<p>抱歉，您访问的页面不存在。</p>"),
    site("Not found", f"<p>This page does not exist.</p><h2>Popular</h2>{prose('cats', 12)}"),
    "<h1>502 Bad Gateway</h1>",
    "<title>Acme</title><h1>We'll be back soon!</h1><p>Sorry for the inconvenience.</p>",
    "<h1>Error establishing a database connection</h1>",
    "<h1>example.org</h1><p>This domain may be for sale. Contact the owner today.</p>",
    "<p>Diese Domain steht zum Verkauf!</p>",
    "<script>window.onload=function(){location.href='/lander'}</script>",
]
EMPTY = [
    "",
    " \n",
    site("Terms", ""),
    site("Terms", "<h1>Terms</h1><p>Loading…</p>"),
    "<title>Acme</title><div id=root></div><script src=/app.js></script>",
    "<noscript>You need to enable JavaScript to run this app.</noscript><div id=root></div>",
    "<noscript><b>We're sorry but Acme doesn't work properly without JavaScript enabled. Please "
    "enable it to continue.</b></noscript><div id=app></div>",
    "<div>Menu</div><div>Basket</div><div id=app></div><script src=/app.js></script>",
    "<div id=app></div><div class=cookie-banner>We use cookies to improve this site.</div>",
    "<meta http-equiv=refresh content='0; url=/new'><a href=/new>Moved</a>",
]
CONTENT = [
    site("Notice", "<p>Acme is not available in your country after 2031. Export your data.</p>"),
    site("Cookies", "<div class=cookie-notice><h1>Cookies</h1><p>They last 30 days.</p></div>"),
    site("Terms", f"<div class=modal>{prose('fees')}</div>"),
    site("Terms", "<textarea readonly>Fees are due monthly.</textarea>"),
    PAGE,
    "<p>Fee: $5</p>",
    "<h1>Refunds are given within 30 days.</h1>",
    site("Status", "<p>All systems are operational.</p>"),
    site("CAPTCHA", "<h1>CAPTCHA</h1><p>We show a CAPTCHA after five failed attempts.</p>"),
    site("Bots", "<p>We may ask you to verify that you are human.</p>"),
    site("Help", '<p>The words "you have been blocked" appear after ten attempts.</p>'),
    site("Help", "<p>If the page does not exist, the server answers with 404.</p>"),
    site("404 Not Found", "<h1>404 Not Found</h1><p>This status code marks a missing page.</p>"),
    site("429 Too Many Requests", "<p>A client may send 100 requests a minute.</p>"),
    site("Sign in", "<h1>Sign in</h1><p>Sessions expire after 12 hours.</p>"),
    site("How to fix 404 errors", "<p>Check the link for typing errors first.</p>"),
    site("Access denied", prose("access", 12)),
    site("Terms", f"{PAGE}<p>Please enable JavaScript to view the comments.</p>"),
    site("Terms", f"{PAGE}<p>Please sign in to continue.</p><input type=password>"),
    site("Terms", f"{PAGE}<noscript>Please enable JavaScript.</noscript><div id=app></div>"),
    site("Terms", f"{PAGE}<script src='/_Incapsula_Resource?x=1'></script>"),
    site("Codes", "<table><tr><th>Code<th>Name<tr><td>404<td>Not Found</table>"),
    site("Limits", "<p>Pages are cached for 30 days.</p><p>This site requires JavaScript.</p>"),
    site("Regions", "<p>Live video is not available in your country.</p><p>Radio is free.</p>"),
    site("条款", "<p>登录后您可以在三十天内申请退款。</p>"),
    site(
        "Docs", "<main><h1>Guides</h1><ul><li><a href=/a>Install</a><li><a href=/b>Use</ul></main>"
    ),
]


@pytest.mark.parametrize(
    ("page", "quality"),
    [
        *[(page, Quality.BLOCKED) for page in BLOCKED],
        *[(page, Quality.ERROR) for page in ERRORS],
        *[(page, Quality.EMPTY) for page in EMPTY],
        *[(page, Quality.CONTENT) for page in CONTENT],
    ],
)
def test_a_page_is_judged_by_what_it_shows(page, quality):
    result = reading(page, http_status=200)
    assert result.quality is quality, result.reason


def test_a_wall_that_names_itself_in_a_header_is_blocked():
    capture = Capture(
        url=URL, via=Via.FETCH, body=PAGE.encode(), headers={"cf-mitigated": "challenge"}
    )
    assert read(capture).reason == "a bot wall: cf-mitigated: challenge"


def test_the_reason_quotes_the_page():
    assert reading("<h1>Page not found</h1>").reason == 'a missing page: "Page not found"'


@pytest.mark.parametrize(
    ("body", "quality"),
    [
        ('{"message": "Not Found"}', Quality.ERROR),
        ('{"error": null, "count": 500}', Quality.CONTENT),
        ('{"login": "ada"}', Quality.CONTENT),
        ("[]", Quality.EMPTY),
    ],
)
def test_json_is_judged_too(body, quality):
    assert reading(body, "application/json").quality is quality
