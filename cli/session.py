"""What every command shares: its store, its output and its exit status."""

import os
import sys
from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, Concatenate, NoReturn, TypeVar

import click

from evidence_store.errors import EvidenceError, InputError, QuoteRefusedError, StoreError

from .terminal import Line, complain, print_json, print_lines

if TYPE_CHECKING:
    from evidence_store import Store

Function = TypeVar("Function", bound=Callable[..., Any])


class ExitStatus(IntEnum):
    DONE = 0
    NEGATIVE = 1
    BAD_INPUT = 2
    TROUBLE = 3

    @classmethod
    def of_check(cls, passed: bool) -> "ExitStatus":
        return cls.DONE if passed else cls.NEGATIVE


class Session:
    def __init__(self) -> None:
        self.folder: str | None = None
        self.actor: str | None = None
        self.judge: str | None = None
        self.json = False
        self.status = ExitStatus.DONE
        """What went wrong, where the result alone does not say."""

    @cached_property
    def store(self) -> "Store":
        from evidence_store import Store

        return Store(self.folder, actor=self.actor, judge=self.judge)

    def finish(
        self, result: object, lines: Iterable[Line], status: ExitStatus = ExitStatus.DONE
    ) -> NoReturn:
        """Print the result, as JSON or for a person, and exit."""
        if self.json:
            print_json(result)
        else:
            print_lines(lines)
        sys.exit(status)

    def refuse(self, refusal: QuoteRefusedError) -> NoReturn:
        from .printing.passages import alternatives

        if self.json:
            error = {"kind": type(refusal).__name__, "message": str(refusal)}
            print_json({"error": error, "counts": False, **vars(refusal.location)})
        complain(f"Refused: {refusal}")
        print_lines(alternatives(refusal.location, nearest=False), err=True)
        sys.exit(ExitStatus.NEGATIVE)

    def fail(self, error: EvidenceError) -> NoReturn:
        if self.json:
            print_json({"error": {"kind": type(error).__name__, "message": str(error)}})
        complain(f"Error: {error}")
        sys.exit(ExitStatus.TROUBLE if isinstance(error, StoreError) else ExitStatus.BAD_INPUT)


def shared_options(function: Function) -> Function:
    """They may stand before the command's name or after it."""
    for option in (
        _shared("--json", "json", is_flag=True, help="Print one JSON document."),
        _shared(
            "--actor", "actor", metavar="NAME", help="Default: $EVIDENCE_ACTOR, or your login."
        ),
        _shared(
            "--store", "folder", metavar="DIR", help="Default: $EVIDENCE_STORE, or ./.evidence."
        ),
    ):
        function = option(function)
    return function


def judge_option(function: Function) -> Function:
    help = "local, openai:MODEL or anthropic:MODEL. Default: $EVIDENCE_JUDGE, or rules."
    return _shared("--judge", "judge", metavar="NAME", help=help)(function)


def command(
    *examples: str, name: str | None = None
) -> Callable[[Callable[Concatenate[Session, ...], None]], click.Command]:
    """A click command that is handed its `Session`, and whose errors become messages."""

    def decorate(function: Callable[Concatenate[Session, ...], None]) -> click.Command:
        @wraps(function)
        def run(**options: object) -> None:
            session = click.get_current_context().ensure_object(Session)
            try:
                function(session, **options)
            except QuoteRefusedError as refusal:
                session.refuse(refusal)
            except EvidenceError as error:
                session.fail(error)
            except BrokenPipeError:
                raise  # click ends quietly
            except OSError as error:
                about = f"{error.filename}: " if error.filename else ""
                session.fail(InputError(f"{about}{error.strerror or error}. Check the path."))

        epilog = "\b\nExample:\n" + "\n".join(f"  evidence-store {line}" for line in examples)
        return shared_options(click.command(name, epilog=epilog)(run))

    return decorate


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, 61)  # Windows refuses a larger pool of processes


def _shared(flag: str, attribute: str, **settings: Any) -> Callable[[Function], Function]:
    def keep(context: click.Context, _: click.Parameter, value: object) -> None:
        if value:
            setattr(context.ensure_object(Session), attribute, value)

    return click.option(flag, expose_value=False, callback=keep, **settings)
