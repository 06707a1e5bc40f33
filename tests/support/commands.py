"""Running the command line on a store."""

import json
import sys

from click.testing import CliRunner
from evidence_store.cli import main

COMMAND = [sys.executable, "-m", "evidence_store.cli"]
"""For tests that need a process of its own."""


class Runner:
    def __init__(self, store):
        self.store = store

    def __call__(self, *words, status=0, input=None):
        """Run a command, check its exit status unless that is None, and return click's result."""
        options = ["--store", str(self.store.path), "--actor", self.store.actor]
        result = CliRunner(catch_exceptions=False).invoke(
            main, [*options, *map(str, words)], input=input
        )
        assert status in (None, result.exit_code), result.output
        return result

    def json(self, *words, **expected):
        return json.loads(self("--json", *words, **expected).stdout)
