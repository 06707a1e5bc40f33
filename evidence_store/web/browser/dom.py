"""The page as Chromium has laid it out, taken from outside, where no script has a say.

`DOMSnapshot` gives the flat tree: open and closed shadow roots, with their slots filled.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from playwright.async_api import CDPSession, Error, Page

from evidence_store.models.rendered import PREFIX
from evidence_store.web.browser import limits, scripts

STYLES = (
    *("display", "visibility", "opacity", "filter", "position", "transform", "vertical-align"),
    *("overflow-x", "overflow-y", "contain", "clip", "clip-path", "mask-image", "font-size"),
    *("-webkit-text-fill-color", "-webkit-text-decorations-in-effect", "color-scheme"),
    *("background-color", "background-image", "background-clip", "content-visibility"),
    *("backface-visibility", "z-index", "mix-blend-mode", "-webkit-text-security"),
    *("content", "font-family", "float", "order"),
)
COLOUR = re.compile(r"\b(?:rgba?|(?:ok)?l(?:ab|ch)|color)\([^()]*\)")
TEXT = "#text"
DOUBT = f"{PREFIX}doubt"
"""The attribute of an element whose look the snapshot does not tell."""

_ELEMENT, _TEXT_KINDS = 1, (3, 4)
_AFLOAT = ("absolute", "fixed")
_WRITES = re.compile(r'"\s*[^"\s]|counter|attr|open-quote')

Colour = tuple[float, float, float, float]
"""Red, green, blue and alpha, from 0 to 1."""


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def of(cls, x: float, y: float, width: float, height: float) -> "Box":
        return cls(x, y, x + width, y + height)

    @property
    def width(self) -> float:
        return max(0, self.right - self.left)

    @property
    def height(self) -> float:
        return max(0, self.bottom - self.top)

    def within(self, other: "Box") -> "Box":
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Box(left, top, min(self.right, other.right), min(self.bottom, other.bottom))


@dataclass(slots=True, eq=False)
class Node:
    name: str
    parent: "Node | None"
    text: str = ""
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Node"] = field(default_factory=list)
    pseudo: str | None = None
    """Such as `before`. Its `text` is what it writes."""
    in_shadow: bool = False
    box: Box | None = None
    """None if it is not laid out. It then has no style either."""
    style: dict[str, str] = field(default_factory=dict)
    lines: list[Box] = field(default_factory=list)
    drawn: str = ""
    """The text of its lines, which lacks the white space that collapsed."""
    initial: "Node | None" = None
    """The `::first-letter` that draws the start of its text."""
    paint_order: int = 0
    """Of its layer, which many nodes share."""
    stacks: bool = False
    """It is a stacking context."""
    frame: "Document | None" = None


@dataclass(eq=False)
class Document:
    url: str
    nodes: list[Node]
    """Each after its parent."""
    colours: dict[str, Colour]


class _Process(NamedTuple):
    """The frames that one of the browser's processes shows."""

    session: CDPSession
    frame_id: str
    top: Document
    by_id: dict[int, Node]


def is_large(frame: Box) -> bool:
    """Smaller frames are buttons, adverts and players."""
    return frame.width >= 300 and frame.height >= 150


def children_in_order(node: Node) -> list[Node]:
    places = {"marker": -2, "before": -1, "after": 1}
    return sorted(node.children, key=lambda child: places.get(child.pseudo or "", 0))


def in_order(root: Node) -> Iterator[Node]:
    stack = [root]
    while stack:
        yield (node := stack.pop())
        stack += reversed(children_in_order(node))


async def take(page: Page, session: CDPSession) -> Document:
    processes = [await _take(session)]
    for frame in page.frames[1:]:
        with suppress(Error):  # it is in its parent's process, or has gone
            own = await page.context.new_cdp_session(frame)
            box = await (await frame.frame_element()).bounding_box()
            if box and is_large(Box.of(**box)):
                await scripts.call(own, "browse")
                processes.append(await _take(own))
    for inner in processes[1:]:
        for outer in processes:
            with suppress(Error, KeyError):
                owner = await outer.session.send("DOM.getFrameOwner", {"frameId": inner.frame_id})
                if outer is not inner:
                    outer.by_id[owner["backendNodeId"]].frame = inner.top
    return processes[0].top


async def _take(session: CDPSession) -> _Process:
    await scripts.call(session, "finish", DOUBT)
    # Counted first, since the snapshot of a huge page is huge too. The count includes garbage.
    if await _count(session) > limits.MAX_NODES:
        await session.send("HeapProfiler.collectGarbage")
        if await _count(session) > limits.MAX_NODES:
            raise limits.exceeded(limits.MAX_NODES, "nodes")
    taken = await session.send(
        "DOMSnapshot.captureSnapshot", {"computedStyles": STYLES, "includePaintOrder": True}
    )
    strings = [*taken["strings"], ""]  # index -1 stands for no string
    styles = {i for each in taken["documents"] for row in each["layout"]["styles"] for i in row}
    names = list({name for index in styles for name in COLOUR.findall(strings[index])})
    values = await scripts.call(session, "colours", names)
    colours = {
        name: (r / 255, g / 255, b / 255, a / 255)
        for name, (r, g, b, a) in zip(names, values, strict=True)
    }
    documents = [
        Document(strings[each["documentURL"]], _nodes(each, strings), colours)
        for each in taken["documents"]
    ]
    by_id: dict[int, Node] = {}
    for document, each in zip(documents, taken["documents"], strict=True):
        by_id.update(zip(each["nodes"]["backendNodeId"], document.nodes, strict=True))
        for index, inner in _sparse(each["nodes"], "contentDocumentIndex"):
            document.nodes[index].frame = documents[inner]
    return _Process(session, strings[taken["documents"][0]["frameId"]], documents[0], by_id)


async def _count(session: CDPSession) -> int:
    return int((await session.send("Memory.getDOMCounters"))["nodes"])


def _nodes(document: dict[str, Any], strings: list[str]) -> list[Node]:
    table, nodes = document["nodes"], list[Node]()
    columns = ("parentIndex", "nodeType", "nodeName", "nodeValue", "attributes")
    for parent, kind, name, value, pairs in zip(*(table[c] for c in columns), strict=True):
        node = Node(strings[name].lower(), nodes[parent] if parent >= 0 else None)
        if kind in _TEXT_KINDS:
            node.name, node.text = TEXT, strings[value]
        words = [strings[index] for index in pairs]
        node.attributes = dict(zip(words[::2], words[1::2], strict=True))
        if node.parent and kind in (_ELEMENT, *_TEXT_KINDS):
            node.parent.children.append(node)
        nodes.append(node)
    for index, side in _sparse(table, "pseudoType"):
        nodes[index].pseudo = strings[side]
    for index, _ in _sparse(table, "shadowRootType"):
        nodes[index].in_shadow = True
    _lay_out(nodes, document, strings)
    for node in nodes:
        node.children = _with_texts_joined(node.children)
    for node in nodes:
        if node.pseudo == "first-letter" and node.lines:
            _give_back(node)
    return nodes


def _lay_out(nodes: list[Node], document: dict[str, Any], strings: list[str]) -> None:
    layout, boxes = document["layout"], document["textBoxes"]
    shared: dict[tuple[int, ...], dict[str, str]] = {}
    columns = ("nodeIndex", "styles", "bounds", "text", "paintOrders")
    for index, style, bounds, text, order in zip(*(layout[c] for c in columns), strict=True):
        node = nodes[index]
        if node.pseudo:
            node.text += strings[text]
        if node.box is None:
            if (key := tuple(style)) not in shared:
                shared[key] = {name: strings[i] for name, i in zip(STYLES, style, strict=False)}
            node.box, node.style, node.paint_order = Box.of(*bounds), shared[key], order
    for index in layout["stackingContexts"]["index"]:
        nodes[layout["nodeIndex"][index]].stacks = True
    rows = zip(*(boxes[c] for c in ("layoutIndex", "bounds", "start", "length")), strict=True)
    for index, lines in groupby(rows, lambda row: row[0]):
        node, drawn = nodes[layout["nodeIndex"][index]], []
        units = strings[layout["text"][index]].encode("utf-16-le", "surrogatepass")
        for _, bounds, start, length in lines:
            node.lines.append(Box.of(*bounds))
            drawn.append(units[2 * start : 2 * (start + length)])
        node.drawn += b"".join(drawn).decode("utf-16-le", "replace")


def _with_texts_joined(children: list[Node]) -> list[Node]:
    """Comments and scripts split what a parser reads as one text."""
    joined: list[Node] = []
    for is_text, group in groupby(children, lambda child: child.name == TEXT):
        run = list(group)
        unplaced = any(each.text.strip() and not each.box for each in run)
        if is_text and len(run) > 1 and not (unplaced and any(each.box for each in run)):
            first = next((each for each in run if each.box and each.text.strip()), run[0])
            first.lines = [line for each in run for line in each.lines]
            first.drawn = "".join(each.drawn for each in run)
            first.text, run = "".join(each.text for each in run), [first]
        joined += run
    return joined


def _give_back(initial: Node) -> None:
    """The snapshot takes a styled first letter out of the added characters that it belongs to."""
    stack = children_in_order(initial.parent or initial)[::-1]
    while stack:
        node = stack.pop()
        if node.name == TEXT:
            is_owner = bool(node.box and node.text.strip())
        elif node.style.get("position") in _AFLOAT or node.style.get("float", "none") != "none":
            continue
        else:
            content = node.style.get("content", "") if node.pseudo in ("before", "after") else ""
            is_owner = bool(_WRITES.match(content))
        if is_owner:
            node.initial = initial
            if node.pseudo:
                node.text = initial.text + node.text
            if node.pseudo or not node.lines:
                node.lines, node.drawn = initial.lines + node.lines, initial.drawn + node.drawn
            return
        stack += reversed(children_in_order(node))


def _sparse(table: dict[str, Any], name: str) -> Iterator[tuple[int, int]]:
    column = table.get(name, {"index": (), "value": ()})
    return zip(column["index"], column["value"], strict=True)
