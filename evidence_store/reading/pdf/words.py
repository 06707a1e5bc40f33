"""Words with their places, and how they make up phrases, rows and text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import groupby
from operator import attrgetter

from evidence_store.models.texts import Visibility
from evidence_store.reading.pdf.bidi import RIGHT_TO_LEFT, is_ambiguous, logical_order
from evidence_store.reading.pdf.geometry import Box
from evidence_store.reading.typography import subscript, superscript, tidy

BOXES = "☐☑☒"
WIDE_GAP = 2.5
"""In type sizes. No line of running text has one."""

# In type sizes. A space takes a quarter of one, and 0.6 in a typewriter's font.
_SPACE = 0.12
_WIDEST_SPACE = 0.7
_LEVEL = 0.3
_REFERENCE = re.compile(r"(?<=[^\d\s]) (?=[⁰¹²³⁴-⁹]+(?!\w))")


class Joint(Enum):
    """What stands between a word and the one drawn before it."""

    NOTHING = auto()
    SPACE = auto()
    JUMP = auto()
    """A gap with no space in it, on a page that otherwise writes its spaces."""
    UNKNOWN = auto()


@dataclass(slots=True, eq=False)
class Word:
    """A word, the part of one that is set in one way, or a few that are set plainly."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False
    order: float = 0
    """Its place in the order of drawing."""
    joint: Joint = Joint.UNKNOWN
    visibility: Visibility = Visibility.VISIBLE
    askew: bool = False
    mirrored: bool = False
    """A page that reads from right to left is laid out as its mirror image."""

    @property
    def box(self) -> Box:
        """Of the body of its letters."""
        return Box(self.left, self.baseline - 0.6 * self.size, self.right, self.baseline)


class Phrase:
    """Words on one line, from left to right."""

    __slots__ = ("baseline", "left", "order", "right", "size", "text", "uncertain", "words")

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.left, self.right = words[0].left, max([word.right for word in words])
        self.baseline, self.size = _setting(words)
        self.order = min([word.order for word in words])
        self.text = _written(words, self.baseline, self.size)
        self.uncertain = is_ambiguous(self.text) or Visibility.UNCERTAIN in [
            word.visibility for word in words
        ]

    @classmethod
    def of_askew(cls, words: Sequence[Word]) -> "Phrase":
        """Words in another direction are read in the order of drawing."""
        phrase = cls([replace(word, baseline=words[0].baseline) for word in words])
        phrase.words, phrase.left = list(words), min(word.left for word in words)
        shown = [word for word in words if word.visibility.may_show]
        phrase.text = tidy("".join(" " * (w.joint is not Joint.NOTHING) + w.text for w in shown))
        return phrase

    def reworded(self, text: str) -> "Phrase":
        phrase = copy(self)
        phrase.text = text
        return phrase

    @property
    def bold(self) -> bool:
        return all(word.bold for word in self.words if word.text.isalnum() or len(word.text) > 2)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def first_width(self) -> float:
        """The room that its first word would have needed on the line above."""
        first = self.words[0]
        end = first.right
        for word in self.words[1:]:
            if word.left - end > _SPACE * self.size:
                break
            end = word.right
        is_unspaced = first.text >= "\u2e80"
        return (2 * self.size if is_unspaced else end - first.left) + 0.3 * self.size


Row = list[Phrase]
"""Phrases on one baseline, from left to right."""


def merged(phrases: Sequence[Phrase]) -> Phrase:
    return phrases[0] if len(phrases) == 1 else Phrase([w for p in phrases for w in p.words])


def rows_of(words: Iterable[Word]) -> list[Row]:
    """From top to bottom. A row's phrases are set apart by more than a space."""
    runs = sorted(((*_setting(run), run) for run in _runs(words)), key=lambda run: run[0])
    levels: list[list[Word]] = []
    level = level_size = 0.0
    for baseline, size, run in runs:
        if not levels or baseline - level > _LEVEL * min(size, level_size):
            levels.append([])
            level, level_size = baseline, size
        levels[-1] += run
    return [_phrases(sorted(level, key=attrgetter("left"))) for level in levels]


def _runs(words: Iterable[Word]) -> Iterator[list[Word]]:
    """Words drawn one after the other on a line, with what is raised or lowered among them."""
    run: list[Word] = []
    for word in words:
        if run and not _goes_on(run[-1], word):
            yield run
            run = []
        run.append(word)
    if run:
        yield run


def _goes_on(last: Word, word: Word) -> bool:
    if word.baseline == last.baseline:
        return word.left - last.right < 2 * word.size
    size = max(last.size, word.size)
    reach = 0.5 if last.size == word.size else 0.75
    is_beside = -size < word.left - last.right < 0.6 * size
    return is_beside and abs(word.baseline - last.baseline) < reach * size


def _setting(words: Sequence[Word]) -> tuple[float, float]:
    """The baseline and size of most of the text. Small type counts less: it may be raised."""
    settings = [(word.baseline, word.size) for word in words]
    if settings.count(settings[0]) == len(settings):
        return settings[0]
    weights = dict.fromkeys(settings, 0.0)
    for setting, word in zip(settings, words, strict=True):
        weights[setting] += len(word.text) * min(word.size, 14) ** 3
    baseline, size = max(weights, key=weights.__getitem__)
    # Small capitals do not make a line small.
    return baseline, max(s for b, s in weights if abs(b - baseline) < 0.1 * size and s < 1.3 * size)


def _phrases(words: list[Word]) -> Row:
    groups, edge = [[words[0]]], words[0].right
    for word in words[1:]:
        last, gap = groups[-1][-1], word.left - edge
        is_twin = word.text == last.text and word.left - last.left < 0.08 * word.size
        if is_twin or word.left - last.right < -0.4 * word.size:
            if _replaces(last, word):
                continue
            if last.text.startswith("___"):  # A blank to be filled in.
                groups[-1].pop()
        elif gap > (0.2 if word.joint is Joint.JUMP else _WIDEST_SPACE) * min(word.size, last.size):
            groups.append([])
        groups[-1].append(word)
        if word.right > edge:
            edge = word.right
    return [Phrase(group) for group in groups]


def _replaces(last: Word, word: Word) -> bool:
    """Text is drawn twice for a shadow. Other words printed over each other cannot be trusted."""
    is_copy = word.text in last.text and word.size == last.size and word.right < last.right + 1.5
    if word.text.startswith("___") or is_copy:
        return True
    is_overprinted = word.text[0].isalnum() and last.text[0].isalnum()
    is_overprinted &= abs(word.baseline - last.baseline) < 0.15 * word.size
    if is_overprinted and not RIGHT_TO_LEFT.search(word.text + last.text):
        word.visibility = Visibility.UNCERTAIN
    return False


def _written(words: list[Word], baseline: float, size: float) -> str:
    """Struck-out words take up room, and are left out."""
    if len(words) == 1 and words[0].text.isascii() and words[0].visibility.may_show:
        return words[0].text if words[0].text.isprintable() else tidy(words[0].text)
    parts: list[tuple[int, str]] = []
    last, edge = None, 0.0
    for word in words:
        if last is not None and _is_spaced(last, word, edge):
            parts.append((0, " "))
        if word.visibility is not Visibility.STRUCK:
            rise = (baseline - word.baseline) / size
            is_lowered = rise < -0.08 and word.size < 0.9 * size
            is_raised = rise > 0.15 and word.size <= max(size, last.size if last else 0)
            parts.append((is_raised - is_lowered, word.text))
        last, edge = word, max(edge, word.right) if last else word.right
    mirrored = words[0].mirrored
    text = "".join([part for _, part in parts])
    is_bidirectional = mirrored or (not text.isascii() and RIGHT_TO_LEFT.search(text))
    if any(shift for shift, _ in parts):
        pieces: list[str] = []
        for shift, run in groupby(parts, key=lambda part: part[0]):
            texts = [part for _, part in run]
            pieces += [_shifted("".join(texts), shift, "".join(pieces[-1:]))] if shift else texts
        parts = [(0, piece) for piece in pieces]
        text = _REFERENCE.sub("", "".join(pieces))
    if is_bidirectional:
        pieces = [part for _, part in parts]
        text = logical_order(pieces[::-1] if mirrored else pieces, from_right=mirrored)
    return tidy(text)


def _is_spaced(last: Word, word: Word, edge: float) -> bool:
    gap = word.left - edge
    if word.mirrored or RIGHT_TO_LEFT.match(word.text) or RIGHT_TO_LEFT.match(last.text):
        # pdfium's order is in doubt here, and so are the sides of a ligature or a bracket.
        if {word.text, last.text} & set("()[]{}«»"):
            return gap > 0.27 * word.size
        later = max(last, word, key=attrgetter("order"))
        is_joined = abs(word.order - last.order) == 1 and later.joint is Joint.NOTHING
        return gap > (0.21 if is_joined else 0.16) * word.size
    if word.order - last.order == 1 and word.joint in (Joint.NOTHING, Joint.SPACE):
        widest = 0.5 * word.size if word.size < 1.5 * last.size else 0.2 * last.size
        return word.joint is not Joint.NOTHING or gap > widest
    return gap > _SPACE * min(last.size, word.size)


def _shifted(text: str, shift: int, before: str) -> str:
    if shift < 0:
        return subscript(text)
    if re.fullmatch(r"\d+(?:,\d+)+,?|\d+,", text):  # References to several notes.
        return ",".join(superscript(number, after="") for number in text.split(","))
    return superscript(text, after=before)
