"""The usual script: pages from WARCs, through trafilatura with metadata, into SQLite.

Usage: extract_pages.py DATABASE PROCESSES WARC...
"""

import sqlite3
import sys
from collections.abc import Iterator
from multiprocessing import Pool
from pathlib import Path

import trafilatura
from warcio.archiveiterator import ArchiveIterator

Page = tuple[str, str, bytes]


def pages(paths: list[str]) -> Iterator[Page]:
    for path in paths:
        with Path(path).open("rb") as stream:
            for record in ArchiveIterator(stream):
                if record.rec_type == "response":
                    head, body = record.rec_headers, record.content_stream().read()
                    yield head["WARC-Target-URI"], head["WARC-Date"], body


def row(page: Page) -> tuple[object, ...]:
    url, _, body = page
    return *page, trafilatura.extract(body, url=url, with_metadata=True, output_format="json")


def store(path: str, rows: Iterator[tuple[object, ...]]) -> None:
    with sqlite3.connect(path) as database:
        database.execute("CREATE TABLE pages (url, fetched_at, body, extracted)")
        database.executemany("INSERT INTO pages VALUES (?, ?, ?, ?)", rows)


if __name__ == "__main__":
    path, processes, *warcs = sys.argv[1:]
    if processes == "1":
        store(path, map(row, pages(warcs)))
    else:
        with Pool(int(processes)) as pool:
            store(path, pool.imap(row, pages(warcs)))
