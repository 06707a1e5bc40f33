"""Big made-up stores. Their pages skip the HTML reader; the rest is the real write path.

Each source has four snapshots of about 45 blocks, and two versions that differ in one number. For
each snapshot there is one search with ten results, and for each source two cited claims.
"""

import json
import random
import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import accumulate
from pathlib import Path

from evidence_store import Store, derive
from evidence_store.anchoring.document import Span
from evidence_store.claims.questions import Claim
from evidence_store.db.database import Database
from evidence_store.db.objects import compressed
from evidence_store.db.records import derived_id
from evidence_store.db.writer import Writer
from evidence_store.derive.pointers import Pointer
from evidence_store.intake.exchanges import ParsedCall, append_calls
from evidence_store.intake.snapshots import NewSnapshot, Prepared, append_pages
from evidence_store.models.calls import Exchange
from evidence_store.models.captures import Capture, Quality, Reading, Via
from evidence_store.models.texts import Block, BlockKind, Text
from evidence_store.pages.texts import TextRecord
from evidence_store.reading import extractor

SIZES = (10_000, 100_000)

_START = datetime(2026, 1, 1, tzinfo=UTC)
_SOURCES_PER_WRITE = 250
_SYLLABLES = [a + b for a in "bdfgklmprstvz" for b in "aeiou"]


@cache
def _vocabulary() -> tuple[list[str], list[float]]:
    """50,000 made-up words, as frequent as Zipf's law has them."""
    chance = random.Random(0)
    words = ["".join(chance.choices(_SYLLABLES, k=chance.randint(2, 4))) for _ in range(50_000)]
    return words, list(accumulate(1 / (rank + 20) for rank in range(len(words))))


def words(chance: random.Random, count: int) -> str:
    vocabulary, weights = _vocabulary()
    return " ".join(chance.choices(vocabulary, cum_weights=weights, k=count)).capitalize()


def url(source: int) -> str:
    return f"https://site{source % 997}.example/terms/{source}"


def sentences(source: int, version: int = 2) -> list[str]:
    """The first changes with the version."""
    chance = random.Random(source)
    first = f"{words(chance, 8)} within {30 * version} days."
    return [first, *(f"{words(chance, 12)}." for _ in range(35))]


def claim(source: int, n: int) -> str:
    return f"The terms say: {sentences(source)[n]}"


def generated(snapshots: int) -> Store:
    """Made once, and kept in .venv/generated. An interrupted run goes on where it stopped."""
    store = Store(Path(sys.prefix, "generated", str(snapshots)), actor="benchmark")
    database, done = Database.at(store.path), store.path / "complete"
    if not done.exists():
        held = (
            store.sql("SELECT count() AS n FROM record.snapshots")[0]["n"]
            if database.path.exists()
            else 0
        )
        for first in range(held // 4, snapshots // 4, _SOURCES_PER_WRITE):
            print(f"\rGenerating {first * 4:,} of {snapshots:,} snapshots", end="", file=sys.stderr)
            sources = range(first, min(first + _SOURCES_PER_WRITE, snapshots // 4))
            pages = [page for source in sources for page in _pages(source)]
            calls = [ParsedCall.of(_search(4 * source + n)) for source in sources for n in range(4)]
            with database.writing(store.actor) as writer:
                append_pages(writer, pages)
                append_calls(writer, calls)
                for source, last in zip(sources, pages[3::4], strict=True):
                    _cite(writer, source, *last)
                derive.after_passages(writer, map(url, sources))
        for site in range(100):
            store.authority(f"site{site}.example", tier="official")
        store.find("index")
        done.touch()
        print(file=sys.stderr)
    return store


def _pages(source: int) -> Iterator[tuple[NewSnapshot, Prepared]]:
    for version in (1, 2):
        blocks, chance, lines = [], random.Random(-source), sentences(source, version)
        for at in range(0, len(lines), 4):
            heading = words(chance, 3)
            blocks.append(Block(text=heading, kind=BlockKind.HEADING))
            blocks += [Block(text=line, headings=(heading,)) for line in lines[at : at + 4]]
        text = Text(blocks=tuple(blocks), title=words(chance, 4), language="en")
        body = "".join(f'<p class="block">{block.text}</p>\n' for block in blocks).encode()
        reading = Reading(extractor=extractor(), quality=Quality.CONTENT, text=text)
        prepared = Prepared(reading, TextRecord.of(text), compressed(body))
        for day in (60 * version, 60 * version + 30):
            when = _START + timedelta(days=day, seconds=source)
            capture = Capture(url=url(source), via=Via.WARC, fetched_at=when, body=body)
            yield NewSnapshot.of(capture), prepared


def _search(n: int) -> Exchange:
    """One source in ten is also the first result of a search."""
    chance = random.Random(f"search {n}")
    results = [
        {"url": f"https://lead{n % 997}.example/{n}/{rank}", "text": f"{words(chance, 25)}."}
        for rank in range(10)
    ]
    if n % 40 == 0:
        results[0] = {"url": url(n // 4), "text": sentences(n // 4)[1]}
    titled = [result | {"id": result["url"], "title": words(chance, 4)} for result in results]
    return Exchange(
        payload=json.dumps({"requestId": f"made-up-{n}", "results": titled}).encode(),
        request=json.dumps({"query": words(chance, 5)}),
        http_status=200,
        retrieved_at=_START + timedelta(days=150, seconds=n),
    )


def _cite(writer: Writer, source: int, page: NewSnapshot, prepared: Prepared) -> None:
    """The records that `cite` appends, without its look-ups, which would take hours in all."""
    for n, quote in enumerate(sentences(source)[:2]):
        cited, start = Claim.of(claim(source, n)), prepared.text.text.whole.index(quote)
        pointer = Pointer(page.id, prepared.text.id, (Span(start, start + len(quote)),))
        id = derived_id("cite", cited.id)
        said = {"url": url(source), "quote": quote, "hints": "{}", "stance": "supports"}
        selectors = {"id": pointer.id, "exact": quote, "prefix": "", "suffix": ""}
        anchor = {"passage_id": pointer.id, "mismatches": "[]", "accepted": True, "relies_on": []}
        writer.append("claim", cited.id, claims=cited.row)
        writer.append("citation", id, citations={"id": id, "claim_id": cited.id} | said)
        writer.append("passage", pointer.id, passages=vars(pointer) | selectors)
        writer.append("anchor", anchors={"citation_id": id} | anchor)


if __name__ == "__main__":
    for size in SIZES:
        generated(size)
