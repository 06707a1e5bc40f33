"""Where the characters that style sheets add stand on the screen, and so which are wording."""

from collections.abc import Iterator
from itertools import islice
from math import inf
from typing import NamedTuple

from evidence_store.language.added import TOUCHING, Added, Side, faces_with_figure, printed, weigh
from evidence_store.web.browser.dom import TEXT, Document, Node, in_order

_NEAR = 1
"""In ems."""
_OPENING = 100


class _Piece(NamedTuple):
    node: Node
    block: Node | None
    space: str
    """The white space of the markup since the piece before."""


class Generated:
    def __init__(self, document: Document) -> None:
        self.written: dict[Node, str] = {}
        """With a space on each side that stands apart."""
        self.doubted: set[Node] = set()
        pieces = [None, *_pieces(document), None]
        for before, piece, after in zip(pieces, pieces[1:], pieces[2:], strict=False):
            if piece and piece.node.pseudo:
                self._weigh(before, piece, after)

    def _weigh(self, before: _Piece | None, piece: _Piece, after: _Piece | None) -> None:
        node, sides = piece.node, (_side(before, piece, 0), _side(piece, after, 1))
        beside = [p.node for p, s in zip((before, after), sides, strict=True) if p and s]
        # Generated neighbours tell nothing, since icons often stand in a row.
        fonts = {each.style["font-family"] for each in beside if not each.pseudo}
        host = node.parent or node
        added = Added(
            printed(node.text).strip(),
            host.name,
            opening="" if node.pseudo == "after" else _opening(host),
            is_marker=node.pseudo == "marker",
            is_counter="counter" in node.style["content"],
            is_raised=node.style["vertical-align"] == "super",
            is_other_font=node.style["font-family"] not in fonts,
        )
        self.written[node], doubts = weigh(added, *(side or Side() for side in sides))
        pairs = zip((before, after, piece), (*doubts, any(doubts)), strict=True)
        self.doubted.update(each.node for each, is_doubted in pairs if each and is_doubted)


def _opening(element: Node) -> str:
    text = ""
    for node in islice(in_order(element), _OPENING):
        text += node.text if node.name == TEXT else ""
    return text.strip()[:_OPENING]


def _pieces(document: Document) -> Iterator[_Piece]:
    blocks: dict[Node | None, Node | None] = {None: None}
    space = ""
    for node in in_order(document.nodes[0]):
        is_text = node.name == TEXT or node.pseudo in ("marker", "before", "after")
        is_inline = node.style.get("display", "inline").startswith(("inline", "contents"))
        blocks[node] = blocks[node.parent] if is_text or is_inline else node
        text = printed(node.text)
        if node.name == "br":
            space += "\n"
        elif is_text and text.strip() and node.style.get("visibility") == "visible":
            own = "" if node.pseudo else text
            yield _Piece(node, blocks[node], space + own[: len(own) - len(own.lstrip())])
            space = own[len(own.rstrip()) :]
        elif node.name == TEXT and text.isspace():
            space += text


def _side(first: _Piece | None, second: _Piece | None, which: int) -> Side | None:
    """`which` is the one of the two that is the neighbour. None if it is not beside the other."""
    if not (first and second):
        return None
    gap = _gap(first.node, second.node)
    is_wrapped = first.block is second.block and (gap < inf or "\n" not in second.space)
    if gap == inf and not is_wrapped:
        return None
    neighbour, own = (second, first) if which else (first, second)
    if neighbour.node.pseudo == "marker":  # an item's line starts after its bullet or number
        return None
    is_within = _lies_in(neighbour.node, own.node.parent)
    is_parted = first.node.drawn[-1:].isspace() or second.node.drawn[:1].isspace()
    return Side(
        is_figure=faces_with_figure(neighbour.node.text, is_right=bool(which)),
        # A sign may stand at one end of its element, and the figure at the other.
        runs_on=is_wrapped or gap < _NEAR or is_within,
        touches=gap < TOUCHING and not is_parted,
        is_spaced=bool(second.space),
        is_boxed=is_within and first.block is not second.block,
    )


def _lies_in(node: Node | None, element: Node | None) -> bool:
    while node and node is not element:
        node = node.parent
    return node is not None


def _gap(first: Node, second: Node) -> float:
    """In ems, in either direction of writing. Infinite if they are on different lines."""
    if not (first.lines and second.lines):
        return inf
    shared = first.lines[-1].within(second.lines[0])
    size = max(1, *(float(n.style["font-size"].removesuffix("px")) for n in (first, second)))
    return (shared.left - shared.right) / size if shared.height else inf
