"""A next step as a command that can be pasted into a shell, and the same as a tool's call."""

import re
import shlex
from collections.abc import Mapping
from datetime import datetime

from evidence_store.models.fixes import Step
from evidence_store.models.mementos import Replay, is_under
from evidence_store.times import rfc3339
from evidence_store.web.archives.trust import WAYBACK

_COMMAND = re.compile(r"(?:^|(?<=[:.] ))evidence-store (?=[a-z])")
_FLAG = re.compile(r"(?<![\w/=-])`?--([a-z]+(?:-[a-z]+)*)`?")
_SWITCHES = {"absent", "contradicts", "render"}
_FIRST_ARGUMENT = {"authority": "prefix", "cite": "claim", "govern": "claim", "signoff": "id"}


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


def as_step(advice: str) -> tuple[str, Step | None]:
    """The words of some advice, and the `command` that it ends with.

    Give it only the store's own words: a page could hold what looks like a command.
    """
    if not (found := _COMMAND.search(advice)):
        return advice, None
    prose = advice[: found.start()].rstrip(": ")
    try:
        tool, *rest = shlex.split(advice[found.end() :])
    except ValueError:
        return advice, None
    words = iter(rest)
    plain: list[str] = []
    arguments: dict[str, object] = {}
    scope: dict[str, str] = {}
    for word in words:
        if word == "--":
            plain += words
        elif word == "--scope":
            key, _, scope[key] = next(words, "").partition("=")
            arguments["scope"] = scope
        elif word.startswith("--"):
            name = _argument(word[2:])
            value = name in _SWITCHES or next(words, True)
            arguments[name] = int(value) if name == "occurrence" else value
        else:
            plain.append(word)
    first: dict[str, object] = {}
    if tool in ("fetch", "backfill"):
        first = {"urls": plain}
    elif plain:
        first = {_FIRST_ARGUMENT.get(tool, "target"): plain[-1]}
    return prose + "." * (prose[-1:] not in "."), Step(tool=tool, arguments=first | arguments)


def without_flags(advice: str) -> tuple[str, list[str]]:
    """With `as_of` for --as-of, and the names that it so mentions."""
    names = [_argument(flag) for flag in _FLAG.findall(advice)]
    return _FLAG.sub(lambda flag: f"`{_argument(flag[1])}`", advice), names


def _argument(flag: str) -> str:
    return "from_" if flag == "from" else flag.replace("-", "_")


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
