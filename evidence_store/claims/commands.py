"""Commands for a reader to copy, with every argument quoted for a shell."""

import shlex
from collections.abc import Mapping


def command(*words: str, scope: Mapping[str, str] | None = None, **options: str | None) -> str:
    flags = [w for k, v in options.items() if v for w in ("--" + k.strip("_").replace("_", "-"), v)]
    scopes = [word for pair in (scope or {}).items() for word in ("--scope", "=".join(pair))]
    name, *arguments = words
    if any(argument.startswith("-") for argument in arguments):
        return shlex.join(["evidence-store", name, *flags, *scopes, "--", *arguments])
    return shlex.join(["evidence-store", *words, *flags, *scopes])
