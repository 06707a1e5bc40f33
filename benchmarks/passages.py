"""Whether passages are found, and what becomes of them when a script edits real pages.

Beside ours stands the usual way: look for the quote in stock trafilatura's text.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.common import (
    Share,
    captures,
    data_folder,
    lines,
    print_table,
    saved_pages,
    scratch_store,
)
from evidence_store.anchoring.document import Document, Sentence, Span
from evidence_store.anchoring.following import follow
from evidence_store.anchoring.locating import nearest, places
from evidence_store.language.tokens import fold
from evidence_store.models.captures import Capture
from evidence_store.models.passages import Presence
from evidence_store.models.texts import BlockKind, Text
from evidence_store.reading import read

Figures = dict[str, Share]

_EDITS_PER_PAGE = 9
_NOT_SHOWN = re.compile(r"<script.*?</script>|<[^>]*>", re.DOTALL | re.IGNORECASE)
_NUMBER = re.compile(r"(?<=\w )\d+(?= \w)")
_VERB = re.compile(
    r" (?:is|are|will|may|must|can|shall|ist|sind|wird|werden|kann)(?= \w)( not| nicht)?"
)
_CONDITIONS = [
    ", unless we say otherwise",
    " if you live in the European Union",
    " for paid plans only",
]


@dataclass(frozen=True)
class Trial:
    kind: str
    sentence: Sentence
    wording: str
    """What the sentence becomes."""

    @property
    def quote(self) -> Span:
        """Its first five words, which the edit mostly leaves alone. That is the hard case."""
        length = len(" ".join(self.sentence.text.split(" ")[:5]))
        return Span(self.sentence.start, self.sentence.start + length)


def edited(kind: str, text: str, chance: random.Random) -> str | None:
    if kind == "number" and (found := _NUMBER.search(text)):
        return f"{text[: found.start()]}{int(found[0]) + 1}{text[found.end() :]}"
    if kind == "negation" and (found := _VERB.search(text)):
        verb = found[0].removesuffix(found[1]) if found[1] else f"{found[0]} not"
        return text[: found.start()] + verb + text[found.end() :]
    return f"{text[:-1]}{chance.choice(_CONDITIONS)}." if kind == "condition" else None


def trials(html: str, page: Document, chance: random.Random) -> Iterator[Trial]:
    """Sentences that stand once in the markup, so that the script edits just the one meant."""
    shown = _NOT_SHOWN.sub(" ", html)
    usable = [
        sentence
        for sentence in page.sentences
        if sentence.block.main
        and sentence.block.kind is not BlockKind.HEADING
        and sentence.text.endswith(".")
        and sentence.text.count(" ") >= 7
        and html.count(sentence.text) == shown.count(sentence.text) == 1
        and len(page.by_wording[sentence.wording]) == 1
        and not any(sentence.text in (other.lead_in or "") for other in page.text.blocks)
    ]
    chance.shuffle(usable)
    for kind in ("number", "negation", "condition"):
        changed = ((s, wording) for s in list(usable) if (wording := edited(kind, s.text, chance)))
        for _, (sentence, wording) in zip(range(_EDITS_PER_PAGE // 3), changed, strict=False):
            usable.remove(sentence)
            yield Trial(kind, sentence, wording)
    yield from (Trial("untouched", s, s.text) for s in usable[:_EDITS_PER_PAGE])


def with_noise(text: str, chance: random.Random) -> str:
    """Markup, entities and line breaks that change nothing for a reader."""
    wrappers = ["{}", "{}", '<span class="x">{}</span>', "<b>{}</b>", '<a href="/x">{}</a>']
    first, *words = text.split(" ")
    gaps = [" ", " ", "\n   ", "&nbsp;", " <!-- x -->"]
    return first + "".join(chance.choice(gaps) + chance.choice(wrappers).format(w) for w in words)


def edits(data: Path, *, stock: bool = True, every: int = 1) -> tuple[Figures, Figures]:
    latest = {c.url: c for label, c in captures(data) if label["kind"] == "content"}
    latest = {url: c for url, c in latest.items() if not (c.body or b"").startswith(b"%PDF")}
    originals = [*latest.values(), *(c for label, c in saved_pages(data) if label["valid_utf8"])]
    ours: Figures = defaultdict(Share)
    theirs: Figures = defaultdict(Share)
    for capture in originals[::every]:
        chance, html, old = (
            random.Random(capture.url),
            (capture.body or b"").decode(),
            _page(capture),
        )
        planned = list(trials(html, old, chance))
        for trial in planned:
            html = html.replace(trial.sentence.text, with_noise(trial.wording, chance))
        html = re.sub(
            r"(<body[^>]*>)", r"\1<nav><a href='/sale'>Sale: 20% off</a></nav>", html, count=1
        )
        new = _page(capture.model_copy(update={"body": html.encode()}))
        plain = _stock_text(html) if stock and planned else ""
        for trial in planned:
            seen = follow(old, (trial.quote,), new)
            in_plain = fold(old.cut(trial.quote)) in plain
            if trial.kind == "untouched":
                ours["untouched: present"].add(seen.present)
                theirs["untouched: present"].add(in_plain)
                continue
            wording = fold(new.cut(seen.parts[0])) if seen.status is Presence.ALTERED else None
            ours["edited: present"].add(seen.present)
            theirs["edited: present"].add(in_plain)
            for name in ("edited", trial.kind):
                ours[f"{name}: altered, with the new wording"].add(wording == fold(trial.wording))
            near = nearest(new, trial.sentence.text)
            ours["locate the old sentence: present"].add(bool(places(new, trial.sentence.text)))
            ours["locate the old sentence: the new wording"].add(
                bool(near and near.altered and fold(new.cut(near.span)) == fold(trial.wording))
            )
    return dict(sorted(ours.items())), theirs


def snippets(data: Path) -> Figures:
    """Some snippets begin or end inside a word, where `locate` refuses to match."""
    as_given, whole = Share(), Share()
    for label, capture in saved_pages(data):
        page = _page(capture) if label["must_have"] else None
        for snippet in label["must_have"] or ():
            completed = re.search(rf"\w*{re.escape(snippet)}\w*", page.whole) if page else None
            as_given.add(bool(page and places(page, snippet)))
            whole.add(bool(page and places(page, completed[0] if completed else snippet)))
    return {"must_have located, in whole words": whole, "must_have located, as given": as_given}


def questions(data: Path) -> tuple[Figures, Figures]:
    held = [capture for _, capture in captures(data)]
    ours, theirs = Share(), Share()
    with scratch_store(held) as store:
        for asked in lines(data / "histories/questions.jsonl"):
            found = store.locate(asked["quote"], url=asked["url"], as_of=asked["as_of"])
            named = {"altered": "absent", "no_snapshot": "no_capture"}.get(found.status)
            ours.add((named or found.status) == asked["expect"])
            earlier = [
                capture
                for capture in held
                if capture.url == found.url and f"{capture.fetched_at:%FT%TZ}" <= asked["as_of"]
            ]
            text = _stock_text(earlier[-1].body) if earlier else None
            said = (
                "no_capture"
                if text is None
                else "present"
                if fold(asked["quote"]) in text
                else "absent"
            )
            theirs.add(said == asked["expect"])
    return {"answered rightly": ours}, {"answered rightly": theirs}


def _stock_text(body: str | bytes | None) -> str:
    import trafilatura

    return fold(trafilatura.extract(body or "") or "")


def _page(capture: Capture) -> Document:
    return Document(read(capture).text or Text(blocks=()))


def main() -> None:
    data, names = data_folder(), ("ours", "trafilatura")
    print_table("histories/questions.jsonl", dict(zip(names, questions(data), strict=True)))
    print_table("pages/", {"ours": snippets(data)})
    print_table("Real passages, edited by script", dict(zip(names, edits(data), strict=True)))


if __name__ == "__main__":
    main()
