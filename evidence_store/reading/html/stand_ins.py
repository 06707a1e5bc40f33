"""Words that the markup holds in another form than a reader sees."""

from lxml.html import HtmlElement

from evidence_store.reading.html.editing import replace
from evidence_store.reading.html.styles import Styles


def reveal_addresses(tree: HtmlElement) -> None:
    """Cloudflare hides e-mail addresses from robots, with a new key in each copy of a page."""
    for element in tree.xpath("//@data-cfemail/.."):
        try:
            key, *rest = bytes.fromhex(element.get("data-cfemail"))
        except ValueError:
            continue
        address = bytes(byte ^ key for byte in rest).decode(errors="replace")
        if len(address.split()) > 1:  # not an address, but words that no one may have seen
            continue
        replace(element, address)
        for link in element.iterancestors("a"):
            if "/cdn-cgi/l/email-protection" in link.get("href", ""):
                link.set("href", "mailto:")


def write_generated(styles: Styles) -> None:
    """Such as the " (expired)" that a style sheet puts after an offer."""
    for side in ("before", "after"):
        for element, text in styles.generated(side).items():
            if sum(map(str.isalpha, text)) < 2 or element.tag in ("html", "body"):
                continue
            words = element.makeelement("span")
            words.text = f" {text} "
            if side == "before":
                words.tail, element.text = element.text, None
            element.insert(0 if side == "before" else len(element), words)
