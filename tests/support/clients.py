"""Stock DuckDB clients in processes of their own, with none of our code."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

_OLD_CLIENT = Path(sys.prefix, "duckdb-1.4")
_SCRIPT = """
import json, sys, duckdb
connection = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "True")
connection.execute("SET enable_progress_bar = false")  # it would come between the rows
print(json.dumps(duckdb.__version__), flush=True)
for line in sys.stdin:
    try:
        rows = connection.execute(json.loads(line)).fetchall()
    except duckdb.Error as error:
        rows = str(error)
    print(json.dumps(rows, default=str), flush=True)
"""


class StockClient:
    """Holds the database open until its `with` block ends."""

    def __init__(self, path, *, old, read_only=True, zone="UTC"):
        if old and not _OLD_CLIENT.is_dir():
            (pytest.fail if os.environ.get("CI") else pytest.skip)(
                "`make test` installs DuckDB 1.4"
            )
        # The old client's folder also has pytz, which that client needs for times.
        environment = os.environ | {"TZ": zone, "PYTHONPATH": str(_OLD_CLIENT) if old else ""}
        self.process = subprocess.Popen(
            [sys.executable, "-c", _SCRIPT, str(path), str(read_only)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=environment,
        )
        assert json.loads(self.process.stdout.readline()).startswith("1.4") == old

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()

    def __call__(self, query):
        print(json.dumps(query), file=self.process.stdin, flush=True)
        rows = json.loads(self.process.stdout.readline())
        assert isinstance(rows, list), rows
        return rows
