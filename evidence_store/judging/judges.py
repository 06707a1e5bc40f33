"""What a judge is: the interface that the local, the remote and a user's own judges share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from evidence_store.errors import JudgeError
from evidence_store.judging.pairs import Pair
from evidence_store.judging.remarks import is_remark
from evidence_store.models.claims import Stance


@dataclass(frozen=True)
class Opinion:
    stance: Stance
    score: float | None = None
    """How sure the judge is of that stance, from 0 to 1, if it can tell."""


class Judge(ABC):
    """Making one must be quick. Load a model when the first pair comes."""

    name: str
    """As a user would name it, such as `local` or `openai:gpt-5-mini`."""
    version: str
    """Differs whenever an opinion could: with the model's revision, a threshold or the prompt."""

    @abstractmethod
    def judge(self, pairs: Sequence[Pair]) -> Sequence[Opinion | JudgeError]:
        """An opinion on each pair, or the reason why there is none. Raising fails them all."""

    def states_facts(self, sentences: Sequence[str]) -> Sequence[bool]:
        """False for a sentence of an answer that needs no source, such as a greeting."""
        return [not is_remark(sentence) for sentence in sentences]
