"""The one class that users hold. Its parts read arguments and take turns; the jobs do the work.

A method imports its job when first called, where that keeps a command quick to start.
"""

from evidence_store.store.analysis import Analysis
from evidence_store.store.answers import Answers
from evidence_store.store.audit import Audit
from evidence_store.store.bundles import Bundles
from evidence_store.store.calls import Calls
from evidence_store.store.claims import Claims
from evidence_store.store.pages import Pages
from evidence_store.store.review import Review
from evidence_store.store.searching import Searching


class Store(Answers, Pages, Calls, Claims, Searching, Bundles, Review, Audit, Analysis):
    """An evidence store in a folder, with a method for each command.

    Threads and processes may share one. A write creates it; a read never does. Times are
    `datetime`s, `date`s or text such as "2026-03-01", in UTC unless they name a zone.
    """
