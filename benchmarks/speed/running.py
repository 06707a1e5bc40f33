"""Whole programs, ours and the peers', timed from start to exit."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

_PEERS = Path(sys.prefix) / "peers/bin"
_SCRIPTS = Path(__file__).with_name("peers")
_POLL_SECONDS = 0.05


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    """Of the program and its workers together."""
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.1f} s of CPU)"


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def ours(store: Path, *arguments: object) -> list[str]:
    program = Path(sys.executable).with_name("evidence-store")
    return list(map(str, [program, *arguments, "--store", store]))


def peer(program: str, *arguments: object) -> list[str]:
    """A peer's own command, or a script in peers/."""
    if not _PEERS.is_dir():
        sys.exit("The peers are not installed. Run `make .venv/peers/.installed`.")
    start = [_PEERS / "python", _SCRIPTS / program] if ".py" in program else [_PEERS / program]
    return list(map(str, [*start, *arguments]))


def run(command: list[str]) -> Run:
    before, start = _cpu_of_children(), time.perf_counter()
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return Run(time.perf_counter() - start, _cpu_of_children() - before, output)


def peak_bytes(command: list[str]) -> int:
    """The most resident memory that a program and its workers held at one time."""
    import psutil

    peak = 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as program:
        while program.poll() is None:
            try:
                family = [program, *program.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in family))
            except psutil.NoSuchProcess:
                continue
            time.sleep(_POLL_SECONDS)
    if program.returncode:
        raise subprocess.CalledProcessError(program.returncode, command)
    return peak


def _cpu_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system
