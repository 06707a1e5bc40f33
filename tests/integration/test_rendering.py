"""Our text against Chromium's, on one real page in eight. `make bench` has them all."""

from itertools import islice

from benchmarks.rendering import UNSHOWN, WHOLE, html_captures, measure


def test_we_read_what_chromium_shows(data):
    figures = measure(islice(html_captures(data), 0, None, 8))["all"]
    assert figures[WHOLE].total > 2000
    assert figures[WHOLE].rate >= 0.98
    assert figures[UNSHOWN].rate <= 0.001
