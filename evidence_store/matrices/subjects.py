"""Whom a matrix is about."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from evidence_store.claims.assertions import authorities
from evidence_store.claims.questions import Claim
from evidence_store.db.reader import Reader
from evidence_store.errors import InputError
from evidence_store.judging.issuers import issuer_in, site_of
from evidence_store.matrices.statements import ISSUER
from evidence_store.models.claims import Tier
from evidence_store.models.matrices import By
from evidence_store.pages.snapshots import Seen, authority_of, content_of
from evidence_store.pages.texts import document

MOST_SUBJECTS = 500
_BLOCKS_READ = 150


@dataclass(frozen=True)
class Subject:
    hold: str
    label: str
    name: str
    """What stands for {issuer}."""

    def claim(self, statement: str) -> Claim:
        return Claim.of(statement.replace(ISSUER, self.name), {self.hold: self.label})


def subjects(reader: Reader, by: By, prefixes: Sequence[str]) -> tuple[list[Subject], list[str]]:
    """And the sources that are left out. While no rule names an issuer, each site is one."""
    latest = _latest(reader, prefixes)
    rated = authority_of(reader, {*latest, *(seen.final_url for seen in latest.values())})
    issuers = {
        url: rated[seen.final_url]["issuer"]
        for url, seen in latest.items()
        if Tier.EXCLUDED not in (rated[url]["authority"], rated[seen.final_url]["authority"])
    }
    sites = defaultdict(list)
    for url in issuers:
        sites[_site(latest[url])].append(latest[url])
    # A hold on github.io would take in each of its tenants, so such a site is held to its hosts.
    for site in [site for site in sites if any(other.endswith(f".{site}") for other in sites)]:
        for seen in sites.pop(site):
            sites[f"{urlsplit(seen.final_url).netloc}/"].append(seen)
    named = {r.issuer for r in authorities(reader) if r.issuer and r.tier is not Tier.EXCLUDED}
    if prefixes:
        named &= set(issuers.values())
    if (count := len(issuers if by is By.SOURCE else named or sites)) > MOST_SUBJECTS:
        raise InputError(
            f"That would be {count:,} subjects, and the limit is {MOST_SUBJECTS}. "
            "Pick some with --url-prefix."
        )
    if by is By.SOURCE:
        found = [Subject("@source", u, i or _name(reader, latest[u])) for u, i in issuers.items()]
    elif named:
        found = [Subject("@issuer", issuer, issuer) for issuer in named]
    else:
        found = [Subject("@site", site, _name(reader, held[0])) for site, held in sites.items()]
    if not found and prefixes:
        raise InputError(f"The store has no page to compare under {' or '.join(prefixes)}.")
    if not found:
        raise InputError("The store has no page to compare. `fetch`, `watch` or `ingest` some.")
    left_out = [url for url, issuer in issuers.items() if by is By.ISSUER and named and not issuer]
    return sorted(found, key=lambda subject: subject.label.casefold()), left_out


def without_issuer(reader: Reader, urls: Iterable[str]) -> list[str]:
    """Those that a later rule has taken from their issuer."""
    served = {url: held[-1].final_url for url, held in content_of(reader, urls).items()}
    rated = authority_of(reader, served.values())
    return sorted(url for url in served if not rated[served[url]]["issuer"])


def _latest(reader: Reader, prefixes: Sequence[str]) -> dict[str, Seen]:
    urls = reader.values(
        """
        SELECT DISTINCT url FROM record.snapshots
        WHERE seq <= $up_to AND sha256 IS NOT NULL AND coalesce(
            list_bool_or([resolver.covers(prefix, url) FOR prefix IN $prefixes::VARCHAR[]]), true
        )
        ORDER BY url
        """,
        prefixes=list(prefixes),
    )
    held = content_of(reader, urls)
    return {url: held[url][-1] for url in urls if url in held}


def _site(seen: Seen) -> str:
    return site_of(urlsplit(seen.final_url).hostname or "")


def _name(reader: Reader, seen: Seen) -> str:
    """The site's owner as its page spells it, such as "xAI" for x.ai."""
    text, site = document(reader, seen.text_id).text, _site(seen)
    lines = [text.title or "", *(block.text[:300] for block in text.quotable[:_BLOCKS_READ])]
    names = Counter(issuer_in(line, site, text.title) or "" for line in lines)
    spelt = (name for name, _ in names.most_common() if name != name.lower() and "." not in name)
    return next(spelt, site)
