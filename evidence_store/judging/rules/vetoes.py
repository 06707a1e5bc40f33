"""The few rules that are nearly always right, and that no judge can overrule."""

from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from evidence_store.anchoring.disowning import disowning
from evidence_store.anchoring.document import Document
from evidence_store.anchoring.locating import Parts
from evidence_store.judging.rules.cited import Cited
from evidence_store.judging.rules.parties import other_party
from evidence_store.judging.rules.qualifiers import dropped_unit, other_version
from evidence_store.judging.rules.quantities import other_values
from evidence_store.judging.rules.sections import other_section
from evidence_store.judging.rules.tables import crossed_out, other_column, other_mark, other_row
from evidence_store.models.passages import Mismatch, MismatchKind


def vetoes(
    claim: str, page: Document, parts: Parts, url: str, issuer: str | None = None
) -> list[Mismatch]:
    """Why these passages cannot support the claim."""
    cited = Cited(claim, page, parts)
    party = other_party(cited.claim, page, cited.context, urlsplit(url).hostname or "", issuer)
    return list(dict.fromkeys([*party, *passage_vetoes(cited)]))


def is_about_the_claim(found: Iterable[Mismatch]) -> bool:
    """False if these vetoes keep a passage from contradicting the claim too.

    Another value may refute a claim. Another party, row or section cannot, and neither can words
    that the page hides or disowns.
    """
    return all(mismatch.kind is MismatchKind.VALUE for mismatch in found)


def passage_vetoes(cited: Cited) -> Iterator[Mismatch]:
    """Those that hold whoever's page it is."""
    yield from other_subject(cited)
    yield from other_values(cited.claim, cited.claimed, cited.stated, cited.around)
    yield from other_version(cited.claim, cited.said, cited.context)
    yield from dropped_unit(cited.claim, cited.said)
    for row in cited.rows:
        yield from other_column(cited.claim, row, cited.rows)
        yield from other_mark(cited.claim, row)
    for sentence in cited.sentences:
        yield from crossed_out(cited.claim, sentence)
    if any(sentence.hidden for sentence in cited.sentences):
        message = "the page hides this passage from its readers"
        yield Mismatch(kind=MismatchKind.HIDDEN, message=message)
    if any(sentence.uncertain for sentence in cited.sentences):
        message = "we cannot tell all that a reader sees here, so a person must look at the page"
        yield Mismatch(kind=MismatchKind.UNCERTAIN, message=message)
    for words in filter(None, map(disowning, cited.runs)):
        yield Mismatch(kind=MismatchKind.NEGATION, message=f'the page says of it: "{words}"')


def other_subject(cited: Cited) -> list[Mismatch]:
    """Of several sentences, one in the right place is enough."""
    found = []
    for sentence in cited.sentences:
        rows = other_row(cited.claim, sentence) if sentence in cited.rows else ()
        reasons = [*other_section(cited.claim, sentence)]
        reasons += (mismatch for mismatch in rows if mismatch.kind is MismatchKind.ROW)
        if not reasons:
            return []
        found += reasons
    return found
