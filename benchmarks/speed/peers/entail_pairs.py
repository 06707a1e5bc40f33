"""An entailment model in transformers, one pair at a time: its chances, and the seconds it took.

Usage: entail_pairs.py MODEL REVISION PAIRS
"""

import json
import sys
import time
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

name, revision, file = sys.argv[1:]
tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
# The files hold 16-bit floats, in which a CPU is slower.
model = AutoModelForSequenceClassification.from_pretrained(
    name, revision=revision, dtype=torch.float32
)


@torch.inference_mode()
def chances(premise, claim):
    tokens = tokenizer(premise, claim, truncation=True, max_length=512, return_tensors="pt")
    found = model(**tokens).logits[0].softmax(0).tolist()
    return {label: found[number] for number, label in model.config.id2label.items()}


pairs = json.loads(Path(file).read_bytes())
chances(*pairs[0])
start = time.perf_counter()
found = [chances(*pair) for pair in pairs]
print(json.dumps({"chances": found, "seconds": time.perf_counter() - start}))
