"""What search finds for a claim that nothing counts for. It is shown, and never counted."""

import json
from collections.abc import Iterator
from itertools import islice
from urllib.parse import urlsplit

from tantivy import Query

from evidence_store.anchoring.document import Document, Span, extent
from evidence_store.anchoring.excerpts import as_document
from evidence_store.anchoring.locating import occurrence_of
from evidence_store.anchoring.pointing import point_at
from evidence_store.claims.evidence import found_by
from evidence_store.claims.explaining import settling_call
from evidence_store.claims.questions import Question
from evidence_store.db.reader import Reader
from evidence_store.index import matching
from evidence_store.index.building import behind
from evidence_store.index.entries import Entry
from evidence_store.index.fulltext import Index
from evidence_store.index.hits import records_of, verdicts
from evidence_store.index.ranking import Match, ranked
from evidence_store.judging.rules.contrasts import contrasts
from evidence_store.language.markdown import spellings
from evidence_store.language.scope import names
from evidence_store.language.sentences import sentences
from evidence_store.models.claims import Basis, Evidence, SimilarClaim, Tier
from evidence_store.models.hits import HitKind
from evidence_store.pages.snapshots import Seen, authority_of, content_of, in_force
from evidence_store.pages.texts import document, documents, stated_dates

# The share of a claim's words that makes a passage, or another claim, worth showing. It is a
# count and no score, so that later records cannot turn `no_evidence` into `unverified` back then.
_CANDIDATE_SHARE = 0.3
_SIMILAR_SHARE = 0.6
# These few are mostly enough, and each costs look-ups in the record.
_TRIED_FIRST = 8
_MOST_TRIED = 3000
_PASSAGES = 5
_LEADS = 3
_SIMILAR = 3
_SOURCES = 3

_Scored = list[tuple[float, Entry]]


def candidates(reader: Reader, index: Index, question: Question) -> list[Evidence]:
    """Passages of the versions that govern, then leads."""
    passages = _passages(reader, index, question)
    leads = _leads(reader, _matches(reader, index, question, HitKind.LEAD), question)
    found = [*islice(passages, _PASSAGES), *islice(leads, _LEADS)]
    calls = found_by(reader, {evidence.url for evidence in found})
    return [e.model_copy(update={"found_by": tuple(calls.get(e.url, ()))}) for e in found]


def likely_sources(reader: Reader, index: Index, question: Question) -> list[str]:
    """Where a judge should look for a claim that has no link."""
    assert not behind(reader, index), "a source that search misses may contradict the claim"
    found: dict[str, None] = {}
    for matches in islice(_matches(reader, index, question, HitKind.PASSAGE, judged=True), 2):
        found |= dict.fromkeys(match.entry.urls[0] for match in matches)
    authority, named = authority_of(reader, found), names(question.claim.text)

    def is_unnamed(url: str) -> bool:
        """A page says "we", so its passages lack the very name that a claim has."""
        labels = [*(urlsplit(url).hostname or "").split(".")[:-1], authority[url]["issuer"] or ""]
        return not any(len(label) > 2 and names(label) in named for label in labels)

    rated = [url for url in found if authority[url]["authority"] is not Tier.EXCLUDED]
    return sorted(rated, key=is_unnamed)[:_SOURCES]


def similar_claims(reader: Reader, index: Index, question: Question) -> list[SimilarClaim]:
    matches = next(_matches(reader, index, question, HitKind.CLAIM), [])
    ids = [id for match in matches for id in match.entry.places if id != question.claim.id]
    if not (ruled := verdicts(reader, ids[:_SIMILAR], question.as_of)):
        return []
    rows = reader.having("claims.id", ruled, "id, claim, scope")
    return [
        SimilarClaim(
            claim_id=row["id"],
            claim=row["claim"],
            scope=json.loads(row["scope"]),
            verdict=ruled[row["id"]]["verdict"],
            assurance=ruled[row["id"]]["assurance"],
        )
        for row in sorted(rows, key=lambda row: ids.index(row["id"]))
    ]


def _matches(
    reader: Reader, index: Index, question: Question, kind: HitKind, *, judged: bool = False
) -> Iterator[list[Match]]:
    alternative = _words_of(question)
    for scored in _scored(reader, index, question, kind, judged=judged):
        yield from _best_first(scored, alternative)


def _words_of(question: Question) -> matching.Alternative:
    return matching.Alternative.of(spellings(question.claim.text)[-1], phrases=False)


def _best_first(scored: _Scored, alternative: matching.Alternative) -> Iterator[list[Match]]:
    matches = ranked(scored, [alternative])
    return filter(None, (matches[:_TRIED_FIRST], matches[_TRIED_FIRST:]))


def _scored(
    reader: Reader, index: Index, question: Question, kind: HitKind, *, judged: bool = False
) -> Iterator[_Scored]:
    alternative = _words_of(question)
    share = _SIMILAR_SHARE if kind is HitKind.CLAIM else _CANDIDATE_SHARE
    filters: list[Query] = [matching.one_of("kind", [kind])]
    if reader.up_to < index.position:
        filters.append(matching.recorded_by(reader.up_to))
    if question.sources is not None and kind is not HitKind.CLAIM:
        filters.append(matching.one_of("url", question.sources))
    if not alternative.words:
        return
    # A paraphrase may share few words with its passage, and a judge can tell.
    query = alternative.ranked() if judged else alternative.mostly(share)
    yield from index.batches(matching.filtered(query, filters), _MOST_TRIED)


def _in_force(reader: Reader, index: Index, question: Question) -> Iterator[dict[Match, Seen]]:
    """Old wordings are dropped before the ranking, since a long history has many."""
    governing: dict[str, Seen | None] = {}
    for scored in _scored(reader, index, question, HitKind.PASSAGE):
        new = {entry.urls[0] for _, entry in scored} - governing.keys()
        for url, held in content_of(reader, new).items():
            governing[url] = in_force(held, question.as_of)
        seen = {url: snapshot for url, snapshot in governing.items() if snapshot}
        current = [
            (score, entry)
            for score, entry in scored
            if entry.urls[0] in seen and seen[entry.urls[0]].text_id in entry.places
        ]
        for matches in _best_first(current, _words_of(question)):
            yield {match: seen[match.entry.urls[0]] for match in matches}


def _passages(reader: Reader, index: Index, question: Question) -> Iterator[Evidence]:
    shown, claim = set(), question.claim
    for matches in _in_force(reader, index, question):
        authority = authority_of(reader, {url for match in matches for url in match.entry.urls})
        current = {
            match: seen
            for match, seen in matches.items()
            if all(authority[url]["authority"] is not Tier.EXCLUDED for url in match.entry.urls)
        }
        dates = stated_dates(reader, (seen.reading_seq for seen in current.values()))
        documents(reader, [seen.text_id for seen in current.values()][:_PASSAGES])  # in one query
        for match, seen in current.items():
            entry = match.entry
            page = document(reader, seen.text_id)
            start, end = (entry.places[seen.text_id] + edge for edge in match.sentence)
            span = _as_long_as(claim.text, page, Span(start, end))
            if (place := (seen.final_url, span)) not in shown:
                shown.add(place)
                host = urlsplit(seen.url).hostname or ""
                evidence = Evidence(
                    **seen.described(question.as_of),
                    **dates.get(seen.reading_seq, {}),
                    **authority[entry.urls[-1]],
                    basis=Basis.CANDIDATE,
                    passage=point_at(page, (span,), seen.final_url),
                    passage_version=seen.version,
                    mismatches=tuple(contrasts(claim.text, page, span, claim.about, host)),
                )
                cite = settling_call(claim, evidence, occurrence_of(page, span))
                yield evidence.model_copy(update={"cite": cite})


def _as_long_as(claim: str, page: Document, span: Span) -> Span:
    """Whole sentences: as many as the claim has, as far as the block goes."""
    first = page.around(span)[0]
    run = page.sentences[first.index : first.index + len(sentences(claim))]
    return extent([sentence for sentence in run if sentence.block is first.block])


def _leads(
    reader: Reader, batches: Iterator[list[Match]], question: Question
) -> Iterator[Evidence]:
    shown = set()
    for matches in batches:
        on_the_web = [m for m in matches if m.entry.urls and not m.entry.generated]
        calls = records_of(reader, [match.entry for match in on_the_web])
        authority = authority_of(reader, {match.entry.urls[0] for match in on_the_web})
        for match in on_the_web:
            url = match.entry.urls[0]
            lead = next((calls[place] for place in match.entry.places if place in calls), None)
            if lead and url not in shown and authority[url]["authority"] is not Tier.EXCLUDED:
                shown.add(url)
                said = as_document(match.quote)
                span = Span(0, len(said.whole))
                yield Evidence(
                    **authority[url],
                    url=url,
                    basis=Basis.LEAD,
                    published=lead["published"],
                    lead_text=match.quote,
                    mismatches=tuple(
                        contrasts(question.claim.text, said, span, {}) if span.end else ()
                    ),
                )
