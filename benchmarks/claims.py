"""How well `find` finds evidence for people's claims, and what `govern` says of false ones."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from html import escape
from pathlib import Path

import tantivy

from benchmarks import traps as made_up
from benchmarks.common import Label, Share, data_folder, lines, print_table, scratch_store
from evidence_store.models.captures import Capture, Via
from evidence_store.models.claims import Verdict

Figures = dict[str, Share]
Search = Callable[[str], list[str]]

_FETCHED_AT = datetime(2026, 1, 1, tzinfo=UTC)


def as_pages(documents: Sequence[Label]) -> Iterator[Capture]:
    """Each document as a plain page at a made-up URL, with a paragraph for each line."""
    for document in documents:
        body = "".join(f"<p>{escape(line)}</p>" for line in document["text"].split("\n"))
        html = f"<title>{escape(document.get('title') or '')}</title><article>{body}</article>"
        headers = {"content-type": "text/html; charset=utf-8"}
        yield Capture(
            url=_url(document["id"]),
            via=Via.FILE,
            fetched_at=_FETCHED_AT,
            headers=headers,
            body=html.encode(),
        )


def retrieval(folder: Path) -> dict[str, Figures]:
    """All pages pooled. Without gold sentences, any part of the cited passage is right."""
    documents, claims = lines(folder / "documents.jsonl"), lines(folder / "claims.jsonl")
    texts = {document["id"]: _bare(document["text"]) for document in documents}
    has_gold = any(claim["evidence"] for claim in claims)
    asked = [c for c in claims if (c["evidence"] if has_gold else c["label"] == "supported")]

    def is_right(hit: str, claim: Label) -> bool:
        if not has_gold:
            return _bare(hit) in texts[claim["doc_id"]]
        return any(_bare(sentence) in _bare(hit) for sentence in claim["evidence"])

    def measured(search: Search) -> Figures:
        first, five = Share(), Share()
        for claim in asked:
            right = [is_right(hit, claim) for hit in search(claim["claim"])]
            first.add(any(right[:1]))
            five.add(any(right))
        return {"right in the first hit": first, "right in the first five": five}

    with scratch_store(as_pages(documents)) as store:
        ours = measured(lambda claim: [hit.text for hit in store.find(claim, limit=5).hits])
    return {"ours": ours, "plain BM25": measured(_plain_bm25(documents))}


def mismatches(folder: Path, part: slice) -> Figures:
    """`govern` on each claim against its own document, with no citation."""
    claims = [c for c in lines(folder / "claims.jsonl")[part] if c["label"] != "not_supported"]
    wanted = {claim["doc_id"] for claim in claims}
    documents = [d for d in lines(folder / "documents.jsonl") if d["id"] in wanted]
    figures: Figures = defaultdict(Share)
    with scratch_store(as_pages(documents)) as store:
        for claim in claims:
            ruling = store.govern(claim["claim"], url=_url(claim["doc_id"]))
            named = bool(ruling.candidates and ruling.candidates[0].mismatches)
            figures[f"{claim['label']}: a named mismatch"].add(named)
            figures[f"{claim['label']}: verified"].add(ruling.verdict is Verdict.VERIFIED)
            figures[f"{claim['label']}: no_evidence"].add(ruling.verdict is Verdict.NO_EVIDENCE)
    return dict(sorted(figures.items()))


def traps() -> Figures:
    verified, told = Share(), Share()
    with scratch_store(made_up.captures()) as store:
        for trap in made_up.TRAPS:
            ruling = store.govern(trap.claim, scope=trap.scope)
            named = any(candidate.mismatches for candidate in ruling.candidates)
            verified.add(ruling.verdict is Verdict.VERIFIED)
            told.add(named or ruling.verdict is Verdict.SUPERSEDED)
    return {"verified": verified, "superseded, or a named mismatch": told}


def _plain_bm25(documents: Sequence[Label]) -> Search:
    """tantivy's English stemmer, on whole lines up to 100 words."""
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("text", stored=True, tokenizer_name="en_stem")
    index = tantivy.Index(builder.build())
    with index.writer(num_threads=1) as writer:
        for document in documents:
            window: list[str] = []
            for line in document["text"].split("\n"):
                if window and len(window) + len(line.split()) > 100:
                    writer.add_document(tantivy.Document(text=" ".join(window)))
                    window = []
                window += line.split()
            writer.add_document(tantivy.Document(text=" ".join(window)))
    index.reload()
    searcher = index.searcher()

    def search(claim: str) -> list[str]:
        query = index.parse_query(" ".join(re.findall(r"\w+", claim.lower())), ["text"])
        return [searcher.doc(address)["text"][0] for _, address in searcher.search(query, 5).hits]

    return search


def _url(id: str) -> str:
    return f"https://claims.example/{id}"


def _bare(text: str) -> str:
    return "".join(text.split())


def main() -> None:
    folder = data_folder() / "claims"
    print_table("WiCE: a gold sentence", retrieval(folder / "wice"))
    print_table("ExpertQA: the cited passage", retrieval(folder / "expertqa"))
    print_table("Made-up false claims about API docs", {"ours": traps()})
    # The rules were written while reading claims of the first half only.
    halves = {"first half": slice(3000), "second half": slice(3000, None)}
    print_table("VitaminC", {n: mismatches(folder / "vitaminc", h) for n, h in halves.items()})


if __name__ == "__main__":
    main()
