"""How many true and false claims the rules stop, given the right or the tempting passage."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from urllib.parse import urlsplit
from zlib import crc32

from benchmarks.common import Share, captures, data_folder, lines, print_table, saved_pages
from evidence_store.anchoring.document import Document, sentence_spans
from evidence_store.anchoring.locating import Parts, places
from evidence_store.judging.rules.mismatches import objections
from evidence_store.judging.rules.vetoes import vetoes
from evidence_store.language.sentences import possible_sentences
from evidence_store.models.captures import Capture, Via
from evidence_store.models.texts import Block, Text
from evidence_store.reading import read

SETS = ("natural", "vitaminc", "contractnli", "wice")


@dataclass(frozen=True)
class Citation:
    claim: str
    label: str
    url: str
    page: Document
    parts: Parts
    held_out: bool
    """The rules were written while reading only the others."""


def citations(data: Path, name: str) -> Iterator[Citation]:
    """Each claim of a set whose evidence can be quoted."""
    claims = lines(data / "claims" / name / "claims.jsonl")
    pages = _captured(data) if name == "natural" else _plain(data / "claims" / name)
    for at, claim in enumerate(claims):
        if name == "natural":
            when = claim.get("captured_at")
            url, quotes = claim["url"], claim["quotes"]
            page = pages.get((url, when and datetime.fromisoformat(when))) or pages["rfc"]
            held_out = at // 2 % 2 == 1
        else:
            url, quotes, page = "https://claims.example/", claim["evidence"], pages[claim["doc_id"]]
            held_out = crc32(claim.get("case_id", claim["doc_id"]).encode()) % 2 == 1
        parts = tuple(span for q in quotes for found in places(page, q)[:1] for span in found)
        if parts:
            yield Citation(claim["claim"], claim["label"], url, page, parts, held_out)


def _captured(data: Path) -> dict[object, Document]:
    claims = lines(data / "claims/natural/claims.jsonl")
    wanted = {(c["url"], datetime.fromisoformat(t)) for c in claims if (t := c.get("captured_at"))}
    found: dict[object, Capture] = {
        key: capture
        for _, capture in captures(data)
        if (key := (capture.url, capture.fetched_at)) in wanted
    }
    body = (data / "conformance/rfc/rfc7231.html").read_bytes()
    found["rfc"] = Capture(url="https://www.rfc-editor.org/rfc/rfc7231", via=Via.FILE, body=body)
    return {key: Document(text) for key, each in found.items() if (text := read(each).text)}


def _plain(folder: Path) -> dict[object, Document]:
    pages: dict[object, Document] = {}
    for each in lines(folder / "documents.jsonl"):
        paragraphs = (" ".join(line.split()) for line in each["text"].split("\n"))
        blocks = tuple(Block(text=paragraph) for paragraph in paragraphs if paragraph)
        pages[each["id"]] = Document(Text(blocks=blocks, title=each.get("title")))
    return pages


def stopped(cited: list[Citation]) -> dict[str, dict[str, Share]]:
    figures = {rules: defaultdict[str, Share](Share) for rules in ("vetoes", "objections")}
    for each in sorted(cited, key=lambda each: each.label, reverse=True):
        given, host = (each.claim, each.page, each.parts), urlsplit(each.url).hostname or ""
        figures["vetoes"][each.label].add(bool(vetoes(*given, each.url)))
        figures["objections"][each.label].add(bool(objections(*given, host)))
    return dict(figures)


def joined(pages: Iterable[Capture]) -> Share:
    """Of the possible sentences of main texts, those that verify only with a neighbour."""
    share = Share()
    texts = (text for capture in pages if (text := read(capture).text))
    for block in {b.text: b for text in texts for b in text.blocks if b.main}.values():
        kept = set(sentence_spans(block))
        for span in sentence_spans(block, possible_sentences):
            share.add(span not in kept)
    return share


def main() -> None:
    sets = {"histories": captures(data_folder()), "pages": saved_pages(data_folder())}
    doubted = {name: joined(capture for _, capture in each) for name, each in sets.items()}
    print_table("Sentences beside a boundary in doubt", {"joined": doubted})
    for name in SETS:
        cited = list(citations(data_folder(), name))
        for half, held_out in (("first", False), ("held-out", True)):
            print_table(
                f"{name}, {half} half", stopped([c for c in cited if c.held_out == held_out])
            )


if __name__ == "__main__":
    main()
