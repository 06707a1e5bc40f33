"""The `evidence-store` command. Most of its subcommands are made from the methods of `Store`."""

import atexit
import gc
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from glob import glob
from itertools import pairwise
from typing import Any

import click

from evidence_store.api import PARTS
from evidence_store.api.commands import commands_of

from . import special
from .building import build
from .demo import demo
from .hook import hook, never_blocking
from .mcp.command import mcp
from .session import shared_options

_OBJECTS_PER_COLLECTION = 50_000


def _tasks() -> Iterator[tuple[str, list[click.Command]]]:
    yield "Start here", [demo]
    for part in PARTS:
        yield part.task, [*build(commands_of(part), special.EXTENDED), *special.OWN.get(part, ())]
    yield "Serve agents", [mcp, hook]


TASKS = dict(_tasks())
"""For each heading of --help, its commands."""


class _Root(click.Group):
    def main(self, args: Sequence[str] | None = None, *more: Any, **options: Any) -> Any:
        if args is None:  # the process is ours, and looking for cycles takes a tenth of its time
            gc.set_threshold(_OBJECTS_PER_COLLECTION)
            atexit.register(gc.freeze)
        if args is None and sys.platform == "win32":
            # Its shells leave patterns to the program. Click would also expand ~, $ and %, and so
            # change the words of a claim or a quote.
            args = [each for word in sys.argv[1:] for each in glob(word) or [word]]  # noqa: PTH207
        return super().main(args, *more, **options)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # An option's value may be a command's name. So may `hook` itself, after `--store $UNSET`.
        valued = {
            name
            for option in self.params
            if isinstance(option, click.Option) and not option.is_flag
            for name in option.opts
        }
        named = (
            word
            for before, word in pairwise(["", *args])
            if word == hook.name or (word in self.commands and before not in valued)
        )
        ctx.meta["has_hook"] = next(named, None) == hook.name
        with never_blocking() if ctx.meta["has_hook"] else nullcontext():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        """`--store $UNSET hook` leaves no command, and must not block either."""
        try:
            return super().invoke(ctx)
        except click.UsageError:
            is_hook = ctx.meta["has_hook"] and not ctx.invoked_subcommand
            with never_blocking() if is_hook else nullcontext():
                raise

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for task, commands in TASKS.items():
            with formatter.section(task):
                rows = [(f"{c.name:<10}", c.get_short_help_str(80)) for c in commands]
                formatter.write_dl(rows)


@click.group(
    cls=_Root,
    commands=[command for commands in TASKS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="evidence-store", prog_name="evidence-store")
@shared_options
def main() -> None:
    """Record what sources said, and ask which source, version and date govern a claim.

    Exit status: 0 done, 1 a check came out negative, 2 bad input, 3 store or network trouble.
    """
