"""`Store`: proving that the record is what was written."""

from evidence_store.models.receipts import Verification
from evidence_store.store.front import Front


class Audit(Front):
    def verify(self) -> Verification:
        """Recompute every digest from the rows and the bodies, and name what is wrong."""
        from evidence_store.audit import verifying

        return verifying.verify(self._database)
