"""Whether one lead is within a request's domains and dates. None means that it cannot be told."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from evidence_store.models.calls import Constraints, Lead, PathRule
from evidence_store.models.dates import Precision, StatedDate
from evidence_store.models.urls import web_url


def within_domains(lead: Lead, rules: Constraints) -> bool | None:
    limited = bool(rules.include_domains or rules.include_datasets)
    included = _any(_matches(lead, rules.include_domains, rules.include_datasets, rules))
    if limited and included is None and lead.url:
        # Whatever its rule for subdomains, nobody who asks for a site means to leave out `www`.
        bare = lead.model_copy(update={"url": lead.url.replace("://www.", "://", 1)})
        included = _any(_matches(bare, rules.include_domains, (), rules)) or None
    excluded = _any(_matches(lead, rules.exclude_domains, rules.exclude_datasets, rules))
    if excluded and limited and not rules.combines_lists:
        excluded = None
    return _all([included if limited else True, None if excluded is None else not excluded])


def within_dates(lead: Lead, rules: Constraints) -> bool | None:
    if lead.published is None:
        return None
    start, end = _span(lead.published)
    verdicts: list[bool | None] = []
    if first := rules.published_from:
        opens, past_opening = _span(first)
        inside = start >= (opens if _is_inclusive(first, rules) else past_opening)
        # Providers write a bare year as the 1st of January.
        same_year = lead.published.value == f"{opens.year:04}-01-01"
        verdicts.append(True if inside else False if end <= opens and not same_year else None)
    if last := rules.published_until:
        closing, closes = _span(last)
        inside = end <= (closes if _is_inclusive(last, rules) else closing)
        verdicts.append(True if inside else False if start >= closes else None)
    return _all(verdicts)


def _is_inclusive(bound: StatedDate, rules: Constraints) -> bool:
    """An instant is too short for it to matter."""
    return rules.inclusive_dates or bound.precision is Precision.INSTANT


def _span(stated: StatedDate) -> tuple[datetime, datetime]:
    """The first instant that a date covers, and the first that it does not."""
    start = stated.earliest
    try:
        match stated.precision:
            case Precision.YEAR:
                return start, start.replace(year=start.year + 1)
            case Precision.MONTH:
                return start, (start + timedelta(days=31)).replace(day=1)
            case Precision.DAY:
                return start, start + timedelta(days=1)
            case Precision.INSTANT:
                return start, start + timedelta(seconds=1)
    except (ValueError, OverflowError):  # the year 9999, which some write for "no limit"
        return start, datetime.max.replace(tzinfo=UTC)


def _matches(
    lead: Lead, domains: Iterable[str], datasets: Iterable[str], rules: Constraints
) -> Iterator[bool | None]:
    for entry in domains:
        yield _on_domain(lead.url, entry, rules) if lead.url else None
    for name in datasets:
        # A name without a slash is a preset, whose members are not published.
        yield True if name == lead.dataset else False if lead.dataset and "/" in name else None


def _on_domain(url: str, entry: str, rules: Constraints) -> bool | None:
    written = entry.strip().split("://", 1)[-1]
    wanted = web_url("https://" + written.lstrip("*."))
    if wanted is None or "*" in wanted:
        return None
    page, place = urlsplit(url), urlsplit(wanted)
    host, domain = (page.hostname or "").rstrip("."), (place.hostname or "").rstrip(".")
    wildcard = written.startswith("*.")
    if host == domain:
        on_host = None if wildcard else True
    elif host.endswith(f".{domain}"):
        on_host = True if wildcard or rules.covers_subdomains else None
    else:
        on_host = None if domain == f"www.{host}" else False
    return _all([on_host, _under(page.path, place.path.rstrip("/"), rules.path_rule)])


def _under(path: str, prefix: str, rule: PathRule) -> bool | None:
    if not prefix or path == prefix or path.startswith(f"{prefix}/"):
        return True
    loosely = rule is PathRule.PREFIX and path.lower().startswith(prefix.lower())
    return None if loosely or rule is PathRule.UNCONFIRMED else False


def _any(verdicts: Iterable[bool | None]) -> bool | None:
    found = set(verdicts)
    return True if True in found else None if None in found else False


def _all(verdicts: Iterable[bool | None]) -> bool | None:
    found = set(verdicts)
    return False if False in found else None if None in found else True
