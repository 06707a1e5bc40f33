"""What stands in a line of text and is no part of its string: bullets, icons and drop capitals."""

from collections.abc import Sequence

from evidence_store.language.marks import mark
from evidence_store.models.texts import Visibility
from evidence_store.reading.pdf.geometry import Box, BoxIndex, around
from evidence_store.reading.pdf.objects import Speck
from evidence_store.reading.pdf.words import Joint, Word

# More make a chart. So many on a page are a table's values, even far from any word.
_MOST_SPECKS = 1000
_FEWEST_VALUES = 3


def with_icons(words: list[Word], specks: Sequence[Speck]) -> list[Word]:
    """A dot before a line is its bullet. Any other small drawing, such as a tick, leaves a mark."""
    if not 0 < len(specks) <= _MOST_SPECKS:
        return words
    shown = BoxIndex((word.box, word) for word in words if word.visibility is not Visibility.HIDDEN)
    icons = [icon for icon in _stacked(specks) if not any(shown.meeting(icon.box.grown(-1)))]
    added = []
    for box, look in icons:
        x, y = box.centre
        level = [w for w in shown.meeting(Box(-1e5, y - 0.1, 1e5, y + 0.1)) if not w.askew]
        if not level:
            continue
        near = min(level, key=lambda word: max(word.left - x, x - word.right))
        gap = max(near.left - box.right, box.left - near.right) / near.size
        is_before = near.left > x
        if box.height < 0.55 * near.size:
            text = "•" if is_before and gap < 2.5 else ""
        else:
            text = mark("icon", look) if gap < 2 or len(icons) >= _FEWEST_VALUES else ""
        if text:
            icon = Word(text, box.left, box.right, near.baseline, near.size)
            icon.order = near.order + (-0.25 if is_before else 0.25)
            if is_before and gap < 2.5:
                icon.right, near.joint = max(box.left, near.left - near.size / 3), Joint.UNKNOWN
            added.append(icon)
    return words + added


def _stacked(specks: Sequence[Speck]) -> list[Speck]:
    """A box and the tick in it are one icon."""
    groups: list[list[Speck]] = []
    places: BoxIndex[list[Speck]] = BoxIndex()
    for speck in specks:
        if (group := next(places.meeting(speck.box), None)) is None:
            groups.append(group := [])
            places.add(speck.box, group)
        group.append(speck)
    return [Speck(around(s.box for s in g), b" ".join(s.look for s in g)) for g in groups]


def with_initials(words: list[Word]) -> list[Word]:
    """A capital that is several lines high belongs to the first of them."""
    capitals = [w for w in words if len(w.text) == 1 and w.size > 16 and w.text.isupper()]
    for capital in capitals[:20]:
        alike = [w for w in words if w.size == capital.size and w.baseline == capital.baseline]
        if capital.askew or len(alike) > 1:
            continue
        beside = [
            word
            for word in words
            if 1.8 * word.size < capital.size
            and -2 < word.left - capital.right < 1.5 * word.size
            and 0 < capital.baseline - word.baseline + word.size / 2 < 0.8 * capital.size
        ]
        if len({word.baseline for word in beside}) > 1:
            first = min(beside, key=lambda word: word.baseline)
            first.text = capital.text + first.text
            words = [word for word in words if word is not capital]
    return words
