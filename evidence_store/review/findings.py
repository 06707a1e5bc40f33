"""One claim as a report shows it: its verdict then, its verdict now, and what lies between."""

from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby

from evidence_store.answers.links import has_lost_its_link
from evidence_store.claims.governing import rule
from evidence_store.claims.questions import Claim, Question, Requirements, recorded_as
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.matrices.cells import cell_at
from evidence_store.models.answers import AnswerClaim
from evidence_store.models.cells import Cell
from evidence_store.models.claims import Assurance, Authority, Basis, Evidence, Ruling, Verdict
from evidence_store.pages.snapshots import Fetch, fetches_of


@dataclass(frozen=True)
class Stand:
    """A ruling, with the authority rule that its source was under at the time."""

    ruling: Ruling
    authority: Authority | None
    cell: Cell | None
    """If the claim is a matrix's cell."""

    @property
    def evidence(self) -> list[Evidence]:
        ruling = self.ruling
        return [*filter(None, [ruling.governing]), *ruling.dissent, *ruling.candidates]


@dataclass(frozen=True)
class Spell:
    """A run of versions in which a passage fared alike."""

    status: str
    first_version: int | None
    last_version: int | None
    first_seen: datetime | None
    last_seen: datetime | None


@dataclass(frozen=True)
class ClaimSection:
    then: Stand | None
    """None when no earlier time was asked about."""
    now: Stand
    hindsight: Ruling | None
    """What today's record says of the earlier date, where that is another verdict."""
    spells: list[Spell]
    statement: str
    same_version: bool
    """Whether the snapshot used then is of the version used now, however that is numbered."""
    saved_verdict: Verdict | None = None
    cited_urls: tuple[str, ...] = ()
    dated: bool = False
    """Whether it is an answer's claim with its own date, which both verdicts are about."""

    @property
    def stands(self) -> list[Stand]:
        return [self.then, self.now] if self.then else [self.now]

    @property
    def first(self) -> Stand:
        return self.stands[0]

    @property
    def has_erasure(self) -> bool:
        return any(c.code == "erased" for stand in self.stands for c in stand.ruling.caveats)

    @property
    def first_verdict(self) -> Verdict:
        return self.saved_verdict or self.first.ruling.verdict

    @property
    def first_assurance(self) -> Assurance | None:
        ruling = self.first.ruling
        return ruling.assurance if ruling.verdict == self.first_verdict else None

    @property
    def changed(self) -> bool:
        return self.first_verdict != self.now.ruling.verdict

    @property
    def moved(self) -> bool:
        """Whether the same verdict now rests on another source, or only on one not linked."""
        if has_lost_its_link(self.first.ruling, self.now.ruling):
            return not self.changed
        then, now = self.first.ruling.governing, self.now.ruling.governing
        return bool(then and now and then.url != now.url and not self.changed)


def finding(reader: Reader, now: Question, today: Ruling, then: Ruling | None) -> ClaimSection:
    hindsight = None
    if then and then.ledger_position < reader.up_to and then.as_of != today.as_of:
        again = rule(reader, replace(now, as_of=then.as_of))
        # Without a source's verdict, only candidates set `unverified` apart from `no_evidence`.
        if again.verdict != then.verdict and (again.governing or then.governing):
            hindsight = again
    followed = (then and then.governing) or today.governing
    fetches = [f for f in fetches_of(reader, [followed.url]) if f.version] if followed else []
    versions = {fetch.id: fetch.version for fetch in fetches}
    used = [ruling.governing.snapshot_id for ruling in (then, today) if ruling and ruling.governing]
    return ClaimSection(
        then=_stand(reader, then) if then else None,
        now=_stand(reader, today),
        hindsight=hindsight,
        spells=_spells(reader, now.claim, followed, fetches) if followed else [],
        statement=now.claim.statement,
        same_version=len({versions.get(id or "") for id in used}) == 1,
    )


def saved_finding(
    reader: Reader, saved: AnswerClaim, as_of: datetime, requirements: Requirements
) -> ClaimSection:
    then, now = saved.then, saved.now
    if then == now:  # an erased claim has one ruling for all times
        then = then.model_copy(update={"as_of": as_of})
    question = Question(Claim.of(saved.claim, now.scope), now.as_of, requirements=requirements)
    return replace(
        finding(reader, question, now, then),
        saved_verdict=saved.verdict_then,
        cited_urls=saved.urls,
        dated=then.as_of != as_of,
    )


def authority_rule(reader: Reader, url: str) -> Authority | None:
    row = reader.row(
        """
        WITH urls AS (SELECT $url AS url)
        SELECT a.* EXCLUDE (seq), l.actor, l.recorded_at
        FROM record.authorities AS a JOIN record.ledger AS l USING (seq)
        WHERE a.id IN (SELECT rule_id FROM resolver.authority('urls', $up_to))
        """,
        url=url,
    )
    return Authority(**row) if row else None


def _stand(reader: Reader, ruling: Ruling) -> Stand:
    # Authority belongs to whoever served the page, after any redirect.
    served = ruling.governing and reader.value(
        "SELECT final_url FROM record.snapshots WHERE id = $id", id=ruling.governing.snapshot_id
    )
    at_the_time = reader.at(ruling.ledger_position, ruling.known_at)
    cell = cell_at(at_the_time, Claim(ruling.claim, ruling.scope), ruling.as_of)
    return Stand(ruling, authority_rule(at_the_time, served) if served else None, cell)


def _spells(reader: Reader, claim: Claim, evidence: Evidence, fetches: list[Fetch]) -> list[Spell]:
    """What became of the passage in each dated snapshot of its source."""
    quoted = recorded_as(reader, claim) if evidence.basis is Basis.QUOTED else []
    sighted: Row | None = reader.row(
        """
        SELECT map(list(text_id), list(status)) AS statuses
        FROM (
            FROM record.sightings
            WHERE seq <= $up_to AND text_id IN (SELECT unnest($texts::VARCHAR[]))
                AND passage_id IN (
                    SELECT passage_id FROM record.anchors WHERE citation_id = $citation::VARCHAR
                    UNION ALL
                    SELECT passage_id FROM record.judgements WHERE id = $judgement::VARCHAR
                    UNION ALL
                    SELECT passage_id FROM record.quotations
                    WHERE list_contains($quoted::VARCHAR[], statement) AND url = $url
                )
            QUALIFY seq = max(seq) OVER (PARTITION BY passage_id, text_id)
        )
        GROUP BY passage_id
        HAVING bool_or(status = 'present' AND parts[1][1] = $start)
        ORDER BY passage_id
        """,
        texts=[fetch.base_text_id for fetch in fetches],
        citation=evidence.citation_id,
        judgement=evidence.judgement and evidence.judgement.id,
        quoted=[row["statement"] for row in quoted],
        url=evidence.url,
        start=evidence.passage and evidence.passage.start,
    )
    statuses = sighted["statuses"] if sighted else {}
    spells = []
    for status, group in groupby(fetches, lambda fetch: statuses.get(fetch.base_text_id)):
        first, last = (run := list(group))[0], run[-1]
        if status:
            spells.append(
                Spell(status, first.version, last.version, first.fetched_at, last.fetched_at)
            )
    return spells
