"""Which of the characters that style sheets add are part of the wording.

A plain fetch lacks them, so an ornament that is written out would make another version. But a digit
or a sign that is left out changes a value. What may be either withholds the words beside it.
"""

import re
import unicodedata
from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from evidence_store.web.browser.dom import TEXT, Document, Node, in_order

_UNITS = frozenset("%٪‰‱°′″≠≤≥±≈")
_DASHES = frozenset("-‐‑‒–—")
# These are also bullets, separators and buttons.
_OPERATORS = frozenset("<>+~×÷=")
_NUMBERING = re.compile(r"\(?\w{1,3}(?:\.\d+)*[.):]")
# In ems. A space is about a quarter.
_TOUCHING, _NEAR = 0.2, 1


class _Piece(NamedTuple):
    node: Node
    block: Node | None
    space: str
    """The white space of the markup since the piece before."""


class _Side(NamedTuple):
    """What stands on one side of generated characters."""

    node: Node | None = None
    is_figure: bool = False
    runs_on: bool = False
    """It is the same run of text, and not only on the same level."""
    touches: bool = False
    is_spaced: bool = False
    """In the markup, whatever the screen shows."""


class Generated:
    def __init__(self, document: Document) -> None:
        self.written: dict[Node, str] = {}
        """With a space on each side that stands apart."""
        self.doubted: set[Node] = set()
        pieces = [None, *_pieces(document), None]
        for before, piece, after in zip(pieces, pieces[1:], pieces[2:], strict=False):
            if piece and piece.node.pseudo:
                self._weigh(piece.node, _side(before, piece, 0), _side(piece, after, 1))

    def _weigh(self, node: Node, left: _Side, right: _Side) -> None:
        text = node.text.strip()
        joins = [side.touches for side in (left, right)]
        says: bool | None
        if node.pseudo == "marker" and any(map(str.isalnum, text)):
            says = False
        elif sum(map(str.isalpha, text)) > 1:  # set apart as in a plain reading, but for figures
            says = True
            joins[0] &= left.is_figure and not text[0].isalpha()
            joins[1] &= right.is_figure and not text[-1].isalpha()
        elif any(map(str.isalnum, text)):
            says = _is_wording(node, left, right)
        else:
            says = _is_sign(text, left, right)
        if says:
            self.written[node] = " " * (not joins[0]) + text + " " * (not joins[1])
        elif left.is_figure and right.is_figure and not (left.is_spaced or right.is_spaced):
            self.written[node] = " "  # 10 | 5 is not 105
        for side, joined in zip((left, right), joins, strict=True):
            is_torn = says and joined and side.is_spaced
            if side.node and (is_torn or (says is None and (side.runs_on or side.is_figure))):
                self.doubted.add(side.node)


def _is_wording(node: Node, left: _Side, right: _Side) -> bool | None:
    """For digits or one letter, which may also number an item or pick an icon. None if unsure."""
    text, is_counter = node.text.strip(), "counter" in node.style["content"]
    if any(side.touches and side.is_figure for side in (left, right)):
        return True
    if is_counter and node.style["vertical-align"] == "super":  # a footnote's mark
        return False
    if (is_counter or _NUMBERING.fullmatch(text)) and not left.runs_on:
        return False
    # Generated neighbours tell nothing, since icons often stand in a row.
    fonts = {s.node.style["font-family"] for s in (left, right) if s.node and not s.node.pseudo}
    if len(text) == 1 and node.style["font-family"] not in fonts:
        return None if left.runs_on or right.touches else False
    return True


def _is_sign(text: str, left: _Side, right: _Side) -> bool | None:
    """Whether marks without a letter or a digit belong to a value. None if unsure."""
    marks = {*text, *(unicodedata.normalize("NFKC", c) for c in text)}
    ends, starts = (side.is_figure and side.touches for side in (left, right))
    if any(map(_is_unit, marks)):
        return left.runs_on or left.is_figure or right.is_figure  # or it is a shell's prompt
    if marks & {"−", *_DASHES, *_OPERATORS}:
        if starts or ends or (right.is_figure and right.runs_on and "−" in marks):
            return True
        is_bullet = marks <= _DASHES and not left.runs_on
        return None if right.is_figure and right.runs_on and not is_bullet else False
    if starts and ((ends and marks & {*",:/⁄'’·٫٬^"}) or marks == {"."}):
        return True
    is_bracketed = (starts and "(" in marks) or (ends and ")" in marks)  # as a loss is
    return None if is_bracketed else False


def _is_unit(mark: str) -> bool:
    return mark in _UNITS or (len(mark) == 1 and unicodedata.category(mark) == "Sc")


def _pieces(document: Document) -> Iterator[_Piece]:
    blocks: dict[Node | None, Node | None] = {None: None}
    space = ""
    for node in in_order(document):
        is_text = node.name == TEXT or node.pseudo in ("marker", "before", "after")
        is_inline = node.style.get("display", "inline").startswith(("inline", "contents"))
        blocks[node] = blocks[node.parent] if is_text or is_inline else node
        if node.name == "br":
            space += "\n"
        elif is_text and node.text.strip() and node.style.get("visibility") == "visible":
            own = "" if node.pseudo else node.text
            yield _Piece(node, blocks[node], space + own[: len(own) - len(own.lstrip())])
            space = own[len(own.rstrip()) :]
        elif node.name == TEXT and node.text.isspace():
            space += node.text


def _side(first: _Piece | None, second: _Piece | None, which: int) -> _Side:
    """`which` is the one of the two that is the neighbour."""
    if not (first and second):
        return _Side()
    gap = _gap(first.node, second.node)
    is_wrapped = first.block is second.block and (gap < inf or "\n" not in second.space)
    if gap == inf and not is_wrapped:
        return _Side()
    node = (first, second)[which].node
    edge = node.text.lstrip()[0] if which else node.text.rstrip()[-1]
    is_parted = first.node.drawn[-1:].isspace() or second.node.drawn[:1].isspace()
    return _Side(
        node,
        is_figure=edge.isnumeric()
        or _is_unit(edge)
        or bool(which and re.match(r"\s*[.,]\d", node.text)),
        runs_on=is_wrapped or gap < _NEAR,
        touches=gap < _TOUCHING and not is_parted,
        is_spaced=bool(second.space),
    )


def _gap(first: Node, second: Node) -> float:
    """In ems, in either direction of writing. Infinite if they are on different lines."""
    if not (first.lines and second.lines):
        return inf
    shared = first.lines[-1].within(second.lines[0])
    size = max(1, *(float(n.style["font-size"].removesuffix("px")) for n in (first, second)))
    return (shared.left - shared.right) / size if shared.height else inf
