"""A claim set against a table's row: the cell that it names must say what it says."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from evidence_store.anchoring.disowning import cross
from evidence_store.anchoring.document import Sentence
from evidence_store.judging.rules.amounts import Amount, amounts
from evidence_store.judging.rules.quantities import is_met, same
from evidence_store.language.negation import negations
from evidence_store.language.patterns import deferred
from evidence_store.language.scope import names
from evidence_store.language.stemming import common_terms, terms
from evidence_store.language.units import Unit, named
from evidence_store.language.values import Kind, values
from evidence_store.models.passages import Mismatch, MismatchKind
from evidence_store.models.texts import BlockKind

_NOTE = r"\ufe0f?(?:[\W¹²³]{0,3}|\[\w\]|(?:[,;:]| \(| [-–—]) ?.*)"
_NO = deferred(
    r"(?i)(?:[✗✘✕✖❌❎☒☐×x⛔🚫–—−-]+|[✗✘✕✖❌] .+|no|none|n/?a|false|nein|non|unavailable|excluded"
    rf"|unsupported|not (?:included|available|supported|offered|applicable)|cross){_NOTE}|"
)
_YES = deferred(rf"(?i)(?:[✓✔✅☑√●•](?: \w+)?|yes|true|ja|oui|included|available|supported){_NOTE}")
_CLAUSE = deferred(
    r"(?i);|\b(?:but|while|whereas|although|though)\b|(?<=^unlike [^,]{1,60}),"
    r"|(?=\b(?:unlike|except)\b)|(?<=\b(?:has|have|includes?|offers?|gets?|is)\b.{1,80})"
    r"(?:,|\band\b)(?= (?:\w+ ){0,3}(?:not?|\w+n['’]t|lacks?)\b)"
)
_LACKS = deferred(r"(?i)\b(?:lack\w*|exclud\w+|missing|omit\w*|unlike|except|absent|leaves out)\b")
_NO_DENIAL = deferred(
    r"(?i)\b(?:at no|for no|no (?:extra|additional|limit\w*)|without (?:extra|\w+ing))"
)
# A clause with these may hold whether or not the plan has the feature.
_UNDECIDED = deferred(r"(?i)\b(?:upgrad\w+|switch\w*|than|instead|(?<=\S )free|optional|zero)\b")
_EVERY = deferred(r"(?i)\b(?:all|every|both|each|any) (?:\w+ ){0,2}(?:plan|tier|edition|model)s?\b")
_SCALE = deferred(
    r"(?i)(?:\bin |\(|[$€£] ?|\b(?:usd|eur|gbp) )(?:[$€£] ?)?"
    r"(?:(?P<e3>thousands?|['’]?000s?|k(?=\)))|(?P<e6>millions?|mn|mm?(?<=[$€£] ?mm?))"
    r"|(?P<e9>billions?|bn))\b"
)
_UNIT = deferred(r"\((?:in )?([^()]{1,20})\)|\bin (\S+)$|([$€£%])|\b([A-Z]{3})\b")


@dataclass(frozen=True)
class _Cell:
    text: str
    header: str
    amounts: list[Amount]


def row_amounts(row: Sentence) -> list[Amount]:
    """With the unit and magnitude that a header or caption gives, as in "$ in millions"."""
    return [*amounts(_split(row.text)[0]), *(each for cell in _cells(row) for each in cell.amounts)]


def header_amounts(header: str) -> list[Amount]:
    """With the year of "FY2024"."""
    return amounts(header) + amounts(" ".join(re.findall(r"(?<=\b[A-Z]{2})\d{4}\b", header)))


def other_row(claim: str, row: Sentence) -> Iterator[Mismatch]:
    """The claim has a cell of another row of the table, in place of this row's."""
    claimed, ours = names(claim), _split(row.text)
    others = _other_rows(row)
    for column, cell in enumerate(ours):
        rivals = [each for each in others if names(each[column]).strip() and each[column] != cell]
        rivals = [each for each in rivals if names(each[column]) in claimed]
        # "Team" is named by a claim about "Team Plus" too, so the longer name wins.
        meant = max(rivals, key=lambda each: len(each[column]), default=None)
        if not meant or (names(cell) in claimed and names(cell) not in names(meant[column])):
            continue
        if column == 0 and _is_subject(claim, meant[0], ours):
            message = f"the claim is about {meant[0]}, this is the row of {cell}"
            yield Mismatch(kind=MismatchKind.ROW, message=message)
            return
        is_new = names(meant[column]) not in names(f"{row.text} {row.block.table_header or ''}")
        if column and is_new and not (_is_mark(cell) or _is_mark(meant[column])):
            said = f"the claim says {meant[column]}, as the row of {meant[0]} does"
            yield Mismatch(kind=MismatchKind.WORD, message=f"{said}; this says {cell}")


def other_column(claim: str, row: Sentence, beside: Sequence[Sentence]) -> Iterator[Mismatch]:
    """The row has the claim's value, but not in the column that the claim names."""
    cells, label = _cells(row), _split(row.text)[0]
    meant = _named(claim, cells, label)
    given = header_amounts(f"{label} | {row.block.table_header or ''}")
    claimed = [a for a in amounts(claim) if not a.value.weak and not any(same(a, g) for g in given)]
    elsewhere = [
        c for other in beside if other is not row for c in _named(claim, _cells(other), "")
    ]
    claimed = [a for a in claimed if not any(_backs(cell, a) for cell in elsewhere)]
    unclaimed = [cell for cell in meant if not any(_backs(cell, a) for a in claimed)]
    for ours in claimed:
        if any(_backs(cell, ours) for cell in cells) and not any(_backs(c, ours) for c in meant):
            for cell in [each for each in unclaimed if _could_hold(each, ours, cells)][:1]:
                yield _mismatch(f"the claim says {ours.raw}", cell)
    if len(meant) == len(claimed) and not unclaimed:
        # A value goes with the column that is named nearest to it, or in the same order.
        swapped = [
            _mismatch(f"the claim says {ours.raw}", cell)
            for ours, cell in zip(claimed, meant, strict=True)
            if not _backs(cell, ours)
            and not _backs(min(meant, key=partial(_apart, claim, ours)), ours)
        ]
        yield from swapped if len(swapped) > 1 else ()


def other_mark(claim: str, row: Sentence) -> Iterator[Mismatch]:
    """The claim affirms what its cell has a cross for, or denies what it has a tick for."""
    cells, label = _cells(row), _split(row.text)[0]
    labels = [each[0] for each in _other_rows(row)]
    for clause in _CLAUSE.split(claim):
        meant = _named(clause, cells, label)
        if not _mentions(clause, label):
            if not meant or any(_mentions(clause, other) for other in labels):
                continue
        elif not meant:
            meant = (
                cells if len(cells) == 1 or _EVERY.search(clause) else _named(claim, cells, label)
            )
            if len(meant) > 1 and clause != claim:
                continue
        rest = _NO_DENIAL.sub("", clause)
        for cell in meant:
            rest = re.sub(rf"(?i)\b{re.escape(cell.header)}\b", "", rest) if cell.header else rest
        if _UNDECIDED.search(rest):
            continue
        denies = bool(negations(_NO_DENIAL.sub("", clause)) or _LACKS.search(clause))
        if denies and _EVERY.search(clause):
            continue
        for cell in meant:
            # A tick for "No ads" backs a claim that denies.
            is_denied = denies != bool(negations(f"{label} {cell.header}"))
            if (_YES if is_denied else _NO).fullmatch(cell.text):
                yield _mismatch(f"the claim {'denies' if is_denied else 'affirms'} it", cell)


def crossed_out(claim: str, item: Sentence) -> Iterator[Mismatch]:
    """The claim affirms an item that has a cross or an empty box."""
    if not (sign := cross(item.block)) or sign in claim:
        return
    if bool(negations(claim) or _LACKS.search(claim)) == bool(negations(item.text)):
        message = f"the page marks this item with {sign}"
        yield Mismatch(kind=MismatchKind.NEGATION, message=message)


def _split(row: str) -> list[str]:
    return [cell.strip() for cell in row.split("|")]


def _other_rows(row: Sentence) -> list[list[str]]:
    return [
        cells
        for other in row.document.sentences
        if other.block.kind is BlockKind.ROW and other.frame == row.frame and other is not row
        if other.text != row.block.table_header
        if len(cells := _split(other.text)) == len(_split(row.text))
    ]


def _cells(row: Sentence) -> list[_Cell]:
    """All but the first, which is the row's label."""
    texts, headers = _split(row.text), _split(row.block.table_header or "")
    headers = headers if len(headers) == len(texts) else [""] * len(texts)
    over = [texts[0], headers[0], row.block.lead_in or "", *row.block.headings[-1:]]
    return [
        _Cell(text, header, [_measured(a, [header, *over]) for a in amounts(f"| {text}")])
        for text, header in zip(texts[1:], headers[1:], strict=True)
    ]


def _measured(amount: Amount, over: Sequence[str]) -> Amount:
    amount = replace(amount, before=f"{over[0]} {over[1]} {amount.before.lstrip('| ')}")
    readings = amount.value.readings
    if not readings or amount.value.dated:
        return amount
    if not amount.value.unit and (units := next(filter(None, map(_units, over[:4])), None)):
        readings = tuple(replace(each, unit=unit) for each in readings for unit in units)
    scale = next(filter(None, map(_SCALE.search, over)), None)
    is_exempt = "per share" in over[1].lower() or re.search("[A-Za-z%]", amount.value.raw)
    if scale and scale.lastgroup and not is_exempt:
        scaled = [replace(r, number=r.number * float(f"1{scale.lastgroup}")) for r in readings]
        readings = (*scaled, *readings)
    return amount.reading(*readings)


def _units(header: str) -> list[Unit]:
    spelled = (each for found in _UNIT.findall(header) for each in found if each)
    return next(filter(None, map(named, spelled)), [])


def _words(text: str) -> list[str]:
    """Stems, with "FY2024" as two, and with dates in one spelling."""
    for value in values(text):
        if value.kind is Kind.DATE:
            year, *rest = re.sub("^-", "", value.key[:10]).split("-")
            text = text.replace(value.raw, " ".join([year, *map(str.__add__, "md", rest)]))
    found = terms(re.sub(r"(?<=[A-Za-z]{2})(?=\d)", " ", text))
    return [word for word in found if word not in common_terms()]


def _mentions(text: str, label: str) -> bool:
    words = set(_words(label))
    return 2 * len(words & set(_words(text))) > len(words)


def _named(claim: str, cells: Sequence[_Cell], label: str) -> list[_Cell]:
    """The cells whose headers the claim names, in the claim's order."""
    claimed = _words(re.sub(re.escape(label), "", claim, count=1, flags=re.IGNORECASE))
    headers = [_words(re.sub(r"\(.*\)", "", cell.header)) for cell in cells]
    shared = (
        set(headers[0]).intersection(*headers[1:]) if len(set(map(tuple, headers))) > 1 else set()
    )
    found = []
    for cell, words in zip(cells, headers, strict=True):
        own = [word for word in words if word not in shared] or words
        hits = {word for word in words if word in claimed}
        telling = hits.intersection(own)
        is_dated = any(len(word) == 4 and word.isdecimal() for word in telling)
        if telling and (is_dated or own[0] in hits or 2 * len(telling) > len(own)):
            found.append((cell, hits, set(words) - hits))
    # Of "Team" and "Team Plus", a claim names the one with more of its words, or with no others.
    best = [
        (min(map(claimed.index, hits - shared or hits)), cell)
        for cell, hits, rest in found
        if not any(hits < more or (hits == more and fewer < rest) for _, more, fewer in found)
    ]
    return [cell for _, cell in sorted(best, key=lambda each: each[0])]


def _is_subject(claim: str, label: str, cells: Sequence[str]) -> bool:
    """In lower case, another row's label may be just a word of the claim."""
    if names(label) in names(" | ".join(cells[1:])):
        return False
    is_counted = re.search(rf"\d {re.escape(label)}", claim, re.IGNORECASE)
    is_plain = (is_counted or all(map(_is_mark, cells[1:]))) and not _mentions(claim, cells[0])
    return label in claim or bool(is_plain)


def _is_mark(cell: str) -> bool:
    return bool(_YES.fullmatch(cell) or _NO.fullmatch(cell))


def _backs(cell: _Cell, ours: Amount) -> bool:
    is_same = any(same(ours, each) for each in cell.amounts)
    return is_same or bool(ours.test and is_met(ours, cell.amounts))


def _could_hold(cell: _Cell, ours: Amount, cells: Sequence[_Cell]) -> bool:
    """Whether the cell is where such a value would stand: a price is not sought under Storage."""
    if not cell.amounts:
        return _is_mark(cell.text) or bool(re.match("(?i)free|unlimited|custom|contact", cell.text))
    found = [each for other in cells for each in other.amounts if _backs(other, ours)]
    if not ours.value.unit and any(
        each.value.readings and not each.value.unit for each in cell.amounts
    ):
        return bool(ours.value.readings)  # 1950 may be a count as well as a year
    return any(each.kinds & other.kinds for each in cell.amounts for other in [ours, *found])


def _apart(claim: str, ours: Amount, cell: _Cell) -> tuple[int, int]:
    """How many clauses, and then characters, lie between a value and the name of a column."""
    header = set(_words(cell.header))
    gaps = [
        claim[min(word.end(), ours.value.end) : max(word.start(), ours.value.start)]
        for word in re.finditer(r"\w+", claim)
        if header.intersection(_words(word[0]))
    ]
    return min(((len(re.findall(", | and ", gap)), len(gap)) for gap in gaps), default=(99, 0))


def _mismatch(said: str, cell: _Cell) -> Mismatch:
    under = f" under {cell.header}" if cell.header else ""
    message = f"{said}, the row has {cell.text or 'an empty cell'}{under}"
    return Mismatch(kind=MismatchKind.VALUE, message=message)
