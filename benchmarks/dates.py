"""How many stated dates are found, beside stock trafilatura and htmldate.

EVIDENCE_TEST_DATA=/path/to/data python -m benchmarks.dates
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.common import captures, data_folder, saved_pages
from evidence_store.models.captures import Capture
from evidence_store.models.dates import DateCandidate, DateRole, Precision
from evidence_store.reading import read


@dataclass(frozen=True)
class Page:
    capture: Capture
    labelled: dict[DateRole, str | None]
    chosen: dict[DateRole, DateCandidate]


@dataclass(frozen=True)
class Score:
    stated: int
    """Pages with a labelled date."""
    answered: int
    """Of those, how many were given a date."""
    right: int
    unlabelled: int
    """Dates given for pages that have no labelled date."""


Finder = Callable[[Page, DateRole], str | None]


def histories(data: Path) -> Iterator[Page]:
    for label, capture in captures(data):
        if label["kind"] == "content":
            effective, modified = label["effective_date"], label["last_updated_date"]
            yield _page(capture, {DateRole.EFFECTIVE: effective, DateRole.MODIFIED: modified})


def dated_pages(data: Path) -> Iterator[Page]:
    for label, capture in saved_pages(data):
        if label["published"]:
            yield _page(capture, {DateRole.PUBLISHED: label["published"]})


def score(pages: Iterable[Page], role: DateRole, finder: Finder) -> Score:
    pairs = [(page.labelled[role], finder(page, role)) for page in pages]
    stated = [(label, found) for label, found in pairs if label]
    return Score(
        stated=len(stated),
        answered=sum(found is not None for _, found in stated),
        right=sum(found == label for label, found in stated),
        unlabelled=sum(found is not None for label, found in pairs if not label),
    )


def ours(page: Page, role: DateRole) -> str | None:
    """The day as the page wrote it, which is what the labels give. An instant is kept in UTC."""
    date = page.chosen.get(role)
    if date is None or date.precision is not Precision.INSTANT:
        return date.value if date else None
    return date.raw[:10]


def ours_in_utc(page: Page, role: DateRole) -> str | None:
    date = page.chosen.get(role)
    return date.value[:10] if date and date.value else None


def stock_trafilatura(page: Page, role: DateRole) -> str | None:
    import trafilatura

    tree = trafilatura.load_html(page.capture.body or b"")
    return None if tree is None else trafilatura.extract_metadata(tree, page.capture.url).date


def stock_htmldate(page: Page, role: DateRole) -> str | None:
    import htmldate

    body = page.capture.body or b""
    original = role is DateRole.PUBLISHED
    try:
        return htmldate.find_date(body, original_date=original, url=page.capture.url)
    except (ValueError, TypeError):  # It refuses what is not HTML.
        return None


FINDERS: dict[str, Finder] = {
    "evidence-store": ours,
    "evidence-store, UTC day": ours_in_utc,
    "trafilatura": stock_trafilatura,
    "htmldate": stock_htmldate,
}


def _page(capture: Capture, labelled: dict[DateRole, str | None]) -> Page:
    return Page(capture, labelled, {date.role: date for date in read(capture).dates if date.chosen})


def main() -> None:
    data = data_folder()
    terms, articles = list(histories(data)), list(dated_pages(data))
    for name, pages, role in [
        ("histories", terms, DateRole.EFFECTIVE),
        ("histories", terms, DateRole.MODIFIED),
        ("pages", articles, DateRole.PUBLISHED),
    ]:
        print(f"\n{name}/, {role}: {len(pages)} pages")
        print(f"{'':24}{'stated':>8}{'answered':>10}{'right':>7}{'given, not stated':>19}")
        for tool, finder in FINDERS.items():
            s = score(pages, role, finder)
            print(f"{tool:24}{s.stated:8}{s.answered:10}{s.right:7}{s.unlabelled:19}")


if __name__ == "__main__":
    main()
