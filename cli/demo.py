"""A made-up story, run through the real pipeline in a store of its own."""

import shlex
import tempfile
from collections.abc import Iterator
from importlib.resources import as_file, files
from pathlib import Path

from evidence_store import InputError, Store
from evidence_store.models.answers import Check
from evidence_store.models.claims import Ruling

from .printing import rulings
from .printing.answers import check
from .session import Session, command, judge_option
from .terminal import Line, bold, dim, indented, print_lines, wrapped

POLICY = "https://harbour.example/legal/refunds"
API = "https://docs.harbour.example/api/limits"
BLOG = "https://shopping-tips.example/harbour-review"
OLD = "Harbour refunds orders within 30 days."
NEW = "Harbour refunds orders within 14 days."
LIMIT = "Requests are limited to 1,000 per minute."

NATURAL = f"""Here is the short answer.
Harbour gives you two weeks after delivery to send an order back for a full refund [1].
The money goes back to the card you used [1]. You won't pay a restocking fee [1].
Gift cards can be returned too [1].

[1]: {POLICY}"""

_QUESTION = "What are Harbour's terms for refunds?"
_ANSWER = f"{OLD} [1] Refunds go to the card that you paid with. [1]\n\n[1]: {POLICY}"
_PAGES = [
    ("refunds-january.html", POLICY, "2026-01-10T09:00Z"),
    ("refunds-january.html", POLICY, "2026-02-02T09:00Z"),
    ("refunds-february.html", POLICY, "2026-02-10T09:00Z"),
    ("refunds-february.html", POLICY, "2026-03-20T09:00Z"),
    ("blog.html", BLOG, "2026-03-18T10:00Z"),
    ("api.html", API, "2026-03-18T10:00Z"),
]
_SETTING = (
    "Everything here is made up: the shop, its pages and the providers' responses. An agent asked "
    "Exa, Valyu and Parallel about Harbour's refunds, kept the pages that they led to, and cited "
    "them. On 10 February 2026 the policy went from 30 days to 14, with effect from 1 March."
)
_SCENES = [
    ("On 20 February the new wording is online, but the old one still governs.", OLD, "02-20", {}),
    ("The new figure has to wait for its effective date.", NEW, "02-20", {}),
    ("By 25 March it is over, though a blog and a provider's excerpt repeat it.", OLD, "03-25", {}),
    (
        "This sentence is on the page word for word, but about another operation.",
        LIMIT,
        "03-25",
        {"operation": "CreateRefund"},
    ),
]


@command("demo", "demo --judge local")
@judge_option
def demo(session: Session) -> None:
    """Run a made-up story in a new store, and show what to try next.

    The store goes in a temporary folder, unless --store names a new one. With a judge, the story
    ends with an answer in an agent's own words being checked.
    """
    folder = Path(session.folder or tempfile.mkdtemp(prefix="evidence-demo-"))
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty, and the demo is made up. Name a new folder.")
    judging = Store(folder, actor="demo-agent", judge=session.judge)
    with_judge = judging.judge_name != "rules"
    if not session.json:
        print_lines([*wrapped(_SETTING), ""])
    store = Store(folder, actor=judging.actor, judge="rules")
    record_story(store)
    answers = [
        store.govern(claim, as_of=f"2026-{day}", scope=scope) for _, claim, day, scope in _SCENES
    ]
    result: dict[str, object] = {"made_up": True, "store": store.path, "rulings": answers}
    checked = None
    if with_judge:
        result["check"] = checked = judging.check(text=NATURAL, as_of="2026-03-25", save=True)
    session.finish(result, _told(store, answers, checked))


def record_story(store: Store) -> None:
    samples = files("evidence_store.sample_data")
    for provider in ("exa", "valyu", "parallel"):
        with as_file(samples / "responses" / f"{provider}.json") as path:
            store.ingest(path)
    for name, url, fetched_at in _PAGES:
        with as_file(samples / "pages" / name) as path:
            store.ingest(path, url=url, fetched_at=fetched_at)
    store.authority("harbour.example", tier="original", issuer="Harbour", reason="Its own site.")
    store.authority("shopping-tips.example", tier="secondary", issuer="Shopping Tips")
    refund = "You can return an order for a full refund within {} days of delivery."
    store.cite(OLD, url=POLICY, quote=refund.format(30), as_of="2026-02-02")
    store.cite(OLD, url=BLOG, quote="Harbour gives you 30 days to send an order back.")
    store.cite(NEW, url=POLICY, quote=refund.format(14))
    store.check(text=_ANSWER, question=_QUESTION, as_of="2026-02-20", save=True)


def _told(store: Store, answers: list[Ruling], checked: Check | None) -> Iterator[Line]:
    for number, ((caption, *_), answer) in enumerate(zip(_SCENES, answers, strict=True), 1):
        yield bold(f"{number}. {caption}")
        yield ""
        yield from rulings.ruling(answer)
        yield ""
    if checked:
        yield bold(
            f"{len(answers) + 1}. An agent answers in its own words, and gets one thing wrong."
        )
        yield ""
        yield from (line for words in NATURAL.split("\n") for line in indented(words, faint=True))
        yield ""
        yield from check(checked)
        yield ""
    yield bold("Try next:")
    yield dim(f"  export EVIDENCE_STORE={shlex.quote(str(store.path))}")
    for words in [
        ["govern", NEW, "--as-of", "2026-03-25"],
        ["find", "returning goods"],
        ["answer", store.sql("SELECT id FROM answers ORDER BY recorded_at")[0]["id"]],
        ["history", POLICY],
        ["diff", POLICY],
        ["sql", "SELECT claim, verdict, url, version, governs_from FROM governing()"],
        ["verify"],
    ]:
        yield f"  evidence-store {shlex.join(words)}"
