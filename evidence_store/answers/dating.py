"""A sentence about what held at another time, as plain claims that each have one date.

The parts stand in for the sentence, so they must assert all of it. Only a few plain English shapes
are read, and a sentence that could mean something else has no parts.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from evidence_store.language.values import Kind, Value, terms, values

# Verbs that tell of a state, with their singular and plural in the present.
_PRESENT = {
    "was": ("is", "is"),
    "were": ("are", "are"),
    "could": ("can", "can"),
    "had": ("has", "have"),
    "did": ("does", "do"),
    "took": ("takes", "take"),
    "gave": ("gives", "give"),
    "kept": ("keeps", "keep"),
    "cost": ("costs", "cost"),
    "charged": ("charges", "charge"),
    "allowed": ("allows", "allow"),
    "offered": ("offers", "offer"),
    "required": ("requires", "require"),
    "included": ("includes", "include"),
}
_DATE = "\0"
_WHEN = rf"(?P<word>until|till|before|prior to|as of|as at|in|on) {_DATE}"
_NO_ARTICLE = r"(?<!\bthe)(?<!\ba)(?<!['’]s)"  # "the cost" is no verb
_PAST = rf"(?P<subject>.+?){_NO_ARTICLE} (?P<verb>(?-i:{'|'.join(_PRESENT)})) (?P<rest>.+?)"
_LATER = r"(?:(?:,? and|,? but|;|,) (?P<later>.*\b(?:now|today|currently)\b.*))?"
_LEADING = re.compile(rf"{_WHEN},? {_PAST}{_LATER}", re.IGNORECASE)
_TRAILING = re.compile(rf"{_PAST},? {_WHEN}{_LATER}", re.IGNORECASE)
_LABEL = re.compile(r"(?:[^\W\d]+ ){0,2}[^\W\d]+: ")
_LONGEST = 400
_AS_OF = re.compile(rf"as (?:of|at) {_DATE}[,:]? (.+)", re.IGNORECASE)
_TODAY = re.compile(r"\b(?:now|today|currently|still|since)\b", re.IGNORECASE)
_OF_THE_PAST = re.compile(
    r"\b(?:was|were|had|could|used to|until|previously|formerly|no longer|changed|as of)\b",
    re.IGNORECASE,
)
# Another clause, or another time, which the date may not cover.
_TANGLED = re.compile(
    rf"[;:?()—{_DATE}]|, |\b(?:and|but|that|which|who|because|if|unless|when|while|though|although"
    r"|since|after|before|until|ago|then|now|today|still|already|yet|again|last|next|will|would"
    r"|been|was|were|is|are|than)\b",
    re.IGNORECASE,
)
_NARROWED = re.compile(r"\b(?:for|on|in|with|from|by)\b|\w(?<!not) \w+ed\b")
# "Was sold" and "gave $5" can be events, which a page of that date does not date.
_NO_EVENT = re.compile(r"(?:was|were|took|cost|charged) (?:up to )?\W?\d|could|allowed|required")
_DAY, _TICK = timedelta(days=1), timedelta(microseconds=1)
_FIRST_TIME_ZONE = timedelta(hours=14)


@dataclass(frozen=True)
class DatedClaim:
    claim: str
    as_of: datetime | None = None
    """None is the answer's own date."""
    ended_by: datetime | None = None
    """By then it must no longer be verified."""


def dated_parts(claim: str, as_of: datetime) -> list[DatedClaim]:
    """`as_of` is the answer's own date. No part is dated later."""
    text = " ".join(claim.split()).removesuffix(".")
    if label := _LABEL.match(text):
        parts = _parts(text[label.end() :], as_of)
        return [replace(part, claim=label[0] + part.claim) for part in parts]
    return _parts(text, as_of)


def without_its_date(claim: str, as_of: datetime) -> list[str]:
    """What a sentence says held at `as_of`, if its own words name that day or month with a year.

    First in its own tense, then in the present, as a page of that date would have it.
    """
    text = " ".join(claim.split())
    dates = [value for value in values(text) if value.dated]
    period = _period(dates[0].key, as_of) if dates and dates[0].key[0] != "-" else None
    if not period or as_of >= period[1] or _TODAY.search(text):
        return []
    found = []
    # Only "as of" dates any sentence. "On 1 May, prices rose" dates an event, which no page does.
    if said := _AS_OF.fullmatch(text.replace(dates[0].raw, _DATE, 1)):
        rest = said[1]
        found.append(rest[0].upper() + rest[1:] if rest.split()[0].islower() else rest)
    parts = dated_parts(text, as_of)
    return found + [part.claim for part in parts if len(parts) == 1 and not part.ended_by]


def is_about_the_past(claim: str) -> bool:
    """A guess, which only chooses advice."""
    return bool(_OF_THE_PAST.search(claim)) or any(value.dated for value in values(claim))


def looks_ahead(claim: str, as_of: datetime, passage: str, now: datetime) -> bool:
    """It is asked of a day still to come, or names a time to come that its passage does not."""
    today = (now + _FIRST_TIME_ZONE).date().isoformat()
    named = {value.key for value in values(claim) if value.dated and not value.unit}
    ours = (key for key in named - terms(passage) if re.match(r"\d{4}", key))
    return any(day > today for day in (as_of.date().isoformat(), *ours))


def _parts(text: str, as_of: datetime) -> list[DatedClaim]:
    dates = [value for value in values(text) if value.dated] if len(text) <= _LONGEST else []
    if len(dates) != 1 or not (period := _period(dates[0].key, as_of)):
        return []
    text, (start, end) = text.replace(dates[0].raw, _DATE), period
    if not (said := _LEADING.fullmatch(text) or _TRAILING.fullmatch(text)):
        return []
    if not _is_plain(said, has_year=not dates[0].key.startswith("--")):
        return []
    subject, verb, rest, later = said.group("subject", "verb", "rest", "later")
    word, opening = said["word"].lower(), _in_the_present(subject, verb)
    if word in ("as of", "as at", "in", "on"):
        parts = [DatedClaim(f"{opening} {rest}.", min(end - _TICK, as_of))]
    else:
        # "Until 28 February" may include that day, and so end as the next one begins.
        includes = word in ("until", "till") and end - start == _DAY
        ended_by = min(end if includes else end - _TICK, as_of)
        parts = [DatedClaim(f"{opening} {rest}.", start - _TICK, ended_by)]
    if not later:
        return parts
    present = _completed(later, subject, verb, rest)
    return [*parts, DatedClaim(f"{opening} {present}.")] if present else []


def _is_plain(said: re.Match[str], *, has_year: bool) -> bool:
    """Whether it tells of one state in the past, and the date is that state's."""
    subject, verb, rest = said.group("subject", "verb", "rest")
    trails = said.re is _TRAILING
    # In "30 days for orders placed until March", the date is the orders'.
    if _TANGLED.search(f"{subject} {rest}") or (trails and _NARROWED.search(rest)):
        return False
    if said["later"]:
        return True
    if verb == "cost" and not has_year:  # it may be the present
        return False
    lasts = said["word"].lower() in ("until", "till", "as of", "as at")
    return lasts or (not trails and bool(_NO_EVENT.match(f"{verb} {rest}")))


def _in_the_present(subject: str, verb: str) -> str:
    """A wrong guess at the plural reads badly, but changes no meaning."""
    plural = re.search(r"(?i)(?:[^\Wsu]s|\b(?:you|we|they))$", subject) is not None
    first = subject[0].upper() if subject.split()[0].islower() else subject[0]
    return f"{first}{subject[1:]} {_PRESENT[verb][plural]}"


def _period(key: str, as_of: datetime) -> tuple[datetime, datetime] | None:
    """A day or a month that has begun: its first instant, and the next one's."""
    if not (named := re.fullmatch(r"(\d{4}|-)-(\d\d)(?:-(\d\d))?", key)):
        return None
    for year in (as_of.year, as_of.year - 1) if named[1] == "-" else (int(named[1]),):
        with suppress(ValueError, OverflowError):
            start = datetime(year, int(named[2]), int(named[3] or 1), tzinfo=UTC)
            if start <= as_of:
                return start, start + _DAY if named[3] else (start + 31 * _DAY).replace(day=1)
    return None


def _completed(later: str, subject: str, verb: str, before: str) -> str | None:
    """What follows the verb in "is now 14", with all that it leaves out taken from `before`."""
    said = re.fullmatch(
        rf"(?:(?:(?i:it|they|{re.escape(subject)}) )?(?:{'|'.join(_PRESENT[verb])}) |it['’]s )(.+)"
        r"|(\W?\d.*)",
        re.sub(r"^(?:now|today|currently),? | (?:now|today|currently)\b", "", later, count=1),
    )
    if not said or _TANGLED.search(rest := said[1] or said[2]):
        return None
    if rest.removeprefix("not ") == before.removeprefix("not "):
        return rest
    new, old = _amounts(rest), _amounts(before)
    if [value.raw for value in new] == [rest] and old:
        return _replaced(before, old[0], new[0]) if len(old) == 1 else None
    stands_alone = rest == "free" or any(value.unit for value in new)
    return rest if stands_alone and not _NARROWED.search(before) else None


def _amounts(text: str) -> list[Value]:
    return [value for value in values(text) if value.kind is Kind.NUMBER and not value.weak]


def _replaced(text: str, old: Value, new: Value) -> str | None:
    """A bare number keeps the old unit. A "not" or an "about" cannot be carried over."""
    lead, _, tail = text.partition(old.raw)
    if not re.fullmatch(r"(?:you )?(?:up to |\w+ed (?:at|to) )?", lead):
        return None
    if new.unit:
        return lead + new.raw + tail
    around = re.fullmatch(r"([^\d−-]*)\d(?:[\d,.]*\d)?(\D*)", old.raw)
    is_bare = re.fullmatch(r"[\d,.]+", new.raw)
    return f"{lead}{around[1]}{new.raw}{around[2]}{tail}" if around and is_bare else None
