"""What became of an agent's answer."""

from enum import StrEnum

from evidence_store.models.answers import Check
from evidence_store.models.base import Model
from evidence_store.models.fixes import Fix


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_CHECKED = "not_checked"
    NO_CLAIMS = "no_claims"
    """A greeting, a question back, or "I don't know." Nothing was checked."""


class Review(Model):
    status: Status
    text: str = ""
    """The answer as it was checked, with the provider's own citations as references."""
    tries: int = 1
    """How many answers the model has given in this run."""
    check: Check | None = None
    fixes: tuple[Fix, ...] = ()
    feedback: str | None = None
    """What to send to the model, if it is to try again."""
    trouble: str | None = None
    """Why it was not checked, why a link was not fetched, or why the model's next try broke off."""

    @property
    def passed(self) -> bool:
        return self.status is Status.PASSED

    def plain(self) -> dict[str, object]:
        """As JSON values that `model_validate` takes back, for a framework's saved state."""
        return self.model_dump(mode="json", round_trip=True)


UNSEEN = Review(
    status=Status.NOT_CHECKED,
    tries=0,
    trouble="The guardrail did not see this answer: it is unfinished, streamed or changed since.",
)
