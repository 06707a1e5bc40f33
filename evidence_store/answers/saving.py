"""Keeping a checked answer, and showing it then and now."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime

from evidence_store import derive
from evidence_store.answers.checking import Checker
from evidence_store.answers.drafts import Draft
from evidence_store.answers.links import as_linked, wrong_link
from evidence_store.claims import erased
from evidence_store.claims.citing import append_claims
from evidence_store.claims.governing import rule, rule_all
from evidence_store.claims.opinions import each
from evidence_store.claims.questions import Claim, Question, Requirements, claims_by_id
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row, derived_id
from evidence_store.db.writer import Writer
from evidence_store.models.answers import Answer, AnswerClaim, Check, Signoff, Statement
from evidence_store.models.claims import Ruling
from evidence_store.models.erasures import ERASED


def record_claims(writer: Writer, draft: Draft, checker: Checker) -> None:
    """Recorded claims are followed into later versions, and appear in `governing()`."""
    claims = [Claim.of(said.claim, said.scope) for said in draft.statements if said.urls]
    derive.after_passages(writer, append_claims(writer, claims))

    def append_judged(said: Statement) -> None:
        question = checker.question(said)
        if said.urls or question.judged.failure or rule(writer, question).governing:
            derive.after_passages(writer, append_claims(writer, [question.claim]))
            question.judged.append(writer)
            if said.ended_by:
                checker.question(said, said.ended_by).judged.append(writer)

    each(append_judged, draft.statements if checker.opinions else ())


def append_answer(
    writer: Writer, draft: Draft, checked: Check, requirements: Requirements, *, dated: bool
) -> str:
    """Saving it again that day adds nothing, while the same snapshots give the same verdicts."""
    claims = [
        {
            "claim_id": claim.claim_id,
            "cited_urls": claim.urls,
            "verdict": claim.verdict,
            "snapshot_id": claim.governing and claim.governing.snapshot_id,
            "assurance": claim.assurance,
            "as_of": claim.as_of if claim.as_of != checked.as_of else None,
            # Their messages may quote a page, and would outlive its erasure.
            "problems": [code.value for code in claim.problem_codes],
        }
        for claim in checked.claims
    ]
    said = {
        "question": draft.question,
        "text": draft.text,
        "call_id": draft.call_id,
        **requirements.row,
        "ok": checked.ok,
    }
    when = checked.as_of if dated else checked.as_of.date().isoformat()
    id = derived_id("ans", writer.actor, when, *said.values(), [[*c.values()] for c in claims])
    if not writer.held("answers", [id]):
        moment = {"as_of": checked.as_of, "ledger_position": checked.ledger_position}
        writer.append("answer", id, answers={"id": id, **said, **moment}, answer_claims=claims)
    return id


def answer(reader: Reader, typed_id: str) -> Answer:
    entry, row, saved_claims = _saved(reader, typed_id)
    requirements = Requirements.saved_in(row)
    then = reader.at(row["ledger_position"], entry["recorded_at"])
    claims = []
    ruled = _ruled(reader, then, saved_claims, row["as_of"], requirements, "erasure_id" in entry)
    for saved, (before, now) in zip(saved_claims, ruled, strict=True):
        claims.append(
            AnswerClaim(
                claim_id=saved["claim_id"],
                claim=now.claim,
                urls=saved.get("cited_urls", ()),
                verdict_then=saved["verdict"],
                verdict_now=now.verdict,
                changed=now.verdict != saved["verdict"],
                then=before,
                now=now,
                problem_codes=saved.get("problems") or (),
            )
        )
    signoffs = reader.rows(
        "SELECT * EXCLUDE (target_id) FROM signoffs WHERE target_id = $id ORDER BY recorded_at",
        id=row["id"],
    )
    caveats = [caveat for claim in claims for caveat in (*claim.then.caveats, *claim.now.caveats)]
    lacking = [erased.EVIDENCE_ERASED] if erased.EVIDENCE_ERASED in caveats else []
    return Answer(
        **{name: value for name, value in row.items() if name not in requirements.row},
        actor=entry["actor"],
        recorded_at=entry["recorded_at"],
        changed=any(claim.changed for claim in claims),
        claims=tuple(claims),
        signoffs=tuple(Signoff(**signoff) for signoff in signoffs),
        caveats=(erased.caveat(entry),) if "erasure_id" in entry else tuple(lacking),
    )


def _ruled(
    reader: Reader,
    then: Reader,
    claims: Sequence[Row],
    as_of: datetime,
    requirements: Requirements,
    is_erased: bool,
) -> Iterator[tuple[Ruling, Ruling]]:
    """Each claim then and now. One about the past stays about the past."""
    # Only an erased answer can have an erased claim.
    gone = [is_erased and erased.ruling(reader, each["claim_id"], reader.now) for each in claims]
    left = [each for each, ruling in zip(claims, gone, strict=True) if not ruling]
    named = claims_by_id(reader, (each["claim_id"] for each in left))

    def rulings(by: Reader, date: datetime) -> Iterator[Ruling]:
        dated = ((named[each["claim_id"]], each.get("as_of") or date) for each in left)
        questions = [Question(*each, requirements=requirements) for each in dated]
        found, links = rule_all(by, questions), (each.get("cited_urls") or () for each in left)
        owns = as_linked(by, [*zip(questions, found, links, strict=True)])
        for ruling, own in zip(found, owns, strict=True):
            added = filter(None, [wrong_link(ruling, own)])
            yield ruling.model_copy(update={"caveats": (*ruling.caveats, *added)})

    pairs = zip(rulings(then, as_of), rulings(reader, reader.now), strict=True)
    return ((ruling, ruling) if ruling else next(pairs) for ruling in gone)


def erased_answer(remains: str) -> Row:
    """What an erasure kept of an answer: its row without its words, and its `claims`."""
    row: Row = json.loads(remains) | {"question": None, "text": ERASED}
    row["claims"] = row["claims"] or []
    for dated in (row, *row["claims"]):
        dated["as_of"] = dated.get("as_of") and datetime.fromisoformat(dated["as_of"])
    return row


def _saved(reader: Reader, typed_id: str) -> tuple[Row, Row, list[Row]]:
    """An answer's entry, its row and its claims' rows. An erased one keeps all but its words."""
    if (entry := reader.erased(typed_id)) and entry["kind"] == "answer":
        row = erased_answer(entry["remains"]) | {"id": entry["id"]}
        return entry, row, row.pop("claims")
    entry = reader.entry(typed_id, "answer")
    [row] = reader.rows(
        "SELECT * EXCLUDE (seq), id IN (FROM resolver.retracted($up_to)) AS retracted"
        " FROM record.answers WHERE seq = $seq",
        seq=entry["seq"],
    )
    query = "FROM record.answer_claims WHERE seq = $seq ORDER BY n"
    return entry, row, reader.rows(query, seq=entry["seq"])
