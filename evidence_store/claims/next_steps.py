"""A next step as a command that can be pasted into a shell."""

import shlex
from collections.abc import Mapping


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
