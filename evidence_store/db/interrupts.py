"""Ctrl-C during a query, which holds the store until it ends.

DuckDB looks for signals only between tasks, and one task may be the whole query. When it does see
one, it raises a RuntimeError that no caller would take for an interrupt.
"""

import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from duckdb import DuckDBPyConnection


@contextmanager
def as_keyboard_interrupt() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise


@contextmanager
def interruptible(connection: DuckDBPyConnection) -> Iterator[None]:
    if (
        threading.current_thread() is not threading.main_thread()
        or signal.getsignal(signal.SIGINT) is not signal.default_int_handler
    ):
        yield  # Ctrl-C is someone else's business
        return
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    watcher = threading.Thread(target=_watch, args=(receiver, connection), daemon=True)
    watcher.start()
    if (earlier := signal.set_wakeup_fd(sender.fileno())) != -1:
        signal.set_wakeup_fd(earlier)  # an event loop is listening, and must miss nothing
    try:
        with as_keyboard_interrupt():
            yield
    finally:
        signal.set_wakeup_fd(earlier)
        sender.close()
        watcher.join()


def _watch(receiver: socket.socket, connection: DuckDBPyConnection) -> None:
    with receiver:
        while numbers := receiver.recv(64):
            if signal.SIGINT in numbers:
                connection.interrupt()
