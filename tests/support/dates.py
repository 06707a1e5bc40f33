"""A made-up page to set dates in."""

from datetime import UTC, datetime

from evidence_store.models.captures import Capture, Via
from evidence_store.reading import read

URL = "https://shop.example/page"
FETCHED = datetime(2026, 6, 1, tzinfo=UTC)
DAY = "2025-03-05"
PROSE = "".join(
    f"<p>Clause {n} explains, at some length and in plain words, how orders of garden furniture "
    "are placed, paid for, delivered and sent back, and who bears the cost of each step.</p>"
    for n in range(8)
)


def candidates(top="", end="", *, head="", title="Terms of Service", lang="en", url=URL):
    html = (
        f'<html lang="{lang}"><head><meta charset="utf-8"><title>{title}</title>{head}</head>'
        f"<body><main><h1>{title}</h1>{top}{PROSE}{end}</main></body></html>"
    )
    return read(Capture(url=url, via=Via.FILE, fetched_at=FETCHED, body=html.encode())).dates


def chosen(*args, **options):
    return {str(date.role): date.value for date in candidates(*args, **options) if date.chosen}


def json_ld(source):
    return f'<script type="application/ld+json">{source}</script>'
