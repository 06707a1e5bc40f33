"""A file that the site offers, and its name."""

import re
from datetime import datetime

_LONGEST = 60


class Download(str):
    name: str
    """Of letters, digits and dashes, and its ending."""

    @classmethod
    def of(
        cls, content: str, about: str, day: datetime, ending: str, *, failed: bool
    ) -> "Download":
        """`failed` is whether the store failed its check, which a CSV has no other way to say."""
        words = "-".join(re.findall(r"[^\W_]+", re.sub(r"\bhttps?://", "", about.lower())))
        made = cls(content)
        made.name = (
            f"{'FAILED-CHECK-' * failed}{words[:_LONGEST].rstrip('-')}-{day.date()}.{ending}"
        )
        return made
