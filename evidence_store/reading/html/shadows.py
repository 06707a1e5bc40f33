"""Shadow roots that a page declares, put together with their slots as a browser shows them."""

from lxml.html import HtmlElement

# Chrome saves MHTML with `shadowmode`, and `shadowroot` is the attribute's first name.
_ROOTS = "//template[@shadowrootmode or @shadowmode or @shadowroot]"


def flatten(tree: HtmlElement) -> dict[HtmlElement, HtmlElement]:
    """Returns the host of each style sheet that stood in a shadow root."""
    hosts: dict[HtmlElement, HtmlElement] = {}
    roots: list[HtmlElement] = tree.xpath(_ROOTS)
    slots = {root: [s for s in root.iter("slot") if _root_of(s) is root] for root in roots}
    for root in reversed(roots):
        if (host := root.getparent()) is not None:
            hosts = dict.fromkeys(root.iter("style"), host) | hosts
            _compose(host, root, slots[root])
    return hosts


def _root_of(slot: HtmlElement) -> HtmlElement | None:
    return next(slot.iterancestors("template"), None)


def _compose(host: HtmlElement, root: HtmlElement, slots: list[HtmlElement]) -> None:
    light: dict[str, list[HtmlElement]] = {}
    for text, child in zip([host.text, *(c.tail for c in host)], [*host, None], strict=True):
        if text and (not text.isspace() or "" in light):
            light.setdefault("", []).append(words := host.makeelement("span"))
            words.text = text
        if child is not None and child is not root:
            child.tail = None
            light.setdefault(child.get("slot", ""), []).append(child)
    for slot in slots:
        if assigned := light.pop(slot.get("name", ""), None):
            slot.text, slot[:] = None, assigned
    unassigned = host.makeelement("div", hidden="")
    unassigned[:] = [child for children in light.values() for child in children]
    host.text, host[:] = root.text, [*root, unassigned]
