"""Google's ways to write a filter, which the services that resell its results pass on."""

import re

from evidence_store.models.searches import SearchQuery

_SITES = re.compile(
    r"(?P<words>.*?\S)(?P<included> \(site:[^\s()]+(?: OR site:[^\s()]+)*\))?"
    r"(?P<excluded>(?: -site:\S+)*)",
    re.DOTALL,
)


def date_range(query: SearchQuery) -> str | None:
    """The value of `tbs`."""
    days = {"cd_min": query.published_from, "cd_max": query.published_until}
    bounds = [f"{name}:{day.month}/{day.day}/{day.year}" for name, day in days.items() if day]
    return ",".join(["cdr:1", *bounds]) if bounds else None


def with_sites(query: SearchQuery) -> str:
    included = " OR ".join(f"site:{domain}" for domain in query.include_domains)
    excluded = (f"-site:{domain}" for domain in query.exclude_domains)
    return " ".join(filter(None, [query.text, included and f"({included})", *excluded]))


def sites_in(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The domains that `with_sites` included and excluded. Other operators are left unread."""
    if "site:" not in text or not (parts := _SITES.fullmatch(text)):
        return (), ()
    included = re.findall(r"site:([^\s()]+)", parts["included"] or "")
    return tuple(included), tuple(re.findall(r"site:(\S+)", parts["excluded"]))
