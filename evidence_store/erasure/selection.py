"""Finding every record that holds or quotes the target of an erasure."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from evidence_store.audit.sets import Sets
from evidence_store.db.objects import uses
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row
from evidence_store.derive.pointers import Pointer, as_parts
from evidence_store.erasure.payloads import PayloadScan, calls_holding
from evidence_store.erasure.targets import Target
from evidence_store.erasure.wording import Wording
from evidence_store.pages.snapshots import Fetch, fetches_of, redirecting_to
from evidence_store.pages.texts import documents

_ESCAPE = re.compile(r"\\(?:(\W)|\w[*+?]?)")
_COPIES = f"""
    SELECT id FROM {uses()}
    WHERE name IN (SELECT sha256 FROM record.snapshots WHERE id IN $snapshots AND size > 0)
    UNION
    SELECT snapshot_id FROM record.readings WHERE text_id IN (
        SELECT t.id FROM record.readings JOIN record.texts AS t ON t.id = text_id
        WHERE snapshot_id IN $snapshots AND t.seq IN (SELECT seq FROM record.blocks WHERE n = 0)
    )
"""
_BEARINGS = """
    WITH bearings AS (
        SELECT
            c.seq, c.id AS citation_id, c.claim_id, statement, url, passage_id, relies_on,
            stance = 'supports' AS supports, quote, concat(hints, confirmation) AS remarks,
            accepted AND approved IS NOT false AND rejected_as IS NULL AS counts
        FROM resolver.citations($up_to) AS c JOIN record.claims ON claims.id = c.claim_id
        UNION ALL BY NAME
        SELECT
            seq, statement, url, passage_id, relies_on, true AS supports,
            seq IN (SELECT seq FROM resolver.quotations($up_to)) AS counts
        FROM record.quotations
        UNION ALL BY NAME
        SELECT
            seq, id AS judgement_id, citation_id AS of_citation, claim_id, statement, url,
            passage_id, relies_on, stance = 'supports' AS supports,
            bears AND approved IS NOT false AS counts, bears AS moves
        FROM resolver.judgements($up_to) WHERE bears OR accepted AND citation_id IS NULL
    )
    SELECT b.*, p.text_id
    FROM bearings AS b LEFT JOIN record.passages AS p ON p.id = b.passage_id
    WHERE b.url IN $sources OR p.text_id IN $texts OR b.passage_id IS NULL
        OR b.citation_id IN $citations OR b.of_citation IN $citations
        OR b.statement IN (SELECT statement FROM record.claims WHERE id IN $claims)
    ORDER BY b.seq
"""


@dataclass
class ErasureSet:
    """What an erasure takes, by id. Each kind of record has a condition on these sets."""

    urls: set[str] = field(default_factory=set)
    """Sources that go whole."""
    snapshots: set[str] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)
    passages: set[str] = field(default_factory=set)
    found: set[str] = field(default_factory=set)
    """Quotations and judgements, by ledger position."""
    claims: set[str] = field(default_factory=set)
    citations: set[str] = field(default_factory=set)
    moved_citations: set[str] = field(default_factory=set)
    """These stay, and are anchored again in a snapshot that stays."""
    answers: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)
    rules: set[str] = field(default_factory=set)
    """Rules for noise that name an erased source, or repeat its words."""

    def sets(self, **more: set[str]) -> Sets:
        return Sets(vars(self) | more)


@dataclass(frozen=True)
class Reach:
    """How far an erasure goes beyond what was named."""

    copies: bool = False
    payloads: bool = False


class Selection:
    """Reads only. Each step builds on the one before."""

    def __init__(self, reader: Reader, target: Target, reach: Reach, scan: PayloadScan) -> None:
        self._reader, self.target, self.reach = reader, target, reach
        self.to_erase = ErasureSet()
        getattr(self.to_erase, f"{target.kind}s").add(target.name)
        self.copies = self._choose_pages()
        self.sources = set(redirecting_to(reader, self._urls() | self.to_erase.urls))
        self.history: dict[str, list[Fetch]] = defaultdict(list)
        for fetch in fetches_of(reader, self.sources):
            self.history[fetch.source].append(fetch)
        self.wording, self.sharing = self._wording()
        self.sightings: dict[str, dict[str, Row]] = defaultdict(dict)
        """By passage, then by first text."""
        self.successors: dict[int, Pointer] = {}
        """By a lost bearing's entry: the same words, unchanged, in a snapshot that stays."""
        self.lost = self._choose_claims()
        self.moved_judgements = self._choose_moved_judgements()
        self._choose_answers()
        self._choose_rules()
        self.holding_calls = self._choose_calls(scan)

    def survivors(self, source: str) -> list[Fetch]:
        return [f for f in self.history[source] if f.id not in self.to_erase.snapshots]

    def _choose_pages(self) -> set[str]:
        to_erase = self.to_erase
        to_erase.snapshots |= self._ids(
            "SELECT id FROM record.snapshots WHERE url IN $urls OR final_url IN $urls"
        )
        copies = self._ids(_COPIES) - to_erase.snapshots
        if self.reach.copies:
            to_erase.snapshots |= copies
        to_erase.texts = self._ids(
            "SELECT text_id FROM record.readings GROUP BY text_id"
            " HAVING bool_and(snapshot_id IN $snapshots)"
        )
        to_erase.passages = self._ids("SELECT id FROM record.passages WHERE text_id IN $texts")
        return copies - to_erase.snapshots

    def _urls(self) -> set[str]:
        return self._ids("SELECT url, final_url FROM record.snapshots WHERE id IN $snapshots")

    def _wording(self) -> tuple[Wording, set[int]]:
        """Also the entries of the texts that stay, and have some of the same sentences."""
        wording = Wording(documents(self._reader, self.to_erase.texts).values())
        rows = self.to_erase.texts and self._rows(
            """
            WITH erased AS (SELECT seq FROM record.texts WHERE id IN $texts),
            keys AS (SELECT unnest(sentence_keys) FROM record.blocks WHERE seq IN (FROM erased)),
            alike AS (
                SELECT seq, n FROM (SELECT seq, n, unnest(sentence_keys) AS key FROM record.blocks)
                WHERE key IN (FROM keys)
                UNION
                SELECT seq, n FROM record.blocks WHERE seq IN (
                    SELECT t.seq FROM record.texts AS t JOIN record.readings ON text_id = t.id
                    JOIN record.snapshots AS s ON s.id = snapshot_id WHERE s.url IN $sources
                )
            )
            SELECT text, max(seq) AS seq FROM record.blocks SEMI JOIN alike USING (seq, n)
            WHERE seq NOT IN (FROM erased) GROUP BY text ORDER BY seq DESC
            """
        )
        return wording, {row["seq"] for row in rows or () if wording.spare(row["text"])}

    def _choose_claims(self) -> list[Row]:
        """Return the citations, quotations and judgements that lose their passage or claim."""
        to_erase, quoted = self.to_erase, self.wording.quoted_in
        displaced = {row["seq"]: row for row in self._losing_passage()}
        tied = {row["statement"] for row in displaced.values()}
        claims = self._reader.rows("SELECT id, claim, scope, statement FROM record.claims")
        for claim in claims:
            is_tied = claim["statement"] in tied
            if quoted(claim["claim"], tied=is_tied) or quoted(claim["scope"], tied=is_tied):
                to_erase.claims.add(claim["id"])
        stated = {claim["statement"] for claim in claims if claim["id"] not in to_erase.claims}
        lost = []
        for row in self._rows(_BEARINGS):
            id, seq = row["citation_id"], row["seq"]
            orphaned = row["claim_id"] in to_erase.claims or row["statement"] not in stated
            if orphaned or {id, row["of_citation"]} & to_erase.citations:
                self.successors.pop(seq, None)
            elif seq not in displaced:
                continue
            if not id:
                to_erase.found.add(str(seq))
            else:
                (to_erase.moved_citations if seq in self.successors else to_erase.citations).add(id)
            # A page that stays and says the claim word for word is found again by whoever asks.
            lost += [row] if id or row["judgement_id"] or seq in displaced else []
        return lost

    def _losing_passage(self) -> Iterator[Row]:
        rows = self._rows(_BEARINGS)
        passages = {row["passage_id"] for row in rows if row["passage_id"]}
        for seen in self._rows(
            "FROM record.sightings WHERE passage_id IN $used ORDER BY seq", used=passages
        ):
            self.sightings[seen["passage_id"]][seen["text_id"]] = seen
        left = self._texts_left()
        for row in rows:
            url, touched = row["url"], row["url"] in self.sources
            if not row["passage_id"]:
                if url in self.to_erase.urls or self.wording.quoted_in(row["quote"], tied=touched):
                    yield row
            elif row["text_id"] in self.to_erase.texts or (
                touched and row["text_id"] not in left[url]
            ):
                if successor := self._successor(row):
                    self.successors[row["seq"]] = successor
                yield row

    def _texts_left(self) -> dict[str, set[str]]:
        """By source. A retracted snapshot's count too, since it may be restored."""
        left = defaultdict(set)
        for row in self._rows(
            "SELECT url, final_url, text_id"
            " FROM record.snapshots AS s JOIN record.readings ON snapshot_id = s.id"
            " WHERE NOT s.id IN $snapshots AND url IN $sources"
        ):
            for url in (row["url"], row["final_url"]):
                left[url].add(row["text_id"])
        for source in self.sources:
            left[source] |= {t for f in self.survivors(source) for t in (f.base_text_id, f.text_id)}
        return left

    def _successor(self, row: Row) -> Pointer | None:
        # A citation that did not count must not come to, by being judged in another context.
        if not (row["counts"] or row["moves"]) or self.wording.quoted_in(
            row["remarks"] or "", tied=True
        ):
            return None
        for fetch in reversed(self.survivors(row["url"])):
            seen = self.sightings[row["passage_id"]].get(fetch.base_text_id)
            if not fetch.is_content or not seen or seen["read_text_id"] in self.to_erase.texts:
                continue
            if stands(seen, row["relies_on"]):
                return Pointer(fetch.id, seen["read_text_id"], as_parts(seen["parts"]))
        return None

    def _choose_moved_judgements(self) -> list[tuple[Row, Pointer]]:
        """They go with their citation or their passage, and keep their reviews."""
        by_id = {
            row["citation_id"] or row["judgement_id"]: self.successors[row["seq"]]
            for row in self.lost
            if row["seq"] in self.successors
        }
        rows = self._rows(
            "FROM resolver.judgements($up_to) WHERE coalesce(citation_id, id) IN $moved"
            " ORDER BY seq",
            moved=set(filter(None, by_id)),
        )
        return [(row, by_id[row["citation_id"] or row["id"]]) for row in rows]

    def _choose_answers(self) -> None:
        for answer in self._rows(
            """
            SELECT
                a.id, a.question, a.text,
                bool_or(c.claim_id IN $claims) AS repeats_claim,
                bool_or(EXISTS (FROM unnest(c.cited_urls) AS cited(url) WHERE url IN $sources)
                    OR c.snapshot_id IN $snapshots) AS tied
            FROM record.answers AS a LEFT JOIN record.answer_claims AS c USING (seq)
            GROUP BY ALL
            """
        ):
            said = f"{answer['question'] or ''}\n{answer['text']}"
            if answer["repeats_claim"] or self.wording.quoted_in(said, tied=bool(answer["tied"])):
                self.to_erase.answers.add(answer["id"])

    def _choose_rules(self) -> None:
        for rule in self._rows(
            """
            SELECT
                id, pattern,
                prefix IN $urls OR concat('https://', prefix) IN $urls
                    OR concat('http://', prefix) IN $urls AS names_it,
                EXISTS (
                    FROM unnest($sources::JSON::VARCHAR[]) AS served(url)
                    WHERE resolver.covers(prefix, url)
                ) AS tied
            FROM record.ignore_rules
            """
        ):
            # Both as typed and unescaped, since `\.` may stand inside an address.
            spellings = rule["pattern"], _ESCAPE.sub(lambda found: found[1] or " ", rule["pattern"])
            quotes = (self.wording.quoted_in(each, tied=rule["tied"]) for each in spellings)
            if rule["names_it"] or any(quotes):
                self.to_erase.rules.add(rule["id"])

    def _choose_calls(self, scan: PayloadScan) -> set[str]:
        """Return the calls that hold some of it, and stay."""
        holding = calls_holding(
            self._reader, self.wording, self.to_erase.sets(sources=self.sources), scan
        )
        self.to_erase.calls |= holding if self.reach.payloads else set()
        self.to_erase.calls |= self._ids(
            "SELECT attempt_id FROM record.calls WHERE id IN $calls AND attempt_id IS NOT NULL"
        )
        return holding - self.to_erase.calls

    def _rows(self, query: str, **more: set[str]) -> list[Row]:
        return self.to_erase.sets(sources=self.sources, **more).rows(self._reader, query)

    def _ids(self, query: str) -> set[str]:
        return self.to_erase.sets().ids(self._reader, query)


def stands(sighting: Row, relies_on: list[str]) -> bool:
    return sighting["status"] == "present" and set(relies_on) <= set(sighting["context_values"])
