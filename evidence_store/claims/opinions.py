"""Asking a judge: outside any lock, in batches, and never twice about one pair."""

import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TypeVar

from cachetools import LRUCache

from evidence_store.db.reader import Reader
from evidence_store.db.records import derived_id
from evidence_store.errors import InputError, JudgeError
from evidence_store.judging.judges import Judge, Opinion
from evidence_store.judging.pairs import Pair
from evidence_store.models.claims import Stance

Item = TypeVar("Item")
Result = TypeVar("Result")

_REMEMBERED = 100_000


class _UnjudgedError(Exception):
    """Ends an attempt, and with it the lock and any write."""


class JudgeMemory:
    """A judge, with its opinions. Those on questions that are not saved are nowhere else."""

    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self.version = judge.version  # now, since it may hash a model, and no lock is held
        self.opinions: LRUCache[str, Opinion] = LRUCache(_REMEMBERED)
        self.lock = threading.Lock()


class Opinions:
    """One command's dealings with a judge."""

    def __init__(self, memory: JudgeMemory) -> None:
        self.judge, self.version, self._memory = memory.judge, memory.version, memory
        self._known: dict[str, Opinion | JudgeError] = {}
        self._wanted: dict[str, Pair] = {}

    def settle(self, attempt: Callable[[], Result]) -> Result:
        """Run `attempt`, which takes the lock, again and again until it needs no new opinion."""
        while True:
            with suppress(_UnjudgedError):
                return attempt()
            self._judge_wanted()

    def ask(self, reader: Reader, pairs: Sequence[Pair]) -> list[Opinion]:
        """Raises `JudgeError` if the judge has failed on one of them."""
        keys = [self.key(pair) for pair in pairs]
        with self._memory.lock:
            kept = self._memory.opinions
            self._known |= {key: kept[key] for key in keys if key in kept}
        for row in reader.having("opinions.pair", set(keys) - self._known.keys()):
            self._known[row["pair"]] = Opinion(Stance(row["stance"]), row["score"])
        if lacking := {
            k: pair for k, pair in zip(keys, pairs, strict=True) if k not in self._known
        }:
            self._wanted |= lacking
            raise _UnjudgedError
        said = [self._known[key] for key in keys]
        for failure in (each for each in said if isinstance(each, JudgeError)):
            raise failure
        return [each for each in said if isinstance(each, Opinion)]

    def remarks(self, sentences: Sequence[str]) -> list[str]:
        """Those that state no fact. If the judge cannot tell, there are none."""
        with suppress(JudgeError):
            said = zip(sentences, self.judge.states_facts(sentences), strict=True)
            return [sentence for sentence, states_fact in said if not states_fact]
        return []

    def key(self, pair: Pair) -> str:
        return derived_id("pair", self.judge.name, self.version, repr(pair))

    def _judge_wanted(self) -> None:
        wanted, self._wanted = self._wanted, {}
        try:
            said = list(zip(wanted, self.judge.judge(list(wanted.values())), strict=True))
        except InputError:
            raise
        except Exception as error:  # a user's own judge may raise anything
            words = error if isinstance(error, JudgeError) else f"{type(error).__name__}: {error}"
            said = [(key, JudgeError(words)) for key in wanted]
        for key, opinion in said:
            self._known[key] = checked = _checked(opinion)
            if isinstance(checked, Opinion):
                with self._memory.lock:
                    self._memory.opinions[key] = checked


def each(step: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`map`, which goes on past a missing opinion, so that all are judged in one batch."""
    results, complete = [], True
    for item in items:
        try:
            results.append(step(item))
        except _UnjudgedError:
            complete = False
    if not complete:
        raise _UnjudgedError
    return results


def _checked(said: object) -> Opinion | JudgeError:
    if isinstance(said, JudgeError):
        return said
    with suppress(TypeError, ValueError):
        if isinstance(said, Opinion):
            score = None if said.score is None else float(said.score)
            if score is None or 0 <= score <= 1:
                return Opinion(Stance(said.stance), score)
    return JudgeError(f"it returned {said!r:.80}, not a stance with a score from 0 to 1")
