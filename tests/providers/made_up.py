"""The made-up exchanges in `fixtures/`, each named `provider-operation`, and ways to vary them."""

import json
from pathlib import Path

from evidence_store.models.calls import Exchange
from evidence_store.providers import exchanges_in

FOLDER = Path(__file__).with_name("fixtures")
NAMES = sorted(path.stem for path in FOLDER.glob("*.json"))

FARES = "https://docs.ferry.example/fares"
NEWS = "https://news.harbour.example/2026/fares"
GONE = "https://gone.example/page"
SENTENCE = "A single crossing costs 12 crowns."


def fixture(name, /, **changes):
    (exchange,) = exchanges_in((FOLDER / f"{name}.json").read_bytes())
    return exchange.model_copy(update=changes)


def body(name):
    return json.loads(fixture(name).payload)


def exchange(response, request=None, **context):
    sent = None if request is None else json.dumps(request)
    return Exchange(payload=json.dumps(response, default=str).encode(), request=sent, **context)


def stream(*events):
    lines = (event if isinstance(event, str) else json.dumps(event) for event in events)
    return "".join(f"data: {line}\n\n" for line in lines).encode()
