"""Every speed figure, as the Markdown table of docs/performance.md."""

import os
import platform
from importlib import import_module

import duckdb

from benchmarks.speed.measuring import print_figures

_PARTS = (
    "pages",
    "responses",
    "writers",
    "questions",
    "batches",
    "indexing",
    "anchoring",
    "verifying",
    "entries",
    "disk",
    "erasing",
)

if __name__ == "__main__":
    machine = f"{platform.system()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}, DuckDB {duckdb.__version__}\n")
    print("| Work | Ours | Against | Ratio |\n|---|---|---|---|")
    for part in _PARTS:
        print_figures(import_module(f"benchmarks.speed.{part}").figures())
