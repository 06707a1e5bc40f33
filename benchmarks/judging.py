"""How many true and false claims are verified: by the rules alone, the local judge, a bare model.

Usage: python -m benchmarks.judging [--part tuning] [--only local] [SAMPLE...]
"""

import argparse
import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from functools import cache, partial
from itertools import islice
from urllib.parse import urlsplit

from benchmarks.common import Share, data_folder, print_table, scratch_store
from benchmarks.labelled import HELD_OUT, SAMPLES, TUNING, Case, Sample, sample
from benchmarks.speed.running import peak_bytes, peer, run, scratch
from evidence_store import Store
from evidence_store.anchoring.document import Document
from evidence_store.anchoring.locating import Parts, joined, narrow, places
from evidence_store.errors import QuoteRefusedError
from evidence_store.judging.local import DEFAULT, LocalJudge, premise
from evidence_store.judging.pairs import Pair
from evidence_store.judging.ranking import page_terms
from evidence_store.judging.rules.mismatches import objections
from evidence_store.judging.rules.vetoes import vetoes
from evidence_store.models.claims import Stance, Verdict
from evidence_store.models.passages import Hints
from evidence_store.reading import read

BARE = ("MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "6f5cf0a2b59cabb106aca4c287eed12e357e90eb")
_BARE_THRESHOLD = 0.9
_TIMED_PAIRS = 24

Figures = dict[str, Share]


class Way(StrEnum):
    QUOTES = "with quotes"
    """`cite`, then `govern`, in which a judge also searches the rest of the page."""
    LINK = "link only"
    """`govern` alone."""
    EVIDENCE = "with its evidence"
    """Whether a citation of it would count, without a store. The labels are about that evidence."""


def in_store(found: Sample, judge: str | None, way: Way) -> Iterator[Verdict]:
    with scratch_store(found.captures.values()) as filled:
        store = Store(filled.path, actor="benchmark", judge=judge)
        for case in found.cases:
            if way is Way.QUOTES:
                _cite(store, case)
            yield store.govern(case.claim, url=case.url, as_of=case.as_of).verdict


def _cite(store: Store, case: Case) -> None:
    cite = partial(store.cite, case.claim, url=case.url, quote=list(case.quotes), as_of=case.as_of)
    try:
        cite()
    except QuoteRefusedError:  # it is on its page twice
        cite(occurrence=1)


def on_evidence(found: Sample, judge: str | None) -> Iterator[Verdict]:
    cited = list(_cited(found))
    if judge is None:
        counts = [
            not objections(case.claim, page, parts, urlsplit(case.url).hostname)
            for case, page, parts in cited
        ]
    else:
        pairs = [Pair.of(case.claim, case.url, page, parts) for case, page, parts in cited]
        opinions = LocalJudge(judge.partition(":")[2] or None).judge(pairs)
        counts = [
            opinion.stance is Stance.SUPPORTS and not vetoes(case.claim, page, parts, case.url)
            for (case, page, parts), opinion in zip(cited, opinions, strict=True)
        ]
    return (Verdict.VERIFIED if each else Verdict.UNVERIFIED for each in counts)


def _cited(found: Sample) -> Iterator[tuple[Case, Document, Parts]]:
    page_at = _pages(found)
    for case in found.cases:
        page = page_at(case.url)
        located = (narrow(page, places(page, quote), Hints()) for quote in case.quotes)
        yield case, page, joined(place[0] for place in located if place)


def _pages(found: Sample) -> Callable[[str], Document]:
    return cache(lambda url: Document(read(found.captures[url]).text))


def by_bare_model(found: Sample, way: Way) -> Iterator[Verdict]:
    """Given "title (host). quotes", or else each of the three nearest sentences."""
    page_at = _pages(found)

    def premises(case: Case) -> list[str]:
        page = page_at(case.url)
        terms = page_terms(page)
        nearest = terms.ranked(terms.weights(terms.terms(case.claim)))[:3]
        texts = [e.sentence.text for e in nearest] if way is Way.LINK else [" ".join(case.quotes)]
        return [f"{page.text.title} ({urlsplit(case.url).hostname}). {text}" for text in texts]

    asked = [[(text, case.claim) for text in premises(case)] for case in found.cases]
    answers = iter(_in_transformers(BARE, [pair for pairs in asked for pair in pairs])["chances"])
    for pairs in asked:
        chances = list(islice(answers, len(pairs)))
        if any(chance["entailment"] > _BARE_THRESHOLD for chance in chances):
            yield Verdict.VERIFIED
        elif any(chance["contradiction"] > _BARE_THRESHOLD for chance in chances):
            yield Verdict.CONTRADICTED
        else:
            yield Verdict.NO_EVIDENCE


def figures(found: Sample, system: str, way: Way) -> Figures:
    judge = None if system == "rules" else system
    if system == "bare model":
        verdicts = by_bare_model(found, way)
    elif way is Way.EVIDENCE:
        verdicts = on_evidence(found, judge)
    else:
        verdicts = in_store(found, judge, way)
    shares: Figures = defaultdict(Share)
    for case, verdict in zip(found.cases, verdicts, strict=True):
        truth = "true" if case.label == "supported" else "false"
        shares[f"{truth}: verified"].add(verdict is Verdict.VERIFIED)
        if case.label == "refuted":
            shares["refuted: verified"].add(verdict is Verdict.VERIFIED)
        if case.label in ("refuted", "supported") and way is not Way.EVIDENCE:
            name = "true" if case.label == "supported" else "refuted"
            shares[f"{name}: contradicted"].add(verdict is Verdict.CONTRADICTED)
    return dict(sorted(shares.items(), reverse=True))


def speed(found: Sample) -> dict[str, dict[str, str]]:
    """On the same pairs and cores, without the time to load."""
    cited = islice(_cited(found), _TIMED_PAIRS)
    pairs = [Pair.of(case.claim, case.url, page, parts) for case, page, parts in cited]
    with scratch() as folder:
        (file := folder / "pairs.json").write_text(json.dumps([vars(pair) for pair in pairs]))
        command = [sys.executable, "-m", "benchmarks.speed.local_judge", str(file)]
        peak = peak_bytes(command)
        ours = float(run(command).output)
    texts = [(premise(pair), pair.claim) for pair in pairs]
    columns = {"local": {"pairs a second": f"{len(pairs) / ours:.1f}"}}
    columns["local"] |= {"local is faster by": "", "peak memory": f"{peak / 1e9:.2f} GB"}
    for name, model in {"same model": (DEFAULT.name, DEFAULT.revision), "bare model": BARE}.items():
        theirs = _in_transformers(model, texts)["seconds"]
        columns[name] = {
            "pairs a second": f"{len(pairs) / theirs:.1f}",
            "local is faster by": f"{theirs / ours:.1f}x",
        }
    return columns


def _in_transformers(model: tuple[str, str], pairs: Sequence[tuple[str, str]]) -> dict:
    with scratch() as folder:
        (file := folder / "pairs.json").write_text(json.dumps(pairs))
        return json.loads(run(peer("entail_pairs.py", *model, file)).output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[*SAMPLES, "speed"], metavar="SAMPLE")
    parser.add_argument("--part", choices=[HELD_OUT, TUNING], default=HELD_OUT)
    parser.add_argument("--only", action="append", help="rules, local[:MODEL] or 'bare model'")
    arguments = parser.parse_args()
    data, systems = data_folder(), arguments.only or ["rules", "local", "bare model"]
    for name in arguments.names:
        if name == "speed":
            print_table("Against transformers", speed(sample(data, "natural", arguments.part)))
            continue
        found = sample(data, name, arguments.part)
        for way in (Way.QUOTES, Way.LINK) if name == "natural" else (Way.EVIDENCE,):
            title = f"{name}, {arguments.part}, {way}"
            print_table(title, {system: figures(found, system, way) for system in systems})


if __name__ == "__main__":
    main()
