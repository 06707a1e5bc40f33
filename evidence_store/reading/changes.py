"""Whether two texts are one version, and how they differ.

The whole texts are compared, and a difference counts only where it touches main text. So a block
that is main in one reading and boilerplate in the next is no change.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from evidence_store.models.texts import (
    CELL_SEPARATOR,
    Block,
    BlockChange,
    BlockKind,
    ChangeKind,
    Comparison,
    Text,
    Visibility,
)
from evidence_store.passages.differences import changes_negation, changes_value
from evidence_store.passages.tokens import fold, unnumbered
from evidence_store.reading.alignment import differing, related
from evidence_store.reading.volatile import steady

_SHORTEST_MISSPELT_WORD = 5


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


def compare_texts(before: Text, after: Text) -> Comparison:
    old, new = _units(before), _units(after)
    if _main_wording(old) == _main_wording(new):
        return Comparison(same=True)
    # An alignment depends on which side comes first, and the verdict must not.
    if _order(old) <= _order(new):
        differences = list(_differences(old, new))
    else:
        differences = [_Difference(d.after, d.before, d.moved) for d in _differences(new, old)]
    changes = tuple(_change(difference) for difference in differences if _counts(difference))
    return Comparison(same=not changes, changes=changes)


def _units(text: Text) -> list[_Unit]:
    units = []
    for block in text.blocks:
        if block.visibility is Visibility.VISIBLE:
            wording = steady(block)
            if block.kind is BlockKind.ROW:
                key = "|".join(map(fold, wording.split(CELL_SEPARATOR))).rstrip("|")
            else:
                wording = wording if block.kind is BlockKind.CODE else unnumbered(wording)
                key = fold(wording)
            if key:
                units.append(_Unit(block, wording, key))
    return units


def _main_wording(units: Sequence[_Unit]) -> str:
    return " ".join(unit.key for unit in units if unit.block.main)


def _order(units: Sequence[_Unit]) -> list[tuple[str, bool, str]]:
    return [(unit.key, unit.block.main, unit.block.text) for unit in units]


def _differences(old: Sequence[_Unit], new: Sequence[_Unit]) -> Iterator[_Difference]:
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
    value, negation = shifted or changes_value(old, new), changes_negation(old, new)
    return BlockChange(
        kind=kind,
        headings=headings,
        before=before,
        after=after,
        changes_value=value,
        changes_negation=negation,
        cosmetic=not value and not negation and _is_respelling(old, new),
    )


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
