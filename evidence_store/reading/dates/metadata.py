"""Dates stated for machines: JSON-LD, meta tags, microdata, marked-up elements, file fields."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING

from evidence_store.language.written_dates import WrittenDate, written_dates
from evidence_store.models.dates import DateRole, Precision
from evidence_store.reading.dates.ownership import Ownership
from evidence_store.reading.dates.statements import Certainty, DateStatement
from evidence_store.reading.dates.subjects import describes_a_page, is_property_of_a_thing, nodes_in

if TYPE_CHECKING:
    from lxml.html import HtmlElement

FIELD_LENGTH = 100
"""A longer value is not a date, whatever its field is called."""

# Names in lower case, without punctuation or a namespace: `article:published_time`, `DC.issued`.
_FIELD_ROLES = {
    DateRole.PUBLISHED: re.compile(
        r"(?:first|original)?(?:publish(?:ed)?|publication|pub|release)_?(?:date|time|at|on)(?:time)?"
        r"|date(?:published|issued)|published|issued"
    ),
    DateRole.MODIFIED: re.compile(
        r"(?:date)?(?:last)?(?:modified|updated?|revised)(?:date|time|at|on)?|lastmod"
    ),
}
_VAGUE_FIELDS = {
    "date": DateRole.PUBLISHED,
    "created": DateRole.PUBLISHED,
    "datecreated": DateRole.PUBLISHED,
    "creationdate": DateRole.PUBLISHED,
    "moddate": DateRole.MODIFIED,
    "lastsaved": DateRole.MODIFIED,
}
_NAMESPACE = re.compile(r"^(?:(?:og|article|dc|dcterms|citation|parsely|sailthru|prism)[-_:.])+")
_EFFECTIVE_FIELD = re.compile(r"effective[-_ ]?(?:date|from)?", re.IGNORECASE)

_SCHEMA_ROLES = {"datePublished": DateRole.PUBLISHED, "dateModified": DateRole.MODIFIED}

_LONGEST_CLASSES = 500
_DATE_WORD = re.compile("dat|time|publish|posted|modified")
_PUBLISHED_CLASS = re.compile(
    r"(?<![a-z])(?:published|pubdate|(?:entry|post|article|publish|publication|news|blog)"
    r"[-_]*(?:meta[-_]+)?(?:date|time|datum)|date[-_]?(?:published|posted|header)|posted-on)(?![a-z])"
)
_SUBJECT_CLASS = re.compile(r"\b(?:bday|dday|dt-?start|dt-?end|anniversary)\b")
_MODIFIED_CLASS = re.compile(r"(?<![a-z])(?:last[-_]?)?(?:updated?|modified)(?![a-z])")

_PDF_DATE = re.compile(r"D:(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)(Z|[+-]\d\d'?\d\d)?)?")
_COMPACT_DATE = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?=T|$)")
_MIDNIGHT = re.compile(r"(?<=\d)[T ]00:00(?::00(?:\.0+)?)?(?![:.\d]).*")


def stated_in_fields(fields: Mapping[str, str]) -> Iterator[DateStatement]:
    """Read a PDF's information dictionary or Markdown's front matter."""
    for name, value in fields.items():
        if _EFFECTIVE_FIELD.fullmatch(name):
            yield from _statement(DateRole.EFFECTIVE, value, "metadata", name, Certainty.OPENING)
        else:
            yield from _field(name, value, "metadata")


def stated_in_html(tree: HtmlElement, ownership: Ownership) -> Iterator[DateStatement]:
    for script in tree.iter("script"):
        if "ld+json" in script.get("type", "").lower():
            yield from _json_ld(script.text or "", ownership)
    for element in tree.iter():
        if _may_be_dated(element) and (statements := list(_stated_by(element))):
            yield from statements if ownership.owns(element) else ()


def _may_be_dated(element: HtmlElement) -> bool:
    if element.tag in ("meta", "time") or element.get("itemprop"):
        return True
    return _role_by_class(element.get("class", "")[:_LONGEST_CLASSES]) is not None


def _stated_by(element: HtmlElement) -> Iterator[DateStatement]:
    if named := [name for name in element.get("itemprop", "").split() if name in _SCHEMA_ROLES]:
        for name in () if is_property_of_a_thing(element) else dict.fromkeys(named):
            role, value = _SCHEMA_ROLES[name], _value(element)
            yield from _statement(role, value, "microdata", name, Certainty.MICRODATA)
    elif element.tag == "meta":
        name = element.get("property") or element.get("name") or ""
        yield from _field(name, element.get("content", ""), "meta")
    else:
        yield from _marked_up(element)


def _field(name: str, value: str, basis: str) -> Iterator[DateStatement]:
    key = re.sub(r"[\W_]", "", _NAMESPACE.sub("", name.lower()))
    if key in _VAGUE_FIELDS:
        yield from _statement(_VAGUE_FIELDS[key], value, basis, name, Certainty.VAGUE)
    for role, names in _FIELD_ROLES.items():
        if names.fullmatch(key):
            yield from _statement(role, value, basis, name, Certainty.META)


def _json_ld(source: str, ownership: Ownership) -> Iterator[DateStatement]:
    for node in filter(describes_a_page, nodes_in(source)):
        address = node.get("url")
        elsewhere = isinstance(address, str) and not ownership.is_this_page(address)
        for name, role in _SCHEMA_ROLES.items():
            if isinstance(value := node.get(name), str):
                standing = Certainty.ASIDE if elsewhere else Certainty.JSON_LD
                yield from _statement(role, value, "json_ld", name, standing)


def _marked_up(element: HtmlElement) -> Iterator[DateStatement]:
    """Read `<time pubdate>`, and the class names of the hAtom microformat and its kin."""
    names = element.get("class", "")[:_LONGEST_CLASSES]
    role = _role_by_class(names) if element.get("pubdate") is None else DateRole.PUBLISHED
    if role:
        place = f'class="{names[:FIELD_LENGTH].lower()}"' if names else "pubdate"
        yield from _statement(role, _value(element), "markup", place, Certainty.MARKUP)


@lru_cache(maxsize=1 << 12)
def _role_by_class(names: str) -> DateRole | None:
    if not _DATE_WORD.search(names := names.lower()) or _SUBJECT_CLASS.search(names):
        return None
    if _PUBLISHED_CLASS.search(names):
        return DateRole.PUBLISHED
    return DateRole.MODIFIED if _MODIFIED_CLASS.search(names) else None


def _value(element: HtmlElement) -> str:
    title = element.get("title") if element.tag == "abbr" else None
    return element.get("datetime") or element.get("content") or title or element.text_content()


def _statement(
    role: DateRole, value: str, basis: str, place: str, standing: Certainty
) -> Iterator[DateStatement]:
    raw = " ".join(value.split())
    if len(raw) <= FIELD_LENGTH and (written := _parse(raw)):
        yield DateStatement(role, written, raw, basis, place, standing)


def _parse(raw: str) -> WrittenDate | None:
    """The one date in a field. A time without a zone, or at midnight, gives only its day."""
    if re.fullmatch(r"(?:19|20)[0-9][0-9]", raw):
        return WrittenDate(0, len(raw), (raw,), Precision.YEAR)
    if pdf := _PDF_DATE.match(raw):
        year, month, day, hour, minute, second, zone = pdf.groups()
        time = f"T{hour}:{minute}:{second}" + zone.replace("'", "") if zone else ""
        raw = f"{year}-{month}-{day}{time}"
    elif compact := _COMPACT_DATE.match(raw):
        raw = "-".join(compact.groups())
    dates = written_dates(_MIDNIGHT.sub("", raw), terse=True)
    return dates[0] if len(dates) == 1 else None
