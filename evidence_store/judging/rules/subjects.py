"""A claim that is about another row, column or section than its passage."""

from collections.abc import Iterator

from rapidfuzz import fuzz

from evidence_store.models.passages import Mismatch, MismatchKind
from evidence_store.models.texts import BlockKind
from evidence_store.passages.document import Document, Sentence
from evidence_store.passages.scope import names
from evidence_store.passages.values import terms, values

# Out of 100. At this, two sections say the same kind of thing, each of its own subject.
_PARALLEL = 65


def other_row(claim: str, page: Document, row: Sentence) -> Iterator[Mismatch]:
    """The claim has a cell of another row of the table, in place of this row's."""
    if row.block.kind is not BlockKind.ROW:
        return
    named, ours = names(claim), _cells(row.text)
    others = [
        cells
        for other in page.sentences
        if other.block.kind is BlockKind.ROW and other.frame == row.frame and other is not row
        if other.text != row.block.table_header and len(cells := _cells(other.text)) == len(ours)
    ]
    for column, cell in enumerate(ours):
        rivals = [each for each in others if names(each[column]).strip() and each[column] != cell]
        rivals = [each for each in rivals if names(each[column]) in named]
        # "Team" is named by a claim about "Team Plus" too, so the longer name wins.
        meant = max(rivals, key=lambda each: len(each[column]), default=None)
        if not meant or (names(cell) in named and names(cell) not in names(meant[column])):
            continue
        if column == 0 and meant[0] in claim and names(meant[0]) not in names(" | ".join(ours[1:])):
            message = f"the claim is about {meant[0]}, this is the row of {cell}"
            yield Mismatch(kind=MismatchKind.ROW, message=message)
            return
        message = f"the claim says {meant[column]}, as the row of {meant[0]} does; this says {cell}"
        yield Mismatch(kind=MismatchKind.WORD, message=message)


def other_column(claim: str, row: Sentence) -> Iterator[Mismatch]:
    """The claim says "10 seats", and the row has its 10 under another heading than Seats."""
    headers, cells = _cells(row.block.table_header or ""), _cells(row.text)
    if row.block.kind is not BlockKind.ROW or len(headers) != len(cells):
        return
    for value in values(claim):
        counted = names(claim.partition(value.raw)[2])
        for header, cell in zip(headers, cells, strict=True):
            is_named = names(header).strip() and counted.startswith(names(header))
            if is_named and values(cell) and value.key in terms(row.text) - terms(cell):
                message = f"the claim says {value.raw}, the row has {cell} under {header}"
                yield Mismatch(kind=MismatchKind.VALUE, message=message)


def other_section(claim: str, page: Document, sentence: Sentence) -> Iterator[Mismatch]:
    """The claim names a neighbouring section in place of this one, and that has its own say."""
    claimed, said, path = _words(claim), _words(sentence.text), sentence.path
    for depth, heading in enumerate(path):
        neighbours = {p[: depth + 1] for p in page.paths if p[:depth] == path[:depth] != p}
        for neighbour in sorted(neighbours):
            ours, theirs = _words(heading), _words(neighbour[-1])
            if not (set() < theirs - ours <= claimed - said) or (ours - theirs) & claimed:
                continue
            for other in page.sentences:
                if (
                    other.path[: depth + 1] == neighbour
                    and fuzz.ratio(other.wording, sentence.wording) >= _PARALLEL
                ):
                    meant, over = other.block.headings[depth], sentence.block.headings[depth]
                    message = f"the claim is about {meant}, the passage is under {over}"
                    yield Mismatch(kind=MismatchKind.SCOPE, message=message)
                    return


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.split("|")]


def _words(text: str) -> set[str]:
    return set(names(text).split())
