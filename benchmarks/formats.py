"""Whether a real page and its Markdown, as converters write it, are one version."""

import re
import sys
from collections import defaultdict

import lxml.html
from html2text import HTML2Text
from markdownify import markdownify

from benchmarks.common import Share, captures, data_folder, print_table, saved_pages
from evidence_store.anchoring.differences import differing_words
from evidence_store.formats.supplied import supplied_page
from evidence_store.models.captures import Quality
from evidence_store.reading import compare, read


def by_html2text(html):
    converter = HTML2Text()
    converter.unicode_snob, converter.body_width = True, 0
    return converter.handle(html)


def by_markdownify(html):
    return markdownify(html, heading_style="ATX", escape_misc=True)


def main_only(html):
    """As scrapers do when they are asked for the main content."""
    tree = lxml.html.fromstring(html)
    for part in tree.xpath("//nav | //footer | //aside | body/header"):
        part.drop_tree()
    return by_markdownify(lxml.html.tostring(tree, encoding="unicode"))


def body_of(capture, encoding):
    source = re.sub(r"<\?xml[^>]*>", "", capture.body.decode(encoding, "replace"))
    tree = lxml.html.document_fromstring(source)
    for part in tree.xpath("//head | //script | //style | //noscript | //template"):
        part.drop_tree()
    return lxml.html.tostring(tree, encoding="unicode")


def edited(markdown, text):
    """With another digit in one sentence of the main text, if it has one that can be found."""
    for block in text.blocks:
        found = re.search(r"[a-z]{3,} \d+ [a-z]{3,}", block.text)
        if block.main and block.visibility == "visible" and found and found[0] in markdown:
            return markdown.replace(found[0], re.sub(r"\d+", r"7\g<0>", found[0]))
    return None


def shown(change):
    if change.before and change.after:
        return [tuple(vars(each).values()) for each in differing_words(change.before, change.after)]
    return change.before or change.after


def measure(pages, shares):
    for capture in pages:
        own = read(capture)
        if own.quality is not Quality.CONTENT or own.media_type != "text/html":
            continue
        html = body_of(capture, own.encoding)
        for convert in (by_markdownify, main_only, by_html2text):

            def compared(markdown, capture=capture, own=own):
                theirs = read(supplied_page(capture.url, markdown, None, None, None)).text
                return theirs and compare(own.text, theirs, converted=True)

            found = compared(markdown := convert(html))
            shares[f"one version, {convert.__name__}"].add(is_same := bool(found and found.same))
            if is_same and (other := edited(markdown, own.text)):
                shares["a changed number is a change"].add(not compared(other).same)
            if "-v" in sys.argv and found and not is_same:
                print(convert.__name__, capture.url, len(found.changes))
                for change in found.changes[:2]:
                    print("   ", change.kind, shown(change))


if __name__ == "__main__":
    data = data_folder()
    latest = {c.url: c for label, c in captures(data) if label["kind"] == "content"}
    sets = {"histories": latest.values(), "pages": [c for _, c in saved_pages(data)]}
    columns = {name: defaultdict(Share) for name in sets}
    for name in sys.argv[2:] or sets:
        measure(sets[name], columns[name])
    print_table("A page and its Markdown", columns)
