"""The public interface as a list of names. Run this to pin additions, and a new format's store."""

import asyncio
import inspect
import json
import tempfile
import typing
import zipfile
from enum import Enum
from pathlib import Path

import click
from evidence_store.cli.demo import NEW, OLD, POLICY, record_story
from evidence_store.cli.mcp.serving import server
from evidence_store.cli.mcp.tools import Permissions
from pydantic import BaseModel

import evidence_store
from docs.interface import commands, methods, models
from evidence_store import Store
from evidence_store.db.schema import FORMAT_VERSION

HERE = Path(__file__).parent


def interface(store):
    names = {f"export {name}" for name in evidence_store.__all__}
    for name, method in methods().items():
        names.add(f"Store.{name}")
        for at, parameter in enumerate(list(inspect.signature(method).parameters.values())[1:]):
            place = "" if parameter.kind is parameter.KEYWORD_ONLY else f" at {at}"
            default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
            names.add(f"Store.{name}({parameter.name}{place}{default})")
    for name, command in commands().items():
        options = (p for p in command.params if isinstance(p, click.Option))
        names |= {f"command {name}", *(f"command {name} {o}" for p in options for o in p.opts)}
    for model in models().values():
        names |= set(_fields(model))
    everything = Permissions(("signoff", "authority", "search", "erase", "add_page"))
    for tool in asyncio.run(server(store, everything).list_tools()):
        names |= {f"tool {tool.name}({name})" for name in tool.input_schema["properties"]}
    relations = "SELECT view_name AS name FROM duckdb_views() WHERE schema_name = 'main'"
    views = [row["name"] for row in store.sql(f"{relations} AND NOT internal")]
    for view in [*views, "governing()", "blocks_at()", "verdict_intervals()"]:
        rows = store.sql(f"DESCRIBE FROM {view}")
        names |= {f"sql {view}.{row['column_name']} {row['column_type']}" for row in rows}
    return names


def answers(store):
    """What must stay the same for a stored record."""
    asked = [(c, day) for c in (OLD, NEW) for day in ("2026-01-01", "2026-02-20", "2026-03-25")]
    kept = {"verdict": True, "governing": True, "dissent": True, "caveats": {"__all__": {"code"}}}
    return {
        "rulings": [
            store.govern(c, as_of=d).model_dump(mode="json", include=kept) for c, d in asked
        ],
        "history": store.history(POLICY).model_dump(mode="json"),
        "text": store.text(POLICY).text,
        "calls": store.sql("SELECT id, provider, outcome, payload_sha256 FROM calls ORDER BY id"),
    }


def _fields(kind):
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        for name, field in kind.model_fields.items():
            yield f"field {kind.__name__}.{name}"
            yield from _fields(field.annotation)
        yield from (f"field {kind.__name__}.{name}" for name in kind.model_computed_fields)
    elif isinstance(kind, type) and issubclass(kind, Enum):
        yield from (f"value {kind.__name__}.{member.value}" for member in kind)
    for inner in typing.get_args(kind):
        yield from _fields(inner)


def _keep(store, archive):
    """The demo's made-up story, with a correction, a review and an erasure."""
    [citation, *_] = store.sql("SELECT id FROM citations ORDER BY recorded_at")
    Store(store.path, actor="demo-reviewer").signoff(citation["id"])
    store.retract(store.authority("other.example", tier="excluded").id, reason="A mistake")
    store.erase("https://docs.harbour.example/api/limits", reason="A made-up request", yes=True)
    store.checkpoint(
        checkpoint := store.path.with_name("checkpoint"), key=store.path.with_name("key")
    )
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_LZMA) as kept:
        kept.writestr("answers.json", json.dumps(answers(store), indent=1))
        kept.write(checkpoint, "checkpoint")
        for path in [store.path / "evidence.duckdb", *store.path.glob("objects/*/*")]:
            kept.write(path, path.relative_to(store.path.parent))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        record_story(demo := Store(Path(folder, "store"), actor="demo-agent"))
        pinned = HERE / "interface.txt"
        earlier = pinned.read_text().splitlines() if pinned.exists() else []
        pinned.write_text("\n".join(sorted(interface(demo).union(earlier))) + "\n")
        if not (archive := HERE / f"format-{FORMAT_VERSION}.zip").exists():
            _keep(demo, archive)
