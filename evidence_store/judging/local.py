"""The judge `local`: an entailment model on this machine."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from threading import Lock
from typing import TYPE_CHECKING

from evidence_store.errors import InputError, JudgeError
from evidence_store.judging.judges import Judge, Opinion
from evidence_store.judging.local_files import ModelFiles, OnHub, find_model
from evidence_store.judging.pairs import Pair
from evidence_store.models.claims import Stance

if TYPE_CHECKING:
    from evidence_store.judging.local_model import Model

DEFAULT = OnHub(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
)
_EXTRA = ("huggingface_hub", "numpy", "onnx", "onnxruntime", "safetensors", "tokenizers")
_THRESHOLDS = {Stance.SUPPORTS: 0.9, Stance.CONTRADICTS: 0.95}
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
        self.version = f"{self._files.revision[:12]} 0.9/0.95 input-0"

    def judge(self, pairs: Sequence[Pair]) -> Sequence[Opinion]:
        with _loading:
            model = _loaded(self._files)

        def opinion(pair: Pair) -> Opinion:
            if (chances := model.chances(pair.evidence, pair.claim)) is None:
                return Opinion(Stance.NEUTRAL)
            sure = (stance for stance, least in _THRESHOLDS.items() if chances[stance] >= least)
            stance = next(sure, Stance.NEUTRAL)
            return Opinion(stance, round(chances[stance], 4))

        with ThreadPoolExecutor(2) as threads:
            return list(threads.map(opinion, pairs))


@cache
def _loaded(files: ModelFiles) -> "Model":
    folder = files.folder()
    try:
        from evidence_store.judging.local_model import Model

        return Model(folder)
    except Exception as error:  # each library has its own errors for a damaged file
        raise JudgeError(f"Could not load the model {files}: {error}") from error
