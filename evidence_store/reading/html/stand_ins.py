"""Words that the markup holds in another form than a reader sees."""

from lxml.html import HtmlElement

from evidence_store.reading.html.editing import replace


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
