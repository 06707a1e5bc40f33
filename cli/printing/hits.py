"""What `find` found."""

from collections.abc import Iterator

from evidence_store.models.captures import Via
from evidence_store.models.hits import Coverage, Found, Hit, HitKind
from evidence_store.times import shown

from ..terminal import Line, Styled, bold, count, dim, indented, table
from .rulings import verdict

_COLOURS = {Coverage.MATCH: "green", Coverage.NO_SNAPSHOT: "yellow"}


def found(result: Found) -> Iterator[Line]:
    if result.sources is not None:
        rows = (
            (
                Styled(row.status, _COLOURS.get(row.status)),
                row.url,
                row.version,
                row.fetched_at and shown(row.fetched_at),
                row.hit and row.hit.quote,
            )
            for row in result.sources
        )
        yield from table(("status", "source", "version", "fetched", "sentence"), rows)
        for row in result.sources:
            if row.in_force_note:
                yield Styled(f"{row.url}: {row.in_force_note}", "yellow")
        return
    for hit in result.hits:
        ruled: list[str | Styled] = (
            ["  ", verdict(hit.verdict, hit.assurance)] if hit.verdict else []
        )
        yield bold(hit.kind.upper(), "cyan"), *ruled, f"  {hit.url or hit.id}"
        yield from indented(", ".join(str(fact) for fact in _facts(hit) if fact), faint=True)
        yield from indented(hit.in_force_note or "", "yellow")
        yield from indented(" > ".join(hit.headings) or hit.title or "", faint=True)
        lines = [line for line in hit.text.split("\n") if line not in hit.headings]
        yield from (shown_line for line in lines for shown_line in indented(line))
        yield ""
    yield dim(
        count(len(result.hits), "hit") + (". For more, use --offset." if result.more else ".")
    )
    yield from (Styled(caveat.message, "yellow") for caveat in result.caveats)


def _facts(hit: Hit) -> list[object]:
    return [
        hit.authority,
        hit.issuer,
        hit.version and f"version {hit.version}",
        hit.governs_from and f"from {shown(hit.governs_from)}",
        hit.via is Via.SUPPLIED and "a supplied copy",
        hit.archive and f"archived by {hit.archive}",
        hit.current is False and "no longer on the page",
        # The page's own date line may be stale, so it stands in only for a copy with no version.
        not hit.governs_from and hit.effective and f"effective {hit.effective.value}",
        hit.published and f"published {hit.published.value}",
        hit.provider and f"from {hit.provider}",
        hit.kind is HitKind.LEAD and ("generated text" if hit.generated else "the provider's text"),
        hit.age_days is not None and f"{count(hit.age_days, 'day')} old",
        hit.url and hit.id,
    ]
