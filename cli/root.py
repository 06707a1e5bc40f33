"""The `evidence-store` command, and which module has each of its subcommands."""

import atexit
import gc
import sys
from collections.abc import Sequence
from glob import glob
from importlib import import_module
from typing import Any

import click

from .session import shared_options

# For each heading in --help: the modules in `commands`, and the commands in each.
TASKS = {
    "Start here": {"demo": ["demo"]},
    "Record": {"intake": ["ingest", "fetch", "recheck", "reextract"]},
    "Ask": {
        "asking": ["govern", "find", "check", "answer"],
        "pages": ["locate", "history", "text", "read", "diff"],
    },
    "Provider calls": {"calls": ["search", "proofs", "jobs", "costs", "webhook", "reparse"]},
    "Cite and correct": {
        "citing": [
            *("cite", "judge", "authority", "effective", "supersede", "overrule"),
            *("signoff", "retract"),
        ],
    },
    "Analyse": {"analysis": ["status", "sql", "shell", "export"]},
    "Serve agents": {"agents": ["mcp"]},
    "Review and prove": {
        "review": ["report", "serve"],
        "audit": ["checkpoint", "verify", "bundle"],
    },
    "Keep and erase": {"audit": ["backup", "hold", "release", "erase"]},
}
_MODULES = {
    name: module for task in TASKS.values() for module, names in task.items() for name in names
}
_OBJECTS_PER_COLLECTION = 50_000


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

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = import_module(f".commands.{_MODULES[cmd_name]}", __package__)
        command: click.Command = getattr(module, cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for task, modules in TASKS.items():
            commands = [self.get_command(ctx, name) for names in modules.values() for name in names]
            with formatter.section(task):
                rows = [(f"{c.name:<10}", c.get_short_help_str(80)) for c in commands if c]
                formatter.write_dl(rows)


@click.group(
    cls=_Root, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="evidence-store", prog_name="evidence-store")
@shared_options
def main() -> None:
    """Record what sources said, and ask which source, version and date govern a claim.

    Exit status: 0 done, 1 a check came out negative, 2 bad input, 3 store or network trouble.
    """
