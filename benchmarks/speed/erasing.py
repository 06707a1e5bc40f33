"""How long an erasure keeps another process from writing."""

import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import count

from benchmarks.speed import generated as made_up
from benchmarks.speed.measuring import Figure, print_figures, seconds
from benchmarks.speed.running import ours, scratch
from evidence_store import Store

_PAUSE_SECONDS = 0.2


def figures(snapshots: int = made_up.SIZES[-1]) -> Iterator[Figure]:
    with scratch() as folder:
        original, left_out = made_up.generated(snapshots).path, shutil.ignore_patterns("index")
        store = Store(shutil.copytree(original, folder / "store", ignore=left_out), actor="other")
        command = ours(store.path, "erase", made_up.url(7), "--reason", "A benchmark.", "--yes")
        began, waits, numbers = time.perf_counter(), [], count()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as eraser:
            while eraser.poll() is None:
                site = f"site{next(numbers)}.example"
                waits.append(seconds(partial(store.authority, site, tier="official")))
                time.sleep(_PAUSE_SECONDS)
        whole = time.perf_counter() - began
        assert eraser.returncode == 0
    work = f"Another writer's longest wait during `erase`, {snapshots:,} snapshots"
    yield Figure(work, f"{max(waits):.1f} s", f"{whole:.1f} s in all", f"{max(waits) / whole:.2f}×")


if __name__ == "__main__":
    print_figures(figures(*map(int, sys.argv[1:])))
