"""Writes docs/cli.md, docs/python.md and the JSON Schemas in schema/json/, from the code."""

import inspect
import json
import re
import typing
from collections.abc import Callable, Iterator
from pathlib import Path

import click
from evidence_store.cli import main
from evidence_store.cli.root import TASKS
from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

import evidence_store.errors
from evidence_store import Store

ROOT = Path(__file__).parents[1]

_SHARED = {"store", "actor", "json"}
_COMMANDS = """\
# Commands

<!-- Written by docs/interface.py. -->

Every command takes these, before its name or after it:

| Option | Meaning |
|---|---|
| `--store DIR` | The store. Default: `$EVIDENCE_STORE`, or `./.evidence`. |
| `--actor NAME` | The name on what is recorded. Default: `$EVIDENCE_ACTOR`, or your login |
| `--json` | Print [one JSON document](../schema/json). Messages go to stderr |

A write creates the store; a read never does.

| Exit status | Meaning |
|---|---|
| 0 | Done |
| 1 | A check came out negative |
| 2 | Bad input |
| 3 | Trouble with the store or the network |

For completion, put `eval "$(_EVIDENCE_STORE_COMPLETE=bash_source evidence-store)"` in
`~/.bashrc`, or the same with `zsh_source` in `~/.zshrc`.
"""
_PYTHON = """\
# Python

<!-- Written by docs/interface.py. -->

```python
from evidence_store import Store

store = Store(actor="alice")  # or Store("path/to/store")
```

{store}

Results are frozen pydantic models, with the fields that `--json` prints. Pages are read in `jobs`
other processes, [within limits](limits.md#time-and-memory).

## Errors

```text
{errors}
```

## Methods
"""


def commands() -> dict[str, click.Command]:
    found = {}
    for name in main.list_commands(context := click.Context(main)):
        command = main.get_command(context, name)
        inner = getattr(command, "commands", None)
        found |= {f"{name} {n}": each for n, each in inner.items()} if inner else {name: command}
    return found


def methods() -> dict[str, Callable[..., object]]:
    return {n: f for n, f in inspect.getmembers(Store, inspect.isfunction) if not n.startswith("_")}


def models() -> dict[str, type[BaseModel]]:
    """What the methods return."""
    returned = [method.__annotations__["return"] for method in methods().values()]
    kinds = [kind for each in returned for kind in (each, *typing.get_args(each))]
    return {k.__name__: k for k in kinds if isinstance(k, type) and issubclass(k, BaseModel)}


class _Steady(GenerateJsonSchema):
    """Releases of pydantic differ on whether a decimal has a pattern."""

    def decimal_schema(self, schema: object) -> dict[str, str]:
        return {"type": "string"}


def files() -> dict[Path, str]:
    schemas = {
        ROOT / f"schema/json/{name}.json": json.dumps(
            model.model_json_schema(mode="serialization", schema_generator=_Steady),
            indent=1,
            ensure_ascii=False,
        )
        for name, model in models().items()
    }
    pages = {
        ROOT / "docs/cli.md": "\n".join(_commands()),
        ROOT / "docs/python.md": "\n".join(_python()),
    }
    return {path: text.rstrip() + "\n" for path, text in (schemas | pages).items()}


def _commands() -> Iterator[str]:
    yield _COMMANDS
    for task, listed in TASKS.items():
        yield f"## {task}\n"
        names = [command.name for command in listed]
        for name, command in commands().items():
            if name.split()[0] in names:
                yield from _command(name, command)


def _command(name: str, command: click.Command) -> Iterator[str]:
    # Click keeps the help option of a command's first context, so this one needs `-h` too.
    context = click.Context(command, info_name=name, **main.context_settings)
    arguments = [piece for piece in command.collect_usage_pieces(context) if piece != "[OPTIONS]"]
    yield f"### `{' '.join([name, *arguments])}`\n"
    yield inspect.cleandoc(command.help or "").replace("\b\n", "") + "\n"
    examples = (command.epilog or "").partition("Example:\n")[2]
    yield f"```sh\n{inspect.cleandoc(examples.strip())}\n```\n"
    options = [p for p in command.params if isinstance(p, click.Option) and p.name not in _SHARED]
    records = [option.get_help_record(context) for option in options]
    if rows := [record for record in records if record and "--help" not in record[0]]:
        yield "| Option | Meaning |\n|---|---|"
        for flags, meaning in rows:
            yield "| `{}` | {} |".format(*(cell.replace("|", r"\|") for cell in (flags, meaning)))
        yield ""


def _python() -> Iterator[str]:
    about = inspect.cleandoc(Store.__doc__ or "")
    errors = (evidence_store.errors.__doc__ or "").partition("\n\n")[2].strip()
    yield _PYTHON.format(store=about, errors=errors)
    for name, method in methods().items():
        signature = inspect.signature(method)
        bare = [p.replace(annotation=p.empty) for p in list(signature.parameters.values())[1:]]
        returned = re.sub(
            r"[\w.]+\.|['~]", "", inspect.formatannotation(signature.return_annotation)
        )
        if returned in models():
            returned = f"[`{returned}`](../schema/json/{returned}.json)"
        else:
            returned = f"`{returned}`"
        yield f"### {name}\n\n`{name}{inspect.Signature(bare)}` → {returned}\n"
        yield f"{inspect.getdoc(method)}\n"
        declared = method.command.parameters if hasattr(method, "command") else ()
        if described := [f"- `{p.name}`: {p.option.help}" for p in declared if p.option.help]:
            yield "\n".join(described) + "\n"


if __name__ == "__main__":
    for path, text in files().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
