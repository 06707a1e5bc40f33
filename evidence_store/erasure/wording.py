"""The words that an erasure takes out of the store, and whether another text repeats them."""

import re
from collections.abc import Iterable, Iterator

from evidence_store.anchoring.document import Document
from evidence_store.language.tokens import clean, unnumbered

Words = tuple[str, ...]

# What it takes to call a text a quote: a whole sentence of so many words, or a run of so many. Any
# less, and a stock phrase would erase strangers. A text that is tied to the page needs less.
_ANYWHERE = 5, 12
_WHEN_TIED = 3, 6
_HEAD = 3
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
_SPACED = {code: code if chr(code).isalnum() else ord(" ") for code in range(128)}
_LINK_TARGET = re.compile(r"\]\([^\s)]*\)")
# An address, or a long run with a digit in it, tells on a page however it is paraphrased.
_IDENTIFIER = re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|(?<![\w-])(?=[\w-]*\d)[\w-]{8,}")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def words(text: str) -> Words:
    """Case, punctuation and markup are forgiven: to miss a quote would be the worse fault."""
    text = clean(_LINK_TARGET.sub(" ", text)).casefold()
    # Every payload passes through here, and for ASCII a table is many times quicker.
    return tuple(text.translate(_SPACED).split() if text.isascii() else _WORD.findall(text))


class _Phrases:
    def __init__(self, sentences: Iterable[Words], shortest: int, run: int) -> None:
        self.all = {
            sentence[start : start + run]
            for sentence in sentences
            if len(sentence) >= shortest
            for start in range(max(1, len(sentence) - run + 1))
        }
        self._heads = {phrase[:_HEAD] for phrase in self.all}
        self._lengths = range(shortest, run + 1)

    def among(self, said: Words) -> Iterator[Words]:
        if self._heads.isdisjoint(zip(said, said[1:], said[2:], strict=False)):
            return
        for start in range(len(said)):
            if said[start : start + _HEAD] in self._heads:
                yield from self.all.intersection(said[start : start + n] for n in self._lengths)


class Wording:
    def __init__(self, pages: Iterable[Document]) -> None:
        sentences, main, wholes = set(), set(), []
        for page in pages:
            wholes += [page.text.title or "", " ".join(block.text for block in page.text.blocks)]
            for sentence in page.sentences:
                sentences.add(said := words(unnumbered(sentence.text)))
                # Banners and menus are on countless pages.
                main |= {said} if sentence.block.main else set()
        self._anywhere = _Phrases(main, *_ANYWHERE)
        self._when_tied = _Phrases(sentences, *_WHEN_TIED)
        self._identifiers = {each for whole in wholes for each in _identifiers(whole)}
        self._erased = "\n".join(map(_spaced, map(words, wholes)))
        self._staying: list[str] = []

    def __bool__(self) -> bool:
        return bool(self._anywhere.all)

    @property
    def phrases(self) -> frozenset[Words]:
        """All that decides whether a text quotes it, unless the text is tied to the page."""
        return frozenset(self._anywhere.all)

    def spare(self, text: str) -> bool:
        """Leave out what a page that stays also says, and tell whether that was a sentence."""
        said = words(text)
        self._staying.append(_spaced(said))
        self._identifiers -= _identifiers(text)
        self._when_tied.all -= set(self._when_tied.among(said))
        shared = set(self._anywhere.among(said))
        self._anywhere.all -= shared
        return bool(shared)

    def stays(self, text: str) -> bool:
        """Whether a page that stays has these very words."""
        said = _spaced(words(text))
        return any(said in each for each in self._staying)

    def quoted_in(self, text: str, *, tied: bool = False) -> bool:
        """`tied` is for a text that cites the page, or was cited to it."""
        said = words(text)
        if any(self._anywhere.among(said)):
            return True
        return tied and bool(
            any(self._when_tied.among(said))
            or self._identifiers & _identifiers(text)
            or (said and _spaced(said) in self._erased and not self.stays(text))
        )


def _spaced(said: Words) -> str:
    return f" {' '.join(said)} "


def _identifiers(text: str) -> set[str]:
    return {each for each in _IDENTIFIER.findall(text.casefold()) if not _DAY.fullmatch(each)}
