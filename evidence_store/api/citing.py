"""`Store`: what an actor says, in citations, assertions and corrections."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from evidence_store.api.arguments import type_checked
from evidence_store.api.base import Base, member, several
from evidence_store.api.commands import APPENDS, Option, Tool, command
from evidence_store.errors import InputError
from evidence_store.models.captures import Quality
from evidence_store.models.claims import Authority, Citation, Stance, Tier
from evidence_store.models.passages import Hints
from evidence_store.models.receipts import Judging, Progress, Recorded
from evidence_store.times import When, by_end_of, from_start_of


class Citing(Base):
    task = "Cite and correct"

    @command(
        "cite 'Refunds take 30 days.' --url https://example.com/terms --quote 'within 30 days'",
        tool=APPENDS,
        judged=True,
        options={
            "quote": Option("The page's own words, exactly. Several make one citation.", "Q"),
            "as_of": Option("Cite the page as it was then.", "T"),
            "contradicts": Option("The quote speaks against the claim."),
            "absent": Option("In place of a quote: the version in force says nothing on it."),
            "confirm": Option("Why it counts in spite of a mismatch or a judge.", "REASON"),
        },
        exit_status="1 if a quote is refused.",
    )
    @type_checked
    def cite(
        self,
        claim: str,
        *,
        url: str,
        quote: str | Sequence[str] = (),
        as_of: When | None = None,
        in_force: bool = False,
        contradicts: bool = False,
        scope: Mapping[str, str] | None = None,
        confirm: str | None = None,
        heading: str | None = None,
        prefix: str | None = None,
        suffix: str | None = None,
        occurrence: int | None = None,
        absent: bool = False,
    ) -> Citation:
        """Record that a quote supports or contradicts a claim.

        A quote that is not on the page is refused, with the page's nearest sentence.
        If the page is not held yet, the citation waits for it. With a judge, it counts
        only if the judge agrees. If it does not count, the reply has the next step.
        """
        from evidence_store.claims import absences, citing
        from evidence_store.claims.questions import Claim
        from evidence_store.pages.in_force import on_day

        if absent:
            if several(quote) or contradicts:
                raise InputError("An absence has no quote. Leave out --quote and --contradicts.")
            with self._writing(create=False) as writer:
                named = Claim.named(writer, claim, scope)
                return absences.record_absence(writer, named, url, by_end_of(as_of), confirm)
        hints = Hints(heading=heading, prefix=prefix, suffix=suffix, occurrence=occurrence)
        stance = Stance.CONTRADICTS if contradicts else Stance.SUPPORTS
        offer = citing.Offer(url, several(quote), stance, hints, by_end_of(as_of), confirm)
        opinions = self._opinions()

        def attempt() -> Citation:
            with self._writing() as writer:
                day = on_day(writer, url, offer.as_of)
                meant = replace(offer, as_of=day.time_in_force()) if in_force else offer
                cited = citing.cite(writer, Claim.named(writer, claim, scope), meant, opinions)
                copy = day.chosen(in_force)
                return cited.model_copy(update=day.said_of(copy)) if copy else cited

        return opinions.settle(attempt) if opinions else attempt()

    @command(
        "judge",
        "judge --judge local",
        judged=True,
        progress="Judged",
        exit_status="3 if the judge failed on a claim.",
    )
    def judge(self, *, progress: Progress | None = None) -> Judging:
        """Judge all that lacks a current judgement.

        It lists the verdicts that changed.
        The current rules weigh what older ones did. With a judge, each citation is judged, and each
        new version of a claim's sources is searched. It can be interrupted, and run again.
        """
        from evidence_store.claims import rejudging

        self._drain()
        return rejudging.judge_all(self._database, self.actor, self._opinions(), progress)

    @command(
        "authority add example.com --tier official --issuer 'Example Ltd'",
        name="authority add",
        tool=Tool(writes=True, needs_allow=True),
        options={
            "prefix": Option("A host with its subdomains, or a URL prefix."),
            "tier": Option("The highest tier with a verdict decides a claim.", choices=Tier),
            "issuer": Option("Who publishes there.", "NAME"),
        },
    )
    @type_checked
    def authority(
        self, prefix: str, *, tier: str, issuer: str | None = None, reason: str | None = None
    ) -> Recorded:
        """Give a host or a URL prefix a tier.

        The longest match wins. A later rule for the same prefix revises the earlier one.
        """
        from evidence_store.claims import assertions

        rule = assertions.authority_prefix(prefix), member(Tier, tier)
        with self._writing() as writer:
            return assertions.add_authority(writer, *rule, issuer, reason)

    @command("authority list", name="authority list")
    def authorities(self) -> list[Authority]:
        """List the authority rule in force for each prefix."""
        from evidence_store.claims import assertions

        with self._reading() as reader:
            return assertions.authorities(reader)

    @command("effective snap_3f9a1c --from 2026-03-01 --reason 'Announced by email'")
    @type_checked
    def effective(self, snapshot_id: str, *, from_: When, reason: str) -> Recorded:
        """Record when a snapshot's version took effect."""
        from evidence_store.claims import assertions

        with self._writing(create=False) as writer:
            return assertions.set_effective(writer, snapshot_id, from_start_of(from_), reason)

    @command(
        "supersede https://example.com/v1 --by https://example.com/v2 --from 2026-03-01",
        options={"url": Option(metavar="OLD_URL"), "by": Option("The successor.", "NEW_URL")},
    )
    @type_checked
    def supersede(self, url: str, *, by: str, from_: When, reason: str | None = None) -> Recorded:
        """Record that another source replaces this one from a date."""
        from evidence_store.claims import assertions

        start = from_start_of(from_)
        with self._writing() as writer:
            return assertions.supersede(writer, url, by, start, reason)

    @command(
        "overrule snap_3f9a1c --quality content --reason 'An article about CAPTCHAs'",
        options={"quality": Option("What it is.", choices=Quality)},
    )
    @type_checked
    def overrule(self, snapshot_id: str, *, quality: str, reason: str) -> Recorded:
        """Give a snapshot another quality than the store did."""
        from evidence_store.claims import assertions

        with self._writing(create=False) as writer:
            return assertions.overrule(writer, snapshot_id, member(Quality, quality), reason)

    @command(
        "signoff cite_7be210 --actor dana",
        tool=Tool(writes=True, needs_allow=True),
        options={"reject": Option("Reject it. What is rejected does not count.")},
    )
    @type_checked
    def signoff(self, id: str, *, reject: bool = False, reason: str | None = None) -> Recorded:
        """Approve or reject another actor's citation, judgement or answer.

        Actors are names that callers state. The store does not authenticate them.
        """
        from evidence_store.claims import assertions
        from evidence_store.review.approvals import is_due_again

        with self._writing(create=False) as writer:
            again = not reject and is_due_again(writer, id, writer.actor)
            return assertions.sign_off(writer, id, not reject, reason, again=again)

    @command("retract cite_7be210 --reason 'It is about another plan'")
    @type_checked
    def retract(self, id: str, *, reason: str) -> Recorded:
        """Record that something no longer counts.

        It may be a citation, judgement, rule, watch, date, sign-off, snapshot, call or answer.
        Nothing is removed. Retracting a retraction restores what it retracted.
        """
        from evidence_store.claims import retracting

        with self._writing(create=False) as writer:
            return retracting.retract(writer, id, reason)
