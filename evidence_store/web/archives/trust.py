"""Which archives may speak for other sites' URLs and for the past. Any server can claim to."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass

from evidence_store.errors import InputError
from evidence_store.models.mementos import Replay, is_under
from evidence_store.models.urls import parse_url, with_scheme

WAYBACK = "https://web.archive.org/web/"
VARIABLE = "EVIDENCE_ARCHIVES"


def base_of(typed: str) -> str:
    """An archive's address, as it stands before the time in its captures' addresses."""
    url = parse_url(with_scheme(typed))
    if url.username or url.password or url.search or Replay.of(url.href):
        raise InputError(f"Name an archive by the start of its addresses alone, like {WAYBACK}.")
    base = f"{url.origin}{url.pathname.rstrip('/*')}/"
    return WAYBACK if is_under(WAYBACK, base) or is_under(base, WAYBACK) else base


@dataclass(frozen=True)
class Trusted:
    bases: tuple[str, ...]

    @classmethod
    def of(cls, named: Iterable[str] = ()) -> "Trusted":
        """The Wayback Machine, and those that the caller names or has in the environment."""
        try:
            listed = [
                base_of(each) for each in re.findall(r"[^\s,]+", os.environ.get(VARIABLE, ""))
            ]
        except InputError as error:
            raise InputError(f"${VARIABLE}: {error}") from None
        return cls((*map(base_of, named), *listed, WAYBACK))

    def base_for(self, url: str) -> str | None:
        return next((base for base in self.bases if is_under(url, base)), None)

    def replay(self, url: str) -> Replay | None:
        """The parts of an address, if it is that of a capture at one of these archives."""
        if (replay := Replay.of(url)) and (base := self.base_for(replay.base)):
            scheme, rest = base.partition("://")[0], replay.base.partition("://")[2]
            return replay._replace(base=f"{scheme}://{rest}")
        return None
