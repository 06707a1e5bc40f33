"""Checkpoints, verifications, bundles and erasures, for a person."""

import shlex
from collections.abc import Iterator, Mapping, Sequence

import click

from evidence_store.models.audit import (
    Backup,
    Bundle,
    Checkpoint,
    SavedCheckpoint,
    Subject,
    Trust,
    Verification,
)
from evidence_store.models.claims import Assurance
from evidence_store.models.erasures import Erasure, Hold, Touched
from evidence_store.times import shown

from ..terminal import Line, Verbatim, bold, count, dim, field, indented, table
from . import saved_matrices
from .answers import signoffs
from .rulings import caveat_codes

_MOST_LINES = 30
_SIGNERS = {
    Trust.NAMED: "Good, by the key that you named:",
    Trust.DEFAULT: "Good, by your own key:",
    Trust.ITSELF: "Whole, but checked only against the key that it carries. "
    "To check who signed, name their key with --key. It carries:",
}


def checkpoint(made: SavedCheckpoint) -> Iterator[Line]:
    if not made.path:
        yield Verbatim(made.note.removesuffix("\n"))
        return
    yield bold("SIGNED", "green"), f"  {count(made.size, 'ledger entry', 'ledger entries')}"
    yield from _signing(made)
    check = shlex.join(["evidence-store", "verify", "--against", str(made.path)])
    yield from field("Next", f"Keep {made.path} where the store's writers cannot reach it. {check}")


def bundle(made: Bundle) -> Iterator[Line]:
    parts = (
        count(made.records, "record"),
        count(made.pages, "page"),
        count(made.payloads, "payload"),
    )
    yield bold("BUNDLED", "green"), f"  {made.path}: {', '.join(parts)}"
    yield from _subject(made.subject)
    yield from _signing(made.checkpoint)
    check = shlex.join(["evidence-store", "verify", str(made.path), "--key", made.checkpoint.key])
    yield from field("Next", f"Give the reviewer the key by another way than the bundle. {check}")


def backup(made: Backup) -> Iterator[Line]:
    held = f"{count(made.records, 'record')} and {count(made.objects, 'body', 'bodies')}"
    yield bold("COPIED", "green"), f"  {held} to {made.path} ({made.size / 1e6:,.1f} MB)"


def verification(found: Verification) -> Iterator[Line]:
    checked = f"{count(found.records, 'record')} and {count(found.objects, 'body', 'bodies')}"
    if found.ok:
        yield bold("OK", "green"), f"  {checked} are as they were written."
    else:
        yield bold("FAILED", "red"), f"  {count(len(found.problems), 'problem')}:"
        for problem in found.problems[:_MOST_LINES]:
            yield from indented(problem.message, "red")
        yield from _more(found.problems)
    if found.subject and found.ok:
        yield from _subject(found.subject)
        yield from field("Quotes", f"{found.quotes:,} found again in their pages' bytes.")
    if found.checkpoint:
        yield from _checked(found.checkpoint, found.ok)
    elif found.ok:
        yield from field(
            "Note",
            "Without a checkpoint, a history that was rewritten or shortened would not show. "
            "Name one with --against.",
        )
    if found.continues and found.ok:
        yield from field("Continues", f"Your checkpoint of entries 1 to {found.continues.size:,}.")
    for past in found.erasures:
        later = found.checkpoint and past.seq > found.checkpoint.size
        when = shown(past.recorded_at) + (", after the checkpoint" if later else "")
        words = f"{past.actor} on {when} ({past.id}): {_kinds(past.records)}. Reason: {past.reason}"
        yield from field("Erased", f"By {words}", "yellow")
    for warning in found.warnings:
        yield from field("Warning", warning, "yellow")


def erasure(told: Erasure) -> Iterator[Line]:
    total = count(sum(told.records.values()), "record")
    if told.done and not told.records and not told.inbox:
        yield bold("ERASED", "green"), f"  already, by {told.id}."
    elif told.done:
        yield bold("ERASED", "green"), f"  {total}, as {told.id}."
    else:
        yield bold("PREVIEW", "yellow"), f"  This would erase {total}. Nothing was changed."
    yield from field("Records", _kinds(told.records))
    files = [count(len(told.objects), "body", "bodies"), f"{len(told.inbox)} from the inbox"]
    if told.records or told.inbox:
        yield from field("Files", f"{', '.join(files)}, and the index, which rebuilds itself.")
    yield from _touched("Erased:" if told.done else "To be erased:", told.erased)
    yield from _touched("Kept, but with less evidence:", told.affected)
    yield from _touched("Kept, though it holds some of the same content:", told.kept)
    yield ""
    if told.holds:
        yield bold("Blocked by:", "red")
        yield from holds(told.holds)
    elif told.done:
        yield dim("Earlier backups, exports, reports and bundles still hold it.")
    else:
        yield "To erase it for good, add --yes."


def holds(found: Sequence[Hold]) -> Iterator[Line]:
    rows = [(h.id, h.target, h.actor, shown(h.recorded_at), h.reason) for h in found]
    yield from table(["id", "on", "by", "since", "reason"], rows) if rows else ["No holds."]


def _touched(heading: str, found: Sequence[Touched]) -> Iterator[Line]:
    if found:
        yield from ("", bold(heading))
        yield from (("  ", dim(each.id.ljust(32)), each.summary) for each in found[:_MOST_LINES])
        yield from _more(found)


def _more(found: Sequence[object]) -> Iterator[Line]:
    if len(found) > _MOST_LINES:
        yield dim(f"  and {len(found) - _MOST_LINES:,} more, which --json lists.")


def _kinds(records: Mapping[str, int]) -> str:
    return ", ".join(f"{kind.replace('_', ' ')} {number:,}" for kind, number in records.items())


def _subject(subject: Subject) -> Iterator[Line]:
    if subject.passed is False:
        yield from field("Answer", "It did not pass its check. The report says why.", "yellow")
    if subject.cells:
        yield from saved_matrices.cells(saved_matrices.of_bundle(subject))
    for claim in () if subject.cells else subject.claims:
        yield from field("Claim", f"{claim.claim} ({claim.verdict} as of {shown(claim.as_of)})")
        if claim.assurance:
            is_weak = claim.assurance is Assurance.ASSERTED
            words = "asserted, on the citer's word alone" if is_weak else claim.assurance
            yield from field("Assurance", words, "yellow" if is_weak else None)
        yield from caveat_codes(claim.caveats)
        if claim.saved_verdict not in (None, claim.verdict):
            words = f"as {claim.saved_verdict}, on evidence that has since been erased."
            yield from field("  Saved", words, "yellow")
    yield from signoffs(subject.signoffs, subject.outdated, "cell" if subject.cells else "verdict")


def _signing(made: SavedCheckpoint) -> Iterator[Line]:
    new = " It is new: back it up, and keep it from the store's writers." * made.key_created
    yield from field("Key file", f"{made.key_file}.{new}")
    yield from field("Key", made.key)
    yield from _timestamp(made)


def _checked(kept: Checkpoint, ok: bool) -> Iterator[Line]:
    covered = f"entries 1 to {kept.size:,} of the store {kept.store_id}"
    yield from field("Checkpoint", f"It {'matches' if ok else 'is of'} {covered}.")
    colour = "yellow" if kept.trust is Trust.ITSELF else None
    yield from field("Signature", f"{_signer(kept.trust)} {kept.key}", colour)
    yield from _timestamp(kept)


def _signer(trust: Trust) -> str:
    """The result does not say whether the key was named by an option or by the environment."""
    context = click.get_current_context(silent=True)
    if trust is Trust.NAMED and context and not context.params.get("key"):
        return "Good, by the key in $EVIDENCE_KEY:"
    return _SIGNERS[trust]


def _timestamp(kept: Checkpoint) -> Iterator[Line]:
    if stamp := kept.timestamp:
        basis = (
            "Its signature is good, by the certificate that you named"
            if stamp.checked
            else "Its signature was not checked: name the authority's root with --tsa-cert"
        )
        yield from field("Timestamp", f"{shown(stamp.at)}, by {stamp.authority}. {basis}.")
