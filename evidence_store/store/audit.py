"""`Store`: proving that the record is what was written, copying it, and erasing from it."""

from pathlib import Path
from typing import TYPE_CHECKING

from evidence_store.errors import InputError
from evidence_store.models.audit import Backup, SavedCheckpoint, Verification
from evidence_store.models.erasures import Erasure, Hold
from evidence_store.models.receipts import Recorded
from evidence_store.store.front import Front, StrPath

if TYPE_CHECKING:
    from evidence_store.audit.checkpoints import Credentials


class Audit(Front):
    def checkpoint(
        self,
        path: StrPath | None = None,
        *,
        key: StrPath | None = None,
        tsa: str | None = None,
        tsa_cert: StrPath | None = None,
    ) -> SavedCheckpoint:
        """Sign the ledger's size and root. Keep the note where the store's writers cannot reach.

        `key` is a file outside the store, made on first use. It defaults to $EVIDENCE_KEY, then
        one in the user's configuration folder. `tsa` is the URL of an RFC 3161 authority, whose
        timestamp is checked against `tsa_cert` and saved beside the note.
        """
        from evidence_store.audit import checkpoints

        credentials = credentials_of(key, tsa, tsa_cert)
        return checkpoints.checkpoint(self._database, path_of(path), credentials)

    def verify(
        self,
        bundle: StrPath | None = None,
        *,
        against: StrPath | None = None,
        key: StrPath | None = None,
        tsa_cert: StrPath | None = None,
    ) -> Verification:
        """Recompute every digest from the rows and the bodies, and name what is wrong.

        With `bundle`, check that file instead, which needs no store. `against` is a checkpoint
        that the record must begin with. `key`, a verifier key or a key's file, is who must have
        signed.
        """
        credentials = credentials_of(key, None, tsa_cert)
        if bundle:
            from evidence_store.audit.bundles import checking

            return checking.verify(Path(bundle).expanduser(), path_of(against), credentials)
        if (key or tsa_cert) and not against:
            raise InputError("--key and --tsa-cert check a checkpoint. Name it with --against.")
        from evidence_store.audit import verifying

        return verifying.verify(self._database, path_of(against), credentials)

    def erase(
        self,
        target: str,
        *,
        reason: str,
        yes: bool = False,
        payloads: bool = False,
        copies: bool = False,
    ) -> Erasure:
        """Remove a source, or a snapshot, call, claim, citation or answer, and all that quotes it.

        Without `yes` it is a preview. `payloads` also takes the provider calls that hold it, and
        `copies` the other snapshots that have the same body or text.
        """
        from evidence_store.audit.erasure import erasing
        from evidence_store.audit.erasure.selection import Reach
        from evidence_store.claims.assertions import required

        asked = target, required(reason), Reach(copies=copies, payloads=payloads)
        if not yes:
            return erasing.previewed(self._database, *asked)
        self._drain()
        return erasing.erase(self._database, self.actor, *asked)

    def hold(self, target: str, *, reason: str) -> Recorded:
        """Block any erasure that would touch a source or a record, or the evidence for it."""
        from evidence_store.audit import holds

        with self._writing(create=False) as writer:
            return holds.hold(writer, target, reason)

    def holds(self) -> list[Hold]:
        """The holds that have not been released."""
        from evidence_store.audit import holds

        with self._reading() as reader:
            return holds.holds(reader)

    def release(self, id: str, *, reason: str) -> Recorded:
        """End a hold."""
        from evidence_store.audit import holds

        with self._writing(create=False) as writer:
            return holds.release(writer, id, reason)

    def backup(self, path: StrPath) -> Backup:
        """Copy the store to a new folder, as it is at one moment. Others may go on writing."""
        from evidence_store.audit import backups

        return backups.back_up(self._database, Path(path))


def credentials_of(key: StrPath | None, tsa: str | None, tsa_cert: StrPath | None) -> "Credentials":
    from evidence_store.audit.checkpoints import Credentials

    return Credentials(str(key) if key else None, tsa, path_of(tsa_cert))


def path_of(given: StrPath | None) -> Path | None:
    return Path(given).expanduser() if given else None
