"""`hook`: Claude Code's events on standard input.

Claude Code reads exit status 2 as "block", and would loop on a mistake in our settings. So this
command never exits with 2, and blocks only through its JSON reply.
"""

import json
import logging
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fnmatch import fnmatchcase
from typing import Any

import click

from evidence_store.errors import EvidenceError, InputError

from .session import ExitStatus, Session, judge_option, shared_options
from .terminal import complain

_WEB_TOOLS = ("WebSearch", "WebFetch")
_ONLY_MENTIONS = "The answer was not checked: its links seem to be addresses of work, not sources."


@contextmanager
def never_blocking() -> Iterator[None]:
    """Click's own status for a wrong option is 2."""
    try:
        yield
    except click.UsageError as error:
        vars(error)["exit_code"] = ExitStatus.TROUBLE
        raise


class _Hook(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with never_blocking():
            return super().parse_args(ctx, args)


@shared_options
@click.command(cls=_Hook, epilog="\b\nExample:\n  evidence-store hook --judge local < event.json")
@click.option("--tool", "tools", metavar="NAME", multiple=True, help="Also record this tool.")
@click.option("--linked-only", is_flag=True, help="Ignore an answer that links no source.")
@click.option("--allow-private", is_flag=True, help="Allow private and loopback addresses.")
@click.option("--allow-uncited", is_flag=True, help="Pass uncited sentences with no new value.")
@click.option("--save", is_flag=True, help="Record each answer and its verdicts.")
@click.option("--max-age", metavar="30d", help="Verify only by what was seen within this period.")
@click.option("--min-authority", metavar="TIER", help="Verify only by this tier or higher.")
@click.option(
    "--min-assurance",
    metavar="LEVEL",
    default="judged",
    show_default=True,
    help="Verify only by this level or higher.",
)
@judge_option
def hook(tools: tuple[str, ...], linked_only: bool, **options: Any) -> None:
    """Record Claude Code's searches, and check its answers.

    It reads one PostToolUse or Stop event from standard input, and ignores all others. A failing
    answer is sent back once. The exit status is 3 for bad input, and never 2, which would block.
    """
    session = click.get_current_context().ensure_object(Session)
    try:
        event = _event(sys.stdin.buffer.read())
        reply = _reply(session, event, (*_WEB_TOOLS, *tools), linked_only, options)
    except (EvidenceError, OSError) as error:
        complain(f"Error: {error} Nothing was recorded or checked.")
        sys.exit(ExitStatus.TROUBLE)
    if reply:
        click.echo(json.dumps(reply))


def _event(data: bytes) -> dict[str, Any]:
    try:
        event = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"Standard input is not one JSON document: {error}.") from None
    if not isinstance(event, dict) or not isinstance(event.get("hook_event_name"), str):
        raise InputError("Standard input has no hook_event_name, so it is no event of Claude Code.")
    return event


def _reply(
    session: Session,
    event: Mapping[str, Any],
    tools: tuple[str, ...],
    linked_only: bool,
    options: Mapping[str, Any],
) -> dict[str, str]:
    name, answer = str(event.get("tool_name")), event.get("last_assistant_message")
    is_result = event["hook_event_name"] == "PostToolUse" and any(
        fnmatchcase(name.lower(), pattern.lower()) for pattern in tools
    )
    is_answer = event["hook_event_name"] == "Stop"
    if is_answer and linked_only and isinstance(answer, str):
        cited, mentioned = _links(answer, options["allow_private"])
        if not cited and event.get("stop_hook_active"):
            return _told("The answer was not checked: it was sent back, and now links no source.")
        if not cited:
            return _told(_ONLY_MENTIONS if mentioned else None)
    if not (is_result or is_answer):
        return {}
    if is_answer and not isinstance(answer, str):
        return _told("The answer was not checked: Claude Code did not send its text.")
    if is_result and "tool_response" not in event:
        raise InputError("The PostToolUse event has no tool_response.")

    # Only now, so that an ignored event does not load DuckDB.
    from evidence_store.guardrails import Guard, Status, ToolResult

    # The reply has any trouble, so the log need not repeat it.
    logging.getLogger("evidence_store.guardrails").addHandler(logging.NullHandler())
    # Each event is a new process, and this flag is all that tells a second try from a first.
    retries = int(event.get("stop_hook_active") is False)
    guard = Guard(session.store, retries=retries, tools=tools, **options)
    if is_result:
        sent, id = event.get("tool_input"), event.get("tool_use_id")
        result = ToolResult(name, sent, event["tool_response"], id)
        return _told(guard.record([result]))
    review = guard.review(answer)
    if review.feedback:
        return {"decision": "block", "reason": review.feedback}
    if review.status is Status.FAILED:
        points = [f"- {fix.sentence or fix.url or fix.problem}" for fix in review.fixes]
        points += [review.trouble] if review.trouble else []
        return _told("\n".join(["The answer FAILED its check. These are not backed:", *points]))
    if review.status is Status.NO_CLAIMS and not retries:
        return _told("The answer has no claim to check.")
    return _told("The answer passed its check." if review.passed else review.trouble)


def _links(answer: str, allow_private: bool) -> tuple[bool, bool]:
    """Whether it cites a page, and whether it names a public one in any way."""
    if "://" not in answer:
        return False, False
    from evidence_store.answers.mentions import links_in

    try:
        cited, mentioned = links_in(answer, allow_private=allow_private)
    except InputError:  # the guard will say what is wrong with it
        return True, True
    return bool(cited), bool(mentioned)


def _told(message: str | None) -> dict[str, str]:
    """Claude Code shows it to the user."""
    return {"systemMessage": f"evidence-store: {message}"} if message else {}
