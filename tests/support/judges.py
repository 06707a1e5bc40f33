"""A judge that is told its opinions. It tests what the store does with them, not their quality."""

from evidence_store import Store


class Scripted:
    """Each keyword lists (claim, words): the stance on any evidence that has those words."""

    def __init__(self, supports=(), contradicts=(), version="1"):
        self.__name__, self.version, self.asked = "scripted", version, []
        self._script = {"supports": supports, "contradicts": contradicts}

    def __call__(self, claim, evidence):
        self.asked.append((claim, evidence))
        for stance, pairs in self._script.items():
            if any(claim == ours and words in evidence for ours, words in pairs):
                return stance, 0.99
        return "neutral", 0.9

    def on(self, store):
        return Store(store.path, actor=store.actor, judge=self)
