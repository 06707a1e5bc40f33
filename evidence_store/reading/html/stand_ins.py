"""Words that the markup holds in another form than a reader sees."""

import re
import unicodedata

from lxml.html import HtmlElement

from evidence_store.reading.html.editing import replace
from evidence_store.reading.html.styles import Styles

_INLINE = ("span", "a", "b", "i", "em", "strong", "small", "data", "bdi")
_FIGURE = re.compile(r"[\d.,:/%‰°+−–-]+")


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
            is_words = sum(map(str.isalpha, text)) > 1
            if element.tag in ("html", "body") or not (is_words or _in_figure(element, side, text)):
                continue
            words = element.makeelement("span")
            words.text = f" {text} " if is_words else text
            if side == "before":
                words.tail, element.text = element.text, None
            element.insert(0 if side == "before" else len(element), words)


def _in_figure(element: HtmlElement, side: str, text: str) -> bool:
    """Whether digits or a sign run into a number, as the 0 of 30 or the minus of -5 may."""
    rest = "".join(c for c in text if unicodedata.category(c) != "Sc")
    if not text or (rest and not _FIGURE.fullmatch(rest)) or element.tag not in _INLINE:
        return False
    own, earlier = element.text_content(), element.getprevious()
    left = (next(element.iterancestors()).text if earlier is None else earlier.tail) or ""
    right = element.tail or ""
    left, right = (left, own + right) if side == "before" else (left + own, right)
    follows, precedes = left[-1:].isdigit(), right[:1].isdigit()
    if not rest or rest[-1].isdigit() or rest in "%‰°":
        return follows or precedes
    # Alone, a dash may be a bullet, and other marks separators.
    return precedes and (follows or (rest in "−-" and bool(left.strip())))
