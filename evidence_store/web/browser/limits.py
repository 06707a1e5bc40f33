"""What one rendered page may use. Past a limit, its capture fails."""

from evidence_store.web.errors import FetchError

WIDTH, HEIGHT = 1280, 800
MAX_REQUESTS = 2_000
MAX_LOADED_BYTES = 128 << 20
"""In both directions, over all of its connections."""
MAX_NODES = 300_000
MAX_MEMORY_BYTES = 2 << 30
MAX_SCROLLS = 10
"""Times that scrolling to the end may bring more."""
COPYING_SECONDS = 60
"""For copying a page that has loaded, on top of the caller's timeout."""
SCREENSHOT_HEIGHT = 8_000
"""A longer page's picture is cut off here. Its text is not."""


def exceeded(limit: int, unit: str) -> FetchError:
    return FetchError(f"The page is past the limit of {limit:,} {unit}.")
