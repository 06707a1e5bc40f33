"""The figures that docs/reading.md gives, as floors."""

from benchmarks.dates import dated_pages, histories, ours, score
from evidence_store.models.dates import DateRole


def test_stated_dates_of_real_terms_are_found_and_no_effective_date_is_invented(data):
    pages = list(histories(data))
    effective = score(pages, DateRole.EFFECTIVE, ours)
    assert effective.right >= 0.95 * effective.stated > 0
    assert (effective.answered, effective.unlabelled) == (effective.right, 0)
    modified = score(pages, DateRole.MODIFIED, ours)
    assert modified.right >= 0.95 * modified.stated > 0


def test_most_real_articles_get_their_publication_date(data):
    pages = list(dated_pages(data))
    published = score(pages, DateRole.PUBLISHED, ours)
    assert published.answered >= 0.75 * published.stated > 0
    # The goal is 97%, but two of the labels are dates that their pages state nowhere.
    assert published.right >= 0.96 * published.answered
    assert [page.capture.url for page in pages if DateRole.EFFECTIVE in page.chosen] == []
