"""`Store`: citing, asserting and correcting, and asking what governs."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING

from evidence_store.models.captures import Quality
from evidence_store.models.claims import Assurance, Authority, Citation, Ruling, Stance, Tier
from evidence_store.models.passages import Hints
from evidence_store.models.receipts import Judging, Progress, Recorded
from evidence_store.resolver import verdicts
from evidence_store.store.front import Front, member, several
from evidence_store.times import When, by_end_of, duration, from_start_of

if TYPE_CHECKING:
    from evidence_store.claims.resolving import Demands


class Claims(Front):
    def cite(
        self,
        claim: str,
        *,
        url: str,
        quote: str | Sequence[str],
        as_of: When | None = None,
        contradicts: bool = False,
        scope: Mapping[str, str] | None = None,
        confirm: str | None = None,
        heading: str | None = None,
        prefix: str | None = None,
        suffix: str | None = None,
        occurrence: int | None = None,
    ) -> Citation:
        """Record that a quote supports or contradicts a claim, given in words or by its id.

        Raises `QuoteRefusedError`, with the page's nearest sentence, if the quote is not on the
        page. If the page is not held yet, the citation waits for it. Several quotes of the page
        make one citation. With a judge, it counts only if the judge agrees.
        """
        from evidence_store.claims import citing
        from evidence_store.claims.identity import Claim

        hints = Hints(heading=heading, prefix=prefix, suffix=suffix, occurrence=occurrence)
        stance = Stance.CONTRADICTS if contradicts else Stance.SUPPORTS
        offer = citing.Offer(url, several(quote), stance, hints, by_end_of(as_of), confirm)
        opinions = self._opinions()

        def attempt() -> Citation:
            with self._writing() as writer:
                return citing.cite(writer, Claim.named(writer, claim, scope), offer, opinions)

        return opinions.settle(attempt) if opinions else attempt()

    def govern(
        self,
        claim: str,
        *,
        as_of: When | None = None,
        known_at: When | None = None,
        url: str | None = None,
        scope: Mapping[str, str] | None = None,
        max_age: str | timedelta | None = None,
        min_authority: str | None = None,
        min_assurance: str | None = None,
        require_review: bool = False,
    ) -> Ruling:
        """Which source, version and date govern a claim, given in words or by its id.

        `as_of` is the date asked about. `known_at` hides all that was recorded later. With a
        judge the claim needs no citation: the store finds passages, and has them judged.
        """
        verdicts.expect()  # first, so that the planning overlaps the imports
        from evidence_store.claims import governing

        return governing.govern(
            self._database,
            claim,
            as_of=by_end_of(as_of),
            known_at=by_end_of(known_at),
            url=url,
            scope=scope,
            demands=demands(max_age, min_authority, require_review, min_assurance),
            opinions=self._opinions(),
        )

    def judge(self, *, progress: Progress | None = None) -> Judging:
        """Judge all that lacks a current judgement, and list the verdicts that changed.

        The current rules weigh what older ones did. With a judge, each citation is judged, and
        each new version of a claim's sources is searched.
        """
        from evidence_store.claims import rejudging

        self._drain()
        return rejudging.judge_all(self._database, self.actor, self._opinions(), progress)

    def authority(
        self, prefix: str, *, tier: str, issuer: str | None = None, reason: str | None = None
    ) -> Recorded:
        """Give a host with its subdomains, or a URL prefix, a tier and an issuer."""
        from evidence_store.claims import assertions

        rule = assertions.authority_prefix(prefix), member(Tier, tier)
        with self._writing() as writer:
            return assertions.add_authority(writer, *rule, issuer, reason)

    def authorities(self) -> list[Authority]:
        """The authority rule in force for each prefix."""
        from evidence_store.claims import assertions

        with self._reading() as reader:
            return assertions.authorities(reader)

    def effective(self, snapshot_id: str, *, from_: When, reason: str) -> Recorded:
        """Record when a snapshot's version took effect."""
        from evidence_store.claims import assertions

        with self._writing(create=False) as writer:
            return assertions.set_effective(writer, snapshot_id, from_start_of(from_), reason)

    def supersede(self, url: str, *, by: str, from_: When, reason: str | None = None) -> Recorded:
        """Record that another source replaces this one from a date."""
        from evidence_store.claims import assertions

        start = from_start_of(from_)
        with self._writing() as writer:
            return assertions.supersede(writer, url, by, start, reason)

    def overrule(self, snapshot_id: str, *, quality: str, reason: str) -> Recorded:
        """Judge a snapshot's quality otherwise than the store did."""
        from evidence_store.claims import assertions

        with self._writing(create=False) as writer:
            return assertions.overrule(writer, snapshot_id, member(Quality, quality), reason)

    def signoff(self, id: str, *, reject: bool = False, reason: str | None = None) -> Recorded:
        """Approve or reject another actor's citation, judgement or answer."""
        from evidence_store.claims import assertions

        with self._writing(create=False) as writer:
            return assertions.sign_off(writer, id, not reject, reason)

    def retract(self, id: str, *, reason: str) -> Recorded:
        """Record that something no longer counts. Retracting a retraction restores it."""
        from evidence_store.claims import retracting

        with self._writing(create=False) as writer:
            return retracting.retract(writer, id, reason)


def demands(
    max_age: str | timedelta | None,
    min_authority: str | None,
    require_review: bool,
    min_assurance: str | None,
) -> "Demands":
    from evidence_store.claims.resolving import Demands

    tier = member(Tier, min_authority) if min_authority else None
    level = member(Assurance, min_assurance) if min_assurance else None
    return Demands(duration(max_age), tier, require_review, level)
