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
from evidence_store.models.claims import Basis, Evidence, Ruling, Verdict
from evidence_store.pages.in_force import in_force_at
from evidence_store.pages.snapshots import Seen, authority_of, content_of, issuer_named
from evidence_store.pages.texts import document
from evidence_store.review.absences import SETTLED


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
    lapsed: list[ToRead]
    """Those of the sources in which another version said nothing, and this one is unread."""

    @property
    def comes_first(self) -> bool:
        """Whether settling it matters more than what the verdict rests on."""
        is_open = bool(self.candidates) and self.ruling.verdict not in SETTLED
        return is_open or bool(self.lapsed) or not self.ruling.governing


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
            " JOIN record.ledger USING (seq) WHERE statement = $statement AND counts"
            " AND list_has_all($scope::VARCHAR[], resolver.about(scope_names)) ORDER BY seq",
            statement=claim.statement,
            scope=claim.scope_names,
        )
        own = documents_of(reader, claim)
        # As a cell does, it takes those that were recorded for its words alone.
        absences = [a for a in absences if a["claim_id"] == claim.id or a["url"] in (own or ())]
        linked = reader.values(
            "SELECT DISTINCT unnest(cited_urls) AS url FROM record.answer_claims"
            " WHERE claim_id = $id ORDER BY url",
            id=claim.id,
        )
        silent = [each["url"] for each in absences]
        cited = reader.values(
            "SELECT DISTINCT url FROM resolver.citations($up_to) WHERE claim_id = $id"
            " AND passage_id IS NOT NULL AND NOT retracted AND approved IS NOT false ORDER BY url",
            id=claim.id,
        )
        found = [each for each in ruling.candidates if each.passage and each.fetched_at]
        if own is None and (silent or cited):
            # Search also finds other issuers' pages, whose "we" would verify the wrong claim.
            found = [each for each in found if each.url in (*silent, *cited, *linked)]
        unseen = [each for each in ruling.candidates if not (each.passage and each.fetched_at)]
        evidence = filter(None, [ruling.governing, *ruling.dissent, *found, *unseen])
        urls = own or [*silent, *linked, *(each.url for each in evidence), *cited]
        sources = list(_to_read(reader, list(dict.fromkeys(urls)), ruling, absences))
        # Search asks for a share of the claim's words, which a source's best passage may lack.
        wanted = set(silent)
        if ruling.verdict not in SETTLED:
            wanted.update(own or ())
        weighed = [each for each in (ruling.governing, *ruling.dissent) if each]
        wanted |= {each.url for each in weighed if each.verdict is Verdict.NOT_YET_EFFECTIVE}
        wanted -= {each.url for each in weighed if each.verdict in SETTLED}
        unread = [each.copy for each in sources if each.copy.url in wanted and not each.absences]
        best = [each for each in _nearest(reader, claim, ruling, unread) if _is_new(each, ruling)]
        offered = [*(each for each in found if each.stance or each.judgement), *best, *found]
    lapsed = [each for each in sources if each.copy.url in silent and each.copy in unread]
    offered.sort(key=lambda each: all(each.url != source.copy.url for source in lapsed))
    places: dict[object, Evidence] = {}
    for each in offered:
        places.setdefault((each.url, each.passage and each.passage.sentence), each)
    return OpenQuestion(ruling, list(places.values()), sources, lapsed)


def _is_new(offer: Evidence, ruling: Ruling) -> bool:
    """Whether it is neither cited already, nor offered as the new wording of what was."""
    known = ruling.governing
    if not (known and known.passage and offer.passage and known.url == offer.url):
        return True
    reworded = known.current_wording if known.verdict is Verdict.SUPERSEDED else None
    cited = known.passage.sentence if known.passage_version == offer.version else None
    return offer.passage.sentence not in (reworded, cited)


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
