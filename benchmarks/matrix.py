"""`matrix` with the local judge, on ContractNLI. Two numbers pick a part of its 61 agreements."""

import random
import sys
from collections import Counter, defaultdict

from benchmarks.claims import as_pages
from benchmarks.common import Share, data_folder, lines, print_table, scratch_store
from evidence_store import Store
from evidence_store.language.tokens import fold

RIGHT = {"supported": "yes", "refuted": "no", "not_supported": "not_stated"}


def has_evidence(cell, gold):
    """Whether the quote is in a gold span, or holds one."""
    parts = [fold(part) for part in (cell.quote or "").split(" … ") if part]
    return any(part in fold(span) or fold(span) in part for part in parts for span in gold)


def measure(made, labels):
    shares, table = defaultdict(Share), Counter()
    for cell in made.cells:
        label = labels[cell.subject, cell.statement]
        is_right = cell.answer == RIGHT[label["label"]]
        table[label["label"], cell.answer.value] += 1
        shares["open (unknown or mixed)"].add(cell.answer in ("unknown", "mixed"))
        if cell.answer in ("yes", "no"):
            shares["yes and no cells that are wrong"].add(not is_right)
        if cell.answer in RIGHT.values():
            shares[f"{cell.answer} that are right"].add(is_right)
        if label["evidence"] and cell.answer != "not_stated":
            shares["quote is gold evidence"].add(has_evidence(cell, label["evidence"]))
    print(made.judge, dict(sorted(table.items())))
    return dict(sorted(shares.items()))


if __name__ == "__main__":
    start, end = map(int, sys.argv[1:] or (0, 61))
    folder = data_folder() / "claims/contractnli"
    documents, claims = lines(folder / "documents.jsonl"), lines(folder / "claims.jsonl")
    random.Random(0).shuffle(documents)
    pages = list(as_pages(chosen := documents[start:end]))
    urls = {document["id"]: page.url for document, page in zip(chosen, pages, strict=True)}
    labels = {(urls[c["doc_id"]], c["claim"]): c for c in claims if c["doc_id"] in urls}
    statements = list(dict.fromkeys(statement for _, statement in labels))
    with scratch_store(pages) as store:
        stores = {name: Store(store.path, judge=name) for name in ("local", "rules")}
        made = {name: each.matrix(statements, by="source") for name, each in stores.items()}
    print_table("ContractNLI", {name: measure(each, labels) for name, each in made.items()})
