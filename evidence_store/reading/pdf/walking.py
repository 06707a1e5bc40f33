"""A page's objects with their groups undone, and which way up the page is read."""

import ctypes
import math
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from evidence_store.reading.pdf.geometry import Box, Matrix

Handle = Any
"""A pointer of pdfium's. Its bytes identify the thing."""


class Found(NamedTuple):
    handle: Handle
    kind: int
    own: Matrix
    outer: Matrix | None
    """That of the groups around it, if there are any. A group can clip, fade or be switched off."""


def objects_of(page: pdfium.PdfPage) -> list[Found]:
    return list(_walk(page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, None))


def _walk(parent: Handle, count: Any, child: Any, outer: Matrix | None) -> Iterator[Found]:
    m = raw.FS_MATRIX()
    for index in range(count(parent)):
        handle = child(parent, index)
        kind = raw.FPDFPageObj_GetType(handle)
        raw.FPDFPageObj_GetMatrix(handle, m)
        own = Matrix(m.a, m.b, m.c, m.d, m.e, m.f)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            inner = own.then(outer) if outer else own
            yield from _walk(handle, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, inner)
        else:
            yield Found(handle, kind, own, outer)


def turn(page: pdfium.PdfPage, found: list[Found]) -> tuple[Matrix, Box]:
    """Makes most of the text upright. Gives the matrix into our coordinates, and the paper."""
    quarters = _quarter_turns(found)
    page.set_rotation(90 * quarters)
    x0, y0, x1, y1 = page.get_bbox()
    matrix = (
        Matrix(1, 0, 0, -1, -x0, y1),
        Matrix(0, 1, 1, 0, -y0, -x0),
        Matrix(-1, 0, 0, 1, x1, -y0),
        Matrix(0, -1, -1, 0, y1, x1),
    )[quarters]
    return matrix, matrix.box(x0, y0, x1, y1)


def _quarter_turns(found: list[Found]) -> int:
    turns = {}
    for index, (_, kind, own, outer) in enumerate(found):
        if kind == raw.FPDF_PAGEOBJ_TEXT and not outer and own.b == 0 and own.a > 0:
            turns[index] = 0
        elif kind == raw.FPDF_PAGEOBJ_TEXT:
            a, b, *_ = own.then(outer) if outer else own
            angle = math.atan2(b, a) / (math.pi / 2)
            if abs(angle - round(angle)) < 0.1:
                turns[index] = round(angle) % 4
    if len(set(turns.values())) < 2:
        return next(iter(turns.values()), 0)
    lengths: Counter[int] = Counter()
    for index, turn in turns.items():
        x0, y0, x1, y1 = _bounds(found[index].handle)
        lengths[turn] += int(max(x1 - x0, y1 - y0))
    return lengths.most_common(1)[0][0]


def _bounds(handle: Handle) -> list[float]:
    sides = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(handle, *sides)
    return [side.value for side in sides]
