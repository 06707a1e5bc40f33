"""The files that the write benchmarks take in."""

import io
import json
import random
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path
from typing import Any

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from benchmarks.common import data_folder, saved_pages
from evidence_store.models.captures import Capture

RESULTS_PER_CALL = 10

_MADE_UP_TIME = datetime(2026, 1, 1, tzinfo=UTC)


def archives(folder: Path) -> list[Path]:
    """The WARCs of histories/, and pages/ as one more, so that all programs read the same files."""
    data = data_folder()
    saved = write_warc(folder / "pages.warc.gz", (capture for _, capture in saved_pages(data)))
    return [*sorted((data / "histories").glob("*.warc.gz")), saved]


def write_warc(path: Path, captures: Iterable[Capture]) -> Path:
    """A capture without a time is given a made-up one."""
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=True)
        for capture in captures:
            headers = list((capture.headers or {"content-type": "text/html"}).items())
            record = writer.create_warc_record(
                capture.url,
                "response",
                payload=io.BytesIO(capture.body or b""),
                length=len(capture.body or b""),
                http_headers=StatusAndHeaders("200 OK", headers, protocol="HTTP/1.1"),
                warc_headers_dict={"WARC-Date": f"{capture.fetched_at or _MADE_UP_TIME:%FT%TZ}"},
            )
            writer.write_record(record)
    return path


def write_searches(path: Path, count: int) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{json.dumps(search)}\n" for search in made_up_searches(count))
    return path


def made_up_searches(count: int, seed: int = 0) -> Iterator[dict[str, Any]]:
    """Envelopes in the shape of Exa's searches. Their words are random letters."""
    chance = random.Random(seed)
    letters = "eeeaaoiitnnsrrhldcumfpgwyb"
    vocabulary = ["".join(chance.choices(letters, k=chance.randint(2, 9))) for _ in range(20_000)]
    zipf = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))

    def words(length: int) -> str:
        return " ".join(chance.choices(vocabulary, cum_weights=zipf, k=length))

    def result() -> dict[str, Any]:
        url = f"https://{words(1)}.example/{words(4).replace(' ', '-')}"
        published = _MADE_UP_TIME - timedelta(days=chance.randrange(2000))
        return {
            "id": url,
            "url": url,
            "title": words(8).capitalize(),
            "author": words(2).title(),
            "publishedDate": f"{published:%FT%T}.000Z",
            "score": round(chance.random(), 4),
            "highlights": [f"{words(30).capitalize()}. It’s {words(30)}."],
        }

    for n in range(count):
        contents = {"highlights": True}
        yield {
            "provider": "exa",
            "operation": "search",
            "status": 200,
            "retrieved_at": f"{_MADE_UP_TIME + timedelta(seconds=n):%FT%TZ}",
            "request": {"query": words(6), "numResults": RESULTS_PER_CALL, "contents": contents},
            "response": {
                "requestId": f"made-up-{seed}-{n}",
                "results": [result() for _ in range(RESULTS_PER_CALL)],
                "costDollars": {"total": 0.007},
            },
        }
