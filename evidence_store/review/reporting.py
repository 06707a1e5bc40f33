"""`report`: from a subject, as someone typed it, to all that its report shows."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

from evidence_store.answers.saving import answer, erased_answer
from evidence_store.claims import erased
from evidence_store.claims.governing import govern, rule
from evidence_store.claims.questions import Claim, Question, Requirements
from evidence_store.db.database import Database
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.errors import InputError
from evidence_store.matrices.saving import read_matrix
from evidence_store.models.audit import Verification
from evidence_store.models.erasures import ERASED
from evidence_store.models.matrices import Matrix
from evidence_store.models.reports import Report, ReportKind
from evidence_store.models.urls import with_scheme
from evidence_store.pages.history import why_no_content
from evidence_store.review import matrix, queue, sources
from evidence_store.review.approvals import counted, outdated
from evidence_store.review.failures import failures
from evidence_store.review.findings import ClaimSection, finding, saved_finding
from evidence_store.review.rendering import render
from evidence_store.review.screenshots import screenshots
from evidence_store.review.trail import bearings, trail

_ID = re.compile(r"(?:claim|cite|judg|ans)_[0-9a-f]+|[a-z]+_[0-9a-f]{6,}")
_WITH_REPORTS = ("claim", "citation", "judgement", "answer")
# A claim in full takes a page or two of paper.
_MOST_IN_FULL = 3


@dataclass(frozen=True)
class Request:
    subject: str
    as_of: datetime | None = None
    known_at: datetime | None = None
    scope: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ReportData:
    """All that a report shows of the record."""

    kind: ReportKind
    subject: str
    title: str
    shown: Row
    made_at: datetime
    ledger_position: int
    store_id: str
    waiting: int = 0
    """How much is in the inbox."""

    def report(self, verification: Verification | None, *, site: Row | None = None) -> Report:
        """With `site`, the page is one of the site's, and links to the others."""
        page = {
            "report_data": self,
            "verification": verification,
            "title": self.title,
            **self.shown,
        }
        return Report(
            kind=self.kind,
            subject=self.subject,
            title=self.title,
            made_at=self.made_at,
            ledger_position=self.ledger_position,
            intact=verification.ok if verification else None,
            html=render(
                "matrix.html" if "matrix" in self.shown else f"{self.kind}.html", site=site, **page
            ),
        )


def gather(database: Database, request: Request) -> ReportData:
    subject = request.subject.strip()
    found: ReportData | None
    with database.reading_apart() as reader:
        kind = _kind(reader, subject)
        if kind is ReportKind.ANSWER:
            found = _answer(reader, request)
        elif kind is ReportKind.SOURCE:
            found = _source(reader, request)
        elif gone := erased.ruling(reader, subject, reader.now):
            question = Question(Claim.of(gone.claim), reader.now)
            found = _claim(reader, finding(reader, question, gone, None), reader.erased(subject))
        else:
            question = Question(Claim.named(reader, subject, request.scope), reader.now)
            found = _recorded_claim(reader, request, question)
    found = found or _unrecorded_claim(database, request, question)
    return replace(found, waiting=len(database.inbox.waiting()))


def matrix_page(database: Database, made: Matrix, title: str | None) -> str:
    with database.reading_apart() as reader:
        if made.answer_id:
            shown = matrix.shown_of_saved(reader, read_matrix(reader, made.answer_id))
            shown["matrix"] = made
        else:
            shown = matrix.shown_of(made)
        return _of_matrix(reader, shown, title).report(None).html


def _of_matrix(reader: Reader, shown: Row, title: str | None) -> ReportData:
    made: Matrix = shown["matrix"]
    title = title or f"{made.by.title()}s compared"
    return _report_data(reader, ReportKind.ANSWER, made.answer_id or title, title, shown)


def _report_data(
    reader: Reader, kind: ReportKind, subject: str, title: str, shown: Row
) -> ReportData:
    store_id = reader.value("SELECT store_id FROM record.format")
    return ReportData(kind, subject, title, shown, reader.now, reader.up_to, store_id)


def _kind(reader: Reader, subject: str) -> ReportKind:
    if _ID.fullmatch(subject):
        entry = reader.erased(subject)
        if not entry or entry["kind"] not in _WITH_REPORTS:
            entry = reader.entry(subject, *_WITH_REPORTS)
        return ReportKind.ANSWER if entry["kind"] == "answer" else ReportKind.CLAIM
    is_url = re.fullmatch(r"\w+://\S*", with_scheme(subject))
    return ReportKind.SOURCE if is_url else ReportKind.CLAIM


def _answer(reader: Reader, request: Request) -> ReportData:
    if request.as_of or request.known_at or request.scope:
        raise InputError(
            "An answer has its own date and scopes. Leave out --as-of, --known-at and --scope, "
            "or report on one of its claims."
        )
    if not reader.erased(request.subject):
        kept = read_matrix(reader, reader.entry(request.subject, "answer")["id"])
        if kept.row["matrix_by"]:
            shown = matrix.shown_of_saved(reader, kept)
            return _of_matrix(reader, shown, kept.row["question"])
    saved = answer(reader, request.subject)
    terms = reader.row("FROM record.answers WHERE id = $id", id=saved.id) or erased_answer(
        reader.value("SELECT remains FROM record.erased WHERE id = $id", id=saved.id)
    )
    requirements = Requirements.saved_in(terms)
    findings = [saved_finding(reader, claim, saved.as_of, requirements) for claim in saved.claims]
    shown = _around(reader, findings, saved.as_of, [saved.id])
    shown |= {
        "answer": saved,
        "outdated": counted(outdated(reader, saved.id)),
        "failures": failures(reader, saved),
        "brief": len(findings) > _MOST_IN_FULL,
        "source_numbers": {source.url: n for n, source in enumerate(shown["sources"], 1)},
        "erased_text": ERASED,
        "requirements": requirements,
        "then_position": saved.ledger_position + 1,
    }
    return _report_data(
        reader, ReportKind.ANSWER, saved.id, saved.question or "A saved answer", shown
    )


def _recorded_claim(reader: Reader, request: Request, question: Question) -> ReportData | None:
    """By the record alone. What search finds may be of other matters, and is left out."""
    if not reader.held("claims", [question.claim.id]):
        return None
    then, earlier = None, reader.at(reader.up_to, reader.now)
    if request.known_at:
        earlier.rewind(request.known_at)
    if request.as_of or request.known_at:
        then = rule(earlier, Question(question.claim, request.as_of or earlier.now))
    found = _claim(reader, finding(reader, question, rule(reader, question), then))
    return replace(found, shown=found.shown | _opened(reader, request.subject.strip()))


def _opened(reader: Reader, subject: str) -> Row:
    """The citation or judgement that was asked for, which need not be the one that governs."""
    if not _ID.fullmatch(subject):
        return {}
    entry = reader.entry(subject)
    describe = {"citation": queue.citations, "judgement": queue.judgements}.get(entry["kind"])
    rows = describe(reader, [entry["id"]]) if describe else []
    return {"opened": rows[0] | {"kind": entry["kind"]}} if rows else {}


def _unrecorded_claim(database: Database, request: Request, question: Question) -> ReportData:
    claim = question.claim
    moments = [(request.as_of, request.known_at)] if request.as_of or request.known_at else []
    *then, now = [
        govern(
            database,
            claim.text,
            as_of=as_of,
            known_at=known_at,
            url=None,
            scope=claim.scope,
            requirements=Requirements(),
        )
        for as_of, known_at in [*moments, (None, None)]
    ]
    with database.reading_apart() as reader:
        same_moment = reader.at(now.ledger_position, now.known_at)
        return _claim(same_moment, finding(same_moment, question, now, then[0] if then else None))


def _claim(reader: Reader, found: ClaimSection, remains: Row | None = None) -> ReportData:
    """`remains` is what is left of the subject's entry, if it was erased."""
    ids = [remains["id"]] if remains else []
    now, first = found.now.ruling, found.first.ruling
    shown = _around(reader, [found], first.as_of if found.then else None, ids)
    shown["then_position"] = first.ledger_position
    return _report_data(
        reader, ReportKind.CLAIM, next(iter(ids), now.claim_id or now.claim), now.claim, shown
    )


def _around(
    reader: Reader, findings: list[ClaimSection], then: datetime | None, ids: Iterable[str]
) -> Row:
    """The findings, with their sources and the people behind them."""
    evidence = [each for found in findings for stand in found.stands for each in stand.evidence]
    named = [*(f.now.ruling.claim_id for f in findings), *(each.citation_id for each in evidence)]
    named += [each.judgement.id for each in evidence if each.judgement]
    cited = bearings(reader, filter(None, named))
    urls = dict.fromkeys(
        [
            *(each.url for each in evidence if each.verdict or each.citation_id),
            *(url for found in findings for url in found.cited_urls),
            *cited.values(),
        ]
    )
    own_dates = {f.now.ruling.as_of: f"claim {n}" for n, f in enumerate(findings, 1) if f.dated}
    marks = {name: at for at, name in own_dates.items()}
    marks |= {"then": then, "now": reader.now} if then else {"now": reader.now}
    used = (each.snapshot_id for each in evidence if each.verdict or each.citation_id)
    return {
        "findings": findings,
        "screenshots": screenshots(reader, filter(None, used)),
        "sources": [sources.source(reader, url, marks) for url in urls],
        "trail": trail(reader, [*cited, *ids, *(found.statement for found in findings)], urls),
    }


def _source(reader: Reader, request: Request) -> ReportData:
    if request.scope:
        raise InputError("A source has no scope. Leave out --scope, or report on a claim.")
    made_at = reader.now
    if request.known_at:
        reader.rewind(request.known_at)
    present = {"as known" if request.known_at else "now": reader.now}
    marks = {"asked": request.as_of} | present if request.as_of else present
    source = sources.source(reader, request.subject.strip(), marks)
    held, as_of = source.history, request.as_of or reader.now
    acts = trail(reader, [], [held.url])
    if not held.snapshots and not any(act["kind"] in ("erasure", "retraction") for act in acts):
        raise InputError(why_no_content(reader, held.url, [], None))
    seen = [s for s in held.snapshots if s.version and s.fetched_at and s.fetched_at <= as_of]
    shown = {
        "source": source,
        "screenshots": screenshots(reader, [snapshot.id for snapshot in seen[-1:]]),
        "as_of": as_of,
        "known_at": request.known_at,
        "revisions": sources.revisions(reader, held, rewound=bool(request.known_at)),
        "claims": sources.claims_on(reader, held.url, as_of),
        "trail": acts,
        "then_position": reader.up_to,
    }
    report_data = _report_data(reader, ReportKind.SOURCE, held.url, held.url, shown)
    return replace(report_data, made_at=made_at)
