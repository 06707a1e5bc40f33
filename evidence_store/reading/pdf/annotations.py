"""Form fields, notes and stamps: what a viewer shows on top of a page."""

import ctypes
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from evidence_store.models.texts import Visibility
from evidence_store.reading.pdf.geometry import Box, Matrix, Rule
from evidence_store.reading.pdf.walking import Handle
from evidence_store.reading.pdf.words import Joint, Word
from evidence_store.reading.typography import tidy

_Rect = tuple[float, float, float, float]
_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_NOT_ON_THE_PAGE = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_TEXT)
_SHAPES = (raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_CIRCLE, raw.FPDF_ANNOT_INK)
_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOICES = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_TICKED, _UNTICKED = "☑", "☐"
_USUAL_SIZE = 10.0


class _Entry(NamedTuple):
    rect: _Rect
    text: str


@dataclass
class Annotations:
    entries: list[_Entry] = field(default_factory=list)
    struck: list[_Rect] = field(default_factory=list)
    to_paint: bool = False
    """Whether the page has annotations left that draw something."""

    def strikes(self, upright: Matrix) -> list[Rule]:
        """Lines at several heights, so that one passes through the letters."""
        boxes = [upright.box(*rect) for rect in self.struck]
        return [
            Rule(box.top + box.height * part, box.left, box.right)
            for box in boxes
            for part in (0.35, 0.5, 0.65)
        ]

    def filled_in(self, words: list[Word], painted: list[Word], upright: Matrix) -> list[Word]:
        """The page's own words and those that annotations paint, with the values that none does."""
        added = list(painted)
        for rect, text in self.entries:
            box = upright.box(*rect)
            shown = [word for word in painted if box.grown(1).holds(*word.box.centre)]
            if not shown:
                added.append(_word(text, box))
            elif not _agrees(" ".join(word.text for word in shown), text):
                for word in shown:  # Some viewers draw the field anew.
                    word.visibility = Visibility.UNCERTAIN
        for word in added:
            _put_beside_label(word, words)
        return [*words, *added]


def take_annotations(page: pdfium.PdfPage) -> Annotations:
    """Leaves on the page only those whose own drawing says best what they show."""
    found = Annotations()
    for index in reversed(range(raw.FPDFPage_GetAnnotCount(page))):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        is_shown = annotation and not raw.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN
        stays = is_shown and _take(annotation, page, found)
        raw.FPDFPage_CloseAnnot(annotation)
        if stays:
            found.to_paint = True
        else:
            raw.FPDFPage_RemoveAnnot(page, index)
    return found


def _take(annotation: Handle, page: pdfium.PdfPage, found: Annotations) -> bool:
    subtype = raw.FPDFAnnot_GetSubtype(annotation)
    if subtype in _NOT_ON_THE_PAGE:
        return False
    r = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, r)
    rect = r.left, r.bottom, r.right, r.top
    if subtype == raw.FPDF_ANNOT_STRIKEOUT:
        found.struck += list(_quads(annotation)) or [rect]
        return False
    if subtype in _SHAPES and not raw.FPDFAnnot_HasKey(annotation, b"AP"):
        # Rendering makes pdfium draw it, as viewers do. No pixel of the page is asked for.
        with closing(pdfium.PdfBitmap.new_native(1, 1, raw.FPDFBitmap_BGR)) as bitmap:
            raw.FPDF_RenderPageBitmap(bitmap, page, -500, -500, 100, 100, 0, raw.FPDF_ANNOT)
    text, is_drawn = "", bool(raw.FPDFAnnot_HasKey(annotation, b"AP"))
    if subtype == raw.FPDF_ANNOT_FREETEXT and not is_drawn:
        text = _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
    elif subtype == raw.FPDF_ANNOT_WIDGET and page.formenv:
        text, is_drawn = _field(annotation, page.formenv)
    if text:
        found.entries.append(_Entry(rect, text))
    return is_drawn


def _field(widget: Handle, form: Handle) -> tuple[str, bool]:
    """Its value as text, and whether its drawing can be read as text too."""
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    flags = raw.FPDFAnnot_GetFormFieldFlags(form, widget)
    if kind in _BOXES:
        state = _string(partial(raw.FPDFAnnot_GetStringValue, widget, b"AS"))
        is_ticked = state != "Off" if state else raw.FPDFAnnot_IsChecked(form, widget)
        return _TICKED if is_ticked else _UNTICKED, False
    value = _string(partial(raw.FPDFAnnot_GetFormFieldValue, form, widget))
    if kind in _CHOICES:
        chosen = [
            _string(partial(raw.FPDFAnnot_GetOptionLabel, form, widget, index))
            for index in range(raw.FPDFAnnot_GetOptionCount(form, widget))
            if raw.FPDFAnnot_IsOptionSelected(form, widget, index)
        ]
        return ", ".join(chosen) or value, False
    if kind != raw.FPDF_FORMFIELD_TEXTFIELD:
        return "", kind == raw.FPDF_FORMFIELD_SIGNATURE
    if flags & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return "", False
    is_comb = flags & 1 << 24  # One letter to a box.
    return value, not is_comb


def _quads(annotation: Handle) -> Iterator[_Rect]:
    q = raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, q)
        xs, ys = (q.x1, q.x2, q.x3, q.x4), (q.y1, q.y2, q.y3, q.y4)
        yield min(xs), min(ys), max(xs), max(ys)


def _string(get: Callable[..., int]) -> str:
    size = get(None, 0)
    buffer = (raw.FPDF_WCHAR * (size // 2))()
    get(buffer, ctypes.sizeof(buffer))
    return tidy(bytes(buffer).decode("utf-16-le", "replace"))


def _agrees(shown: str, value: str) -> bool:
    """A field may add a currency sign or separators to its value."""
    return _essence(shown) == _essence(value)


def _essence(text: str) -> str:
    text = re.sub(r"(?<=\d)[.,]0{1,2}\b|(?<=\d)[.,](?=\d{3}\b)|[\s$€£¥]", "", text)
    return text.replace(",", ".")


def _word(text: str, box: Box) -> Word:
    size = min(_USUAL_SIZE, max(box.height, 4))
    baseline = box.top + min(box.height, 2.4 * size) / 2 + 0.3 * size
    right = min(box.right, box.left + (len(text) + 1) * size / 2)
    return Word(text, box.left + 1.5, max(right - 1.5, box.left + 2), baseline, size)


def _put_beside_label(word: Word, words: list[Word]) -> None:
    """A value is drawn last and a little off its line, but is read next to its label."""
    level = [other for other in words if abs(other.baseline - word.baseline) < 0.6 * other.size]
    above = [other for other in words if other.baseline < word.baseline]
    if level:
        label = min(level, key=lambda other: max(other.left - word.right, word.left - other.right))
        word.baseline, word.size = label.baseline, label.size
        if word.text in (_TICKED, _UNTICKED) and 0 < label.left - word.right < 3 * label.size:
            word.right, word.order = label.left - label.size / 3, label.order - 0.25
            label.joint = Joint.UNKNOWN
            return
    elif above:
        label = max(above, key=lambda other: (other.baseline, other.left < word.right, other.left))
    else:
        return
    word.order = label.order + 0.5 + word.order / 1e6
