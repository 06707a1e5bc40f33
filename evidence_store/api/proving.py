"""`Store`: reports for reviewers, and proof that the record is what was written."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from evidence_store.api.base import Base, StrPath
from evidence_store.api.commands import Option, command
from evidence_store.errors import InputError
from evidence_store.models.audit import Bundle, SavedCheckpoint, Verification
from evidence_store.models.reports import Report
from evidence_store.times import When, by_end_of

if TYPE_CHECKING:
    from evidence_store.audit.checkpoints import Credentials
    from evidence_store.review.site import Site

_SIGNER = Option("Who must have signed: a verifier key, or a key's file.", "KEY")
_SIGNING = {
    "key": Option(
        "Made on first use. Default: $EVIDENCE_KEY, or one in your configuration folder.", "FILE"
    ),
    "tsa": Option("Get an RFC 3161 timestamp from this authority.", "URL"),
    "tsa_cert": Option("The root certificate of the timestamp authority.", "PEM"),
}


class Proving(Base):
    task = "Review and prove"

    @command(
        "report ans_5d02e7 -o answer.html",
        "report 'Refunds are accepted within 30 days.' --as-of 2026-03-01 -o claim.html",
        options={
            "subject": Option("A claim in words, the id of a claim, citation or answer, or a URL."),
            "verify": Option("Check the whole store, which takes long on a large one."),
            "against": Option("A checkpoint that was kept elsewhere.", "CHECKPOINT"),
            "key": _SIGNER,
        },
        exit_status="1 if the store fails its check. The report is written, and says so.",
    )
    def report(
        self,
        subject: str,
        *,
        as_of: When | None = None,
        known_at: When | None = None,
        scope: Mapping[str, str] | None = None,
        verify: bool = True,
        against: StrPath | None = None,
        key: StrPath | None = None,
        output: StrPath | None = None,
    ) -> Report:
        """Make one HTML page on a claim, an answer or a source.

        A claim's report sets the date asked about against now.
        """
        from evidence_store.db.files import write_durably
        from evidence_store.export.outputs import output_file
        from evidence_store.review.reporting import Request, gather

        if (against or key) and not verify:
            raise InputError("A checkpoint is part of the check. Leave out --no-verify.")
        path = output_file(self._database, output) if output else None
        request = Request(subject, by_end_of(as_of), by_end_of(known_at), scope or {})
        report_data = gather(self._database, request)
        made = report_data.report(self.verify(against=against, key=key) if verify else None)
        if path:
            write_durably(path, made.html.encode())
        return made

    def site(self) -> "Site":
        """The pages that `serve` shows, each a function from query parameters to HTML."""
        from evidence_store.review.site import Site

        return Site(self._database, self.verify)

    @command(
        "checkpoint -o march.checkpoint",
        options={"path": Option("Where to write it.", "FILE", "-o --output"), **_SIGNING},
    )
    def checkpoint(
        self,
        path: StrPath | None = None,
        *,
        key: StrPath | None = None,
        tsa: str | None = None,
        tsa_cert: StrPath | None = None,
    ) -> SavedCheckpoint:
        """Sign the ledger, for you to keep out of its writers' reach.

        Only against a checkpoint can `verify` show that a history was rewritten or shortened.
        """
        from evidence_store.audit import checkpoints

        credentials = _credentials(key, tsa, tsa_cert)
        return checkpoints.checkpoint(self._database, _path(path), credentials)

    @command(
        "verify --against march.checkpoint",
        "verify refunds.zip",
        options={
            "against": Option("The record must begin with what it covers.", "CHECKPOINT"),
            "key": _SIGNER,
            "tsa_cert": _SIGNING["tsa_cert"],
        },
        exit_status="1 if anything is wrong.",
    )
    def verify(
        self,
        bundle: StrPath | None = None,
        *,
        against: StrPath | None = None,
        key: StrPath | None = None,
        tsa_cert: StrPath | None = None,
    ) -> Verification:
        """Check the whole record, or a bundle, for any alteration.

        A bundle is checked with no store and no network.
        """
        credentials = _credentials(key, None, tsa_cert)
        if bundle:
            from evidence_store.audit.bundles import checking

            return checking.verify(Path(bundle).expanduser(), _path(against), credentials)
        if (key or tsa_cert) and not against:
            raise InputError("--key and --tsa-cert check a checkpoint. Name it with --against.")
        from evidence_store.audit import verifying

        return verifying.verify(self._database, _path(against), credentials)

    @command(
        "bundle ans_1a2b3c4d -o refunds.zip",
        options={
            "subject": Option(
                "A claim in words, or a claim's, citation's or answer's id.", "CLAIM_OR_ID"
            ),
            "path": Option("The zip to write.", "FILE", "-o --output"),
            "against": Option("Prove that the record begins with this.", "CHECKPOINT"),
            "payloads": Option("Include the calls that led to the pages."),
            **_SIGNING,
        },
    )
    def bundle(
        self,
        subject: str,
        path: StrPath,
        *,
        as_of: When | None = None,
        scope: Mapping[str, str] | None = None,
        against: StrPath | None = None,
        payloads: bool = True,
        key: StrPath | None = None,
        tsa: str | None = None,
        tsa_cert: StrPath | None = None,
    ) -> Bundle:
        """Put a claim or an answer in a zip that proves itself.

        It has the report, the pages and their proofs.
        Whoever gets it can check it with `verify`, and sees nothing else of the store.
        """
        from evidence_store.audit.bundles import writing

        return writing.bundle(
            self._database,
            # The state of the rest of the store is no part of this matter.
            self.report(subject, as_of=as_of, scope=scope, verify=False),
            Path(path).expanduser(),
            _credentials(key, tsa, tsa_cert),
            as_of=by_end_of(as_of),
            scope=dict(scope or {}),
            against=_path(against),
            payloads=payloads,
        )


def _credentials(key: StrPath | None, tsa: str | None, tsa_cert: StrPath | None) -> "Credentials":
    from evidence_store.audit.checkpoints import Credentials

    return Credentials(str(key) if key else None, tsa, _path(tsa_cert))


def _path(given: StrPath | None) -> Path | None:
    return Path(given).expanduser() if given else None
