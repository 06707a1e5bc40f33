"""`Store`: asking what the evidence says."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from evidence_store.api.base import StrPath, member, several
from evidence_store.api.commands import FETCHES, READS, Option, command
from evidence_store.api.ingesting import Ingesting
from evidence_store.errors import InputError, StoreMissingError
from evidence_store.models.answers import Answer, Check
from evidence_store.models.claims import Assurance, Ruling, Tier
from evidence_store.models.hits import Found, HitKind
from evidence_store.models.receipts import Progress
from evidence_store.times import When, by_end_of, duration

if TYPE_CHECKING:
    from evidence_store.answers.drafts import Draft
    from evidence_store.claims.questions import Requirements

Given = StrPath | Sequence[Mapping[str, object]]


class Asking(Ingesting):
    task = "Ask"

    @command(
        "govern 'Refunds are accepted within 30 days.' --as-of 2026-03-01",
        tool=READS,
        judged=True,
        options={"url": Option("Ask only this source.", "U")},
        progress="Indexed",
        exit_status="3 if the judge failed, and otherwise 1 for every verdict but verified.",
    )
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
        progress: Progress | None = None,
    ) -> Ruling:
        """Say which source, version and date govern a claim.

        Only `verified` means that it is backed, and `assurance` says by whom: `asserted` is the
        citer's word alone. `candidates` are merely similar. With a judge the claim needs no
        citation: the store finds passages, and has them judged.
        """
        from evidence_store.db import queries

        queries.plan_ahead()  # first, so that the planning overlaps the imports
        from evidence_store.claims import governing

        return governing.govern(
            self._database,
            claim,
            as_of=by_end_of(as_of),
            known_at=by_end_of(known_at),
            url=url,
            scope=scope,
            requirements=requirements(max_age, min_authority, require_review, min_assurance),
            opinions=self._opinions(),
            progress=progress,
        )

    @command(
        "find 'refund window'",
        "find '\"class action\" OR arbitration' --per-source",
        progress="Indexed",
        tool=READS,
        options={
            "limit": Option("How many hits.", "N"),
            "offset": Option("How many to skip.", "N"),
            "url_prefix": Option("A host, or the start of a URL.", "P"),
            "kind": Option("Only hits of this kind.", choices=HitKind),
            "max_age": Option("Only what was seen within this period.", "30d"),
            "min_authority": Option("Only sources of this tier or higher.", choices=Tier),
            "per_source": Option("One row for each source: match, no_match or no_snapshot."),
        },
    )
    def find(
        self,
        text: str,
        *,
        limit: int = 10,
        offset: int = 0,
        as_of: When | None = None,
        in_force: bool = False,
        url_prefix: str | Iterable[str] = (),
        kind: str | Iterable[str] = (),
        max_age: str | timedelta | None = None,
        min_authority: str | None = None,
        per_source: bool = False,
        progress: Progress | None = None,
    ) -> Found:
        """Search pages, leads, claims, saved answers and earlier queries.

        Any text is a query. Words are stemmed and optional, "quoted words" must stand together, and
        OR separates alternatives. A `passage` can be cited. A `lead` must be fetched first.
        """
        from evidence_store.claims.assertions import authority_prefix
        from evidence_store.index import building, coverage, find

        filters = find.Filters(
            by_end_of(as_of),
            [authority_prefix(prefix) for prefix in several(url_prefix)],
            [member(HitKind, one) for one in several(kind)],
            duration(max_age),
            member(Tier, min_authority) if min_authority else None,
            in_force,
        )
        with building.searching(self._database, progress, whole=per_source) as opened:
            if per_source:
                return coverage.per_source(*opened, text, filters)
            return find.find(*opened, text, filters, range(offset, offset + limit))

    def index_in_background(self) -> None:
        """For a server: a search that finds much to index is answered from what there is so far."""
        from evidence_store.index.building import build_in_background

        build_in_background(self._database)

    @command(
        "check answer.md --judge local --fetch --save",
        "check claims.json --max-age 30d",
        tool=FETCHES,
        progress="Indexed",
        judged=True,
        options={
            "answer": Option("A file, a stored call's id, or a list of claims.", "FILE_OR_CALL_ID"),
            "text": Option("Or else the answer itself: Markdown with links or [n].", "MARKDOWN"),
            "fetch": Option("First fetch the pages that are lacking, or too old for --max-age."),
            "save": Option("Record the answer, its citations, judgements and verdicts."),
            "question": Option("What it answers, to be saved with it.", "TEXT"),
            "allow_uncited": Option("Pass uncited sentences with no new value."),
        },
        exit_status="1 unless every sentence is verified, by its own link if it has one.",
    )
    def check(
        self,
        answer: Given | None = None,
        *,
        text: str | bytes | None = None,
        fetch: bool = False,
        allow_private: bool = False,
        save: bool = False,
        question: str | None = None,
        allow_uncited: bool = False,
        as_of: When | None = None,
        max_age: str | timedelta | None = None,
        min_authority: str | None = None,
        min_assurance: str | None = None,
        require_review: bool = False,
        progress: Progress | None = None,
    ) -> Check:
        """Audit a whole answer, claim by claim.

        The answer is Markdown with links or numbered references, a provider's generated answer, or
        a list of `claim`, `url`, `quote` and `as_of`. A quote is judged as `cite` would judge it.
        With a judge, a sentence may be in its own words, and needs only a link, or nothing. On the
        command line, - is standard input.
        """
        from evidence_store.answers import auditing

        draft = self._draft(answer, text)
        draft = replace(draft, question=question or draft.question)
        asked = (
            by_end_of(as_of),
            requirements(max_age, min_authority, require_review, min_assurance),
            self._opinions(),
        )
        fetched = None
        fresh = None if as_of else duration(max_age)  # no new copy helps with a past date
        if fetch and (links := auditing.links_to_fetch(self._database, draft, fresh)):
            fetched = self.fetch(links, allow_private=allow_private)
        if save:
            self._drain()
        try:
            checked = auditing.audit(
                self._database,
                self.actor,
                draft,
                *asked,
                allow_uncited=allow_uncited,
                save=save,
                progress=progress,
            )
        except StoreMissingError as error:
            raise auditing.unfetched(error, fetched) from None
        return checked.model_copy(update={"fetched": fetched})

    @command("answer ans_5d02e7")
    def answer(self, id: str) -> Answer:
        """Show a saved answer's verdicts, then and now."""
        from evidence_store.answers import saving
        from evidence_store.review.saved_answers import with_cells

        with self._reading() as reader:
            return with_cells(reader, saving.answer(reader, id))

    def _draft(self, answer: Given | None, text: str | bytes | None) -> "Draft":
        from evidence_store.answers import drafts

        if text is not None and answer is None:
            return drafts.from_text(text) if isinstance(text, str) else drafts.from_bytes(text)
        if answer is None or text is not None:
            raise InputError("Give exactly one answer to check.")
        if not isinstance(answer, str | os.PathLike):
            return drafts.from_claims(answer)
        if re.fullmatch(r"call_[0-9a-f]+", str(answer)):
            with self._reading() as reader:
                return drafts.from_call(reader, str(answer))
        return drafts.from_file(Path(answer))


def requirements(
    max_age: str | timedelta | None,
    min_authority: str | None,
    require_review: bool,
    min_assurance: str | None,
) -> "Requirements":
    from evidence_store.claims.questions import Requirements

    tier = member(Tier, min_authority) if min_authority else None
    level = member(Assurance, min_assurance) if min_assurance else None
    return Requirements(duration(max_age), tier, require_review, level)
