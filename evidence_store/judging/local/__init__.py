"""The judge `local`: an entailment model on this machine."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass
from functools import cache, cached_property
from importlib.util import find_spec
from threading import Lock
from typing import TYPE_CHECKING

import psutil

from evidence_store.errors import InputError, JudgeError
from evidence_store.judging.issuers import issuer_in, named
from evidence_store.judging.judges import Judge, Opinion
from evidence_store.judging.local.files import ModelFiles, OnHub, find_model
from evidence_store.judging.overriding import OVERRIDES
from evidence_store.judging.pairs import Pair
from evidence_store.language.stemming import telling_terms, terms
from evidence_store.models.claims import Stance

if TYPE_CHECKING:
    from evidence_store.judging.local.model import Chances, EntailmentModel


@dataclass(frozen=True)
class Thresholds:
    supports: float
    doubt: float
    """The most chance of a contradiction that a support may leave."""
    doubt_if_long: float
    """A long passage says more, so some of it always seems to point the other way."""
    contradicts: float
    contradicts_if_overriding: float
    """A model reads an exception ("notwithstanding this, not sale items") as a weak conflict."""
    doubt_weight: float = 0
    """How much the chance of a contradiction lowers a support's score."""

    def opinion(self, chances: "Chances", pair: Pair) -> Opinion:
        is_long = sum(len(passage.split()) for passage in pair.passages) >= _LONG
        doubt = self.doubt_if_long if is_long else self.doubt
        against = self.contradicts_if_overriding if _overrides(pair) else self.contradicts
        stance = Stance.NEUTRAL
        if chances[Stance.SUPPORTS] >= self.supports:
            stance = Stance.SUPPORTS if chances[Stance.CONTRADICTS] <= doubt else stance
        elif chances[Stance.CONTRADICTS] >= against:
            stance = Stance.CONTRADICTS
        score = chances[stance]
        if stance is Stance.SUPPORTS:
            score /= 1 + self.doubt_weight * chances[Stance.CONTRADICTS]
        return Opinion(stance, round(score, 3))


DEFAULT = OnHub(
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
    "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
)
# When the model hesitates over a true paraphrase, its other choice is `neutral`. When it accepts a
# false claim, it usually leaves a trace of `contradiction`. So `doubt` does most of the work.
_FOR_DEFAULT = Thresholds(
    supports=0.5,
    doubt=0.008,
    doubt_if_long=0.012,
    contradicts=0.5,
    contradicts_if_overriding=0.1,
    doubt_weight=200,
)
# Nothing is known of how another model spreads its chances.
_FOR_OTHERS = Thresholds(
    supports=0.95, doubt=0.05, doubt_if_long=0.05, contradicts=0.95, contradicts_if_overriding=0.5
)
_LONG = 60  # in words

_INPUT = 1
"""Raise this with any change to what a model is given, or to how it is run."""
_EXTRA = ("huggingface_hub", "numpy", "onnx", "onnxruntime", "safetensors", "tokenizers")
_MOST_THREADS = 4  # more could need over 2 GB

_loading = Lock()


class LocalJudge(Judge):
    def __init__(self, model: str | None = None) -> None:
        if not all(map(find_spec, _EXTRA)):
            raise InputError(
                "The local judge is not installed. In the project's folder, run:"
                " pip install '.[judge]'"
            )
        self.name = "local" if model is None else f"local:{model}"
        self._files = DEFAULT if model is None else find_model(model)
        self._thresholds = _FOR_DEFAULT if self._files == DEFAULT else _FOR_OTHERS

    @cached_property
    def version(self) -> str:  # type: ignore[override]  # a folder is read only when needed
        thresholds = "/".join(map(str, astuple(self._thresholds)))
        return f"{self._files.revision[:12]} thresholds-{thresholds} input-{_INPUT}"

    def judge(self, pairs: Sequence[Pair]) -> Sequence[Opinion]:
        if not pairs:
            return []
        with _loading:
            model = _loaded(self._files)

        def opinion(pair: Pair) -> Opinion:
            chances = model.chances(premise(pair), pair.claim) if pair.passages else None
            said = self._thresholds.opinion(chances, pair) if chances else Opinion(Stance.NEUTRAL)
            if pair.is_cell and said.stance is Stance.CONTRADICTS:
                # A true contradiction holds both ways round. The model's false ones seldom do.
                back = model.chances(pair.claim, premise(pair))
                score = round(back[Stance.CONTRADICTS], 3) if back else 0
                return Opinion(said.stance, min(said.score or 0, score))
            return said

        threads = ThreadPoolExecutor(min(psutil.cpu_count(logical=False) or 1, _MOST_THREADS))
        try:
            return list(threads.map(opinion, pairs))
        except Exception as error:
            raise JudgeError(f"The model {self._files} failed: {error}") from error
        finally:
            threads.shutdown(cancel_futures=True)


def premise(pair: Pair) -> str:
    """The evidence as running text, with the claim's name for the issuer in place of "we"."""
    title, text = pair.title or "", " ".join(pair.passages)
    if issuer := pair.issuer or issuer_in(pair.claim, pair.host, pair.title):
        text = named(text, issuer)
        if issuer.lower() not in title.lower():
            title = f"{issuer} {title}".strip()
    return f"{title}. {text}" if title else text


def _overrides(pair: Pair) -> bool:
    """Whether a passage makes an exception about something that the claim names."""
    subjects = telling_terms(pair.claim)
    found = (OVERRIDES.search(passage) for passage in pair.passages)
    return any(m and not subjects.isdisjoint(terms(m.string[m.end() :])) for m in found)


@cache
def _loaded(files: ModelFiles) -> "EntailmentModel":
    folder = files.folder()
    try:
        from evidence_store.judging.local.model import EntailmentModel

        return EntailmentModel(folder, files.revision)
    except Exception as error:  # each library has its own errors for a damaged file
        raise JudgeError(f"Could not load the model {files}: {error}") from error
