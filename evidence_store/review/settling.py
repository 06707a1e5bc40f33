"""What a reviewer needs to settle a claim: passages to cite, and the sources to read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from evidence_store.anchoring.document import extent
from evidence_store.anchoring.pointing import point_at
from evidence_store.claims.governing import govern
from evidence_store.claims.questions import Claim, Requirements, documents_of
from evidence_store.db.database import Database
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.judging.findings import nearest
from evidence_store.judging.rules.contrasts import contrasts
from evidence_store.models.claims import Basis, Evidence, Ruling
from evidence_store.pages.in_force import in_force_at
from evidence_store.pages.snapshots import Seen, authority_of, content_of, issuer_named
from evidence_store.pages.texts import document


@dataclass(frozen=True)
class ToRead:
    copy: Seen
    """Of the version in force."""
    absences: list[Row]
    """The findings that stand, that this version says nothing on the claim."""


@dataclass(frozen=True)
class OpenQuestion:
    ruling: Ruling
    candidates: list[Evidence]
    sources: list[ToRead]


def open_question(database: Database, ruling: Ruling) -> OpenQuestion:
    """A report leaves out what search finds for a recorded claim. A reviewer needs it."""
    if ruling.claim_id and not ruling.governing:
        ruling = govern(
            database,
            ruling.claim_id,
            as_of=ruling.as_of,
            known_at=None,
            url=None,
            scope=None,
            requirements=Requirements(),
        )
    claim = Claim(ruling.claim, ruling.scope)
    with database.reading_apart() as reader:
        absences = reader.rows(
            "SELECT a.*, actor, recorded_at FROM resolver.absences($up_to) AS a"
            " JOIN record.ledger USING (seq) WHERE claim_id = $id AND counts ORDER BY seq",
            id=claim.id,
        )
        linked = reader.values(
            "SELECT DISTINCT unnest(cited_urls) AS url FROM record.answer_claims"
            " WHERE claim_id = $id ORDER BY url",
            id=claim.id,
        )
        evidence = filter(None, [ruling.governing, *ruling.dissent, *ruling.candidates])
        own = documents_of(reader, claim)
        urls = own or [*linked, *(each.url for each in evidence), *(a["url"] for a in absences)]
        sources = list(_to_read(reader, list(dict.fromkeys(urls)), ruling, absences))
        # Search asks for a share of the claim's words, which a matrix's best passage may lack.
        unread = [each.copy for each in sources if own is not None and not each.absences]
        best = _nearest(reader, claim, ruling, [] if ruling.governing else unread)
        found = [each for each in ruling.candidates if each.passage and each.fetched_at]
        offered = [*(each for each in found if each.stance or each.judgement), *best, *found]
    places: dict[object, Evidence] = {}
    for each in offered:
        places.setdefault((each.url, each.passage and each.passage.sentence), each)
    return OpenQuestion(ruling, list(places.values()), sources)


def _to_read(
    reader: Reader, urls: Sequence[str], ruling: Ruling, absences: Sequence[Row]
) -> Iterator[ToRead]:
    held, in_force = content_of(reader, urls), in_force_at(reader, urls, ruling.as_of)
    for url in urls:
        if url in held and (copy := in_force[url].among(held[url])):
            alike = {each.snapshot_id for each in held[url] if each.version == copy.version}
            yield ToRead(copy, [each for each in absences if each["snapshot_id"] in alike])


def _nearest(
    reader: Reader, claim: Claim, ruling: Ruling, copies: Sequence[Seen]
) -> list[Evidence]:
    """Of each copy, the best first."""
    scored = []
    for copy in copies:
        page, url = document(reader, copy.text_id), copy.final_url
        best = nearest(claim.text, url, page, issuer_named(reader, claim.text, url))
        if best and best[0]:
            span, host = extent(page.around(best[1][0])), urlsplit(url).hostname or ""
            evidence = Evidence(
                **copy.described(ruling.as_of),
                **authority_of(reader, [url])[url],
                basis=Basis.CANDIDATE,
                passage=point_at(page, best[1], url),
                mismatches=tuple(contrasts(claim.text, page, span, claim.about, host)),
            )
            scored.append((best[0], evidence))
    return [evidence for _, evidence in sorted(scored, key=lambda pair: -pair[0])]
