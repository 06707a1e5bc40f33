"""Writing into a parsed page what a reader sees there."""

from lxml.html import HtmlElement


def replace(element: HtmlElement, text: str) -> None:
    """Make it a span of these words. Its attributes stay, since they may hide it."""
    element.tag, element.text, element[:] = "span", text, []
