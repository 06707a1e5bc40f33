"""`Store`: clearing the reviewers' queue of what needs nothing more."""

from evidence_store.api.base import Base
from evidence_store.models.receipts import Recorded
from evidence_store.times import When, by_end_of


class Reviewing(Base):
    def mark_seen(
        self, id: str, *, reason: str | None = None, known_at: When | None = None
    ) -> Recorded:
        """Take an answer, claim, citation or failed snapshot off the queue until it changes again.

        It changes no verdict, and signs nothing off. `known_at` is when you looked at it, so
        that a change since then stays on the queue. `retract` undoes it.
        """
        from evidence_store.review import seen

        with self._reading() as reader:
            if looked_at := by_end_of(known_at):
                reader.rewind(min(looked_at, reader.now))
            sight = seen.sight(reader, id)
        with self._writing(create=False) as writer:
            return seen.mark(writer, sight, reason)
