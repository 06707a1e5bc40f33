"""How often `check`, with no judge, takes a heading, lead-in or link label for a claim.

`--list` also prints each one that goes against its set.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from benchmarks import labelled
from benchmarks.claims import as_pages
from benchmarks.common import Share, captures, data_folder, print_table, saved_pages, scratch_store
from evidence_store import InputError, Store
from evidence_store.answers.drafts import from_file
from evidence_store.language.sentences import sentences

Results = Iterator[tuple[str, str, bool]]
"""The set, the words, and whether they were taken for a claim."""

_SENTENCE = "This sentence carries the link."
_NUMBERING = re.compile(r"^(?:Article )?(?:[\d.]+[a-z]?|[A-Z])[.:]? ")


def written() -> dict[str, list[str]]:
    text = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8")
    parts = re.findall(r"^\[(.+)\]\n((?:.+\n)+)", text, re.MULTILINE)
    return {name: body.splitlines() for name, body in parts}


def on_terms(data: Path) -> Results:
    """Each answer links three real terms of service. A page's headings go with other pages."""
    pages = {
        capture.url: capture
        for label, capture in captures(data)
        if label["kind"] == "content" and label["language"] == "en"
    }
    urls = sorted(pages)
    with scratch_store(pages.values()) as store:
        query = "SELECT url, text FROM blocks_at() WHERE kind = 'heading' AND main ORDER BY url, n"
        headings = store.sql(query)
        for at, url in enumerate(urls):
            others = (urls * 2)[at + 1 : at + 4]
            own = [_NUMBERING.sub("", row["text"]) for row in headings if row["url"] == url]
            yield from _taken(store, "Headings of real terms", own, others)
            for name, lines in written().items():
                share = lines[at :: len(urls)]
                if "labels" in name:
                    yield from (_label(store, f"Written: {name}", each, url) for each in share)
                else:
                    yield from _taken(store, f"Written: {name}", share, others)


def in_answers(data: Path) -> Results:
    """Their pages are not held, so no heading can retell one."""
    with scratch_store(as_pages([{"id": "any", "text": _SENTENCE}])) as store:
        for path in sorted((data / "providers").glob("*.json")):
            with suppress(InputError):
                checked = store.check(path)
                # A lead-in that is checked inside its items is neither a claim nor unread.
                claims = {*checked.uncited, *(each.claim for each in checked.claims)}
                for said in from_file(path).asides:
                    yield "In providers' real answers", said.claim, said.claim in claims


def headlines(data: Path) -> Results:
    """An article's headline, as the label of a link to it."""
    dated = {"fetched_at": datetime(2026, 1, 1, tzinfo=UTC)}
    pages = [
        (label["title"], page.model_copy(update=dated))
        for label, page in saved_pages(data)
        if label["title"]
    ]
    with scratch_store(page for _, page in pages) as store:
        for title, page in pages:
            yield _label(store, "Real headlines as labels", title, page.url)


def false_claims(data: Path, name: str) -> Results:
    """Each as a heading, with no full stop, in an answer that links the page that refutes it."""
    sample = labelled.sample(data, name, labelled.HELD_OUT)
    cases = [case for case in sample.cases if case.label == "refuted"]
    with scratch_store(sample.captures[url] for url in {case.url for case in cases}) as store:
        for case in cases:
            yield from _taken(
                store, f"False headings: {name}", [case.claim.rstrip(" .")], [case.url]
            )


def _taken(store: Store, name: str, asides: Sequence[str], urls: Sequence[str]) -> Results:
    lines = [each if each.endswith(":") else f"## {each}" for each in asides]
    links = " ".join(f"<{url}>" for url in urls)
    uncited = store.check(text="\n\n".join([*lines, f"{_SENTENCE} {links}"])).uncited
    for each in asides:
        yield name, each, each in uncited or any(part in uncited for part in _sentences(each))


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentences(text)]


def _label(store: Store, name: str, words: str, url: str) -> tuple[str, str, bool]:
    return name, words, len(store.check(text=f"{_SENTENCE} ([{words}](<{url}>))").claims) > 1


def results(data: Path) -> Results:
    yield from in_answers(data)
    yield from headlines(data)
    yield from on_terms(data)
    for name in ("natural", "vitaminc"):
        yield from false_claims(data, name)


def main() -> None:
    figures: dict[str, Share] = defaultdict(Share)
    for name, words, is_claim in results(data_folder()):
        figures[name].add(is_claim)
        if "--list" in sys.argv and is_claim != ("false" in name.lower()):
            print(f"{name}: {words}")
    print_table("Taken for a claim", {"ours": figures})


if __name__ == "__main__":
    main()
