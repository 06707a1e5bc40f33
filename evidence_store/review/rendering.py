"""From templates to HTML. All output passes through here, so that captured text stays text."""

import base64
import hashlib
import json
import re
import shlex
from collections.abc import Iterator
from datetime import datetime, time
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode, urlsplit

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from evidence_store.anchoring.differences import edits
from evidence_store.db.records import Row
from evidence_store.models.base import storable
from evidence_store.models.passages import Passage
from evidence_store.models.urls import parse_url, web_url
from evidence_store.pages.next_steps import command
from evidence_store.review.sources import pattern_for
from evidence_store.review.visits import Visit
from evidence_store.review.words import WORDS

# Direction overrides could show "03" for "30", and controls and surrogates would not show at all.
_UNSEEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SPELLED_OUT = re.compile(r"\[U\+([0-9A-F]{4})\]")
_PROGRAM = "evidence-store "


def render(template: str, *, site: Row | None, **shown: object) -> str:
    """`site` is the request's parameters on a page of the site, and None in a file."""
    has_script = site is not None and bool(shown.pop("script", False))
    frame = {"visit": Visit(), "store": None, "damaged": False}
    return (
        _environment()
        .get_template(template)
        .render(
            frame | shown,
            site=site,
            policy=policy(forms=site is not None, script=has_script),
            script=Markup(_script()) if has_script else None,
        )
    )


def policy(*, forms: bool, script: bool = False) -> str:
    """A Content-Security-Policy under which nothing loads or runs but our own style and script."""
    return (
        f"default-src 'none'; style-src {_hashed(_style())}; img-src data:; base-uri 'none'; "
        f"form-action '{'self' if forms else 'none'}'"
    ) + (f"; script-src {_hashed(_script())}" if script else "")


def restored(text: str) -> str:
    """Text that comes back from a page, with the unseen characters that the page spelled out."""

    def character(found: re.Match[str]) -> str:
        own = chr(int(found[1], 16))
        return own if _UNSEEN.match(own) and own == storable(own) else found[0]

    return _SPELLED_OUT.sub(character, text)


def _hashed(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


@cache
def _script() -> str:
    return (files("evidence_store.review") / "templates/site/select.js").read_text("utf-8")


@cache
def _style() -> str:
    folder = files("evidence_store.review") / "templates"
    return "".join(
        (folder / f"{name}.css").read_text("utf-8")
        for name in ("page", "parts", "matrix", "site/forms")
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("evidence_store.review"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {
        "style": Markup(_style()),
        "words": WORDS,
        "address": _address,
        "command": _command,
    }
    environment.filters |= {
        "day": _day,
        "moment": _moment,
        "counted": _counted,
        "label": _label,
        "href": _href,
        "against": _against,
        "pairs": _pairs,
        "step": _step,
        "spliced": _spliced,
        "host": _host,
        "pattern": pattern_for,
    }
    return environment


def _visible(value: object) -> object:
    if not isinstance(value, str) or isinstance(value, Markup):
        return value
    return _UNSEEN.sub(lambda found: f"[U+{ord(found[0]):04X}]", value)


@pass_context
def _address(context: Context, path: str, /, *inherited: Row, **parameters: object) -> str:
    merged = {name: value for each in (*inherited, parameters) for name, value in each.items()}
    query = urlencode({name: value for name, value in merged.items() if value}, errors="replace")
    root = context["visit"].root if "visit" in context else ""
    return f"{root}{path}?{query}" if query else root + path


@pass_context
def _command(context: Context, /, *words: str, **options: Any) -> str:
    """On the site it names the store. A file may go to people who should not learn its path."""
    return command(*words, **options, store=context.get("store"))


@pass_context
def _step(context: Context, next_step: str) -> tuple[str, str]:
    """Its advice, and its command if it has one."""
    advice, program, arguments = next_step.partition(_PROGRAM)
    store = f"--store {shlex.quote(context['store'])} " if context.get("store") else ""
    return advice, program and program + store + arguments


def _spliced(passage: Passage, *, whole: bool = False) -> str:
    """A passage as one quote. With `whole`, its first part grows to whole sentences."""
    first = passage.sentence if whole else passage.exact
    return " … ".join(
        [first, *(p.exact for p in passage.further if not whole or p.exact not in first)]
    )


def _host(url: str) -> str:
    return urlsplit(url).netloc


def _day(instant: datetime | None) -> str:
    return f"{instant.day}\u00a0{instant:%B} {instant.year}" if instant else "an unknown date"


def _moment(instant: datetime | None) -> str:
    if not instant or instant.time() in (time.min, time.max):
        return _day(instant)
    return f"{_day(instant)}, {instant:%H:%M}\u00a0UTC"


def _counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} " + (noun if number == 1 else plural or f"{noun}s")


def _label(code: str) -> str:
    return code.replace("_", " ").capitalize()


def _href(url: str | None) -> str | None:
    """Only http(s) becomes a link. The fragment stays, because it points at the passage."""
    return parse_url(url).href if url and web_url(url) else None


def _against(wording: str, other: str) -> Iterator[tuple[str, str]]:
    """A wording piece by piece: words that the other shares, then words that it lacks."""
    return ((kept, own) for kept, _, own in edits(other, wording))


def _pairs(scope: str | dict[str, str]) -> list[str]:
    pairs = json.loads(scope) if isinstance(scope, str) else scope
    return [f"{key}={value}" for key, value in pairs.items()]
