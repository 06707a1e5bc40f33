"""What a judge has yet to look at for a claim: its citations, and the versions of its sources."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from functools import partial

from evidence_store.anchoring.following import follow
from evidence_store.claims.opinions import Opinions, each
from evidence_store.claims.questions import Claim, asked_as, documents_of, recorded_as
from evidence_store.db import queries
from evidence_store.db.reader import Reader
from evidence_store.db.records import Row, canonical, derived_id
from evidence_store.derive.judgements import Judged
from evidence_store.derive.pointers import Pointer
from evidence_store.errors import JudgeError
from evidence_store.judging import RULES
from evidence_store.judging.findings import Finding, finds_nothing, judge_passages, search_page
from evidence_store.judging.judges import Opinion
from evidence_store.judging.pairs import Pair
from evidence_store.judging.rules.mismatches import relied_on
from evidence_store.language.scope import in_scope
from evidence_store.models.claims import Stance, Tier
from evidence_store.pages.snapshots import Seen, authority_of, content_of, in_force, issuer_named
from evidence_store.pages.texts import document

_CITATIONS = """
    SELECT c.*, statement, scope_names FROM resolver.citations($up_to) AS c
    JOIN record.claims AS claims ON claims.id = claim_id WHERE passage_id IS NOT NULL ORDER BY c.seq
"""
_JUDGEMENTS = "FROM resolver.judgements($up_to) WHERE is_current ORDER BY seq"
_EXAMINATIONS = "FROM record.examinations WHERE seq <= $up_to ORDER BY seq"


def judge_citation(reader: Reader, opinions: Opinions, claim: Claim, id: str) -> Judged:
    work = _Work(reader, opinions, claim)
    return work.done([row for row in work.citations if row["id"] == id], (), ())


def judge_claim(
    reader: Reader,
    opinions: Opinions,
    claim: Claim,
    dates: Sequence[datetime | None],
    *,
    also: Iterable[str] = (),
    only: Collection[str] | None = None,
) -> Judged:
    """Its citations, and the sources that it rests on, with those in `also`.

    For a date, the version in force then is searched. For None, all since it was first cited.
    A claim that is held to some sources is looked for in all of those, and in no others.
    """
    work = _Work(reader, opinions, claim)
    citations = [row for row in work.citations if not row["retracted"]]
    found = [row for row in work.judgements if row["accepted"] and not row["retracted"]]
    urls = {*also, *(row["url"] for row in citations + found)}
    if (held := documents_of(reader, claim)) is not None:
        urls = set(held)
    urls = {url for url in urls if only is None or url in only}
    authority = authority_of(reader, urls)
    urls = {url for url in urls if authority[url]["authority"] is not Tier.EXCLUDED}
    return work.done([row for row in citations if row["url"] in urls], urls, dates)


class _Work:
    def __init__(self, reader: Reader, opinions: Opinions, claim: Claim) -> None:
        self._reader, self._opinions, self._claim = reader, opinions, claim
        judge, recorded = opinions.judge, recorded_as(reader, claim)
        self._by = {"judge": judge.name, "judge_version": opinions.version, "rules": RULES}
        statement = asked_as(claim, recorded)
        # All formattings of a claim share their examinations.
        alike = [row["id"] for row in recorded if row["scope_names"] == claim.scope_names]
        self._own = {
            "claim_id": next(iter(alike), claim.id),
            "statement": statement,
            "scope_names": claim.scope_names,
        }
        statements = {statement, *(row["statement"] for row in recorded)}

        def rows(query: str) -> list[Row]:
            found = queries.run(reader, query, statements=[statement]) if recorded else []
            return [row for row in found if row["statement"] in statements]

        self.citations, self.judgements = rows(_CITATIONS), rows(_JUDGEMENTS)
        self._examined = {
            (row["url"], row["text_id"]): row
            for row in rows(_EXAMINATIONS)
            if row["claim_id"] == self._own["claim_id"]
        }
        self._cited = [row for row in self.citations if row["claim_id"] in alike]
        ids = (row["passage_id"] for row in self.citations + self.judgements)
        self._pointers = {row["id"]: Pointer.of(row) for row in reader.having("passages.id", ids)}
        self._judged = Judged()

    def done(
        self, citations: list[Row], urls: Collection[str], dates: Sequence[datetime | None]
    ) -> Judged:
        """After a failure no finding is kept, since the missing one may be a contradiction."""
        held = content_of(self._reader, urls)
        steps = [partial(self._judge_citation, citation) for citation in citations]
        steps += [partial(self._search_source, seen, at) for seen in held.values() for at in dates]
        try:
            each(lambda step: step(), steps)
        except JudgeError as error:
            opening = f"{self._by['judge']} failed: "
            failure = f"The judge {opening}{str(error).removeprefix(opening).rstrip('.')}."
            return Judged(opinions=self._judged.opinions, failure=failure)
        return self._judged

    def _judge_citation(self, citation: Row) -> None:
        pointer = self._pointers[citation["passage_id"]]
        about = {name: citation[name] for name in ("claim_id", "statement", "scope_names")}
        about["citation_id"] = citation["id"]
        latest = [row for row in self.judgements if row["citation_id"] == citation["id"]]
        if not any(self._is_ours(row) and row["passage_id"] == pointer.id for row in latest):
            [served] = self._reader.having("snapshots.id", [pointer.snapshot_id], "final_url")
            page, ask = document(self._reader, pointer.text_id), partial(self._ask, pointer.text_id)
            claim, url = self._claim.text, served["final_url"]
            issuer = issuer_named(self._reader, claim, url)
            finding = judge_passages(claim, url, page, pointer.parts, ask, issuer)
            self._add(citation["url"], pointer, finding, about)

    def _search_source(self, snapshots: Sequence[Seen], as_of: datetime | None) -> None:
        url = snapshots[0].url
        versions = list({seen.version: seen for seen in snapshots if seen.version}.values())
        current = in_force(snapshots, as_of or self._reader.now)
        if not current or not current.version:
            return
        read = self._read(snapshots)
        first = current.version if as_of else min([current.version, *read])
        # The next version settles whether a change is announced, or may have happened unseen.
        last = current.version + 1 if as_of else len(versions)
        versions[current.version - 1] = current
        # What another judge found stands until its text is examined again.
        stale = {
            self._pointers[row["passage_id"]]
            for row in self.judgements
            if row["url"] == url and self._is_found(row) and not self._is_ours(row)
        }
        due = {p.text_id: s for s in snapshots for p in stale if p.snapshot_id == s.snapshot_id}
        due |= {seen.text_id: seen for seen in versions[first - 1 : last]}
        each(lambda text_id: self._examine(due[text_id], text_id, snapshots), due)
        # An answer is often out of date. Say so, rather than that nothing backs it.
        if first > 1 and not self._standing(url):
            earlier = versions[first - 2]
            self._examine(earlier, earlier.text_id, snapshots)

    def _examine(self, seen: Seen, text_id: str, snapshots: Sequence[Seen]) -> None:
        last = self._examined.get((seen.url, text_id))
        if last and self._is_ours(last):
            return
        claim, page = self._claim, document(self._reader, text_id)
        read = self._read(snapshots)
        before = max((version for version in read if version < (seen.version or 0)), default=None)
        earlier = document(self._reader, read[before]) if before else None
        said: list[Opinion] = []

        def ask(pairs: Sequence[Pair]) -> list[Opinion]:
            said.extend(opinions := self._ask(text_id, pairs))
            return opinions

        # Where a citer vouches for a scope that the page does not name, all of it may object.
        is_vouched = any(row["url"] == seen.url for row in self._cited)
        scope = {} if is_vouched and not in_scope(page.whole, claim.about) else claim.about
        issuer = issuer_named(self._reader, claim.text, seen.final_url)
        is_cell = claim.subject is not None
        findings = search_page(
            claim.text, seen.final_url, page, ask, scope, earlier, issuer, is_cell=is_cell
        )
        place = {"url": seen.url, "text_id": text_id}
        self._judged.examinations.append(self._own | place | self._by)
        if is_cell and finds_nothing(said):
            row = self._own | place | {"snapshot_id": seen.snapshot_id, "judge": self._by["judge"]}
            id = derived_id("abs", *row.values(), self._reader.up_to)
            self._judged.absences.append(row | {"id": id})
        # This examination replaces what an earlier one found in the same text.
        known = [
            row
            for row in self._standing(seen.url)
            if row.get("text_id") != text_id or row.get("retracted")
        ]
        for finding in findings:
            pointer = Pointer(seen.snapshot_id, text_id, finding.parts)
            if not any(self._repeats(row, finding, pointer) for row in known):
                self._add(seen.url, pointer, finding, self._own)
        self._examined[seen.url, text_id] = self._judged.examinations[-1]

    def _read(self, snapshots: Sequence[Seen]) -> dict[int, str]:
        """The versions that were cited, or are on record as examined, each with its text."""
        ids = {self._pointers[row["passage_id"]].snapshot_id for row in self._cited}
        texts = {key for key, row in self._examined.items() if "seq" in row}
        return {
            seen.version: seen.text_id
            for seen in snapshots
            if seen.version and (seen.snapshot_id in ids or (seen.url, seen.text_id) in texts)
        }

    def _standing(self, url: str) -> list[Row]:
        """What need not be found again in a source.

        A citation stands in only for a support. It can be retracted, and an objection must not go
        with it.
        """
        ours = [row for row in self.judgements if self._is_ours(row)] + self._judged.judgements
        agreed = {r.get("citation_id") for r in ours if r["accepted"] and r["stance"] == "supports"}
        cited = (row for row in self._cited if row["stance"] == Stance.SUPPORTS)
        found = [row for row in ours if row["accepted"] and self._is_found(row)]
        found += [row for row in cited if row["retracted"] or row["id"] in agreed]
        return [row for row in found if row["url"] == url]

    def _is_found(self, judgement: Row) -> bool:
        return not judgement.get("citation_id") and judgement["claim_id"] == self._own["claim_id"]

    def _repeats(self, row: Row, finding: Finding, pointer: Pointer) -> bool:
        """An earlier passage is followed into each version, so it need not be recorded again."""
        if row["stance"] != finding.opinion.stance:
            return False
        earlier = self._pointers[row["passage_id"]]
        page = document(self._reader, pointer.text_id)
        seen = follow(document(self._reader, earlier.text_id), earlier.parts, page)
        theirs, ours = (
            {sentence.span for part in parts for sentence in page.around(part)}
            for parts in (seen.parts, pointer.parts)
        )
        return seen.present and theirs <= ours

    def _is_ours(self, row: Row) -> bool:
        return all(row[name] == value for name, value in self._by.items())

    def _ask(self, text_id: str, pairs: Sequence[Pair]) -> list[Opinion]:
        said = self._opinions.ask(self._reader, pairs)
        fresh = dict(zip(map(self._opinions.key, pairs), said, strict=True))
        noted = [row for rows in self._judged.opinions.values() for row in rows]
        for row in self._reader.having("opinions.pair", fresh, "pair") + noted:
            fresh.pop(row["pair"], None)
        self._judged.opinions.setdefault(text_id, []).extend(
            {"claim_id": self._own["claim_id"], "text_id": text_id, "pair": key, **vars(opinion)}
            for key, opinion in fresh.items()
        )
        return said

    def _add(self, url: str, pointer: Pointer, finding: Finding, about: Row) -> None:
        page = document(self._reader, pointer.text_id)
        context = "\n".join(map(page.context, pointer.parts))
        supports = finding.opinion.stance is Stance.SUPPORTS
        row = about | self._by | vars(finding.opinion)
        row |= {"url": url, "text_id": pointer.text_id, "passage_id": pointer.id}
        row["id"] = derived_id("judg", *row.values(), self._reader.up_to)
        row["mismatches"] = canonical([vars(veto) for veto in finding.vetoes])
        row["accepted"] = finding.accepted
        row["relies_on"] = relied_on(self._claim.text, context) if supports else []
        self._judged.judgements.append(row)
        self._judged.pointers[pointer.id] = self._pointers[pointer.id] = pointer
