"""All that the guardrails and the hook share: recording, checking, and when to try again."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from functools import partial
from typing import Any

from anyio import to_thread

from evidence_store.answers.checking import FUTURE_DATE
from evidence_store.answers.clauses import states
from evidence_store.answers.drafts import MOST_CHARACTERS, from_text
from evidence_store.answers.fixes import DATED_FORM, as_text, fixes
from evidence_store.answers.markdown import read
from evidence_store.api import Store
from evidence_store.api.asking import requirements
from evidence_store.api.asynchronous import AsyncStore
from evidence_store.api.base import several
from evidence_store.errors import EvidenceError, InputError, StoreMissingError
from evidence_store.formats.text_files import unfenced, with_line_feeds
from evidence_store.guardrails.citations import Citation, with_references
from evidence_store.guardrails.reviews import Review, Status
from evidence_store.guardrails.tools import ToolResult, keep
from evidence_store.judging.remarks import is_remark
from evidence_store.language.written_dates import written_dates
from evidence_store.models.answers import AnswerProblem, Check
from evidence_store.models.base import storable
from evidence_store.models.fixes import Fix
from evidence_store.providers.wire.encoding import BOM

_log = logging.getLogger(__name__)

_NOT_PROSE = "The answer is data, not Markdown. Give the guardrail text=, to pick what to check."
_NO_LINK = "It has no link. Link a page that says it, or drop the sentence."
_HEADING = "This heading makes a claim. Write it as a sentence with a link, or drop it."
_UNKNOWABLE = (
    "Its date is still to come, and the page announces nothing for it. Say what holds now."
)
_UNDATED = (
    f"Only its link says that it is not about today. Give the date in words too: {DATED_FORM}"
)


class Guard:
    """It holds nothing about any run, so runs may share one."""

    def __init__(
        self,
        store: Store | AsyncStore | str | os.PathLike[str] | None = None,
        *,
        retries: int = 2,
        tools: str | Iterable[str] | None = None,
        text: Callable[[Any], str] | None = None,
        allow_private: bool = False,
        allow_uncited: bool = False,
        save: bool = False,
        max_age: str | timedelta | None = None,
        min_authority: str | None = None,
        min_assurance: str | None = "judged",
        require_review: bool = False,
    ) -> None:
        """`retries` is how often a failing answer goes back to the model.

        `tools` names the function tools to record, with `*` for any text. `text` gives the Markdown
        to check from a structured output. The rest are `check`'s options. `min_assurance` is higher
        than there, so that an agent's own citation does not pass its answer.
        """
        if retries < 0:
            raise InputError("retries cannot be negative. Give 0 to check without trying again.")
        requirements(max_age, min_authority, require_review, min_assurance)  # fail now on a typo
        if isinstance(store, str | os.PathLike):
            store = Store(store)
        self._store = store.sync if isinstance(store, AsyncStore) else store or Store()
        self._retries, self._text, self._allow_uncited = retries, text, allow_uncited
        self._recorded = None if tools is None else several(tools)
        self._check = partial(
            self._store.check,
            fetch=True,
            allow_private=allow_private,
            allow_uncited=allow_uncited,
            save=save,
            max_age=max_age,
            min_authority=min_authority,
            min_assurance=min_assurance,
            require_review=require_review,
        )

    def record(self, results: Iterable[ToolResult]) -> str | None:
        """Keep those of search and fetch tools. Never raises: it logs and returns any trouble."""
        trouble = None
        try:
            for result in results:
                trouble = self._keep(result) or trouble
        except Exception as error:  # `results` reads a framework's objects as it goes
            return _logged("A tool's result was not recorded", error)
        return trouble

    def review(
        self, output: object, earlier: Review | None = None, citations: Iterable[Citation] = ()
    ) -> Review:
        """Check an answer. `earlier` is the review that sent this run back. Never raises."""
        tries, text = earlier.tries + 1 if earlier else 1, ""
        try:
            text = self._markdown(output, citations)
            if earlier and not text.strip():
                return broken_off(earlier, EvidenceError("it gave no answer"))
            review = self._review(text).model_copy(update={"text": text, "tries": tries})
            if review.fixes and tries <= self._retries and not _is_stuck(review, earlier):
                feedback = as_text(review.fixes, tools=())
                return review.model_copy(update={"feedback": feedback})
            return review
        except Exception as error:  # not even a bug of ours may lose the answer
            trouble = _logged("The answer was not checked", error)
            return Review(status=Status.NOT_CHECKED, text=text, tries=tries, trouble=trouble)

    async def arecord(self, results: Iterable[ToolResult]) -> str | None:
        """`record`, without blocking the event loop."""
        return await to_thread.run_sync(self.record, results, abandon_on_cancel=True)

    async def areview(
        self, output: object, earlier: Review | None = None, citations: Iterable[Citation] = ()
    ) -> Review:
        """`review`, without blocking the event loop."""
        work = partial(self.review, output, earlier, citations)
        return await to_thread.run_sync(work, abandon_on_cancel=True)

    def _keep(self, result: ToolResult) -> str | None:
        about = f"The result of {result.name}"
        try:
            receipt = keep(self._store, result, self._recorded)
        except Exception as error:
            return _logged(f"{about} was not recorded", error)
        if receipt and receipt.trouble:
            where = " ".join(each.message for each in receipt.failures) or "It is in the inbox."
            return _logged(f"{about} is not recorded yet", EvidenceError(receipt.trouble, where))
        return None

    def _markdown(self, output: object, citations: Iterable[Citation]) -> str:
        text = output if isinstance(output, str) or not self._text else self._text(output)
        if not isinstance(text, str):
            raise InputError(_NOT_PROSE)
        if len(text) > MOST_CHARACTERS:
            raise InputError(f"The answer has more than {MOST_CHARACTERS:,} characters.")
        return unfenced(with_line_feeds(storable(with_references(text, citations).lstrip(BOM))))

    def _review(self, text: str) -> Review:
        try:
            found = read(text)
        except InputError as error:  # such as a link with a wrong date, which the model can fix
            return Review(status=Status.FAILED, fixes=(Fix(problem=str(error)),))
        if all(not said.urls and is_remark(said.claim) for said in found.statements):
            headings = (said.claim for said in found.asides if said.claim[-1] not in "?:？：")
            stated = tuple(Fix(sentence=h, problem=_HEADING) for h in headings if states(h))
            return Review(status=Status.FAILED if stated else Status.NO_CLAIMS, fixes=stated)
        # Of JSON or a table, `check` reads only the claims, and the rest would pass unseen.
        if from_text(text).text != text:
            raise InputError(_NOT_PROSE)
        try:
            checked = self._check(text=text)
        except StoreMissingError:
            if found.links:
                raise
            claims = (said.claim for said in found.statements if not is_remark(said.claim))
            unlinked = tuple(Fix(sentence=claim, problem=_NO_LINK) for claim in claims)
            return Review(status=Status.FAILED, fixes=unlinked)
        if checked.ok and (misdated := tuple(_misdated(checked))):
            return Review(status=Status.FAILED, check=checked, fixes=misdated)
        if checked.ok and checked.claims:
            return Review(status=Status.PASSED, check=checked)
        if trouble := _trouble_in(checked):
            trouble = _logged("The answer was not checked", EvidenceError(trouble))
            return Review(status=Status.NOT_CHECKED, check=checked, trouble=trouble)
        if not (checked.claims or checked.uncited):  # only remarks
            return Review(status=Status.NO_CLAIMS, check=checked)
        needed = fixes(checked, allow_uncited=self._allow_uncited)
        refusals = (each.message for each in checked.fetched.failures) if checked.fetched else ()
        trouble = " ".join(dict.fromkeys(refusals)) or None
        return Review(status=Status.FAILED, check=checked, fixes=tuple(needed), trouble=trouble)


def broken_off(earlier: Review, error: Exception) -> Review:
    """The try that we asked for has raised. The earlier answer stands, and it had failed."""
    trouble = _logged("The model's next try broke off", error)
    return earlier.model_copy(update={"feedback": None, "trouble": trouble})


def _misdated(checked: Check) -> Iterator[Fix]:
    """A reader sees neither a caveat nor a link's title."""
    for claim in checked.claims:
        start = claim.governing.governs_from if claim.governing else None
        is_announced = start and start > checked.as_of
        is_past = claim.as_of.date() < checked.as_of.date()
        in_words = (
            claim.sentence or written_dates(claim.claim) or str(claim.as_of.year) in claim.claim
        )
        if FUTURE_DATE in claim.caveats and not is_announced:
            yield Fix(sentence=claim.sentence or claim.claim, problem=_UNKNOWABLE)
        elif (is_past or is_announced) and not in_words:
            yield Fix(sentence=claim.claim, problem=_UNDATED)


def _is_stuck(review: Review, earlier: Review | None) -> bool:
    """A model that gives no link when asked for one has none, as when it cannot answer."""
    if not earlier:
        return False
    return review.text == earlier.text or "://" not in review.text + earlier.text


def _trouble_in(checked: Check) -> str | None:
    """A failure that is ours, and that no other answer would fix."""
    for claim in checked.claims:
        if AnswerProblem.JUDGE_FAILED in claim.problem_codes:
            return " ".join(claim.problems)
    return checked.fetched.trouble if checked.fetched else None


def _logged(what: str, error: Exception) -> str:
    expected = isinstance(error, EvidenceError)
    why = " ".join(map(str, error.args)) if expected else f"{type(error).__name__}: {error}"
    _log.warning("%s: %s", what, why, exc_info=None if expected else error)
    return storable(f"{what}: {why}")
