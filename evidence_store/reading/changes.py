"""Whether two texts are one version, and how they differ.

The whole texts are compared, and a difference counts only where it touches main text. So a block
that is main in one reading and boilerplate in the next is no change.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile

from rapidfuzz.distance import OSA, Postfix, Prefix

from evidence_store.anchoring.differences import changes_negation, changes_value
from evidence_store.language.negation import negations
from evidence_store.language.references import without
from evidence_store.language.tokens import fold, unnumbered
from evidence_store.models.texts import (
    CELL_SEPARATOR,
    Block,
    BlockChange,
    BlockKind,
    ChangeKind,
    Comparison,
    Text,
)
from evidence_store.reading.alignment import differing, related
from evidence_store.reading.conversions import Conversion
from evidence_store.reading.likeness import is_another_page
from evidence_store.reading.volatile import moved_day, quotes_prices, steady

_SHORTEST_MISSPELT_WORD = 5

_Form = tuple[str, BlockKind, bool, tuple[str, ...]]
"""All that a block's wording and key depend on."""


@dataclass(frozen=True, slots=True, eq=False)
class _Unit:
    block: Block
    wording: str
    """Without numbering and volatile words."""
    key: str
    """Equal for blocks that say the same."""


@dataclass(frozen=True, slots=True)
class _Difference:
    before: Sequence[_Unit]
    after: Sequence[_Unit]
    moved: bool = False


def compare_texts(before: Text, after: Text, *, converted: bool = False) -> Comparison:
    sides = _middles(_visible(before), _visible(after))
    old, new = _units(sides, among_prices=quotes_prices((*before.blocks, *after.blocks)))
    differences = [] if _main_wording(old) == _main_wording(new) else _differences(old, new)
    if converted and differences:
        differences = _beyond(Conversion(before, after), differences)
    changes = [_change(difference) for difference in differences if _counts(difference)]
    if all(change.kind is ChangeKind.EDITED for change in changes):
        # Nothing came or went that would shift the numbering, so "9.99 Monthly" may be a price.
        changes += _renumbered(old, new)
    # Most pairs share most of their blocks, and need no closer look.
    is_rewritten = 2 * sum(len(change.before or "") for change in changes) > len(before.main)
    unrelated = is_rewritten and is_another_page(before, after)
    return Comparison(
        same=not changes,
        changes=tuple(changes),
        shifted_to=_shifted_to(changes),
        unrelated=unrelated,
    )


def _beyond(conversion: Conversion, differences: Sequence[_Difference]) -> list[_Difference]:
    def is_explained(each: _Difference) -> bool:
        before, after = ([unit.block for unit in side] for side in (each.before, each.after))
        return conversion.explains(before, after, moved=each.moved)

    return [each for each in differences if not is_explained(each)]


def _shifted_to(changes: Sequence[BlockChange]) -> datetime | None:
    """A script that prints a page's dates in the visitor's time moves them all by the same day."""
    moves = (moved_day(change.before or "", change.after or "") for change in changes)
    pairs = list(filter(None, takewhile(bool, moves)))
    is_shift = len(pairs) == len(changes) and {(new - old).days for old, new in pairs} in (
        {1},
        {-1},
    )
    return max(map(max, pairs)) if is_shift else None


def _visible(text: Text) -> list[Block]:
    return [block for block in text.blocks if block.visibility.may_show]


def _middles(old: list[Block], new: list[Block]) -> tuple[list[Block], list[Block]]:
    """Without the blocks that both sides start and end with, which are most of them."""
    start = _shared_length(old, new)
    end = _shared_length(old[start:][::-1], new[start:][::-1])
    return old[start : len(old) - end], new[start : len(new) - end]


def _shared_length(old: Sequence[Block], new: Sequence[Block]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    unequal = (i for i, (a, b) in pairs if _form(a) != _form(b) or a.main != b.main)
    return next(unequal, min(len(old), len(new)))


def _form(block: Block) -> _Form:
    return block.text, block.kind, block.lead_in is None, block.reference_marks


def _units(sides: Sequence[Sequence[Block]], *, among_prices: bool) -> Iterator[list[_Unit]]:
    known: dict[_Form, tuple[str, str]] = {}
    for blocks in sides:
        for block in blocks:
            if _form(block) not in known:
                known[_form(block)] = _wording_and_key(block, among_prices)
        units = (_Unit(block, *known[_form(block)]) for block in blocks)
        yield [unit for unit in units if unit.key]


def _wording_and_key(block: Block, among_prices: bool) -> tuple[str, str]:
    wording = steady(block, among_prices=among_prices)
    if block.kind is BlockKind.ROW:
        return wording, "|".join(map(fold, wording.split(CELL_SEPARATOR))).rstrip("|")
    wording = wording if block.kind is BlockKind.CODE else unnumbered(wording)
    return wording, fold(wording)


def _main_wording(units: Sequence[_Unit]) -> str:
    return " ".join(unit.key for unit in units if unit.block.main)


def _order(units: Sequence[_Unit]) -> list[tuple[str, bool, str]]:
    return [(unit.key, unit.block.main, unit.block.text) for unit in units]


def _differences(old: Sequence[_Unit], new: Sequence[_Unit]) -> list[_Difference]:
    # An alignment depends on which side comes first, and the verdict must not.
    if _order(old) <= _order(new):
        return list(_aligned(old, new))
    return [_Difference(d.after, d.before, d.moved) for d in _aligned(new, old)]


def _aligned(old: Sequence[_Unit], new: Sequence[_Unit]) -> Iterator[_Difference]:
    regions = [
        (old[left], new[right])
        for left, right in differing([unit.key for unit in old], [unit.key for unit in new])
    ]
    origins = _moves(regions)
    departed = set(origins.values())
    for removed, added in regions:
        yield from (_Difference([origins[u]], [u], moved=True) for u in added if u in origins)
        removed = [unit for unit in removed if unit not in departed]
        added = [unit for unit in added if unit not in origins]
        for left, right in related(list(map(_words, removed)), list(map(_words, added))):
            yield _Difference(removed[left], added[right])


def _moves(regions: Sequence[tuple[Sequence[_Unit], Sequence[_Unit]]]) -> dict[_Unit, _Unit]:
    """For each block that turns up elsewhere unchanged, the block that it was."""
    removed: defaultdict[tuple[str, bool], deque[_Unit]] = defaultdict(deque)
    for units, _ in regions:
        for unit in units:
            removed[unit.key, unit.block.main].append(unit)
    return {
        unit: origins.popleft()
        for _, units in regions
        for unit in units
        if (origins := removed.get((unit.key, unit.block.main)))
    }


def _renumbered(old: Sequence[_Unit], new: Sequence[_Unit]) -> Iterator[BlockChange]:
    """The blocks that differ only in the figures that they start with."""
    numbered = _numbered(old)
    for key, units in _numbered(new).items():
        for was, now in zip(numbered.get(key, ()), units, strict=False):
            if _figures(was) != _figures(now):
                yield BlockChange(
                    kind=ChangeKind.EDITED,
                    headings=now.block.headings,
                    before=was.block.text,
                    after=now.block.text,
                    changes_value=True,
                )


def _numbered(units: Sequence[_Unit]) -> dict[str, list[_Unit]]:
    numbered: defaultdict[str, list[_Unit]] = defaultdict(list)
    for unit in units:
        if unit.block.main and _figures(unit):
            numbered[unit.key].append(unit)
    return numbered


def _figures(unit: _Unit) -> list[str]:
    text = without(unit.block.reference_marks, unit.block.text)
    if text == unit.wording or unnumbered(text) != unit.wording:
        return []
    return re.findall(r"\d+", text.removesuffix(unit.wording))


def _words(unit: _Unit) -> list[str]:
    return unit.key.replace("|", " ").split()


def _counts(difference: _Difference) -> bool:
    sides = (difference.before, difference.after)
    if not any(unit.block.main for side in sides for unit in side):
        return False
    if difference.moved:
        return True
    if all(any(unit.block.kind is BlockKind.ROW for unit in side) for side in sides):
        return [unit.key for unit in sides[0]] != [unit.key for unit in sides[1]]
    old, new = ([word for unit in side for word in _words(unit)] for side in sides)
    # What numbers a block on one side may stand in mid-paragraph on the other.
    return old != new and fold(_text(sides[0]) or "") != fold(_text(sides[1]) or "")


def _change(difference: _Difference) -> BlockChange:
    before, after = _text(difference.before), _text(difference.after)
    headings = (difference.after or difference.before)[0].block.headings
    if difference.moved:
        return BlockChange(kind=ChangeKind.MOVED, headings=headings, before=before, after=after)
    old, new = (" ".join(u.wording for u in side) for side in (difference.before, difference.after))
    kind = ChangeKind.EDITED if old and new else ChangeKind.ADDED if new else ChangeKind.REMOVED
    # The same words in other cells of a row are other values.
    shifted = kind is ChangeKind.EDITED and fold(old) == fold(new)
    value = shifted or changes_value(*_edited(old, new))
    negation = changes_negation(old, new) if old and new else bool(negations(old or new))
    return BlockChange(
        kind=kind,
        headings=headings,
        before=before,
        after=after,
        changes_value=value,
        changes_negation=negation,
        cosmetic=not value and not negation and _is_respelling(old, new),
    )


def _edited(before: str, after: str) -> tuple[str, str]:
    """Without the sentences that both start or end with, since reading values is slow."""
    old, new = before.split(". "), after.split(". ")
    # One more is kept on each side: a full stop may be an abbreviation's, inside a value.
    start = max(0, Prefix.similarity(old, new) - 1)
    end = max(0, Postfix.similarity(old[start:], new[start:]) - 1)
    return ". ".join(old[start : len(old) - end]), ". ".join(new[start : len(new) - end])


def _text(units: Sequence[_Unit]) -> str | None:
    return "\n".join(unit.block.text for unit in units) or None


def _is_respelling(before: str, after: str) -> bool:
    """Whether only case, punctuation and single letters of longer words differ."""
    old, new = (re.findall(r"\w+|[%<>=+≤≥✓✔✗✘×]", text.casefold()) for text in (before, after))
    for left, right in differing(old, new):
        was, now = "".join(old[left]), "".join(new[right])
        # The ends of a word carry its sense: "atypical", "employee".
        is_long = min(len(was), len(now)) >= _SHORTEST_MISSPELT_WORD
        is_typo = is_long and (was[0], was[-1]) == (now[0], now[-1])
        if was != now and not (is_typo and OSA.distance(was, now, score_cutoff=1) == 1):
            return False
    return True
