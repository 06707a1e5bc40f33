"""Building the index, against tantivy alone."""

import shutil
import tempfile
from collections.abc import Iterator
from functools import partial

import tantivy

from benchmarks.speed import generated as made_up
from benchmarks.speed.measuring import Figure, print_figures, seconds
from evidence_store.index.fulltext import Index

_SNAPSHOTS = 10_000


def figures() -> Iterator[Figure]:
    store = made_up.generated(_SNAPSHOTS)
    shutil.rmtree(store.path / "index", ignore_errors=True)
    ours = seconds(partial(store.find, "terms"))
    index = Index(store.path / "index")
    everything = tantivy.Query.exists_query("seq")
    passages = [(e.text, " ".join(e.urls)) for _, e in index.search(everything, index.size)]
    bare = seconds(partial(_bare, passages))
    work, ratio = f"Building the index, {len(passages):,} passages", f"{bare / ours:.2f}× the speed"
    yield Figure(work, f"{ours:.1f} s", f"{bare:.1f} s: bare tantivy", ratio)


def _bare(passages: list[tuple[str, str]]) -> None:
    """It gets each passage ready in a list, and stems and stores it as we do."""
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("text", stored=True, tokenizer_name="en_stem")
    builder.add_text_field("url", stored=True, tokenizer_name="raw")
    with tempfile.TemporaryDirectory() as folder:
        writer = tantivy.Index(builder.build(), folder).writer()
        for text, url in passages:
            writer.add_document(tantivy.Document(text=text, url=url))
        writer.commit()
        writer.wait_merging_threads()


if __name__ == "__main__":
    print_figures(figures())
