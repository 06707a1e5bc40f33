"""The attributes by which a rendered page's HTML says what the browser showed.

Any page can write them, so none of them may make text visible to the reader.
"""

from enum import StrEnum

PREFIX = "data-evidence-"
RENDERED = f"{PREFIX}rendered"
"""On the root. The words that style sheets add are written out already."""
SHOWN = f"{PREFIX}shown"
"""Only a hook for a CSS rule in the same file."""
UNSEEN = f"{PREFIX}unseen"


class Unseen(StrEnum):
    HIDDEN = "hidden"
    """By `display` or `visibility`."""
    FAINT = "faint"
    """Too pale or small to read, cut off, covered, or off the page."""
