"""Holding the text that providers gave for a page against each version of that page."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from operator import itemgetter

from evidence_store.anchoring.document import Document, Sentence
from evidence_store.anchoring.excerpts import as_document, echo
from evidence_store.db.records import Row, canonical
from evidence_store.db.writer import Writer
from evidence_store.language.tokens import fold, unnumbered
from evidence_store.models.passages import Presence
from evidence_store.pages.texts import document

# Providers extract pages in their own ways, so a whole page seldom matches to the last sentence.
_NEAR = 0.8
# Shorter lines without a number are mostly menus and buttons, and say nothing of a version.
_FEWEST_TOKENS = 4
# Each sentence that is missing costs a fuzzy search of the page.
_MOST_MISSING = 40
_SHOWN_CHARACTERS = 200

_SNAPSHOTTED = """
    SELECT DISTINCT url FROM record.leads WHERE url IN (
        SELECT url FROM (SELECT unnest([url, final_url]) AS url FROM record.snapshots)
        WHERE url IN (SELECT unnest($urls::JSON::VARCHAR[]))
    )
"""
_UNCHECKED = """
    WITH standing AS (FROM resolver.parses($up_to)),
    worded AS MATERIALIZED (
        FROM lead_text.leads_with_text('standing')
        WHERE url IN (SELECT unnest($urls::JSON::VARCHAR[]))
    ),
    unchecked AS (
        SELECT text_id, call_id, parse_seq, lead, min(snapshot_id) AS snapshot_id
        FROM lead_text.lead_versions('worded', $up_to)
        ANTI JOIN record.lead_checks USING (parse_seq, lead, text_id)
        GROUP BY ALL
    )
    SELECT u.*, list(t.text ORDER BY t.n) AS texts
    FROM unchecked AS u JOIN record.lead_texts AS t ON t.seq = u.parse_seq AND t.lead = u.lead
    WHERE t.view <> 'generated'
    GROUP BY ALL ORDER BY u.text_id, u.parse_seq, u.snapshot_id, u.lead
"""


def check_leads(writer: Writer, urls: Sequence[str]) -> None:
    """Append the checks that the leads of these sources lack."""
    if not (held := urls and writer.values(_SNAPSHOTTED, urls=canonical(urls))):
        return
    unchecked = writer.rows(_UNCHECKED, urls=canonical(held))
    # Text by text, so that each is loaded once however many calls led to it.
    for text_id, leads in groupby(unchecked, itemgetter("text_id")):
        page = _Page(document(writer, text_id))
        for _, of_call in groupby(leads, itemgetter("parse_seq", "snapshot_id")):
            rows = [page.check(tuple(lead.pop("texts"))) | lead for lead in of_call]
            writer.append("lead_check", lead_checks=rows)


class _Page:
    def __init__(self, page: Document) -> None:
        self._page = page
        self._title = f" {fold(page.text.title or '')} "
        self._folded = f" {fold(page.whole)} "
        self.check = cache(self._check)

    def _check(self, texts: tuple[str, ...]) -> Row:
        lead = as_document("\n\n".join(texts))
        worded = [s for s in lead.sentences if any(map(str.isalnum, s.text))]
        sought = {s.text: s for s in list(filter(_says_something, worded)) or worded}
        missing = [sentence for sentence in sought.values() if not self._has(sentence.text)]
        found = len(sought) - len(missing)
        near = found >= _NEAR * len(sought) and len(missing) <= _MOST_MISSING
        altered = next((s for s in missing if self._alters(lead, s)), None) if near else None
        shown = altered or next(iter(missing), None)
        return {
            "sentences": len(sought),
            "found": found,
            "near": near and not altered,
            "missing": shown and shown.text[:_SHOWN_CHARACTERS],
        }

    def _has(self, sentence: str) -> bool:
        bare = unnumbered(sentence)
        if next(self._page.find(bare), None) or f" {fold(bare)} " in self._title:
            return True
        # A size cap cuts in the middle of a word. A number that is cut is another number.
        last_word = bare.rpartition(" ")[2]
        return last_word != bare and last_word.isalpha() and f" {fold(bare)}" in self._folded

    def _alters(self, lead: Document, sentence: Sentence) -> bool:
        return echo(lead, sentence.span, self._page.whole)[0] is Presence.ALTERED


def _says_something(sentence: Sentence) -> bool:
    tokens = fold(sentence.text).split()
    return len(tokens) >= _FEWEST_TOKENS or any(map(str.isdigit, sentence.text))
