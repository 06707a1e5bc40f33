"""The page in a scraper's reply, for a caller who vouches for it as a copy of that page."""

import re
from codecs import BOM_UTF8
from dataclasses import dataclass
from datetime import datetime

from evidence_store.errors import InputError
from evidence_store.providers.adapters import firecrawl, jina
from evidence_store.providers.parts.pages import is_failure
from evidence_store.providers.wire.dates import instant
from evidence_store.providers.wire.encoding import BOM, DecodedPayload
from evidence_store.providers.wire.labelled import labelled_reply
from evidence_store.providers.wire.node import Node

_HTML, _MARKDOWN = "text/html", "text/markdown"
_FIRECRAWL_ERROR = {"success", "error", "code", "details", "chargeId", "requiresAction"}
_OTHER_CHARSET = re.compile(
    r"""<(?:meta\b[^<>]*charset|\?xml\b[^<>]*encoding)\s*=[\s"']*+(?!utf-?8)""", re.IGNORECASE
)


@dataclass(frozen=True)
class ScrapedPage:
    provider: str
    url: str | None
    """The one that was asked for, as the reply spells it: neither normalised nor masked."""
    final_url: str | None
    """After redirects. The same as `url` if the reply does not say."""
    body: bytes
    """In UTF-8. HTML that names another charset gets a byte order mark, which overrules it."""
    content_type: str
    title: str | None
    http_status: int | None
    """The page's own. With an error status, the body is the site's error page."""
    fetched_at: datetime | None
    """When the provider fetched it, if it answered from its cache and says when."""


def page_in(payload: bytes) -> ScrapedPage | None:
    """The page in a reply of Firecrawl's scrape or Jina's reader, and None for anything else.

    Raises `InputError` for such a reply that failed or holds no page.
    """
    text = DecodedPayload.of(payload).text.lstrip(BOM)
    body = Node.parse(text) or labelled_reply(text) or Node()
    if page := firecrawl.document_in(body):
        return _from_firecrawl(page)
    if page := jina.document_in(body):
        return _from_jina(page)
    if jina.is_error(body):
        raise _no_page("Jina", body["message"].text)
    members = {name for name, _ in body.items()}
    if body["success"].value is False and body["error"].text and members <= _FIRECRAWL_ERROR:
        raise _no_page("Firecrawl", body["error"].text)
    return None


def _from_firecrawl(page: Node) -> ScrapedPage:
    about, asked = page["metadata"], firecrawl.asked_url(page)
    html, markdown = _text(page["rawHtml"]) or _text(page["html"]), _text(page["markdown"])
    # For a PDF or a text file, the "HTML" is Firecrawl's own, or is no HTML.
    if markdown and "html" not in (about["contentType"].text or _HTML):
        html = None
    status = about["statusCode"].integer
    if not (content := html or markdown):
        advice = "Ask for the format rawHtml or markdown."
        raise _no_page("Firecrawl", about["error"].text, status, advice)
    return ScrapedPage(
        provider="firecrawl",
        url=asked,
        final_url=about["url"].text or asked,
        body=_encoded(content, is_html=bool(html)),
        content_type=_HTML if html else _MARKDOWN,
        title=about["title"].text,
        http_status=status,
        fetched_at=instant(firecrawl.cached_at(page)),
    )


def _from_jina(page: Node) -> ScrapedPage:
    html, status = _text(page["html"]), jina.page_status(page)
    if not (content := html or _text(page["content"]) or _text(page["text"])):
        raise _no_page("Jina", page["warning"].text, status)
    return ScrapedPage(
        provider="jina",
        url=page["url"].text,
        final_url=(page["finalUrl"] or page["url"]).text,
        body=_encoded(content, is_html=bool(html)),
        content_type=_HTML if html else _MARKDOWN,
        title=page["title"].text,
        http_status=status,
        fetched_at=None,  # its cache gives no time, and `publishedTime` is about the page
    )


def _text(node: Node) -> str | None:
    return text if (text := node.text) and text.strip() else None


def _encoded(content: str, *, is_html: bool) -> bytes:
    misnamed = is_html and not content.isascii() and _OTHER_CHARSET.search(content)
    return (BOM_UTF8 if misnamed else b"") + content.encode()


def _no_page(
    provider: str, said: str | None, status: int | None = None, advice: str = "Get it again."
) -> InputError:
    if is_failure(status) and str(status) not in (said or ""):
        said = f"the site answered with HTTP {status}"
    if said:
        advice = "Get it again, or keep the reply with `record`."
    cause = f" ({' '.join(said.split())[:300].rstrip('.')})" if said else ""
    return InputError(f"This reply of {provider} holds no page{cause}. {advice}")
