"""Checking a whole answer: each claim's verdict, and what the answer leaves unbacked."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from urllib.parse import urlsplit

from evidence_store.anchoring.differences import changes_negation, changes_value
from evidence_store.answers.asides import LinkedPages
from evidence_store.answers.clauses import may_state
from evidence_store.answers.dating import dated_parts, looks_ahead, without_its_date
from evidence_store.answers.drafts import Draft
from evidence_store.answers.links import as_linked, wrong_link
from evidence_store.answers.placement import Placement
from evidence_store.claims.citing import Cited, Offer, cite_all
from evidence_store.claims.examining import judge_citation
from evidence_store.claims.governing import (
    rule,
    rule_all,
    sources_named,
    with_candidates,
    with_judge,
)
from evidence_store.claims.opinions import Opinions, each
from evidence_store.claims.questions import Claim, Question, Requirements
from evidence_store.db.reader import Reader
from evidence_store.db.writer import Writer
from evidence_store.errors import QuoteRefusedError
from evidence_store.index.fulltext import Index
from evidence_store.judging.issuers import site_of
from evidence_store.judging.remarks import is_admission
from evidence_store.language.values import terms, values
from evidence_store.models.answers import (
    AnswerProblem,
    Check,
    CheckedClaim,
    Statement,
    UnretrievedLink,
    UnsupportedValue,
)
from evidence_store.models.claims import Caveat, Ruling, Verdict
from evidence_store.models.passages import Hints, Presence
from evidence_store.models.urls import source_url
from evidence_store.pages.history import why_no_content
from evidence_store.pages.locate import locate
from evidence_store.pages.naming import look_up
from evidence_store.pages.snapshots import authority_of, fetches_of, last_content, redirecting_to
from evidence_store.times import shown

# Shorter words in quotation marks are more often a term than a quote.
_QUOTATION = re.compile(r'["“]((?:[^\s"“”]+\s+){3,}[^\s"“”]+?)[.,]?["”]')

AGAINST = (Verdict.CONTRADICTED, Verdict.DISPUTED, Verdict.SUPERSEDED)
_LONGEST_UNREAD = 200
_SAY_IT_WHOLE = "If it is right, write it as a full sentence that names its subject."

FUTURE_DATE = Caveat(
    code="future_date", message="It is about a date still to come. The page may change by then."
)

Refusals = dict[int, QuoteRefusedError]


def cite_quotes(
    writer: Writer, draft: Draft, as_of: datetime | None, opinions: Opinions | None
) -> Refusals:
    """Cite each quote that the answer offers. Returns those refused, by the claim's place."""
    offers = {
        at: (
            Claim.of(said.claim, said.scope),
            Offer(said.urls[0], said.quotes, as_of=said.as_of or as_of),
        )
        for at, said in enumerate(draft.statements)
        if said.quotes and said.urls
    }
    cited = cite_all(writer, list(offers.values()), opinions.judge.name if opinions else None)
    results = dict(zip(offers, cited, strict=True))

    def judge(at: int) -> None:
        if opinions and isinstance(citation := results[at], Cited):
            judge_citation(writer, opinions, offers[at][0], citation.id).append(writer)

    each(judge, offers)
    return {at: result for at, result in results.items() if isinstance(result, QuoteRefusedError)}


@dataclass(frozen=True)
class Checker:
    reader: Reader
    index: Index
    as_of: datetime
    requirements: Requirements
    opinions: Opinions | None
    draft: Draft

    def check(self, refusals: Refusals, *, allow_uncited: bool) -> Check:
        reader, draft, statements = self.reader, self.draft, self.draft.statements
        self._look_up_links()
        # A sentence with no link is uncited, unless a judge finds a source that bears on it.
        asked = [at for at, said in enumerate(statements) if said.urls or self.opinions]
        questions = each(self.question, (statements[at] for at in asked))
        ruled = dict(
            zip(asked, zip(questions, rule_all(reader, questions), strict=True), strict=True)
        )
        backed_or_linked = [
            at
            for at, (question, ruling) in ruled.items()
            if statements[at].urls or ruling.governing or question.judged.failure
        ]
        claims = each(
            lambda at: self._checked(statements[at], *ruled[at], refusals.get(at)), backed_or_linked
        )
        left = sorted(set(range(len(statements))).difference(backed_or_linked))
        uncited = tuple(statements[at].claim for at in left)
        unretrieved = tuple(missing_pages(reader, draft.links, self.as_of))
        unsupported = tuple(_unsupported(claims, uncited))
        backed = bool(claims) and all(claim.ok for claim in claims) and not unretrieved
        excused = allow_uncited and not unsupported
        verified = [c.governing for c in claims if c.governing and c.verdict is Verdict.VERIFIED]
        cited = authority_of(reader, draft.links).items()
        return Check(
            ok=(backed and (not uncited or excused)) or _only_admits(draft),
            verdicts=Counter(claim.verdict for claim in claims),
            claims=tuple(claims),
            uncited=uncited,
            remarks=tuple(draft.remarks),
            unread=tuple(dict.fromkeys(text[:_LONGEST_UNREAD] for text in draft.unread if text)),
            unretrieved=unretrieved,
            unsupported_values=unsupported,
            issuers=tuple(sorted({e.issuer or _domain(e.url) for e in verified})),
            cited_issuers=tuple(sorted({row["issuer"] or _domain(url) for url, row in cited})),
            as_of=self.as_of,
            ledger_position=reader.up_to,
        )

    def with_asides(self) -> Draft:
        """Each heading, lead-in, question or label becomes a claim, or is listed as unread."""
        pages = LinkedPages(self.reader, self.draft.statements, self.draft.links, self.as_of)

        def is_claim(said: Statement) -> bool:
            if pages.names_a_section(said):
                return False
            if pages.is_claim(said):
                return True
            # A judge would take the title "Restocking fee" to say that there is one.
            if not (self.opinions and may_state(said.claim)):
                return False
            question = self.question(said)
            return bool(question.judged.failure) or rule(self.reader, question).verdict in AGAINST

        asides = [said for said in self.draft.asides if not pages.is_title(said)]
        found = list(zip(asides, each(is_claim, asides), strict=True))
        return replace(
            self.draft,
            statements=[*self.draft.statements, *(said for said, claims in found if claims)],
            asides=(),
            unread=[*(said.claim for said, claims in found if not claims), *self.draft.unread],
        )

    def with_dated_parts(self) -> Draft:
        """A sentence such as "It was 30 days until March" becomes a claim for each of its dates."""

        def parts(said: Statement) -> list[Statement]:
            if said.as_of and not said.quotes:
                return [self._without_its_date(said, said.as_of)]
            question = self.question(said)
            dated = [] if said.quotes or not self.opinions else dated_parts(said.claim, self.as_of)
            # The date may be the page's own, as in "The offer was open until March".
            if not dated or rule(self.reader, question).verdict is Verdict.VERIFIED:
                return [said]
            return [said.model_copy(update=vars(part) | {"sentence": said.claim}) for part in dated]

        split = each(parts, self.draft.statements)
        return replace(self.draft, statements=[said for several in split for said in several])

    def _without_its_date(self, said: Statement, as_of: datetime) -> Statement:
        """Words that repeat the link's date are not words to find on the page."""
        wordings = [
            said.model_copy(update={"claim": claim, "sentence": said.claim})
            for claim in without_its_date(said.claim, as_of)
        ]
        for wording in [said, *wordings] if wordings else ():
            if self.ruling(wording).verdict is Verdict.VERIFIED:
                return wording
        return wordings[-1] if wordings else said

    def question(self, said: Statement, as_of: datetime | None = None) -> Question:
        """All sources decide the verdict. A judge reads all that the answer links for the claim."""
        claim, when = Claim.of(said.claim, said.scope), as_of or said.as_of or self.as_of
        question = Question(claim, when, requirements=self.requirements, has_leads=True)
        if not self.opinions:
            return question
        links = [url for s in self.draft.statements if s.claim == said.claim for url in s.urls]
        return with_judge(self.reader, self.index, self.opinions, question, links or said.urls)

    def ruling(self, said: Statement) -> Ruling:
        return rule(self.reader, self.question(said))

    @cached_property
    def _placement(self) -> Placement:
        return Placement(self.reader, self.draft.links)

    def _look_up_links(self) -> None:
        """All at once, so that the reader has them when each claim asks."""
        urls = [source_url(link) for link in self.draft.links]
        fetches = fetches_of(self.reader, urls, versions=False)
        redirecting_to(self.reader, {*urls, *(fetch.final_url for fetch in fetches)})

    def _checked(
        self,
        said: Statement,
        everywhere: Question,
        ruling: Ruling,
        refusal: QuoteRefusedError | None,
    ) -> CheckedClaim:
        reader = self.reader
        problems = [(AnswerProblem.QUOTE_REFUSED, str(refusal))] if refusal else []
        # What the judge did not read may contradict what is on record.
        if failure := everywhere.judged.failure:
            problems.append((AnswerProblem.JUDGE_FAILED, failure))
        [own] = as_linked(reader, [(everywhere, ruling, said.urls)])
        if not ruling.governing:
            linked = sources_named(reader, list(said.urls)) if said.urls else None
            there = replace(everywhere, sources=linked)
            ruling = with_candidates(reader, self.index, there, ruling)
        elif caveat := wrong_link(ruling, own):
            problems.append((AnswerProblem.WRONG_LINK, caveat.message))
        if said.ended_by and ruling.verdict is Verdict.VERIFIED:
            later = rule(
                reader, replace(self.question(said, said.ended_by), requirements=Requirements())
            )
            if not _has_ended(later):
                message = f"No source shows that this had ended by {shown(said.ended_by)}."
                problems.append((AnswerProblem.NOT_ENDED, message))
                step = "Correct the date, or ingest a capture that shows the change by then."
                ruling = ruling.model_copy(update={"next_step": step})
        if ruling.verdict is Verdict.VERIFIED:
            if fault := self._placement.fault(said, own):
                problems.append((AnswerProblem.MISPLACED, f"{fault} {_SAY_IT_WHOLE}"))
        elif said.written:
            cause = f'This is what "{said.written}" says where it stands. {_SAY_IT_WHOLE}'
            ruling = ruling.model_copy(update={"reason": f"{ruling.reason} {cause}"})
        if _is_label(said, ruling):
            cause = (
                f'The link\'s words "{said.link_words}" were read as part of the sentence. If they '
                f"only name the page, put the link in brackets: ([{said.link_words}](URL))."
            )
            ruling = ruling.model_copy(update={"reason": f"{ruling.reason} {cause}"})
        if ruling.verdict is Verdict.VERIFIED and looks_ahead(
            said.claim, ruling.as_of, _context(ruling), reader.now
        ):
            ruling = ruling.model_copy(update={"caveats": (*ruling.caveats, FUTURE_DATE)})
        for mark in said.undefined:
            message = f"The answer gives no page for {mark}."
            problems.append((AnswerProblem.UNDEFINED_REFERENCE, message))
        found_in = [ruling.governing.url] if ruling.governing else []
        for message in _misquotes(reader, said.claim, said.urls or found_in, everywhere.as_of):
            problems.append((AnswerProblem.MISQUOTED, message))
        return CheckedClaim(
            **vars(ruling),
            urls=said.urls,
            quote=said.quote,
            refusal=refusal.location if refusal else None,
            problems=tuple(message for _, message in problems),
            problem_codes=tuple(dict.fromkeys(code for code, _ in problems)),
            sentence=said.sentence,
        )


def missing_pages(
    reader: Reader, links: Sequence[str], as_of: datetime | None = None
) -> Iterator[UnretrievedLink]:
    for url in links:
        source, fetches = look_up(reader, url, versions=False)
        if not last_content(fetches, as_of or reader.now):
            yield UnretrievedLink(
                url=url, reason=why_no_content(reader, source, fetches, as_of or reader.now)
            )


def _only_admits(draft: Draft) -> bool:
    """To fail "I don't know." would press its writer to make something up."""
    has_more = draft.statements or draft.unread or draft.links
    return not has_more and any(map(is_admission, draft.remarks))


def _is_label(said: Statement, ruling: Ruling) -> bool:
    """Only for advice. To drop the words could verify "We ship to [Alaska](URL)" by "We ship"."""
    if not said.link_words or ruling.verdict is Verdict.VERIFIED or values(said.link_words):
        return False
    best = ruling.governing or next(iter(ruling.candidates), None)
    nearest = best.passage.sentence if best and best.passage else None
    return nearest is not None and said.link_words.lower() not in nearest.lower()


def _has_ended(later: Ruling) -> bool:
    """That its words have gone is not enough: the page may say the same in others."""
    found = later.governing
    if later.verdict is not Verdict.SUPERSEDED or not (found and found.passage):
        return later.verdict is Verdict.CONTRADICTED
    wordings = found.passage.sentence, found.current_wording or found.passage.sentence
    return changes_value(*wordings) or changes_negation(*wordings)


def _misquotes(reader: Reader, claim: str, urls: Sequence[str], as_of: datetime) -> Iterator[str]:
    for quote in _QUOTATION.findall(claim) if urls else ():
        if any(character.isalnum() for character in quote):
            found = {locate(reader, quote, url, as_of, Hints()).status for url in urls}
            if not found & {Presence.PRESENT, Presence.NO_SNAPSHOT}:
                yield f'The linked page does not have the quoted words "{quote}".'


def _unsupported(
    claims: Sequence[CheckedClaim], uncited: Sequence[str]
) -> Iterator[UnsupportedValue]:
    """A claim's values must be in its own passage. An uncited sentence's may be in anyone's."""
    known = [terms(_context(claim)) for claim in claims]
    anywhere = set().union(*known)
    # A judge has read "two weeks" as 14 days, and the rules have found no other value.
    said = [
        (claim.claim, own)
        for claim, own in zip(claims, known, strict=True)
        if not (claim.ok and claim.governing and claim.governing.judgement)
    ]
    for sentence, available in [*said, *((sentence, anywhere) for sentence in uncited)]:
        lacking = {v.key: v.raw for v in values(sentence) if not v.weak and v.key not in available}
        yield from (UnsupportedValue(value=raw, sentence=sentence) for raw in lacking.values())


def _context(ruling: Ruling) -> str:
    """What the page says at the date asked about, in the passage that was cited or is nearest."""
    best = ruling.governing or next(iter(ruling.candidates), None)
    if not best or not (passage := best.passage):
        return ""
    words = [passage.sentence, *(part.exact for part in passage.further)]
    if best.passage_version not in (None, best.version):
        words = [best.current_wording or ""]
    frame = [passage.title, *passage.headings, passage.lead_in, passage.table_header]
    return "\n".join(filter(None, [*frame, *words]))


def _domain(url: str) -> str:
    return site_of(urlsplit(url).hostname or url)
