"""What a page of the site knows of the request that it answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime


@dataclass(frozen=True)
class Outcome:
    """What came of a form, for the page that the reviewer returns to."""

    message: str
    undo: str | None = None
    """The id of the record that it added."""
    caution: str | None = None
    """Why the record does less than the reviewer may expect."""
    refused: Mapping[str, str] = field(default_factory=dict)
    """The form's fields, if nothing was recorded."""


@dataclass(frozen=True)
class Visit:
    reviewer: str | None = None
    """None if the page only reads."""
    root: str = ""
    """What each of the site's links starts with."""
    token: str = ""
    here: str = "/"
    """The page's path under `root`, with its query."""
    outcome: Outcome | None = None
    at: datetime = field(default_factory=lambda: datetime.now(UTC))
    """The page shows all that was recorded by then."""

    def typed(self, form: str) -> Mapping[str, str]:
        """What the reviewer had entered in a form, if it was just refused."""
        refused = self.outcome.refused if self.outcome else {}
        return refused if refused.get("form") == form else {}
