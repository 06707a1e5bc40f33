"""An entailment model in memory: from a premise and a claim to the chance of each stance."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from huggingface_hub import cached_assets_path
from tokenizers import Encoding, Tokenizer

from evidence_store.errors import JudgeError
from evidence_store.judging.local.deberta import Array, Deberta, is_deberta_v3
from evidence_store.models.claims import Stance

Chances = Mapping[Stance, float]

_STANCES = {
    **dict.fromkeys(("entailment", "entailed", "supports", "supported"), Stance.SUPPORTS),
    **dict.fromkeys(("contradiction", "contradicts", "refutes", "refuted"), Stance.CONTRADICTS),
}
# The length in tokens that most models were trained on.
_LONGEST = 512
# DeBERTa knows only relative positions, so it reads on beyond that.
_LONGEST_FOR_DEBERTA = 1024
# Memory grows with the square of the length, so pairs longer than this run one at a time.
_ALONE_FROM = 384


class EntailmentModel:
    def __init__(self, folder: Path, revision: str) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self._stances = stances_of(config.get("id2label", {}))
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        # A page that spells out "[SEP]" must not end the premise.
        self._tokenizer.encode_special_tokens = True
        self._one_long_pair = Lock()
        self._logits: Callable[[Encoding], Array]
        if is_deberta_v3(config):
            converted = cached_assets_path("evidence-store", "layers", revision)
            deberta = Deberta(folder / "model.safetensors", config, converted)
            self._logits = lambda tokens: deberta.logits(tokens.ids)
            self._longest = _LONGEST_FOR_DEBERTA
        else:
            self._logits = _in_transformers(folder, config)
            self._longest = min(_LONGEST, config.get("max_position_embeddings", _LONGEST))

    def chances(self, premise: str, claim: str) -> Chances | None:
        """None if the two are too long. Cutting them could cut off the exception that matters."""
        tokens = self._tokenizer.encode(premise, claim)
        if len(tokens) > self._longest:
            return None
        with self._one_long_pair if len(tokens) > _ALONE_FROM else nullcontext():
            logits = self._logits(tokens)
        odds = np.exp(logits - logits.max())
        found = dict.fromkeys(Stance, 0.0)
        for stance, chance in zip(self._stances, odds / odds.sum(), strict=True):
            found[stance] += float(chance)
        return found


def stances_of(labels: Mapping[str, str]) -> Sequence[Stance]:
    """What each output means. Of two labels, `not_entailment` is no contradiction."""
    names = [labels[number] for number in sorted(labels, key=int)]
    stances = [_STANCES.get(name.lower(), Stance.NEUTRAL) for name in names]
    if Stance.SUPPORTS not in stances or len(stances) < 2:
        raise JudgeError(
            "it is no entailment model. In its config.json, id2label must name 'entailment' and"
            f" at least one other label, and it names: {', '.join(names) or 'none'}."
        )
    return stances


def _in_transformers(folder: Path, config: Mapping[str, Any]) -> Callable[[Encoding], Array]:
    if not (find_spec("torch") and find_spec("transformers")):
        raise JudgeError(
            "a model that is not DeBERTa-v3 needs two more packages: pip install torch transformers"
        )
    import torch
    from transformers import AutoModelForSequenceClassification

    model = AutoModelForSequenceClassification.from_pretrained(
        folder, dtype=torch.float32, use_safetensors=True, trust_remote_code=False
    )

    def logits(tokens: Encoding) -> Array:
        inputs = {"input_ids": torch.tensor([tokens.ids])}
        if config.get("type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = torch.tensor([tokens.type_ids])
        with torch.inference_mode():
            return np.asarray(model(**inputs).logits[0])

    return logits
