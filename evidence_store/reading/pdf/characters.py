"""From the characters that pdfium finds on a page to words.

Each question to pdfium is slow, so a word is measured at its ends. Only one that may be partly
unseen, or that reads from right to left, is gone through letter by letter.
"""

import ctypes
import re
import unicodedata
from bisect import bisect
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import accumulate, groupby, repeat

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from evidence_store.language.marks import mark
from evidence_store.models.texts import Visibility
from evidence_store.reading.pdf.bidi import RIGHT_TO_LEFT, ligature
from evidence_store.reading.pdf.geometry import Box, around, covered
from evidence_store.reading.pdf.objects import Drawing, TextObject
from evidence_store.reading.pdf.words import Joint, Word

LetterTest = Visibility | Callable[[str, Box], Visibility]
"""Whether the letters of an object are seen: all alike, or each by its outline."""

_UNMAPPED = "\ufffd"
# pdfium writes a hyphen at the end of a line as one of two codes, and no line break after it.
_HYPHENS = "\x02\ufffe"
_WORD = re.compile(rf"_{{3,}}|(?:[^\s_{_HYPHENS}]+|_(?!__))+[{_HYPHENS}]?|[{_HYPHENS}]")
_RUN = re.compile(rf"(?: [^\s_{_HYPHENS}]+(?![^\s]))+")
_ORDINARY_SPACE = 0.65
_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_GONE = "\u200b"
_NARROWEST = 0.3  # Points to a letter.
_UNREAD = re.compile("[\ufffd\ue000-\uf8ff]+")
_PLAIN_FORMS = str.maketrans(
    dict.fromkeys(_HYPHENS + "\u2010", "-")
    | {_GONE: "", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
    # The bullets of the Symbol and Wingdings fonts.
    | {"\uf0b7": "•", "\uf0a7": "▪", "\uf0d8": "➢", "\uf076": "•", "\uf06c": "●", "\uf0fc": "✓"}
)


class Characters:
    def __init__(self, text_page: pdfium.PdfTextPage, drawing: Drawing) -> None:
        self._page, self._drawing = text_page.raw, drawing
        self._rect = raw.FS_RECTF()
        self._doubles = [ctypes.c_double() for _ in range(4)]
        count = text_page.count_chars()
        self._codes = text_page.get_text_range(errors="replace") if count > 0 else ""
        if len(self._codes) != count:  # Offsets in the text are not pdfium's.
            codes = map(raw.FPDFText_GetUnicode, repeat(self._page), range(count))
            self._codes = "".join(chr(code) if 0 < code < 0x110000 else _UNMAPPED for code in codes)
        self._unmapped = self._find_unmapped()
        self._text, self._guessed = self._codes, False
        if 1 in self._unmapped:
            pairs = list(zip(self._codes, self._unmapped, strict=True))
            self._guessed = _looks_like_ascii([code for code, unmapped in pairs if unmapped])
            self._text = "".join(
                _UNMAPPED if unmapped and not (self._guessed and " " <= code <= "~") else code
                for code, unmapped in pairs
            )
        if _ACCENT.search(self._text):
            self._text = self._with_accents_on_letters()
        self._from_right = RIGHT_TO_LEFT.search(self._text) is not None
        self._is_plain = not self._from_right and drawing.upright.a == 1
        self._ruled = covered((rule.start, rule.end) for rule in drawing.down)

    def _with_accents_on_letters(self) -> str:
        """Some programs draw an accent by itself. It leaves an unseen character in its place."""
        letters = list(self._text)
        for accent in _ACCENT.finditer(self._text):
            at = accent.start()
            x, y = self._outline(at).centre
            for index in sorted(range(max(0, at - 12), at + 3), key=lambda index: abs(index - at)):
                if index == at or index >= len(letters) or not letters[index].isalpha():
                    continue
                box = self._outline(index)
                both = letters[index].replace("ı", "i") + _ACCENTS[accent[0]]
                is_on = box.left < x < box.right and abs(y - box.centre[1]) < 1.5 * box.height
                if is_on and len(letter := unicodedata.normalize("NFC", both)) == 1:
                    letters[index], letters[at] = letter, _GONE
                    break
        return "".join(letters)

    def _find_unmapped(self) -> bytes:
        """A 1 for each character that its font gives no meaning. Few pages have any."""
        everywhere = range(len(self._codes))
        probes = [*everywhere[::7], *map(self._codes.find, set(self._codes))]
        is_unmapped = partial(raw.FPDFText_HasUnicodeMapError, self._page)
        if not any(map(is_unmapped, probes)):
            return b""
        return bytes(map(bool, map(is_unmapped, everywhere)))

    def words(self, tests: Mapping[TextObject, LetterTest]) -> Iterator[tuple[TextObject, Word]]:
        """In pdfium's order, each with the object that draws it."""
        text, last, end = self._text, None, 0
        writes_spaces = self._writes_spaces()
        while match := _WORD.search(text, end):
            between = text[end : match.start()]
            joint = Joint.SPACE if between.startswith(" ") else Joint.UNKNOWN
            for source, start, stop in self._by_object(*match.span(), tests):
                test = tests.get(source, Visibility.VISIBLE)
                is_next = last is not None and source.number == last.number + 1
                if is_next and writes_spaces and joint is not Joint.NOTHING and between:
                    joint = Joint.JUMP if raw.FPDFText_IsGenerated(self._page, end) else joint
                end = match.end()
                if (
                    source is last
                    and stop == end
                    and test is Visibility.VISIBLE
                    and self._is_plain
                    and match[0][0] != "_"
                ):
                    end = stop = self._end_of_run(source, stop)
                for word in self._parts(source, start, stop, test):
                    if word.text:
                        word.joint, joint = joint, Joint.NOTHING
                        yield source, word
                last = self._source(stop - 1)
            end = max(end, match.end())

    def _end_of_run(self, source: TextObject, end: int) -> int:
        """Words that one object draws with ordinary spaces can be handled as one."""
        run = _RUN.match(self._text, end)
        # In a grid, each word must find its own cell.
        if run is None or source.askew or any(a < source.baseline < b for a, b in self._ruled):
            return end
        ends = list(accumulate((len(word) + 1 for word in run[0][1:].split(" ")), initial=end))
        if self._source(ends[-1] - 1) is not source:
            del ends[
                bisect(ends, False, 1, key=lambda stop: self._source(stop - 1) is not source) :
            ]
        page, rect, measure = self._page, self._rect, raw.FPDFText_GetLooseCharBox
        widest = _ORDINARY_SPACE * source.size
        for stop in ends[:-1]:
            measure(page, stop - 1, rect)
            right = rect.right
            measure(page, stop + 1, rect)
            if not -widest < rect.left - right < widest:
                return stop
        return ends[-1]

    def _writes_spaces(self) -> bool:
        """Some programs only leave gaps, which pdfium fills."""
        spaces = [match.start() for match in re.finditer(" ", self._text[:400])]
        made_up = sum(map(raw.FPDFText_IsGenerated, repeat(self._page), spaces))
        # A space that is drawn by itself is dropped by pdfium, and made up again.
        alone = sum(not text.box.width for text in self._drawing.texts.values())
        return (made_up < 0.8 * len(spaces) or alone > 2) and not self._from_right

    def _by_object(
        self, start: int, end: int, tests: Mapping[TextObject, LetterTest]
    ) -> list[tuple[TextObject, int, int]]:
        """Some programs draw each letter by itself. Those that are set alike stay together."""
        first = self._source(start)
        if first and (end - start == 1 or first is self._source(end - 1)):
            return [(first, start, end)]
        runs: list[tuple[TextObject, int, int]] = []
        last = None
        for index in range(start, end):
            if (source := self._source(index)) is None:
                continue
            if last and (
                source is last
                or (last.leads_to(source) and source not in tests and last not in tests)
            ):
                runs[-1] = *runs[-1][:2], index + 1
            else:
                runs.append((source, index, index + 1))
            last = source
        return runs

    def _source(self, index: int) -> TextObject | None:
        return self._drawing.texts.get(bytes(raw.FPDFText_GetTextObject(self._page, index)))

    def _parts(self, source: TextObject, start: int, end: int, test: LetterTest) -> list[Word]:
        def seen(index: int) -> Visibility:
            if isinstance(test, Visibility):
                return test
            return test(self._text[index], self._outline(index))

        is_latin_word = self._from_right and self._text[start:end].isalpha()
        if self._is_rtl(start, end) or (self._from_right and not is_latin_word):
            glyphs = [list(run) for _, run in groupby(range(start, end), self._room)]
            return [self._word(source, run[0], run[-1] + 1, seen(run[0])) for run in glyphs]
        if isinstance(test, Visibility):
            return [self._word(source, start, end, test)]
        runs = [(visibility, list(run)) for visibility, run in groupby(range(start, end), seen)]
        return [self._word(source, run[0], run[-1] + 1, visibility) for visibility, run in runs]

    def _is_rtl(self, start: int, end: int) -> bool:
        return self._from_right and RIGHT_TO_LEFT.search(self._text, start, end) is not None

    def _word(self, source: TextObject, start: int, end: int, visibility: Visibility) -> Word:
        text = self._text[start:end]
        if not (text.isascii() and text.isprintable()):
            text = self._spelled(start, end)
        if self._guessed and visibility is Visibility.VISIBLE and 1 in self._unmapped[start:end]:
            visibility = Visibility.UNCERTAIN
        rect = self._rect
        raw.FPDFText_GetLooseCharBox(self._page, start, rect)
        x0 = rect.left
        raw.FPDFText_GetLooseCharBox(self._page, end - 1, rect)
        if self._drawing.upright.a == 1 and x0 < rect.right and not source.askew:
            shift, baseline = self._drawing.upright.e, source.baseline
            left, right = x0 + shift, rect.right + shift
        else:
            box = around([self._room(start), self._room(end - 1)])
            left, right = box.left, box.right
            baseline = box.centre[1] if source.askew else source.baseline
        if (
            end - start > 1
            and right - left < _NARROWEST * (end - start)
            and text.isascii()
            and not source.askew
        ):
            visibility = Visibility.HIDDEN
        word = Word(text, left, right, baseline, max(source.size, 0.1), source.bold)
        word.visibility, word.askew = visibility, source.askew
        return word

    def _spelled(self, start: int, end: int) -> str:
        text = self._text[start:end].translate(_PLAIN_FORMS).replace("‘‘", "“").replace("’’", "”")
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if self._is_rtl(start, end):
            text = ligature(text)
            text = "".join(sorted(text, key=lambda letter: unicodedata.combining(letter) > 0))
        return _UNREAD.sub(lambda _: mark("characters", self._codes[start:end]), text)

    def _room(self, index: int) -> Box:
        """What a character takes up on its line."""
        rect = self._rect
        raw.FPDFText_GetLooseCharBox(self._page, index, rect)
        return self._drawing.upright.box(rect.left, rect.bottom, rect.right, rect.top)

    def _outline(self, index: int) -> Box:
        left, right, bottom, top = self._doubles
        raw.FPDFText_GetCharBox(self._page, index, left, right, bottom, top)
        return self._drawing.upright.box(left.value, bottom.value, right.value, top.value)


def _looks_like_ascii(codes: list[str]) -> bool:
    """Old fonts name no characters, yet number them as ASCII does. Other numberings lack vowels."""
    vowels = sum(code in "aeiou" for code in codes)
    return len(codes) > 20 and 0.2 < vowels / len(codes) < 0.5
