"""`shell`, and what `sql` shows on a real terminal."""

import json
import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from functools import partial

import psutil
import pytest

from tests.support.commands import COMMAND
from tests.support.pages import page, see

pty = pytest.importorskip("pty")

HOSTILE = "a\x1b]0;title\x07\x1b[2J\x9b2J\u202e\x7fb"
PROMPT = "evidence> "


class Terminal:
    def __init__(self, descriptor, process):
        self._descriptor, self.process = descriptor, psutil.Process(process.pid)

    def read(self, until=None):
        shown = b""
        with suppress(OSError):  # the other end has closed
            while not (until and until.encode() in shown) and (
                more := os.read(self._descriptor, 4096)
            ):
                shown += more
        return shown.decode()

    def type(self, keys, until=PROMPT):
        os.write(self._descriptor, keys.encode())
        return self.read(until)


@contextmanager
def terminal(store, *words):
    ours, theirs = pty.openpty()
    command = [*COMMAND, "--store", store.path, *words]
    environment = os.environ | {"TERM": "dumb", "PYTHONUTF8": "1"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    # A background job ignores Ctrl-C, and would pass that on.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, env=environment, preexec_fn=heed, **streams) as process:
        os.close(theirs)
        try:
            yield Terminal(ours, process)
            assert process.wait() == 0
        finally:
            process.kill()
            os.close(ours)


@pytest.mark.parametrize("form", ["table", "csv", "json", "jsonl"])
def test_control_characters_are_shown_escaped_and_piped_exactly(store, run, form):
    words = ["sql", f'SELECT $x AS "{HOSTILE}"', "--param", f"x={HOSTILE}", "--format", form]
    with terminal(store, *words) as screen:
        shown = screen.read()
    assert shown.count("title") == 2
    assert not any(part in shown for part in ("\x1b]", "\x07", "\x1b[2J", "\x9b", "\u202e", "\x7f"))
    if form == "jsonl":
        assert json.loads(shown) == json.loads(run(*words).stdout) == {HOSTILE: HOSTILE}
    if form == "csv":
        assert run(*words).stdout_bytes.decode() == f"{HOSTILE}\r\n" * 2


def test_the_shell_completes_names_and_sees_what_is_written_while_it_is_open(store):
    with terminal(store, "shell") as screen:
        assert ".views" in screen.read(PROMPT)
        assert "0 rows" in screen.type("FROM snapshots;\n")
        see(store, "2026-01-01", page())
        screen.type("SELECT qualit\t\n", "...> ")
        assert "content" in screen.type("FROM snapshots;\n")
        screen.type(".quit\n", None)


def test_ctrl_c_ends_the_query_and_not_the_shell(store):
    with terminal(store, "shell") as screen:
        screen.read(PROMPT)
        busy = screen.process.cpu_times().user + 0.5
        screen.type("FROM range(9999999) a, range(9999999) b WHERE hash(a, b) = 9;\n", ";")
        while screen.process.cpu_times().user < busy:  # until it is well into the query
            time.sleep(0.05)
        screen.process.send_signal(signal.SIGINT)
        assert "Traceback" not in screen.read(PROMPT)
        assert "42" in screen.type("SELECT 41 + 1;\n")
        screen.type(".quit\n", None)


def test_the_shell_reads_a_script_and_goes_on_after_an_error(run):
    script = """\
SELECT 'a;
.b' AS text -- not the end;
; -- the end
FROM nowhere;
-- a remark
.about changes
SELECT 41 + 1 AS first; SELECT 'é' || 43 AS second;
.about governing
.about nothing
.views
.what
;
/* two;
lines */ SELECT 'after' || 'wards' AS text;
SELECT 'unfinished' AS last"""
    done = run("shell", input=script)
    for shown in (
        "a; .b",
        "afterwards",
        "42",
        "é43",
        "changes_negation",
        "age_days",
        "blocks_at()",
        ".quit",
    ):
        assert shown in done.stdout
    assert done.stdout.endswith("unfinished\n1 row\n")
    assert done.stderr.count("Error: The") == 1
    assert "nowhere" in done.stderr
    assert "no view 'nothing'" in done.stderr
