"""A next step as a command that can be pasted into a shell."""

import shlex
from collections.abc import Mapping
from datetime import datetime

from evidence_store.models.mementos import Replay, is_under
from evidence_store.times import rfc3339
from evidence_store.web.archives.trust import WAYBACK


def command(
    *words: str, scope: Mapping[str, str] | None = None, **options: str | bool | None
) -> str:
    flags = []
    for option, value in options.items():
        flag = "--" + option.strip("_").replace("_", "-")
        flags += [flag, value] if value and isinstance(value, str) else [flag] * bool(value)
    scopes = [word for pair in (scope or {}).items() for word in ("--scope", "=".join(pair))]
    name, *arguments = words
    if any(argument.startswith("-") for argument in arguments):
        return shlex.join(["evidence-store", name, *flags, *scopes, "--", *arguments])
    return shlex.join(["evidence-store", *words, *flags, *scopes])


def backfill_before(url: str, first_seen: datetime, memento_url: str | None = None) -> str:
    """Thinned, since nothing says how long the history is."""
    to = rfc3339(first_seen.replace(microsecond=0))
    return command("backfill", url, archive=_archive(memento_url), to=to, every="30d")


def backfill_between(url: str, start: datetime, end: datetime, memento_url: str | None) -> str:
    start, end = (time.replace(microsecond=0) for time in (start, end))
    archive = _archive(memento_url)
    return command("backfill", url, archive=archive, from_=rfc3339(start), to=rfc3339(end))


def _archive(memento_url: str | None) -> str | None:
    """The one that a neighbouring copy came from, unless that is the default."""
    replay = Replay.of(memento_url or "")
    return replay.base if replay and not is_under(replay.base, WAYBACK) else None
