"""`Store`: checking whole answers, and looking at saved ones."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from evidence_store.errors import InputError
from evidence_store.models.answers import Answer, Check
from evidence_store.store.claims import demands
from evidence_store.store.front import StrPath
from evidence_store.store.pages import Pages
from evidence_store.times import When, by_end_of

if TYPE_CHECKING:
    from evidence_store.answers.drafts import Draft

Given = StrPath | Sequence[Mapping[str, object]]


class Answers(Pages):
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
    ) -> Check:
        """Audit a whole answer: a file, a stored call's id, a list of claims, or else `text`.

        Each claim of a list is `{"claim": ..., "url": ..., "quote": ...}`, and its quote is judged
        as `cite` would judge it. It may have several quotes, and an `as_of` of its own. With a
        judge a claim needs only a link, or nothing. Nothing but fetched pages is recorded
        without `save`.
        """
        from evidence_store.answers import auditing

        draft = self._draft(answer, text)
        draft = replace(draft, question=question or draft.question)
        asked = (
            by_end_of(as_of),
            demands(max_age, min_authority, require_review, min_assurance),
            self._opinions(),
        )
        fetched = None
        if fetch and (links := auditing.links_to_fetch(self._database, draft)):
            fetched = self.fetch(links, allow_private=allow_private)
        if save:
            self._drain()
        checked = auditing.audit(
            self._database, self.actor, draft, *asked, allow_uncited=allow_uncited, save=save
        )
        return checked.model_copy(update={"fetched": fetched})

    def answer(self, id: str) -> Answer:
        """A saved answer, with each claim's verdict then and now."""
        from evidence_store.answers import saving

        with self._reading() as reader:
            return saving.answer(reader, id)

    def _draft(self, answer: Given | None, text: str | bytes | None) -> "Draft":
        from evidence_store.answers import drafts

        if text is not None and answer is None:
            return drafts.from_text(text) if isinstance(text, str) else drafts.from_bytes(text)
        if answer is None or text is not None:
            raise InputError("Give one answer: a file, a call's id, a list of claims, or text=.")
        if not isinstance(answer, str | os.PathLike):
            return drafts.from_claims(answer)
        if re.fullmatch(r"call_[0-9a-f]+", str(answer)):
            with self._reading() as reader:
                return drafts.from_call(reader, str(answer))
        return drafts.from_file(Path(answer))
