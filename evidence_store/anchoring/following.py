"""What became of a passage in another text of its source.

A passage is `present` only where its whole sentences stand unchanged under the same nearest
heading, lead-in and table header. Similarity is used to find the new wording, never to accept it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq, Postfix

from evidence_store.anchoring.differences import changes_negation, changes_value
from evidence_store.anchoring.disowning import denial, disowning
from evidence_store.anchoring.document import Document, Sentence, Span, extent
from evidence_store.anchoring.locating import Parts
from evidence_store.anchoring.records import named_cells
from evidence_store.models.passages import Presence

# Out of 100: how alike a new sentence must be to count as the old one, altered. Standing in the
# old one's place makes up for some likeness, but never for all of it.
_ALIKE = 72
_LEAST_ALIKE = 40
_SAME_SECTION = 14
_SAME_NEIGHBOUR = 10
_SHORTLIST = 20
# An altered run may have gained this many sentences before its ends count as separate places.
_MOST_INSERTED = 3


@dataclass(frozen=True)
class Sighting:
    status: Presence
    parts: Parts = ()
    """Where the passage stands, or its altered wording."""
    changes_value: bool = False
    changes_negation: bool = False
    context_changed: bool = False
    """Present, but beside a different sentence."""

    @property
    def present(self) -> bool:
        return self.status is Presence.PRESENT


def follow(origin: Document, parts: Parts, target: Document) -> Sighting:
    if origin is target:
        return Sighting(Presence.PRESENT, parts)
    seen = [_follow_part(origin, part, target) for part in parts]
    if all(one.status is Presence.ABSENT for one in seen):
        return Sighting(Presence.ABSENT)
    present = all(one.present for one in seen)
    # What changed comes first, because the first part is the one that is shown.
    seen.sort(key=lambda one: one.present)
    return Sighting(
        Presence.PRESENT if present else Presence.ALTERED,
        tuple(part for one in seen for part in one.parts),
        changes_value=any(one.changes_value for one in seen),
        changes_negation=any(one.changes_negation for one in seen),
        context_changed=present and any(one.context_changed for one in seen),
    )


def _follow_part(origin: Document, span: Span, target: Document) -> Sighting:
    old = origin.around(span)
    if same := _unchanged(origin, old, target):
        if disowning(same) and not disowning(old):
            whole = extent([*same, denial(same) or same[-1]])
            return Sighting(Presence.ALTERED, (whole,), changes_negation=True)
        place = extent(same)
        quote = next(target.find(origin.cut(span), within=place), place)
        moved = _shared_neighbours(origin, old, target, same) < 2
        return Sighting(Presence.PRESENT, (quote,), context_changed=moved)
    if new := _altered(origin, old, target):
        before, after = origin.cut(extent(old)), target.cut(extent(new))
        leads = old[0].block.lead_in or "", new[0].block.lead_in or ""
        return Sighting(
            Presence.ALTERED,
            (extent(new),),
            changes_value=changes_value(before, after),
            changes_negation=changes_negation(before, after) or changes_negation(*leads),
        )
    return Sighting(Presence.ABSENT)


def _unchanged(
    origin: Document, old: Sequence[Sentence], target: Document
) -> Sequence[Sentence] | None:
    runs = [
        run
        for first in target.worded_like(old[0])
        if len(run := target.run(first, len(old))) == len(old)
        and all(map(_same, old, run))
        and not _is_twin(origin, old[0], target, first)
    ]
    return max(
        runs,
        key=lambda run: (
            _closeness(old[0].path, run[0].path),
            _shared_neighbours(origin, old, target, run),
        ),
        default=None,
    )


def _same(old: Sentence, new: Sentence) -> bool:
    is_as_plain = (old.hidden or not new.hidden) and (old.uncertain or not new.uncertain)
    cells = named_cells(old.block)
    says_the_same = old.wording == new.wording or (bool(cells) and cells == named_cells(new.block))
    return says_the_same and old.frame == new.frame and is_as_plain


def _is_twin(origin: Document, old: Sentence, target: Document, new: Sentence) -> bool:
    """Whether `new` is the same sentence said of something else.

    "PutObject > Limits" and "GetObject > Limits" share their nearest heading. A sentence under
    the one says nothing of the other.
    """
    if old.path == new.path:
        return False
    closeness = _closeness(old.path, new.path)
    twins = (twin.path for twin in origin.by_wording[old.wording] if twin.path != old.path)
    return any(_closeness(path, new.path) >= closeness for path in twins) or any(
        _closeness(old.path, path) > closeness for path in target.paths
    )


def _closeness(one: tuple[str, ...], other: tuple[str, ...]) -> int:
    """How many headings two paths share, counting outwards from the nearest."""
    return Postfix.similarity(one, other) + (one == other)


def _shared_neighbours(
    origin: Document, old: Sequence[Sentence], target: Document, new: Sequence[Sentence]
) -> int:
    pairs = zip(origin.neighbours(old), target.neighbours(new), strict=True)
    return sum(_main_wording(ours) == _main_wording(theirs) for ours, theirs in pairs)


def _main_wording(sentence: Sentence | None) -> str | None:
    return sentence.wording if sentence and sentence.block.main else None


def _altered(origin: Document, old: Sequence[Sentence], target: Document) -> Sequence[Sentence]:
    novel = _novel(origin, target)
    kept = [_unchanged(origin, [sentence], target) for sentence in old]
    found = [
        same[0] if same else _successor(origin, sentence, target, novel)
        for sentence, same in zip(old, kept, strict=True)
    ]
    places = sorted(filter(None, found), key=_start)
    if not places:
        return ()
    reach = target.run(places[0], len(old) + _MOST_INSERTED)
    if places[-1] in reach:
        return reach[: reach.index(places[-1]) + 1]
    changed = [new for new, same in zip(found, kept, strict=True) if new and not same]
    return changed[:1] or places[:1]


@lru_cache(maxsize=4)  # the passages of one text are followed one after the other
def _novel(origin: Document, target: Document) -> list[Sentence]:
    """A sentence that the old text already had, such as the next row, is no new wording of ours."""
    novel: list[Sentence] = []
    for setting, blocks in target.sections.items():
        old = origin.sections.get(setting, {})
        # Most blocks are untouched, and wordings take time to make.
        untouched = {(block.text, block.kind) for block in old.values()}
        if edited := [n for n, b in blocks.items() if (b.text, b.kind) not in untouched]:
            known = {sentence.wording for sentence in origin.sentences_in(old)}
            novel += (new for new in target.sentences_in(edited) if new.wording not in known)
    return sorted(novel, key=_start)


def _start(sentence: Sentence) -> int:
    return sentence.start


def _successor(
    origin: Document, old: Sentence, target: Document, novel: Sequence[Sentence]
) -> Sentence | None:
    wordings = [sentence.wording for sentence in novel]
    alike = process.extract(old.wording, wordings, scorer=fuzz.ratio, limit=_SHORTLIST)
    shortlist = [novel[at] for _, _, at in alike] + [s for s in novel if s.path == old.path]

    def merit(new: Sentence) -> float:
        likeness = _likeness(old.wording, new.wording)
        if likeness < _LEAST_ALIKE:
            return 0
        neighbours = _shared_neighbours(origin, [old], target, [new])
        section = old.path[-2:] == new.path[-2:]
        return likeness + _SAME_SECTION * section + _SAME_NEIGHBOUR * neighbours

    best = max(shortlist, key=merit, default=None)
    return best if best and merit(best) >= _ALIKE else None


def _likeness(old: str, new: str) -> float:
    """By words. A sentence that kept all its words and gained a long condition is still alike."""
    ours, theirs = old.lower().split(), new.lower().split()
    if not ours or not theirs:
        return 0
    shared = LCSseq.similarity(ours, theirs)
    kept = 80 * shared / len(ours) if shared >= 0.9 * len(ours) else 0
    return max(200 * shared / (len(ours) + len(theirs)), kept)


def carried_over(old: Document, parts: Parts, new: Document) -> tuple[Document, Parts]:
    """The same words in another extractor's text of the same body; failing that, the old ones."""
    carried = []
    for part in parts:
        before, after = list(old.find(old.cut(part))), list(new.find(old.cut(part)))
        if len(before) != len(after) or part not in before:
            return old, parts
        carried.append(after[before.index(part)])
    return new, tuple(carried)


def has_new_wording(origin: Document, target: Document) -> bool:
    """Whether the main text has a sentence that the other text lacks, such as a new exception."""
    return origin is not target and any(
        sentence.block.main and not sentence.hidden for sentence in _novel(origin, target)
    )
