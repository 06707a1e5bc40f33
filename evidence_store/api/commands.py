"""Declaring a command once.

A method of `Store` with `@command` is also a shell command and, with `tool=`, an MCP tool. Its
docstring is the help, and its parameters are the options.
"""

import inspect
from collections import abc
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, TypeVar, get_args, get_origin

from evidence_store.models.claims import Assurance, Tier

Method = TypeVar("Method", bound=Callable[..., Any])


@dataclass(frozen=True)
class Option:
    help: str = ""
    metavar: str | None = None
    flags: str = ""
    """On the command line, if not the parameter's own name."""
    choices: type[StrEnum] | None = None
    within: tuple[int, int | None] | None = None
    for_agents: bool = True
    """False for what only the operator may choose. No path is ever offered to an agent."""


@dataclass(frozen=True)
class Tool:
    writes: bool = False
    network: bool = False
    destroys: bool = False
    needs_allow: bool = False
    """It is offered only with `mcp --allow NAME`."""


READS, APPENDS, FETCHES = Tool(), Tool(writes=True), Tool(writes=True, network=True)

_USUAL = {
    "account": Option("A label for the account, never its key.", "LABEL", for_agents=False),
    "allow_private": Option("Allow private and loopback addresses.", for_agents=False),
    "archive": Option(
        "Trust this web archive, as the Wayback Machine is.", "BASE", for_agents=False
    ),
    "as_of": Option("The date asked about. A bare date is the end of that day, UTC.", "T"),
    "claim": Option("In words, or the id of a claim or a citation.", "CLAIM_OR_ID"),
    "from_": Option("From when.", "T"),
    "heading": Option("For a repeated quote: its heading.", "TEXT"),
    "ignore_robots": Option("Fetch what robots.txt disallows.", for_agents=False),
    "in_force": Option("Use the version in force at that date, not the last copy seen."),
    "jobs": Option("Processes to read pages with.", "N", within=(1, None)),
    "known_at": Option("Hide all that was recorded later.", "T"),
    "max_age": Option("Verify only by what was seen within this period.", "30d"),
    "min_assurance": Option("Verify only by this level or higher.", choices=Assurance),
    "min_authority": Option("Verify only by this tier or higher.", choices=Tier),
    "occurrence": Option("For a repeated quote: which one, from 1.", "N"),
    "prefix": Option("For a repeated quote: the words before.", "TEXT"),
    "provider": Option("Only this provider's.", "P"),
    "proxy": Option(
        "Go through this HTTP proxy. Default: $EVIDENCE_PROXY.", "URL", for_agents=False
    ),
    "reason": Option("Why. It stays in the record.", "R"),
    "require_review": Option("Verify only what is signed off."),
    "scope": Option("What the claim is said of, such as operation=PutObject.", "K=V"),
    "suffix": Option("For a repeated quote: the words after.", "TEXT"),
    "target": Option(
        "A URL, or a snapshot's, call's, claim's, citation's or answer's id.", "ID_OR_URL"
    ),
    "timeout": Option("Seconds for each URL.", for_agents=False),
    "url": Option("The source.", "URL"),
}
"""What a parameter means, unless its command says otherwise."""


@dataclass(frozen=True)
class Parameter:
    name: str
    option: Option
    kind: type
    """bool, int, float, str, or dict for pairs of texts."""
    several: bool
    positional: bool
    required: bool
    default: object
    for_agents: bool


@dataclass(frozen=True)
class Command:
    method: Callable[..., Any]
    name: str
    examples: tuple[str, ...]
    """One without any is not on the command line."""
    options: Mapping[str, Option] = field(default_factory=dict)
    tool: Tool | None = None
    judged: bool = False
    """Whether it uses the store's judge."""
    progress: str | None = None
    """The verb of its progress line."""
    exit_status: str | None = None

    @property
    def parameters(self) -> Iterator[Parameter]:
        for name, given in inspect.signature(self.method).parameters.items():
            if name not in ("self", "progress"):
                yield self._parameter(given)

    def _parameter(self, given: inspect.Parameter) -> Parameter:
        option = self.options.get(given.name) or _USUAL.get(given.name) or Option()
        kinds = set(_kinds(given.annotation))
        plain = next((k for k in (str, bool, int, float) if k in kinds), str)
        several = not kinds.isdisjoint((abc.Iterable, abc.Sequence, list))
        required = given.default is given.empty
        return Parameter(
            given.name,
            option,
            kind=dict if abc.Mapping in kinds and not several else plain,
            several=several,
            positional=given.kind is not given.KEYWORD_ONLY,
            required=required,
            default=None if required else given.default,
            for_agents=option.for_agents and not any(hasattr(k, "__fspath__") for k in kinds),
        )


def _kinds(annotation: object) -> Iterator[object]:
    """`Iterable[int] | None` gives `Iterable`, `int` and `NoneType`, and the union's own type."""
    yield (origin := get_origin(annotation)) or annotation
    for inner in () if origin is abc.Mapping else get_args(annotation):
        yield from _kinds(inner)


def command(*examples: str, name: str | None = None, **more: Any) -> Callable[[Method], Method]:
    """`more` has the other fields of `Command`."""

    def declare(method: Method) -> Method:
        vars(method)["command"] = Command(method, name or method.__name__, examples, **more)
        return method

    return declare


def commands_of(part: type) -> list[Command]:
    """Those that a part of `Store` declares, in their order."""
    return [each.command for each in vars(part).values() if hasattr(each, "command")]
