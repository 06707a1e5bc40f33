"""Marks that stand in a text for what a reader sees and we cannot read, such as an icon.

A sentence with a mark never verifies on its own, and a changed mark is a change.
"""

import re
from hashlib import sha256
from typing import Literal

Unread = Literal["icon", "picture", "formula", "cell", "characters"]

MARK = re.compile(r"⟦[a-z]+ [0-9a-f]{8}⟧")


def mark(what: Unread, appearance: str | bytes) -> str:
    """Equal for things that look the same, as far as `appearance` tells."""
    content = appearance.encode(errors="replace") if isinstance(appearance, str) else appearance
    return f"⟦{what} {sha256(content).hexdigest()[:8]}⟧"
