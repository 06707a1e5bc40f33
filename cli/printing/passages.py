"""Quotes: under their headings, found or refused."""

from collections.abc import Iterator

from evidence_store.models.claims import Assurance, Citation, Judgement
from evidence_store.models.passages import Location, Passage, Presence
from evidence_store.times import shown

from ..terminal import Line, Styled, bold, field, indented

_COLOURS = {Presence.PRESENT: "green", Presence.ALTERED: "yellow", Presence.ABSENT: "red"}


def quoted(passage: Passage) -> Iterator[Line]:
    page = [f"page {passage.page}"] if passage.page else []
    yield from indented(" > ".join([*page, *passage.headings]), faint=True)
    yield from indented(passage.lead_in or "", faint=True)
    yield from indented(passage.table_header or "", faint=True)
    yield from indented(f'"{all_words(passage)}"', "cyan")
    if passage.hidden:
        yield from indented("The page hides this text from its readers.", "yellow")
    if passage.uncertain:
        yield from indented("A reader may see something else here.", "yellow")


def all_words(passage: Passage) -> str:
    return " … ".join(part.exact for part in (passage, *passage.further))


def judgement(said: Judgement | None) -> str | None:
    if not said:
        return None
    score = "" if said.score is None else f", score {said.score:.2f}"
    return f"{said.stance}, by {said.judge}{score}" + (f" ({said.id})" if said.id else "")


def location(found: Location) -> Iterator[Line]:
    when = f"  as fetched on {shown(found.fetched_at)}" if found.fetched_at else ""
    yield bold(found.status.upper(), _COLOURS.get(found.status)), f"  {found.url}{when}"
    if found.in_force_note:
        yield Styled(found.in_force_note, "yellow")
    elif found.status is Presence.NO_SNAPSHOT:
        yield "The store has no snapshot of the page from that time. `history` shows what it has."
        yield from field("It has", ", ".join(found.similar_urls))
    if found.passage and not found.occurrences:
        yield ""
        yield from quoted(found.passage)
        yield ""
        yield from field("Link", found.passage.link if not found.nearest else None)
    yield from alternatives(found, nearest=found.passage is None)


def alternatives(found: Location, *, nearest: bool = True) -> Iterator[Line]:
    """What the page has in place of a quote, or each place of a repeated one."""
    for number, passage in enumerate(found.occurrences, 1):
        place = " > ".join(passage.headings)
        around = f"{passage.before[-50:]}[{passage.exact}]{passage.after[:50]}"
        yield from field(f"Place {number}", f"{place}: …{around}…" if place else f"…{around}…")
    if found.nearest and nearest:
        yield from field("Nearest", f'"{found.nearest}"')
    for n, (ours, page) in enumerate((d.ours, d.page) for d in found.differences):
        words = f'the quote has "{ours}", ' if ours else "the quote has nothing where "
        words += f'the page has "{page}"' if page else "the page does not"
        yield from field("" if n else "Differs", words)


def citation(cited: Citation) -> Iterator[Line]:
    head = bold("KEPT, NOT COUNTED", "yellow")
    if cited.counts:
        colour = "yellow" if cited.assurance is Assurance.ASSERTED else "green"
        head = bold(f"CITED ({cited.assurance})", colour)
    yield (
        head,
        f"  {cited.id} {cited.stance} {cited.claim_id}",
        "" if cited.added else " (as before)",
    )
    yield ""
    if cited.passage:
        yield from quoted(cited.passage)
        yield ""
    yield from field("Source", cited.url)
    yield from field("Note", cited.in_force_note, "yellow")
    if cited.absent_in:
        yield from field("Absent", f"Version {cited.absent_in} says nothing on it.")
    yield from field("Judgement", judgement(cited.judgement))
    yield from field("Trouble", cited.judge_failure if cited.counts else None, "yellow")
    for mismatch in cited.mismatches:
        yield from field("Mismatch", mismatch.message, "yellow")
    yield from field("Next", cited.next_step)
