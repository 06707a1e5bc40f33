"""Finding real sentences again in a real page of 100 kB of text, after a script edited some.

Both sides get the same later text. To call an edited sentence present is a wrong accept.
LangExtract does not claim to verify, so its exact matches are also counted apart. Times are of CPU.
"""

import json
import random
import time
from collections.abc import Iterator, Sequence

from benchmarks.common import captures, data_folder
from benchmarks.passages import Trial, trials
from benchmarks.speed.measuring import Figure, print_figures
from benchmarks.speed.running import peer, run, scratch
from evidence_store.anchoring.document import Document
from evidence_store.anchoring.following import follow
from evidence_store.models.texts import Text
from evidence_store.reading import read

_CHARACTERS = 100_000


def figures() -> Iterator[Figure]:
    old, planned, text = _edited_page()
    work = f"Re-anchoring in a page of {len(text.whole) / 1000:.0f} kB"
    with scratch() as folder:
        asked = {"text": text.whole, "quotes": [trial.sentence.text for trial in planned]}
        (path := folder / "trials.json").write_text(json.dumps(asked), encoding="utf-8")
        theirs = json.loads(run(peer("align_quotes.py", path)).output)
    alone = sum(each["seconds"] for each in theirs["alone"])
    cold = sum(_followed(old, [trial], text)[0] for trial in planned)
    together, present = _followed(old, planned, text)
    for how, own, other in (
        ("one passage, page prepared anew", cold, alone),
        (f"each of {len(planned)} passages at once", together, theirs["together"]["seconds"]),
    ):
        yield Figure(
            f"{work}: {how}",
            f"{1000 * own / len(planned):.1f} ms",
            f"LangExtract: {1000 * other / len(planned):.1f} ms",
            f"{other / own:.1f} times the speed",
        )
    statuses = [each["statuses"][0] for each in theirs["alone"]]
    for name, edited in (("wrong accepts", True), ("right accepts", False)):
        among = [n for n, trial in enumerate(planned) if (trial.kind != "untouched") is edited]
        aligned = [statuses[n] for n in among if statuses[n]]
        yield Figure(
            f"{work}: {name}",
            f"{sum(present[n] for n in among)} of {len(among)}",
            f"LangExtract: {len(aligned)} aligned, {aligned.count('match_exact')} as exact",
            "",
        )


def _followed(old: Text, planned: Sequence[Trial], new: Text) -> tuple[float, list[bool]]:
    """The time includes preparing both texts. Only the memory of words and headings is warm."""
    start = time.process_time()
    origin, target = Document(old), Document(new)
    seen = [follow(origin, (trial.sentence.span,), target) for trial in planned]
    return time.process_time() - start, [sighting.present for sighting in seen]


def _edited_page() -> tuple[Text, list[Trial], Text]:
    """Of the last captures in histories/, the one whose text is nearest to the size."""
    latest = {c.url: c for label, c in captures(data_folder()) if label["kind"] == "content"}
    texts = [(c, text) for c in latest.values() if (text := read(c).text)]
    capture, old = min(texts, key=lambda found: abs(len(found[1].whole) - _CHARACTERS))
    html = (capture.body or b"").decode()
    planned = sorted(trials(html, Document(old), random.Random(0)), key=lambda t: t.sentence.start)
    for trial in planned:
        html = html.replace(trial.sentence.text, trial.wording)
    new = read(capture.model_copy(update={"body": html.encode()})).text
    assert new
    return old, planned, new


if __name__ == "__main__":
    print_figures(figures())
