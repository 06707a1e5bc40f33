"""The one class that users hold. Its methods read arguments, take the lock and call the work.

A method imports that work when it is first called, which keeps a command quick to start.
"""

from evidence_store.api.analysing import Analysing
from evidence_store.api.asking import Asking
from evidence_store.api.citing import Citing
from evidence_store.api.commands import commands_of
from evidence_store.api.comparing import Comparing
from evidence_store.api.ingesting import Ingesting
from evidence_store.api.proving import Proving
from evidence_store.api.recording import Recording
from evidence_store.api.retaining import Retaining
from evidence_store.api.reviewing import Reviewing
from evidence_store.api.viewing import Viewing
from evidence_store.api.watching import Watching

PARTS = (
    Ingesting,
    Asking,
    Comparing,
    Viewing,
    Watching,
    Recording,
    Citing,
    Analysing,
    Proving,
    Retaining,
)
"""Each has the commands under one heading of `--help`."""
TOOLS = [each for part in PARTS for each in commands_of(part) if each.tool]


class Store(
    Comparing, Viewing, Watching, Recording, Citing, Analysing, Proving, Retaining, Reviewing
):
    """An evidence store in a folder, with a method for each command.

    Threads and processes may share one. A write creates it; a read never does. Times are
    `datetime`s, `date`s or text such as "2026-03-01", in UTC unless they name a zone.
    """
