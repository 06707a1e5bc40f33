"""How time and memory grow with each kind of input: `python -m benchmarks.growth [KIND...]`.

Every input is made up. Each size runs in a new process on a store of one page, after a tiny
input of the same kind has loaded the code.
"""

import json
import multiprocessing
import random
import resource
import shutil
import sys
import time
from collections.abc import Callable
from email.message import EmailMessage
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.common import scratch_store
from evidence_store import Store
from evidence_store.formats.url_lists import urls_in
from evidence_store.intake.worker_process import Worker
from tests.support.office import docx, paragraph, xlsx
from tests.support.pages import URL, ingest, page, warc
from tests.support.reading import lines, pdf

_SYLLABLES = ["ba", "den", "fi", "gor", "ha", "jun", "ke", "lom", "mi", "nar", "po", "rus", "ti"]
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Kind(NamedTuple):
    usual: int
    unit: str
    make: Callable[[int], str | bytes]
    use: Callable[[Store, Path], object]
    name: str = "input"


def sentence(number: int) -> str:
    pick = random.Random(number)
    words = ("".join(pick.choices(_SYLLABLES, k=3)) for _ in range(12))
    return f"The {' '.join(words)} takes {pick.randrange(2, 100)} days."


def sentences(count: int) -> list[str]:
    return [sentence(number) for number in range(count)]


def response(results: int, id: int = 0) -> dict[str, object]:
    text = " ".join(sentences(20))
    urls = (f"{URL}/{id}/{rank}" for rank in range(results))
    leads = [{"id": url, "url": url, "text": text} for url in urls]
    return {"requestId": f"made-up-{id}", "results": leads}


def event_stream(count: int) -> str:
    chunks = ({"id": "made-up", "choices": [{"delta": {"content": s}}]} for s in sentences(count))
    return "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"


def small_pages(count: int) -> list[tuple[str, str, str]]:
    made = (page(*map(sentence, range(n * 20, n * 20 + 20))) for n in range(count))
    return [(f"{URL}/{n}", "2026-01-10T12:00:00Z", html) for n, html in enumerate(made)]


def har(count: int) -> str:
    entries = [
        {
            "startedDateTime": when,
            "request": {"method": "GET", "url": url},
            "response": {"status": 200, "content": {"mimeType": "text/html", "text": html}},
        }
        for url, when, html in small_pages(count)
    ]
    return json.dumps({"log": {"entries": entries}})


def mhtml(count: int) -> bytes:
    message = EmailMessage()
    message.add_related(page(*sentences(count)), subtype="html", cte="quoted-printable")
    return message.as_bytes()


def table(count: int) -> str:
    rows = "".join(f"<tr><td>{sentence(n)}<td>{n % 30} kg<td>${n % 90}.50" for n in range(count))
    return page(f"<table><tr><th>Service<th>Weight<th>Price{rows}</table>")


def long_pdf(count: int) -> bytes:
    return pdf(*(lines(700, *map(sentence, range(n * 40, n * 40 + 40))) for n in range(count)))


def workbook(count: int) -> bytes:
    price = {"num_format": "$0.00"}
    rows = ([sentence(n), n % 30, (n % 90 + 0.5, price)] for n in range(count))
    return xlsx(["Service", "Weight", "Price"], *rows)


def repeated(outer: str, inner: str) -> Callable[[int], str]:
    return lambda count: outer.format("".join(inner.format(n, sentence(n)) for n in range(count)))


def two_versions(count: int) -> bytes:
    before = sentences(count)
    after = [s if n % 10 else s.replace("takes", "needs") for n, s in enumerate(before)]
    return warc((URL, "2026-01-10", page(*before)), (URL, "2026-02-10", page(*after)))


def csv(header: str, row: Callable[[int], str]) -> Callable[[int], str]:
    return lambda count: "\n".join([header, *map(row, range(count))])


def take_in(store: Store, path: Path, **options: str) -> None:
    taken = store.ingest(path, **options)
    assert not taken.failures and all(s.quality == "content" for s in taken.snapshots), taken


def save_page(store: Store, path: Path) -> None:
    take_in(store, path, url=URL, fetched_at="2026-01-10")


def locate(store: Store, path: Path) -> None:
    """One word differs, which is the slow case."""
    quote = path.read_text().replace("takes", "needs", 1)
    assert store.locate(quote, url=_CITED).status != "present"


_CITED = f"{URL}/cited"
KINDS = {
    "One response": Kind(100, "results", lambda n: json.dumps(response(n)), take_in),
    "JSON array": Kind(
        100, "responses", lambda n: json.dumps([response(5, i) for i in range(n)]), take_in
    ),
    "JSON Lines": Kind(100, "responses", csv("", lambda i: json.dumps(response(5, i))), take_in),
    "Event stream": Kind(2000, "events", event_stream, take_in),
    "WARC": Kind(40, "pages", lambda n: warc(*small_pages(n)), take_in),
    "HAR": Kind(40, "pages", har, take_in),
    "HTML prose": Kind(1000, "paragraphs", lambda n: page(*sentences(n)), save_page),
    "HTML table": Kind(1000, "rows", table, save_page),
    "MHTML": Kind(1000, "paragraphs", mhtml, save_page),
    "PDF": Kind(30, "pages", long_pdf, save_page),
    "DOCX": Kind(1000, "paragraphs", lambda n: docx(*map(paragraph, sentences(n))), save_page),
    "XLSX": Kind(1000, "rows", workbook, save_page),
    "Feed": Kind(
        200,
        "items",
        repeated(
            "<rss><channel>{}</channel></rss>",
            "<item><title>Part {}</title><description>{}</description></item>",
        ),
        save_page,
    ),
    "XML statute": Kind(
        1000,
        "sections",
        repeated("<act>{}</act>", "<section><num>§ {}</num><p>{}</p></section>"),
        save_page,
        "a.xml",
    ),
    "XML data": Kind(
        1000, "records", repeated("<a>{}</a>", '<b id="{}" note="{}"/>'), save_page, "a.xml"
    ),
    "Markdown": Kind(
        1000, "items", csv("# Terms", lambda i: f"- {sentence(i)}"), save_page, "a.md"
    ),
    "Plain text": Kind(1000, "sentences", lambda n: " ".join(sentences(n)), save_page),
    "JSON page": Kind(1000, "values", lambda n: json.dumps(sentences(n)), save_page),
    "Two versions": Kind(1000, "paragraphs", two_versions, take_in),
    "URL list": Kind(
        2000,
        "URLs",
        csv("name,url", lambda i: f"Vendor {i},{URL}/{i}"),
        lambda _, path: urls_in(path.read_bytes()),
    ),
    "Invoice": Kind(
        2000,
        "lines",
        csv("date,request id,amount", lambda i: f"2026-03-{i % 28 + 1:02},made-up-{i},0.005"),
        lambda store, path: store.costs(invoice=path, provider="exa"),
    ),
    "Answer": Kind(10, "sentences", csv("", lambda i: f"{sentence(i)} <{_CITED}>"), Store.check),
    "Claim list": Kind(
        10,
        "claims",
        csv("claim,url,quote", lambda i: f"{sentence(i)},{_CITED},{sentence(i)}"),
        Store.check,
    ),
    "Quote": Kind(10, "sentences", lambda n: " ".join(sentences(n)), locate),
}


def seconds_for(kind: Kind, seed: Path, path: Path) -> float:
    with TemporaryDirectory() as folder:
        store = Store(shutil.copytree(seed, Path(folder, "store")), actor="benchmark")
        start = time.process_time()
        kind.use(store, path)
        return time.process_time() - start


def measure(name: str, seed: Path, tiny: Path, path: Path) -> tuple[float, int]:
    """CPU seconds, and the process's peak memory in bytes. Short runs are noisy, so they repeat."""
    Worker.is_possible = staticmethod(lambda: False)  # so that reading counts, too
    seconds_for(KINDS[name], seed, tiny)
    runs = [seconds_for(KINDS[name], seed, path)]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _RSS_UNIT
    while len(runs) < 3 and sum(runs) < 4:
        runs.append(seconds_for(KINDS[name], seed, path))
    return min(runs), peak


def at_size(name: str, size: int, seed: Path) -> tuple[float, int]:
    kind = KINDS[name]
    with TemporaryDirectory() as first, TemporaryDirectory() as second:
        paths = Path(first, kind.name), Path(second, kind.name)
        for path, made in zip(paths, (kind.make(2), kind.make(size)), strict=True):
            path.write_bytes(made.encode() if isinstance(made, str) else made)
        # A process inherits its parent's peak, so the parent must be a small one.
        with multiprocessing.get_context("forkserver").Pool(1) as pool:
            return pool.apply(measure, (name, seed, *paths))


def main() -> None:
    print(f"{'From the usual size to ten times it':36}{'CPU seconds':>24}{'Peak MB':>22}")
    with scratch_store() as store:
        ingest(store, page(*sentences(200)), url=_CITED, fetched_at="2026-01-10")
        for name in sys.argv[1:] or KINDS:
            kind = KINDS[name]
            (t, m), (t10, m10) = (at_size(name, n * kind.usual, store.path) for n in (1, 10))
            row = f"{name}, {kind.usual:,} {kind.unit}"
            seconds = f"{t:.2f} to {t10:.2f}, {t10 / t:4.1f}x"
            memory = f"{m / 1e6:.0f} to {m10 / 1e6:.0f}, {m10 / m:.1f}x"
            print(f"{row:36}{seconds:>24}{memory:>22}", flush=True)


if __name__ == "__main__":
    main()
