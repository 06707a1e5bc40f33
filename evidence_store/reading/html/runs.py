"""The inline text between two block boundaries, and the drafts that it makes."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from evidence_store.models.texts import BlockKind, Visibility
from evidence_store.reading.html.places import Link, Place, Placed, placed
from evidence_store.reading.lines import Line, joined, paragraphs
from evidence_store.reading.typography import marker, printable, tidy

_MOSTLY = 0.8
_LONGEST_TITLE = 120
_GLUED_LETTER = re.compile(r"[a-z]{1,3}[.)]")


class Run(NamedTuple):
    text: str | None
    """None for a <br>."""
    place: Place
    ends_reference: str | None = None
    """The reference mark, such as "[2]", that ends with it."""


def drafts_of(runs: list[Run]) -> Iterator[Placed]:
    """What is seen first, then each hidden or struck stretch that was taken out of it."""
    seen = [run for run in runs if _in_line(run) is Visibility.VISIBLE]
    is_unsure = any(run.place.perhaps_seen and (run.text or "").strip() for run in seen)
    for draft in _drafts(seen):
        draft.visibility = Visibility.UNCERTAIN if is_unsure else Visibility.VISIBLE
        yield draft
    if len(seen) < len(runs):
        for visibility, stretch in groupby(runs, key=_in_line):
            if visibility is not Visibility.VISIBLE:
                yield from _drafts(list(stretch))


def _in_line(run: Run) -> Visibility:
    """Words that may be on the screen stay in their sentence, since one of them may be "not"."""
    stays = run.place.perhaps_seen and run.place.visibility is Visibility.UNCERTAIN
    return Visibility.VISIBLE if stays else run.place.visibility


def _drafts(runs: list[Run]) -> Iterator[Placed]:
    if not runs:
        return
    place = runs[0].place
    if place.kind is BlockKind.CODE:
        code = printable("".join("\n" if run.text is None else run.text for run in runs))
        if code.strip():
            yield placed("\n".join(map(str.rstrip, code.splitlines())).strip("\n"), place)
        return
    while len(runs) > 1 and not (runs[-1].text or "").strip():
        runs.pop()
    if len(runs) == 1:  # as in most blocks, and then there is nothing to weigh
        if text := tidy(runs[0].text or ""):
            yield _draft(text, place, place.link, place.bold)
        return
    lines, runs_by_line = _lines(runs)
    is_heading = place.kind is BlockKind.HEADING and lines
    for span in [slice(None)] if is_heading or len(lines) == 1 else _paragraphs(lines):
        own = [run for line in runs_by_line[span] for run in line]
        draft = _draft(
            joined(lines[span]), place, _link(own), all(line.prominent for line in lines[span])
        )
        draft.reference_marks = tuple(run.ends_reference for run in own if run.ends_reference)
        yield draft


def _paragraphs(lines: list[Line]) -> Iterator[slice]:
    """A clause's title stands alone, also when only a <br> parts it from the clauses around it."""
    titles = [i for i, line in enumerate(lines[:-1]) if _is_title(line, lines[i + 1])]
    edges = sorted({0, len(lines), *titles, *(index + 1 for index in titles)})
    for start, end in pairwise(edges):
        for span in paragraphs(lines[start:end]):
            yield slice(start + span.start, start + span.stop)


def _is_title(line: Line, below: Line) -> bool:
    number = marker(line.text)
    goes_on = below.text[0].islower() and not _GLUED_LETTER.match(below.text)
    if not any(map(str.isdigit, number)) or number == line.text or goes_on or below.prominent:
        return False
    return line.prominent and len(line.text) <= _LONGEST_TITLE and line.text[-1] not in ",-"


def _draft(text: str, place: Place, link: Link | None, bold: bool) -> Placed:
    if link and link is not Link.ELSEWHERE and _opens_answer(text, link, place):
        return placed(text, place, bold=True)
    return placed(text, place, link=link, bold=bold)


def _opens_answer(text: str, link: Link, place: Place) -> bool:
    """The question on an accordion's button is the heading of its answer."""
    return text.endswith(("?", "？")) and (link is Link.CONTROL or not place.depth)


def _lines(runs: list[Run]) -> tuple[list[Line], list[list[Run]]]:
    pieces: list[list[Run]] = [[]]
    for run in runs:
        if run.text is None:
            pieces.append([])
        else:
            pieces[-1].append(run)
    lines, kept, spaced = [], [], False
    for piece in pieces:
        if text := tidy("".join(run.text or "" for run in piece)):
            lines.append(Line(text, spaced=spaced, prominent=_is_bold(piece)))
            kept.append(piece)
        spaced = not text
    return lines, kept


def _is_bold(runs: list[Run]) -> bool:
    if not any(run.place.bold for run in runs):
        return False
    plain = tidy("".join(run.text or "" for run in runs if not run.place.bold))
    return not any(map(str.isalnum, plain.removeprefix(marker(plain))))


def _link(runs: list[Run]) -> Link | None:
    if not any(run.place.link for run in runs):
        return None
    sizes: Counter[Link | None] = Counter()
    for run in runs:
        sizes[run.place.link] += len((run.text or "").strip(" \t\r\n\xa0|·•,/"))
    return sizes.most_common(1)[0][0] if sizes[None] <= (1 - _MOSTLY) * sizes.total() else None
