"""Seeded samples of the labelled claims, in a part for choosing thresholds and a part held out."""

import random
import zlib
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.claims import as_pages
from benchmarks.common import Label, captures, lines
from evidence_store.models.captures import Capture, Via

TUNING, HELD_OUT = "tuning", "held-out"
SAMPLES = {
    "natural": {"supported": 101, "refuted": 68, "not_supported": 33},
    "contractnli": {"supported": 170, "refuted": 95},
    "vitaminc": {"supported": 260, "refuted": 200, "not_supported": 60},
    "wice": {"supported": 40, "partial": 40},
    "expertqa": {"supported": 50, "partial": 15, "not_supported": 35},
}
"""The most claims of each label in one part."""

_RFC = "https://httpwg.org/specs/rfc7231.html"
_RFC_FETCHED_AT = datetime(2026, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Case:
    claim: str
    label: str
    url: str
    as_of: datetime | None
    quotes: tuple[str, ...]


@dataclass(frozen=True)
class Sample:
    cases: list[Case]
    captures: dict[str, Capture]


def sample(data: Path, name: str, part: str) -> Sample:
    folder = data / "claims" / name
    claims = [claim for claim in lines(folder / "claims.jsonl") if _part(claim) == part]
    random.Random(0).shuffle(claims)
    room = dict(SAMPLES[name])
    chosen = []
    for claim in claims:
        if room.get(claim["label"]):
            room[claim["label"]] -= 1
            chosen.append(claim)
    return _natural(data, chosen) if name == "natural" else _with_documents(folder, chosen)


def _part(claim: Label) -> str:
    """The claims about one edit, or else about one document, stay together."""
    group = claim.get("case_id") or claim.get("doc_id") or claim["id"]
    return HELD_OUT if zlib.crc32(group.encode()) % 2 else TUNING


def _natural(data: Path, claims: list[Label]) -> Sample:
    cases = [
        Case(c["claim"], c["label"], c["url"], _time(c["captured_at"]), tuple(c["quotes"]))
        for c in claims
    ]
    wanted = {(case.url, case.as_of) for case in cases}
    pages = {c.url: c for _, c in captures(data) if (c.url, c.fetched_at) in wanted}
    body = (data / "conformance/rfc/rfc7231.html").read_bytes()
    pages[_RFC] = Capture(url=_RFC, via=Via.FILE, fetched_at=_RFC_FETCHED_AT, body=body)
    return Sample(cases, pages)


def _with_documents(folder: Path, claims: list[Label]) -> Sample:
    """A claim without gold evidence quotes its whole document, which is then a short passage."""
    documents = {document["id"]: document for document in lines(folder / "documents.jsonl")}
    cases, pages = [], {}
    for claim in claims:
        document = documents[claim["doc_id"]]
        [page] = as_pages([document])
        pages[page.url] = page
        quotes = tuple(claim["evidence"] or [document["text"]])
        cases.append(Case(claim["claim"], claim["label"], page.url, None, quotes))
    return Sample(cases, pages)


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
