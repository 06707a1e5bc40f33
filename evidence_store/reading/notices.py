"""Pages that stand in for the document: walls, error messages, parked domains and placeholders.

Naming a CAPTCHA or a 404 does not make a page one. A notice shows itself by a label, such as its
title, or by a stock phrase addressed to the visitor, and it has next to nothing else to say.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from evidence_store.language.sentences import sentences
from evidence_store.models.texts import Block, BlockKind
from evidence_store.reading import stock_phrases as stock
from evidence_store.reading.document import ParsedBody
from evidence_store.reading.stock_phrases import NoticeKind
from evidence_store.reading.typography import ends_sentence, has_figures

if TYPE_CHECKING:
    from lxml.html import HtmlElement

LONGEST_NOTICE = 2000
"""Characters of main text. A longer page is a notice only if it opens as one beyond doubt."""

_OPENING_BLOCKS = 4
_LONGEST_LABEL = 80
_LONGEST_EVIDENCE = 120
# How much a page may say besides, by how plainly it declares itself a notice.
_SAID_BESIDE_LABEL = 150
_SAID_AFTER_PHRASE = 200
_SAID_BESIDE_LABEL_AND_PHRASE = 400
_TITLE_PARTS = re.compile(r"\s+[-|–—·•»]\s+|\s*[|:：]\s*|(?<=[!.])\s+")
_MESSAGE_FIELD = re.compile(r"^(?:message|error|detail): ", re.IGNORECASE)
_QUOTATION = re.compile(r'"[^"]*"|“[^”]*”|„[^“]*“|«[^»]*»|「[^」]*」')


class PageNotice(NamedTuple):
    kind: NoticeKind
    evidence: str


def find_notice(document: ParsedBody) -> PageNotice | None:
    main = [block for block in document.text.blocks if block.main]
    labelled = next(filter(None, map(_labelled, _labels(document.text.title, main))), None)
    if len(document.text.main) > LONGEST_NOTICE:
        return _opening_notice(labelled, main, document.text.main)
    said = _sentences(main)
    if gate := next(filter(stock.GATE.search, said), None):
        return _quoting(stock.LOGIN_WALL, gate)
    phrases = {sentence: notice for sentence in said if (notice := _phrased(sentence))}
    rest = [sentence for sentence in said if sentence not in phrases and not _labelled(sentence)]
    # A notice can explain its own code, but only after it has addressed the visitor.
    opening = takewhile(lambda sentence: not (labelled and sentence in phrases), said)
    if any(stock.EXPLANATION.search(sentence) for sentence in opening):
        return None
    own = [s for s in rest if _is_statement(s) and not stock.APOLOGY.search(s)]
    data = [block.text for block in main if block.table_header or block.kind is BlockKind.CODE]
    marked = None if document.tree is None else _marked(document.tree, said)
    if (title := document.text.title or "") in phrases:
        labelled = phrases[title]
    if labelled and labelled.kind is stock.PLACEHOLDER and not phrases:
        return None if own or data else marked or labelled
    if not (labelled or phrases or own or data) and (apology := _apology(said)):
        return apology
    if phrases:
        phrased = min(phrases.values(), key=lambda notice: stock.KINDS.index(notice.kind))
        if phrased.kind is not stock.PLACEHOLDER:
            own = [sentence for sentence in own if not stock.TECHNICALITY.search(sentence)]
        if labelled and labelled.kind is not stock.PLACEHOLDER:
            return labelled if _size(own + data) <= _SAID_BESIDE_LABEL_AND_PHRASE else None
        if phrased.kind is stock.PLACEHOLDER:
            return None if own or data else marked or phrased
        return phrased if _size(own + data) <= _allowance(phrases, said, own + data) else None
    # Most labels, such as "Sign in" or "CAPTCHA", could also head a short page on that subject.
    is_plain = labelled and (marked or labelled.kind is stock.NOT_FOUND)
    is_quiet = _size(own + data) <= (_SAID_BESIDE_LABEL if is_plain else 0)
    return (labelled or marked) if is_quiet else None


def _apology(said: Sequence[str]) -> PageNotice | None:
    """A page that says sorry in its heading or first sentence, and offers only courtesies."""
    sorry = next(filter(stock.SORRY.search, said[:2]), None)
    return _quoting(stock.FAILURE, sorry) if sorry and not any(map(has_figures, said)) else None


def _allowance(
    phrases: Mapping[str, PageNotice], said: Sequence[str], besides: Sequence[str]
) -> int:
    """How much a page with no label may say besides its stock phrases."""
    told = (s for s in said if s in phrases or (s in besides and not s.endswith("?")))
    opening = phrases.get(next(told))
    if opening and (
        opening.kind is stock.PARKED or not any(map(has_figures, (*phrases, *besides)))
    ):
        return _SAID_AFTER_PHRASE
    return _size(phrases) if len(phrases) > 1 else 0


def _opening_notice(
    labelled: PageNotice | None, main: Sequence[Block], words: str
) -> PageNotice | None:
    """Error pages can go on to offer the site's most read articles."""
    if labelled is None or stock.EXPLANATION.search(words[:LONGEST_NOTICE]):
        return None
    opening = _sentences([b for b in main[:_OPENING_BLOCKS] if b.kind is not BlockKind.HEADING])
    kinds = {notice.kind for notice in map(_phrased, opening[:_OPENING_BLOCKS]) if notice}
    return labelled if labelled.kind in kinds & {stock.NOT_FOUND, stock.PARKED} else None


def _sentences(blocks: Iterable[Block]) -> list[str]:
    return [
        block.text[start:end].replace("’", "'")
        for block in blocks
        if block.kind is not BlockKind.CODE
        for start, end in sentences(block.text)
    ]


def _labels(title: str | None, main: Sequence[Block]) -> Iterator[str]:
    """The title, the first headings, and the first line unless it is a field like "login: ada"."""
    yield title or ""
    yield from [block.text for block in main if block.kind is BlockKind.HEADING][:2]
    if main and main[0].kind is BlockKind.PARAGRAPH:
        line = _MESSAGE_FIELD.sub("", main[0].text)
        if ":" not in line:
            yield line


def _labelled(label: str) -> PageNotice | None:
    if len(label) > _LONGEST_LABEL:
        return None
    parts = [part.strip(" .!…。！") for part in _TITLE_PARTS.split(label.replace("’", "'"))]
    kinds = (kind for kind in stock.KINDS if any(map(kind.labels.fullmatch, parts)))
    return next((_quoting(kind, label) for kind in kinds), None)


def _phrased(sentence: str) -> PageNotice | None:
    if stock.WIDGET.search(sentence) or stock.EXPLANATION.search(sentence):
        return None
    own_words = _QUOTATION.sub("it", sentence)
    for kind in stock.KINDS:
        phrase = kind.phrases.search(own_words)
        if phrase and not stock.SUPPOSITION.search(own_words, 0, phrase.start()):
            return _quoting(kind, sentence)
    return None


def _is_statement(sentence: str) -> bool:
    """Not a label, a button or an identifier."""
    # In scripts without spaces, a word has about two characters.
    words = len(sentence.split()) + sum(character > "\u3000" for character in sentence) // 2
    return words >= (3 if ends_sentence(sentence) else 8)


def _size(texts: Iterable[str]) -> int:
    return sum(map(len, texts))


def _marked(tree: "HtmlElement", said: Sequence[str]) -> PageNotice | None:
    """What the markup gives away. Real pages have these marks too, beside something to say."""
    if not any(map(has_figures, said)) and tree.find(".//input[@type='password']") is not None:
        return PageNotice(stock.LOGIN_WALL, "the page is a sign-in form")
    if _size(said) > _LONGEST_LABEL:
        return None
    for meta in tree.iter("meta"):
        _, has_target, target = meta.get("content", "").partition("=")
        if meta.get("http-equiv", "").lower() == "refresh" and has_target:
            return _quoting(stock.PLACEHOLDER, f"redirects to {target}")
    markup = " ".join([*tree.keys(), *tree.xpath("//script/text() | //@src | //@id")])
    for kind in stock.KINDS:
        if kind.markup and (mark := kind.markup.search(markup)):
            return PageNotice(kind, f"its markup has {mark[0]}")
    return None


def _quoting(kind: NoticeKind, words: str) -> PageNotice:
    return PageNotice(kind, f'"{" ".join(words.split())[:_LONGEST_EVIDENCE]}"')
