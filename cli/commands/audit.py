"""Commands that prove the record, and guard it."""

from typing import Any

import click

from ..options import as_of, scope, together
from ..printing import audit, receipts
from ..session import Function, Session, Status, command

_reason = click.option("--reason", required=True, help="Why. It stays in the record.")
_tsa_cert = click.option(
    "--tsa-cert", metavar="PEM", help="The root certificate of the timestamp authority."
)


def _signing(function: Function) -> Function:
    return together(
        click.option(
            "--key",
            metavar="FILE",
            help="Made on first use. Default: $EVIDENCE_KEY, or one in your configuration folder.",
        ),
        click.option("--tsa", metavar="URL", help="Get an RFC 3161 timestamp from this authority."),
        _tsa_cert,
    )(function)


@command("checkpoint -o march.checkpoint")
@click.option("-o", "--output", metavar="FILE", help="Default: print it.")
@_signing
def checkpoint(session: Session, output: str | None, **signing: str | None) -> None:
    """Sign the ledger's size and root, to keep somewhere else.

    Only against a checkpoint can `verify` show that a history was rewritten or shortened.
    """
    session.finish(session.store.checkpoint(output, **signing), audit.checkpoint)


@command("verify --against march.checkpoint", "verify refunds.zip")
@click.argument("bundle", required=False)
@click.option("--against", metavar="CHECKPOINT", help="The record must begin with what it covers.")
@click.option("--key", metavar="KEY", help="Who must have signed: a verifier key, or a key's file.")
@_tsa_cert
def verify(session: Session, bundle: str | None, **options: str | None) -> None:
    """Recompute the whole record, or a bundle, and name what is not as it was written.

    A bundle is checked with no store and no network.
    """
    found = session.store.verify(bundle, **options)
    session.finish(found, audit.verification, Status.of_check(found.ok))


@command("bundle ans_1a2b3c4d -o refunds.zip")
@click.argument("subject", metavar="CLAIM_OR_ID")
@click.option("-o", "--output", metavar="FILE", required=True, help="The zip to write.")
@as_of
@scope
@click.option("--against", metavar="CHECKPOINT", help="Prove that the record begins with this.")
@click.option("--payloads/--no-payloads", default=True, help="The calls that led to the pages.")
@_signing
def bundle(session: Session, subject: str, output: str, **options: Any) -> None:
    """Put one claim or answer in a zip, with its report, its pages and their proofs.

    Whoever gets it can check it with `verify FILE`, and sees nothing else of the store.
    """
    session.finish(session.store.bundle(subject, output, **options), audit.bundle)


@command('erase https://shop.example/reviews --reason "Request 41 under GDPR Article 17" --yes')
@click.argument("target", metavar="ID_OR_URL")
@_reason
@click.option("--yes", is_flag=True, help="Do it. Without this, it is a preview.")
@click.option("--payloads", is_flag=True, help="Also erase the provider calls that hold it.")
@click.option("--copies", is_flag=True, help="Also erase snapshots with the same body or text.")
def erase(session: Session, target: str, reason: str, **choices: bool) -> None:
    """Remove a page or a record for good, with all that quotes it.

    The id may be a snapshot's, a call's, a claim's, a citation's or an answer's. Old checkpoints
    still verify, and affected answers say `erased`.
    """
    session.finish(session.store.erase(target, reason=reason, **choices), audit.erasure)


@command('hold https://shop.example/terms --reason "Dispute 2026-17"', "hold")
@click.argument("target", metavar="[ID_OR_URL]", required=False)
@click.option("--reason", default="", help="Why. It stays in the record.")
def hold(session: Session, target: str | None, reason: str) -> None:
    """Block the erasure of a page or a record and its evidence, or list the holds."""
    if target is None:
        session.finish(session.store.holds(), audit.holds)
    session.finish(session.store.hold(target, reason=reason), receipts.recorded)


@command('release hold_1a2b3c4d --reason "The dispute is settled."')
@click.argument("id")
@_reason
def release(session: Session, id: str, reason: str) -> None:
    """End a hold."""
    session.finish(session.store.release(id, reason=reason), receipts.recorded)


@command("backup ~/backups/evidence-march")
@click.argument("folder")
def backup(session: Session, folder: str) -> None:
    """Copy the store to a new folder, while others go on writing. The copy is a store."""
    session.finish(session.store.backup(folder), audit.backup)
