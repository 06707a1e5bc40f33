"""`find`: prior evidence for some words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice

from tantivy import Query

from evidence_store.db.reader import Reader
from evidence_store.errors import InputError
from evidence_store.index import matching
from evidence_store.index.building import behind
from evidence_store.index.fulltext import Index
from evidence_store.index.hits import hits, verdicts
from evidence_store.index.ranking import Match, ranked
from evidence_store.language.tokens import fold, unnumbered
from evidence_store.models.claims import Tier
from evidence_store.models.hits import Found, Hit, HitKind

MOST_HITS = 1000
# The index cannot apply every filter. This many of its best entries are tried against the record.
_MOST_TRIED = 20_000
_TIERS = list(Tier)


@dataclass(frozen=True)
class Filters:
    as_of: datetime | None = None
    prefixes: Sequence[str] = ()
    kinds: Sequence[HitKind] = ()
    max_age: timedelta | None = None
    min_authority: Tier | None = None
    in_force: bool = False

    def __post_init__(self) -> None:
        if any(len(prefix) > matching.LONGEST_PREFIX for prefix in self.prefixes):
            raise InputError(f"Shorten --url-prefix to {matching.LONGEST_PREFIX} characters.")

    def narrow(self, reader: Reader, query: Query) -> Query:
        """What the index can rule out by itself."""
        found = []
        if self.as_of:
            # A version may be in force before its first copy.
            timeless = matching.one_of("kind", [HitKind.CLAIM, *[HitKind.PASSAGE] * self.in_force])
            found.append(matching.any_of([matching.seen_by(self.as_of), timeless]))
        if self.prefixes:
            found.append(matching.under(self.prefixes))
        if self.kinds:
            found.append(matching.one_of("kind", self.kinds))
        if self.min_authority and _TIERS.index(self.min_authority) < _TIERS.index(Tier.UNRATED):
            rated = reader.values("SELECT prefix FROM authorities WHERE tier <> 'excluded'")
            claims = matching.one_of("kind", [HitKind.CLAIM])
            found.append(matching.any_of([matching.under(rated), claims] if rated else [claims]))
        return matching.filtered(query, found)

    def admit(self, hit: Hit, now: datetime) -> bool:
        seen = hit.last_seen or hit.retrieved_at or hit.recorded_at
        fresh = self.max_age is None or (seen is not None and now - seen <= self.max_age)
        return fresh and self.admit_tier(hit.authority)

    def admit_tier(self, tier: Tier | None) -> bool:
        if not self.min_authority:
            return True
        return tier is not None and _TIERS.index(tier) <= _TIERS.index(self.min_authority)


def find(reader: Reader, index: Index, text: str, filters: Filters, page: range) -> Found:
    if not 0 <= page.start < page.stop <= MOST_HITS:
        raise InputError(f"Ask for at least one hit, among the first {MOST_HITS:,}. Check --limit.")
    alternatives = matching.alternatives(text)
    found = list(islice(_best(reader, index, alternatives, filters, page.stop + 1), page.stop + 1))
    shown = _with_verdicts(reader, found[page.start : page.stop], filters.as_of or reader.now)
    return Found(hits=tuple(shown), more=len(found) > page.stop, caveats=behind(reader, index))


def _best(
    reader: Reader,
    index: Index,
    alternatives: Sequence[matching.Alternative],
    filters: Filters,
    wanted: int,
) -> Iterator[Hit]:
    """Hits, best first. The order is the same for any limit, so that pages fit together."""
    if not alternatives:
        return
    query = filters.narrow(
        reader, matching.any_of([alternative.ranked() for alternative in alternatives])
    )
    shown: set[object] = set()
    for scored in index.batches(query, _MOST_TRIED):
        alike: dict[object, list[Match]] = {}
        for match in ranked(scored, alternatives, index.frequency):
            if (key := _gist(match)) not in shown:
                alike.setdefault(key, []).append(match)
        # The first few are mostly enough, and each costs look-ups in the record.
        for keys in (list(alike)[:wanted], list(alike)[wanted:]):
            found = _admitted(reader, [match for key in keys for match in alike[key]], filters)
            for key in keys:
                if held := [found[match] for match in alike[key] if match in found]:
                    shown.add(key)
                    yield max(held, key=_recency)


def _admitted(reader: Reader, matches: Sequence[Match], filters: Filters) -> dict[Match, Hit]:
    found = hits(reader, matches, filters.as_of, filters.in_force)
    now = filters.as_of or reader.now
    if filters.max_age is None and not filters.min_authority:
        return found
    # A claim has the age and the authority of its governing source.
    ruled = zip(found, _with_verdicts(reader, list(found.values()), now), strict=True)
    return {match: hit for match, hit in ruled if filters.admit(hit, now)}


def _gist(match: Match) -> object:
    """A sentence is one hit however its neighbours have changed, and is shown as last seen."""
    entry = match.entry
    if entry.kind not in (HitKind.PASSAGE, HitKind.LEAD):
        return entry.key
    said = match.quote if entry.kind == HitKind.PASSAGE else entry.text
    section = fold(unnumbered(entry.headings[-1])) if entry.headings else ""
    return entry.kind, *entry.urls[:1], section, fold(unnumbered(said))


def _recency(hit: Hit) -> tuple[bool, int]:
    return bool(hit.current), hit.version or 0


def _with_verdicts(reader: Reader, batch: Sequence[Hit], as_of: datetime) -> Iterator[Hit]:
    ids = [hit.id for hit in batch if hit.kind is HitKind.CLAIM and not hit.verdict]
    ruled = verdicts(reader, ids, as_of)
    for hit in batch:
        yield Hit(**vars(hit) | ruled[hit.id]) if hit.id in ruled else hit
