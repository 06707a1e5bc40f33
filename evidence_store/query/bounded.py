"""An agent's SQL, in a process of its own that is ended at its limits.

DuckDB's `memory_limit` is not a hard limit, and not every function can be interrupted.
"""

import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

from evidence_store.db.database import Database
from evidence_store.db.scratch import scratch_folder
from evidence_store.errors import EvidenceError, InputError, StoreError
from evidence_store.models.rows import Limits, Rows
from evidence_store.query.results import as_json, jsonable, rows_of
from evidence_store.query.sandbox import Select

_OUT_OF_MEMORY, _OUT_OF_TIME = 41, 42
_KILLED = -9  # as the system ends a process when memory runs out
_STARTING_SECONDS = 30
_WATCH_SECONDS = 0.01


def select(database: Database, query: str, offset: int, limits: Limits) -> Rows:
    if offset < 0 or limits.rows < 1:
        raise InputError("Give an offset from 0, and a limit of at least one row.")
    order = json.dumps([str(database.root), query, offset, limits.model_dump()]).encode()
    try:
        with scratch_folder() as scratch:  # a process that is ended cannot tidy up
            done = subprocess.run(
                [sys.executable, "-P", "-m", __name__],
                input=order,
                capture_output=True,
                timeout=limits.seconds + _STARTING_SECONDS,
                env=os.environ | {"TMPDIR": str(scratch)},
                check=False,
            )
    except subprocess.TimeoutExpired:
        done = None
    if not done or done.returncode == _OUT_OF_TIME:
        raise InputError(f"The query was stopped after {limits.seconds:g} seconds. Narrow it.")
    if done.returncode in (_OUT_OF_MEMORY, _KILLED) or b"MemoryError" in done.stderr:
        raise InputError(f"The query was stopped, as it outgrew {limits.megabytes} MB. Narrow it.")
    if done.returncode:
        words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise StoreError(
            f"The query's own process failed: {words or f'status {done.returncode}'}. "
            f"Check that evidence-store is installed for {sys.executable}."
        )
    reply = json.loads(done.stdout)
    if "error" in reply:
        raise (StoreError if reply["trouble"] else InputError)(reply["error"])
    return Rows(**reply)


def _serve() -> None:
    root, query, offset, given = json.load(sys.stdin.buffer)
    limits = Limits(**given)
    threading.Thread(target=_watch, args=(limits,), daemon=True).start()
    try:
        reply = _page(Select(Database.at(Path(root)), query), offset, limits).model_dump()
    except EvidenceError as error:
        reply = {"error": str(error)[: limits.cell], "trouble": isinstance(error, StoreError)}
    sys.stdout.write(json.dumps(reply))


def _page(query: Select, offset: int, limits: Limits) -> Rows:
    around = f"FROM ({{}}) LIMIT {limits.rows + 1} OFFSET {offset}"
    rows, size, cut = list[dict[str, object]](), 0, False
    with query.result(around, memory_limit=f"{limits.megabytes // 2}MB", threads=2) as result:
        for row in rows_of(result):
            if len(rows) == limits.rows or size > limits.characters:
                return Rows(rows=rows, next_offset=offset + len(rows), cut=cut)
            rows.append({})
            for name, value in jsonable(row).items():
                text = value if isinstance(value, str) else as_json(value)
                too_long = len(text) > limits.cell
                rows[-1][name[: limits.cell]] = f"{text[: limits.cell]}…" if too_long else value
                size, cut = size + len(name) + min(len(text), limits.cell), cut or too_long
    return Rows(rows=rows, next_offset=None, cut=cut)


def _watch(limits: Limits) -> None:
    """This also ends a query whose caller has died."""
    import psutil

    deadline, process = time.monotonic() + limits.seconds, psutil.Process()
    while time.monotonic() < deadline:
        if process.memory_info().rss > limits.megabytes << 20:
            os._exit(_OUT_OF_MEMORY)
        time.sleep(_WATCH_SECONDS)
    os._exit(_OUT_OF_TIME)


if __name__ == "__main__":
    _serve()
