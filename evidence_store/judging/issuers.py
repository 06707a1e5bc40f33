"""A page calls its issuer "we", and a claim calls it by name. A small model needs them to agree."""

import re
from functools import cache

from publicsuffixlist import PublicSuffixList

from evidence_store.language.stemming import common_terms

_WORD = re.compile(r"[^\W_]+")
_MOST_WORDS = 4
# In quotation marks, "we" is whoever is being quoted.
_WE = re.compile(r"“[^”]*”|\"[^\"]*\"|\b(?:(?P<we>[Ww]e|WE|[Uu]s)|(?P<our>[Oo]urs?|OUR))\b(?!-)")


def issuer_in(claim: str, host: str, title: str | None) -> str | None:
    """The claim's name for the site's owner: "xAI" on x.ai, or "Lex" on thisislex.app."""
    domain = site_of(host)
    label, title = squeezed(domain.partition(".")[0]), squeezed(title or "")
    words = list(_WORD.finditer(claim))
    names = (
        claim[first.start() : last.end()]
        for at, first in enumerate(words)
        for last in words[at : at + _MOST_WORDS]
    )

    def fits(name: str) -> bool:
        key = squeezed(name)
        if key in (label, squeezed(domain)):
            return True
        at_an_end = label.startswith(key) or label.endswith(key)
        is_name = name[0].isupper() and len(key) > 2 and key not in common_terms()
        return at_an_end and is_name and key in title

    return max(filter(fits, names), key=len, default=None)


def if_named(claim: str, issuer: str | None) -> str | None:
    """The issuer that an authority rule gives a page, if the claim uses that name."""
    return issuer if issuer and re.search(rf"(?<!\w){re.escape(issuer)}(?!\w)", claim) else None


def site_of(host: str) -> str:
    """docs.example.com and www.example.com are one site, but two sites of co.uk are not."""
    is_address = ":" in host or host.replace(".", "").isdigit()
    return host if is_address else _suffixes().privatesuffix(host) or host


def named(text: str, issuer: str) -> str:
    """The text with the issuer's name for "we", "us" and "our"."""
    return _WE.sub(lambda m: issuer if m["we"] else f"{issuer}'s" if m["our"] else m[0], text)


def squeezed(text: str) -> str:
    return "".join(_WORD.findall(text.lower()))


_suffixes = cache(PublicSuffixList)
