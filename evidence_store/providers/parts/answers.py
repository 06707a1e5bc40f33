"""Generated answers, put into Markdown whose references can be audited."""

import re
from collections.abc import Iterable, Iterator

from evidence_store.models.calls import Lead, View
from evidence_store.models.generated import GeneratedAnswer, Reference
from evidence_store.providers.parts.leads import lead, texts
from evidence_store.providers.wire.node import Node

_MARK = re.compile(r"(?<!\w)\[[1-9]\d?\](?!\()")


def answer(content: Node, references: Iterable[Reference] = ()) -> GeneratedAnswer | None:
    """Prose stays as it is. Each value of a structured answer is marked with its references."""
    if content.is_object or content.is_array:
        return _structured(content, list(references))
    text = content.printed
    return GeneratedAnswer(text=text, references=tuple(references)) if text else None


def sources(leads: Iterable[Lead], *, numbered: bool = False) -> list[Reference]:
    """The leads as references. If `numbered`, the answer's `[n]` means the lead of rank n."""
    return [
        Reference(url=each.url, title=each.title, number=each.rank if numbered else None)
        for each in leads
        if each.url
    ]


def grounded(
    content: Node, grounds: Node, *, first_rank: int = 1
) -> tuple[GeneratedAnswer | None, tuple[Lead, ...]]:
    """An answer whose `grounds` are `{field, citations}`, and a lead for each page they cite."""
    references: list[Reference] = []
    rows: dict[str, Node] = {}
    excerpts: dict[str, dict[str, None]] = {}
    for ground in grounds:
        for row in ground["citations"]:
            cited, quotes = lead(0, row), row["excerpts"].texts
            if cited.raw_url:
                rows.setdefault(cited.raw_url, row)
                excerpts.setdefault(cited.raw_url, {}).update(dict.fromkeys(quotes))
            if cited.url:
                field = ground["field"].text
                references += [
                    Reference(url=cited.url, title=cited.title, quotes=quotes, field=field)
                ]
    leads = tuple(
        lead(rank, row, texts=texts(View.EXCERPT, excerpts[url]))
        for rank, (url, row) in enumerate(rows.items(), first_rank)
    )
    return answer(content, references), leads


def citations_in(holder: Node) -> list[Node]:
    """The annotations that cite a page. Chat Completions nests what Responses lays flat."""
    flat = (each["url_citation"] or each for each in holder["annotations"])
    return [each for each in flat if each["url"].text]


def annotated(
    parts: Iterable[tuple[Node, list[Node]]], numbered: list[Reference]
) -> GeneratedAnswer | None:
    """From texts with their citations. `numbered` says what the texts' own `[n]` marks mean."""
    numbering, paragraphs, unmarked = Numbering(), [], []
    for content, citations in parts:
        text, pieces, done = content.text or "", [], 0
        # Our numbers must not give a meaning to marks that the model wrote.
        has_marks = numbered or _MARK.search(text)
        for citation in sorted(citations, key=lambda each: each["end_index"].integer or 0):
            cited = sources([lead(0, citation)])
            # The offsets are into the answer, where OpenAI has already written the link.
            end = citation["end_index"].integer
            if has_marks or not end or end < 0 or str(citation["url"].text) in text:
                unmarked += cited
            else:
                pieces += [text[done:end], numbering.marks(cited)]
                done = end
        paragraphs.append("".join([*pieces, text[done:]]))
    text = "\n\n".join(filter(None, paragraphs))
    references = (*numbered, *numbering.references, *dict.fromkeys(unmarked))
    return GeneratedAnswer(text=text, references=references) if text else None


def chat_content(body: Node) -> Node:
    return body["choices"].first["message.content"]


class Numbering:
    """Gives each cited page a number, for answers that cite without marks of their own."""

    def __init__(self) -> None:
        self.references: dict[Reference, None] = {}  # an ordered set
        self._numbers: dict[str, int] = {}

    def marks(self, references: Iterable[Reference]) -> str:
        """` [1] [2]`. They are spaced because Markdown reads `[1][2]` as one link."""
        numbers = {}
        for reference in references:
            number = self._numbers.setdefault(reference.url, len(self._numbers) + 1)
            numbers[number] = f" [{number}]"
            self.references[reference.model_copy(update={"number": number})] = None
        return "".join(numbers.values())


def _structured(content: Node, references: list[Reference]) -> GeneratedAnswer | None:
    by_path: dict[tuple[str, ...], list[Reference]] = {}
    for reference in references:
        by_path.setdefault(_path(reference.field), []).append(reference)
    numbering, paragraphs, used = Numbering(), [], set()
    for path, value in _values(content, ()):
        # The most specific field that has references speaks for this value.
        owner = next((path[:n] for n in range(len(path), 0, -1) if path[:n] in by_path), None)
        used.add(owner)
        marks = numbering.marks(by_path[owner]) if owner else ""
        paragraphs.append(f"{'.'.join(path)}: {value}{marks}")
    unplaced = [each for path in by_path if path not in used for each in by_path[path]]
    if not paragraphs:
        return None
    return GeneratedAnswer(
        text="\n\n".join(paragraphs), references=(*numbering.references, *unplaced)
    )


def _path(field: str | None) -> tuple[str, ...]:
    """`a[0].b` and `a.0.b` are one path. Exa starts it at the member that holds the answer."""
    return tuple(re.findall(r"[^.\[\]]+", (field or "").removeprefix("structured.")))


def _values(node: Node, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    if node.is_object or node.is_array:
        for name, child in [*node.items(), *enumerate(node)]:
            yield from _values(child, (*path, str(name)))
    elif text := node.printed:
        yield path, text
