"""`check` from end to end: fetching what is missing, citing, judging and saving."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from evidence_store.answers import checking, saving
from evidence_store.answers.checking import Checker
from evidence_store.answers.completing import with_whole_claims
from evidence_store.answers.drafts import Draft
from evidence_store.claims.opinions import Opinions
from evidence_store.claims.questions import Requirements
from evidence_store.db.database import Database
from evidence_store.db.reader import Reader
from evidence_store.errors import StoreMissingError
from evidence_store.index.building import searching
from evidence_store.index.fulltext import Index
from evidence_store.judging.remarks import is_admission
from evidence_store.models.answers import Check
from evidence_store.models.claims import Evidence
from evidence_store.models.receipts import Progress, Receipt
from evidence_store.pages.naming import look_up
from evidence_store.pages.snapshots import last_content

# A writer would sooner wait for a few claims than copy the file.
_MOST_UNDER_THE_LOCK = 20


def links_to_fetch(database: Database, draft: Draft, max_age: timedelta | None) -> list[str]:
    """Those that the store lacks, or last saw too long ago to verify by."""
    with suppress(StoreMissingError), database.reading() as reader:
        return [link for link in draft.links if _is_due(reader, link, max_age)]
    return list(draft.links)


def unfetched(error: StoreMissingError, fetched: Receipt | None) -> StoreMissingError:
    """A fetch would have made the store, so its refusal is the cause."""
    if not (fetched and fetched.failures):
        return error
    causes = " ".join(dict.fromkeys(failure.message for failure in fetched.failures[:3]))
    return StoreMissingError(f"No link was fetched, so there is nothing to check against. {causes}")


def _is_due(reader: Reader, link: str, max_age: timedelta | None) -> bool:
    last = last_content(look_up(reader, link, versions=False)[1], reader.now)
    if not (last and last.fetched_at):
        return True
    return max_age is not None and reader.now - last.fetched_at > max_age


def audit(
    database: Database,
    actor: str,
    draft: Draft,
    as_of: datetime | None,
    requirements: Requirements,
    opinions: Opinions | None,
    *,
    allow_uncited: bool,
    save: bool,
    progress: Progress | None = None,
) -> Check:
    is_long = len(draft.statements) > _MOST_UNDER_THE_LOCK
    # Search picks the pages that a judge reads for a sentence with no link.
    whole = bool(opinions) and not all(said.urls for said in (*draft.statements, *draft.asides))

    def checker(reader: Reader, index: Index) -> Checker:
        return Checker(reader, index, as_of or reader.now, requirements, opinions, draft)

    def with_all_claims() -> Draft:
        with searching(database, progress, whole=whole, apart=is_long) as opened:
            first = checker(*opened)
            first = replace(first, draft=with_whole_claims(first))
            return replace(first, draft=first.with_asides()).with_dated_parts()

    def attempt() -> Check:
        with searching(database, progress, whole=whole, apart=is_long) as (reader, index):
            if not save and not any(statement.quotes for statement in draft.statements):
                return checker(reader, index).check({}, allow_uncited=allow_uncited)
        # Quotes are judged by really citing them, so `check` cannot disagree with `cite`.
        with (database.writing if save else database.trying)(actor) as writer:
            position = writer.up_to
            refusals = checking.cite_quotes(writer, draft, as_of, opinions)
            if save:
                saving.record_claims(writer, draft, checker(writer, index))
            checked = checker(writer, index).check(refusals, allow_uncited=allow_uncited)
            if not save:
                return _unrecorded(checked, position, writer.appended_ids)
            id = saving.append_answer(writer, draft, checked, requirements, dated=as_of is not None)
            return checked.model_copy(update={"answer_id": id})

    if save and not database.path.exists():
        with database.writing(actor):
            pass  # which creates it
    if not opinions:
        draft = _without_remarks(draft, None)
        if draft.asides or any(said.as_of or said.place.whole for said in draft.statements):
            draft = with_all_claims()
        return attempt()
    database.require()  # before a model is loaded for nothing
    draft = _without_remarks(draft, opinions)
    # This also has most pairs judged before any writer's lock is taken.
    draft = opinions.settle(with_all_claims)
    return opinions.settle(attempt)


def _without_remarks(draft: Draft, opinions: Opinions | None) -> Draft:
    sentences = [each.claim for each in draft.statements if not each.quotes]
    remarks = opinions.remarks(sentences) if opinions else [*filter(is_admission, sentences)]
    statements = [each for each in draft.statements if each.quotes or each.claim not in remarks]
    return replace(draft, statements=statements, remarks=remarks)


def _unrecorded(checked: Check, position: int, fleeting: set[str]) -> Check:
    """The result must name no record that was only tried."""
    claims = []
    for claim in checked.claims:
        update: dict[str, object] = {"ledger_position": position}
        if claim.claim_id in fleeting:
            update["claim_id"] = None
        if any(id in claim.next_step for id in fleeting):
            update["next_step"] = (
                "Check with --save to record the citation, so that it can be reviewed."
            )
        for name in ("dissent", "candidates"):
            update[name] = tuple(_without(e, fleeting) for e in getattr(claim, name))
        update["governing"] = claim.governing and _without(claim.governing, fleeting)
        claims.append(claim.model_copy(update=update))
    return checked.model_copy(update={"claims": tuple(claims), "ledger_position": position})


def _without(evidence: Evidence, fleeting: set[str]) -> Evidence:
    update: dict[str, object] = {"citation_id": None} if evidence.citation_id in fleeting else {}
    if evidence.judgement and evidence.judgement.id in fleeting:
        update["judgement"] = evidence.judgement.model_copy(update={"id": None})
    return evidence.model_copy(update=update)
