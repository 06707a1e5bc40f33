"""An answer in words: the reason, the caveats, and the step that would settle it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from evidence_store.claims import erased
from evidence_store.claims.questions import Claim, Question
from evidence_store.db.records import Row
from evidence_store.derive.sightings import SPLICE
from evidence_store.models.captures import Via
from evidence_store.models.claims import Assurance, Basis, Caveat, Evidence, Verdict
from evidence_store.models.passages import MismatchKind
from evidence_store.pages.next_steps import backfill_before, backfill_between, command
from evidence_store.times import rfc3339, shown

_SAYS_OTHERWISE = {MismatchKind.VALUE, MismatchKind.NEGATION, MismatchKind.WORD}
_ABOUT_SOMETHING_ELSE = {
    *(MismatchKind.SCOPE, MismatchKind.ROW, MismatchKind.IDENTIFIER),
    *(MismatchKind.HIDDEN, MismatchKind.REJECTED),
}


@dataclass(frozen=True)
class Explanation:
    """Of an answer in which some source has a verdict. `row` is the resolver's for that source."""

    question: Question
    row: Row
    governing: Evidence
    dissent: Sequence[Evidence]

    def reason_and_step(self) -> tuple[str, str]:
        row, url = self.row, self.governing.url
        version = f"Version {row['version']} of {url}{self._whose_copy()}"
        match row["verdict"]:
            case Verdict.VERIFIED:
                return f"{version} {self._how_it_supports()}.", self._to_strengthen()
            case Verdict.CONTRADICTED:
                return self._contradicted(version)
            case Verdict.DISPUTED:
                return self._disputed(version)
            case Verdict.UNDETERMINED if row["outcome"] == Verdict.VERIFIED:
                return erased.undecided(row)
            case Verdict.UNDETERMINED:
                return self._undetermined()
            case Verdict.SUPERSEDED:
                return self._superseded()
            case Verdict.NOT_YET_EFFECTIVE:
                start = row["exhibit"]["governs_from"]
                return (
                    f"The support stands only in version {row['exhibit']['version']} of {url}, "
                    f"which starts on {shown(start)}.",
                    f"Do not rely on it yet, or ask about a time after {shown(start)}.",
                )
        unmet = " ".join(self._caveat(code) for code in row["unmet"])
        return f"{version} supports it, but not as required. {unmet}", self._to_strengthen()

    def caveats(self) -> list[Caveat]:
        return [Caveat(code=code, message=self._caveat(code)) for code in self.row["caveats"]]

    def _whose_copy(self) -> str:
        if self.governing.via is Via.SUPPLIED:
            return ", in a supplied copy,"
        return f", as archived by {self.governing.archive}," if self.governing.archive else ""

    def _how_it_supports(self) -> str:
        if self._quoted:
            return "says this word for word"
        if self.governing.basis is Basis.JUDGED:
            return f"has a passage that supports it, by the judge {self._judge}"
        agrees = self.governing.assurance is Assurance.JUDGED
        return "carries the cited passage" + f", and the judge {self._judge} agrees" * agrees

    def _contradicted(self, version: str) -> tuple[str, str]:
        # For a matrix's cell this is an answer, and no mistake.
        first = "" if self.question.claim.subject else "Correct the claim. "
        if self.governing.basis is Basis.JUDGED:
            step = self._cite(self.governing.url, confirm="REASON")
            return (
                f"{version} has a passage that contradicts it, by the judge {self._judge}.",
                f"{first}If the judge is wrong, cite what backs it: {step}",
            )
        step = command("retract", self._record, reason="REASON")
        return (
            f"{version} carries a passage that {self.governing.actor} cited against it.",
            f"{first}If the citation is mistaken: {step}",
        )

    def _disputed(self, version: str) -> tuple[str, str]:
        against = [e for e in self.dissent if e.authority is self.governing.authority]
        other = next((e.url for e in against if e.verdict is not Verdict.VERIFIED), None)
        if self.row["counter_exhibit"] or not other:
            reason = f"{version} has a passage for the claim, and another that says otherwise."
        else:
            reason = f"{version} supports it, but {other}, of the same authority, says otherwise."
        return reason, (
            "Read both passages. Then narrow the claim with --scope, rank the sources with "
            "`authority add`, or `retract` a mistaken citation or judgement."
        )

    def _undetermined(self) -> tuple[str, str]:
        row, url = self.row, self.governing.url
        copied = row["memento_url"] if row["via"] == Via.ARCHIVE else None
        if row["unsighted"]:
            reason = f"{url} was first seen on {shown(row['first_seen'])}, after the date asked."
            snapshot, past = row["snapshot_id"], backfill_before(url, row["first_seen"], copied)
        else:
            reason = (
                f"{url} changed on this passage between {shown(row['fetched_at'])} and "
                f"{shown(row['rival']['fetched_at'])}, and the date asked lies in between."
            )
            snapshot = row["rival"]["id"]
            past = backfill_between(url, row["fetched_at"], row["rival"]["fetched_at"], copied)
        step = command("effective", snapshot, from_="DATE", reason="REASON")
        if "#" in url:  # no archive has an application's routes
            return reason, f"Ingest a capture from then, or record when the wording began: {step}"
        return reason, (
            f"If you know when the wording began, record it with `{step.partition(' ')[2]}`. "
            f"Otherwise a web archive may have a capture from then: {past}"
        )

    def _superseded(self) -> tuple[str, str]:
        row, url = self.row, self.governing.url
        if row["replaced"]:
            successor = row["successor"]
            step = self._cite(successor["url"])
            return (
                f"{successor['url']} replaced {url} on {shown(successor['since'])}.",
                f"If the successor says the same, cite it: {step}",
            )
        if row["gone_at"]:
            return (
                f"{url} supported it, but was gone on {shown(row['gone_at'])}.",
                "Find where the page went, and cite it there.",
            )
        earlier = f"Version {row['exhibit']['version']} of {url} supported it"
        if row["here"] is None:
            return (
                f"{earlier}, but was replaced before its start by one that lacks the passage.",
                f"Update the claim or, if it still holds, cite the new words: {self._cite(url)}",
            )
        fate = "has altered" if self.governing.current_wording else "has dropped"
        if self.governing.current_wording == row["exhibit"]["wording"]:
            fate = "has changed the heading or the condition over"
        quote = self.governing.current_wording or "QUOTE"
        return (
            f"{earlier}, but version {row['version']} governs and {fate} the passage.",
            f"Update the claim or, if it still holds, cite the new words: {self._cite(url, quote)}",
        )

    def _to_strengthen(self) -> str:
        row, url = self.row, self.governing.url
        caveats = row["unmet"] or row["caveats"]
        if {"too_old", "latest_fetch_failed", "supplied_differs"}.intersection(caveats):
            return f"See whether it still stands: {self._fetch()}"
        if "supplied" in caveats:
            return f"Get a copy of the store's own, if the page is public: {self._fetch()}"
        if "authority_too_low" in caveats or "authority_unrated" in caveats:
            host = row["final_url"].split("/")[2]
            step = command("authority", "add", host, tier="TIER")
            return f"Cite a source of higher authority, or rate this one: {step}"
        unreviewed = {"unreviewed", "review_required", "assurance_too_low"}.intersection(caveats)
        is_reviewed = self.governing.assurance is Assurance.REVIEWED
        if "new_wording" in caveats and (is_reviewed or "context_changed" in caveats):
            return "Read what is new with `diff`, cite it again, and have that signed off."
        if "new_wording" in caveats:
            step = command("govern", self.question.claim.text, judge="local")
            return f"Read what is new with `diff` and cite it again, or have it judged: {step}"
        if "assurance_too_low" in caveats and self.question.requirements.min_assurance == "judged":
            return f"Have it judged, or signed off: {command('judge', judge='local')}"
        if unreviewed and not self._record:
            step = self._cite(url, *row["exhibit"]["wording"].split(SPLICE)[:1])
            return f"Cite it, so that it can be signed off: {step}"
        if unreviewed:
            return f"Have someone else review it: {command('signoff', self._record)}"
        if self.question.as_of > datetime.now(UTC) + timedelta(days=1):
            return "The date asked is yet to come, and the page may change by then. Ask again then."
        if row["announced_for"]:
            return f"Ask again about a time after {shown(row['announced_for'])}."
        return f"Nothing is open. To see whether it still stands: {self._fetch()}"

    def _fetch(self) -> str:
        return command("fetch", self.governing.url, render=self.governing.via is Via.RENDER)

    def _caveat(self, code: str) -> str:
        row, actor, required = self.row, self.governing.actor, self.question.requirements
        match code:
            case "too_old":
                return (
                    f"It was last seen {row['age_days']} days before, more than --max-age allows."
                )
            case "authority_too_low":
                return f"The source is {row['tier']}, below {required.min_authority}."
            case "review_required":
                return "No second actor has signed it off."
            case "assurance_too_low":
                return f"It is {row['assurance']}, below {required.min_assurance}."
            case "rejected":
                return (
                    f"A reviewer rejected {self._record}. Its passage has changed, so a lesser "
                    "source cannot verify the claim until that citation is retracted."
                )
            case "new_wording":
                return "The page has wording that was not there when this passage was weighed."
            case "unreviewed" if self.governing.assurance is Assurance.JUDGED:
                return f"The judge {self._judge} weighed the passage, and no person has."
            case "unreviewed":
                return f"That the passage means what the claim says is the word of {actor} alone."
            case "authority_unrated":
                return "No one has said what authority this source has."
            case "not_observed" if self.question.as_of < row["first_seen"]:
                return f"This version was first seen later, on {shown(row['first_seen'])}."
            case "not_observed":
                return f"The page changed or went at some time after {shown(row['fetched_at'])}."
            case "latest_fetch_failed":
                failed = row["failed_fetch"]
                when = shown(failed["fetched_at"])
                return f"The fetch of {when} was {failed['quality']}: {failed['reason']}."
            case "supplied":
                tool = f" from {row['tool']}" if row["tool"] else ""
                return (
                    f"The store did not fetch this copy. It was supplied{tool}, so its words and "
                    "its date are the supplier's word."
                )
            case "supplied_differs":
                failed = row["failed_fetch"]
                return (
                    f"A supplied copy of {shown(failed['fetched_at'])} ({failed['id']}) reads "
                    "otherwise. It does not count."
                )
            case "source_gone":
                return f"The page was gone on {shown(row['gone_at'])}, so no version governs."
            case "change_announced" if row["announced_for"]:
                return f"A new version is to govern from {shown(row['announced_for'])}."
            case "change_announced":
                successor = row["successor"]
                return f"{successor['url']} replaces this source on {shown(successor['since'])}."
            case "several_dates":
                return "The page states more than one effective date."
            case "never_governed":
                return "The version with this passage was replaced before its start."
            case "context_changed":
                return "A sentence next to the passage has changed since it was cited or judged."
            case "scoped":
                return "The citation was made for a narrower scope than was asked about."
            case "scope_vouched":
                return (
                    f"The passage's context does not name the scope. That is the word of {actor}."
                )
            case "redirected":
                return f"The page was served by {row['final_url']}, whose authority counts."
            case "erased":
                return erased.EVIDENCE_ERASED.message
            case "lead_differs":
                lead = row["differing_lead"]
                return f'A provider\'s text ({lead["call_id"]}) differs: "{lead["wording"]}"'
        raise AssertionError(f"the resolver has a caveat without words: {code}")

    @property
    def _quoted(self) -> bool:
        return self.governing.basis is Basis.QUOTED

    @property
    def _judge(self) -> str:
        return self.governing.judgement.judge if self.governing.judgement else ""

    @property
    def _record(self) -> str:
        """What a reviewer would sign off, if it is recorded."""
        judgement = self.governing.judgement
        return self.governing.citation_id or (judgement and judgement.id) or ""

    def _cite(self, url: str, quote: str = "QUOTE", confirm: str | None = None) -> str:
        claim = self.question.claim
        return command("cite", claim.text, url=url, quote=quote, scope=claim.scope, confirm=confirm)


def without_verdict(
    candidates: Sequence[Evidence], verdict: Verdict, *, after_erasure: bool
) -> tuple[str, str]:
    """The reason and the next step, when no source has a verdict."""
    if after_erasure:
        reason, step = without_verdict(candidates, Verdict.NO_EVIDENCE, after_erasure=False)
        return f"Its evidence was erased. {reason}", step
    if not candidates:
        reason = (
            "Nothing in the store backs this claim. That does not make it false."
            if verdict is Verdict.NO_EVIDENCE
            else "A source was named for it, but no passage counts for it at the date asked."
        )
        return reason, "Search for a source, `fetch` it, and `cite` the passage."
    best = candidates[0]
    if best.passage is None:
        reason = (
            "No snapshot of the cited page has the quote."
            if best.citation_id
            else "Only a provider's text is like it, and that can back no claim."
        )
        return reason, f"Get the page: {command('fetch', best.url)}"
    if best.fetched_at is None:
        return (
            "The nearest passage is in a saved page with no time, which governs at none.",
            f"Get the page: {command('fetch', best.url)}",
        )
    step = _to_settle(candidates)
    if best.mismatches:
        doubt = "; ".join(mismatch.message for mismatch in best.mismatches)
        return f"No passage counts for it. In the nearest, {doubt}.", step
    return "A passage is similar, but similar is not the same, and no citation of it counts.", step


def settling_call(claim: Claim, candidate: Evidence, occurrence: int | None = None) -> str | None:
    """The `cite` that would settle it. None for a passage that is about something else."""
    kinds = {mismatch.kind for mismatch in candidate.mismatches}
    if not candidate.passage or not candidate.fetched_at or kinds & _ABOUT_SOMETHING_ELSE:
        return None
    passage = candidate.passage
    return command(
        "cite",
        claim.text,
        url=candidate.url,
        quote=passage.sentence,
        as_of=rfc3339(candidate.fetched_at),
        scope=claim.scope,
        occurrence=str(occurrence) if occurrence else None,
        contradicts=bool(kinds & _SAYS_OTHERWISE) and not candidate.judgement,
        confirm="REASON" if candidate.judgement else None,
    )


def _to_settle(candidates: Sequence[Evidence]) -> str:
    kinds = {mismatch.kind for mismatch in candidates[0].mismatches}
    if MismatchKind.REJECTED in kinds or (candidates[0].judgement and kinds & _SAYS_OTHERWISE):
        return "Fix the claim, or find a passage that says what it does, and `cite` that."
    if not (candidate := next((each for each in candidates if each.cite), None)):
        return "Find a passage about the very thing that the claim is about, and `cite` it."
    if candidate.judgement:
        return (
            "Fix the claim, or cite all the passages that it needs. If this one does back it: "
            f"{candidate.cite}"
        )
    if _SAYS_OTHERWISE.intersection(mismatch.kind for mismatch in candidate.mismatches):
        return (
            "Fix the claim. If the passage backs it after all, cite it with --confirm REASON. "
            f"If it refutes it: {candidate.cite}"
        )
    return f"Read the passage and, if it backs the claim, cite it: {candidate.cite}"
