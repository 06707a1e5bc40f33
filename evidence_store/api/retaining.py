"""`Store`: backups, holds and erasure."""

from pathlib import Path

from evidence_store.api.base import Base, StrPath
from evidence_store.api.commands import Option, Tool, command
from evidence_store.models.audit import Backup
from evidence_store.models.erasures import Erasure, Hold
from evidence_store.models.receipts import Recorded


class Retaining(Base):
    task = "Keep and erase"

    @command("backup ~/backups/evidence-march", options={"path": Option(metavar="FOLDER")})
    def backup(self, path: StrPath) -> Backup:
        """Copy the store to a new folder, while others go on writing. The copy is a store."""
        from evidence_store.audit import backups

        return backups.back_up(self._database, Path(path))

    @command('hold https://shop.example/terms --reason "Dispute 2026-17"', "hold")
    def hold(self, target: str, *, reason: str) -> Recorded:
        """Block the erasure of something, and of its evidence.

        On the command line, with no target, it lists the holds.
        """
        from evidence_store.erasure import holds

        with self._writing(create=False) as writer:
            return holds.hold(writer, target, reason)

    def holds(self) -> list[Hold]:
        """The holds that have not been released."""
        from evidence_store.erasure import holds

        with self._reading() as reader:
            return holds.holds(reader)

    @command('release hold_1a2b3c4d --reason "The dispute is settled."')
    def release(self, id: str, *, reason: str) -> Recorded:
        """End a hold."""
        from evidence_store.erasure import holds

        with self._writing(create=False) as writer:
            return holds.release(writer, id, reason)

    @command(
        'erase https://shop.example/reviews --reason "Request 41 under GDPR Article 17" --yes',
        tool=Tool(writes=True, destroys=True, needs_allow=True),
        options={
            "yes": Option("Do it. Without this, it is a preview."),
            "payloads": Option("Also erase the provider calls that hold it."),
            "copies": Option("Also erase snapshots with the same body or text."),
        },
    )
    def erase(
        self,
        target: str,
        *,
        reason: str,
        yes: bool = False,
        payloads: bool = False,
        copies: bool = False,
    ) -> Erasure:
        """Remove a page or a record for good, with all that quotes it.

        Old checkpoints still verify, and affected answers say `erased`.
        """
        from evidence_store.claims.assertions import required
        from evidence_store.erasure import erasing
        from evidence_store.erasure.selection import Reach

        asked = target, required(reason), Reach(copies=copies, payloads=payloads)
        if not yes:
            return erasing.previewed(self._database, *asked)
        self._drain()
        return erasing.erase(self._database, self.actor, *asked)
