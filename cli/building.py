"""From a command's declaration on `Store` to a click command."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext
from functools import partial
from itertools import groupby
from typing import Any

import click

from evidence_store.api.commands import Command, Parameter

from .progress import progress
from .session import Session, command, cores, judge_option, shared_options

Extension = Callable[..., object]
"""Takes the session, the method and the options. Its own click options replace the declared."""


def build(
    declared: Iterable[Command], extended: Mapping[str, Extension]
) -> Iterator[click.Command]:
    """Commands with one first word, such as `authority add` and `authority list`, are a group."""
    shown = (each for each in declared if each.examples)
    for word, run in groupby(shown, lambda each: each.name.split()[0]):
        made = [_command(each, extended.get(each.name)) for each in run]
        if len(made) == 1:
            yield made[0]
        else:
            about = "\n\n".join(each.get_short_help_str(80) for each in made)
            yield shared_options(click.Group(word, made, help=about))


def pairs(_: click.Context, __: click.Parameter, typed: tuple[str, ...]) -> dict[str, str]:
    found: dict[str, str] = {}
    for pair in typed:
        key, equals, value = pair.partition("=")
        if not equals or key in found:
            raise click.BadParameter(f"{pair!r}: give each key once, like key=value.")
        found[key] = value
    return found


def _command(declared: Command, extension: Extension | None) -> click.Command:
    def run(session: Session, **given: Any) -> None:
        from .results import finish

        with progress(declared.progress) if declared.progress else nullcontext() as show:
            method = partial(declared.method, session.store, **({"progress": show} if show else {}))
            result = extension(session, method, **given) if extension else method(**given)
        finish(session, result)

    status = f"\n\nThe exit status is {declared.exit_status}" if declared.exit_status else ""
    run.__doc__ = (inspect.getdoc(declared.method) or "") + status
    made = command(*declared.examples, name=declared.name.split()[-1])(
        judge_option(run) if declared.judged else run
    )
    # An extension takes a parameter over by naming it, with or without an option of its own.
    own = list(inspect.signature(extension).parameters) if extension else []
    made.params[:0] = [
        *reversed(getattr(extension, "__click_params__", ())),
        *(_parameter(each) for each in declared.parameters if each.name not in own),
    ]
    return made


def _parameter(given: Parameter) -> click.Parameter:
    option = given.option
    if given.positional and not option.flags:
        metavar = option.metavar and (
            option.metavar if given.required or given.several else f"[{option.metavar}]"
        )
        count = -1 if given.several else 1
        return click.Argument([given.name], required=given.required, nargs=count, metavar=metavar)
    flag = "--" + given.name.strip("_").replace("_", "-")
    settings: dict[str, Any] = {"help": option.help, "metavar": option.metavar}
    if given.kind is bool:
        flags = f"{flag}/--no-{flag[2:]}" if given.default else flag
        settings |= {"is_flag": True, "default": given.default}
    else:
        flags = flag
        kind = click.IntRange(*option.within) if option.within else given.kind
        settings |= {"type": kind, "multiple": given.several, "required": given.required}
    if given.kind is dict:
        settings |= {"type": str, "multiple": True, "callback": pairs}
    if option.choices:  # `Store` checks the value, so that --json can report a wrong one
        choice = click.Choice([each.value for each in option.choices])
        settings |= {"metavar": "|".join(choice.choices), "shell_complete": choice.shell_complete}
    if given.name == "jobs":  # a library starts no processes unasked, and a command does
        settings["default"] = cores
    elif given.default:
        settings |= {"default": given.default, "show_default": True}
    elif given.default == 0:
        settings["default"] = given.default
    return click.Option([*(option.flags or flags).split(), given.name], **settings)
