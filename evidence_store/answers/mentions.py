"""Telling the sources of an answer from the addresses in a report on work done."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from evidence_store.answers.markdown import read
from evidence_store.models.urls import web_url

_LOCAL_NAME = re.compile(r"[^.]*|.*\.(?:localhost|local|internal|test)")
# As code hosts name them, after the owner and the repository.
_WORK_ITEM = re.compile(
    r"(?:/[^/]+){2,}/(?:(?:pulls?|pull-requests|merge_requests|issues|actions/runs|pipelines)/\d+"
    r"|commits?/[0-9a-f]{7,40}|pull/new/.+|compare/.+\.\..+)(?:/.*)?"
)
# "Deployed to URL." says where a thing is. "The terms published at URL" and "I looked it up at URL"
# cite it.
_PLACE = re.compile(
    r"(?i)\b(?:(?:deployed|published|pushed|uploaded) to"
    r"|(?:deployed|running|listening|served|live|(?:is|['’]s|are|now|back) up) (?:at|on))"
    r":? [<*]*(https?://[^\s<>*]*[^\s<>*.,;:!?)])"
)


def links_in(text: str, *, allow_private: bool) -> tuple[list[str], list[str]]:
    """Those that may be sources, and the other public ones. A numbered reference is a source."""
    found = read(text)
    links = dict.fromkeys([*found.links, *(url for said in found.asides for url in said.urls)])
    # A place that is also linked in another way is cited there.
    rest = _PLACE.sub("", text)
    places = {web_url(url) for url in _PLACE.findall(text) if not _is_in(url, rest)}
    cited = [
        url
        for url in links
        if url in found.listed
        or not (
            url in places
            or _WORK_ITEM.fullmatch(urlsplit(url).path)
            or (_is_local(url) and not allow_private)
        )
    ]
    return cited, [url for url in links if url not in cited and not _is_local(url)]


def _is_in(url: str, text: str) -> bool:
    """Whole, and not as the start of a longer one."""
    return bool(re.search(rf"{re.escape(url)}(?![.?]?[\w/-])", text))


def _is_local(url: str) -> bool:
    """By its spelling alone. The fetcher has its own guard."""
    host = urlsplit(url).hostname or ""
    try:
        return not ip_address(host).is_global
    except ValueError:
        return bool(_LOCAL_NAME.fullmatch(host))
