"""From what a caller names or hands over to a judge."""

import hashlib
import inspect
from collections.abc import Callable, Sequence
from importlib.metadata import entry_points
from types import CodeType
from typing import cast

from evidence_store.errors import InputError, JudgeError
from evidence_store.judging.judges import Judge, Opinion
from evidence_store.judging.pairs import Pair
from evidence_store.models.calls import Exchange
from evidence_store.models.claims import Stance

ENTRY_POINTS = "evidence_store.judges"

Function = Callable[[str, str], object]
"""From a claim and its evidence to a stance, or to a stance and a score."""


def choose(given: str | Judge | Function, record: Callable[[Exchange], object]) -> Judge | None:
    """None for `rules`, which always run. `record` keeps what a remote judge is sent."""
    if not isinstance(given, str):
        return _adapted(given)
    kind, _, model = given.strip().partition(":")
    if kind == "rules" and not model:
        return None
    if kind == "local":
        from evidence_store.judging.local import LocalJudge

        return LocalJudge(model or None)
    if kind in ("openai", "anthropic") and model:
        from evidence_store.judging.remote import RemoteJudge

        return RemoteJudge(kind, model, record)
    installed = entry_points(group=ENTRY_POINTS)
    if given.strip() in installed.names:
        return _adapted(installed[given.strip()].load(), given.strip())
    names = ["rules", "local", "local:MODEL_OR_FOLDER", "openai:MODEL", "anthropic:MODEL"]
    raise InputError(
        f"{given!r} is not a judge. Name one of: {', '.join([*names, *sorted(installed.names)])}."
    )


def _adapted(given: object, name: str | None = None) -> Judge:
    if inspect.isclass(given):
        given = given()
    if isinstance(given, Judge):
        return given
    if not callable(given):
        raise InputError("A judge is a name, a `Judge`, or a function of a claim and its evidence.")
    return _FunctionJudge(given, name)


class _FunctionJudge(Judge):
    def __init__(self, function: Function, name: str | None) -> None:
        self._function = function
        self.name = name or getattr(function, "__name__", type(function).__name__)
        self.version = str(getattr(function, "version", None) or _fingerprint(function))

    def judge(self, pairs: Sequence[Pair]) -> list[Opinion | JudgeError]:
        return [_opinion(self._function(pair.claim, pair.evidence)) for pair in pairs]


def _opinion(said: object) -> Opinion | JudgeError:
    match said:
        case Opinion():
            return said
        case str(stance) if stance in list(Stance):
            return Opinion(Stance(stance))
        case (str(stance), score) if stance in list(Stance):
            return Opinion(Stance(stance), cast(float | None, score))  # the store checks it
    return JudgeError(f"it returned {said!r:.80}, not one of: {', '.join(Stance)}")


def _fingerprint(function: object) -> str:
    """Of its code and the plain values bound to it, so that an edited function is asked anew."""
    return hashlib.sha256(repr(_described(function)).encode()).hexdigest()[:12]


def _described(thing: object, depth: int = 6) -> object:
    if isinstance(thing, str | bytes | int | float | None):
        return thing
    parts: Sequence[object] = ()
    if isinstance(thing, frozenset):
        parts = sorted(thing, key=repr)
    elif isinstance(thing, tuple):
        parts = thing
    elif isinstance(thing, CodeType):
        parts = thing.co_code, thing.co_names, *thing.co_consts
    elif inspect.isfunction(thing):
        bound = inspect.getclosurevars(thing).nonlocals.values()
        parts = thing.__code__, thing.__defaults__, *(thing.__kwdefaults__ or {}).values(), *bound
    elif inspect.ismethod(thing):
        parts = thing.__func__, *getattr(thing.__self__, "__dict__", {}).values()
    elif callable(thing):
        own = (getattr(thing, name, None) for name in ("func", "args"))  # of a partial
        named = getattr(thing, "keywords", None) or getattr(thing, "__dict__", {})
        parts = type(thing).__call__, *own, *named.values()
    return [_described(part, depth - 1) for part in parts] if depth else None
