"""From templates to HTML. All output passes through here, so that captured text stays text."""

import base64
import hashlib
import json
import re
from collections.abc import Iterator
from datetime import datetime, time
from functools import cache
from importlib.resources import files
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from evidence_store.anchoring.differences import edits
from evidence_store.db.records import Row
from evidence_store.models.urls import parse_url, web_url
from evidence_store.review.words import WORDS

# Direction overrides could show "03" for "30", and controls and surrogates would not show at all.
_UNSEEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def render(template: str, *, site: Row | None, **shown: object) -> str:
    """`site` is the request's parameters on a page of the site, and None in a file."""
    page = _environment().get_template(template)
    return page.render(site=site, policy=policy(forms=site is not None), **shown)


def policy(*, forms: bool) -> str:
    """A Content-Security-Policy under which nothing loads or runs but our one style sheet."""
    digest = base64.b64encode(hashlib.sha256(_style().encode()).digest()).decode()
    return (
        f"default-src 'none'; style-src 'sha256-{digest}'; img-src data:; base-uri 'none'; "
        f"form-action '{'self' if forms else 'none'}'"
    )


@cache
def _style() -> str:
    folder = files("evidence_store.review") / "templates"
    return "".join(
        (folder / f"{name}.css").read_text("utf-8") for name in ("page", "parts", "matrix")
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
    environment.globals |= {"style": Markup(_style()), "words": WORDS, "address": _address}
    environment.filters |= {
        "day": _day,
        "moment": _moment,
        "counted": _counted,
        "label": _label,
        "href": _href,
        "against": _against,
        "pairs": _pairs,
    }
    return environment


def _visible(value: object) -> object:
    if not isinstance(value, str) or isinstance(value, Markup):
        return value
    return _UNSEEN.sub(lambda found: f"[U+{ord(found[0]):04X}]", value)


def _address(path: str, *inherited: Row, **parameters: object) -> str:
    merged = {name: value for each in (*inherited, parameters) for name, value in each.items()}
    query = urlencode({name: value for name, value in merged.items() if value}, errors="replace")
    return f"{path}?{query}" if query else path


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
