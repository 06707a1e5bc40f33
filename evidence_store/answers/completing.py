"""Choosing between a fragment as it was written, and the whole claim that it makes in its place."""

from collections import defaultdict
from dataclasses import replace
from itertools import filterfalse

from evidence_store.answers.checking import AGAINST, Checker
from evidence_store.answers.drafts import Draft
from evidence_store.answers.links import as_linked
from evidence_store.answers.outline import in_full
from evidence_store.claims.governing import rule_all
from evidence_store.claims.opinions import each
from evidence_store.claims.questions import Claim, Question
from evidence_store.language.negation import negations
from evidence_store.language.stemming import terms
from evidence_store.models.answers import Statement
from evidence_store.models.claims import Basis, Ruling


def with_whole_claims(checker: Checker) -> Draft:
    reader, draft = checker.reader, checker.draft
    parts = [s for s in draft.statements if s.place.whole and (s.urls or checker.opinions)]
    questions = [Question(Claim.of(s.claim), s.as_of or checker.as_of) for s in parts]
    found = zip(questions, rule_all(reader, questions), (s.urls for s in parts), strict=True)
    wholes = {
        id(said): said.model_copy(update={"claim": said.place.whole, "written": said.claim})
        for said, ruling in zip(parts, as_linked(reader, [*found]), strict=True)
        if not _stands_alone(said, ruling)
    }

    # A whole with no link and no passage may be excused as uncited, so it must hide nothing.
    unlinked = [said for said in parts if not said.urls and id(said) in wholes]
    rulings = each(checker.ruling, (wholes[id(said)] for said in unlinked))
    unchecked = [said for said, own in zip(unlinked, rulings, strict=True) if not own.governing]
    for said, alone in zip(unchecked, each(checker.ruling, unchecked), strict=True):
        if alone.verdict in AGAINST:
            del wholes[id(said)]
    statements = [wholes.get(id(said), said) for said in draft.statements]
    items = defaultdict[str, list[Statement]](list)
    for key in wholes.keys() - set(map(id, unchecked)):
        for words in wholes[key].place.lead_ins:
            items[words].append(wholes[key])
    without = {words for said in statements if not said.written for words in said.place.under}

    def is_finished(said: Statement) -> bool:
        """A lead-in is checked in its items, if all have its words, and some its links and date."""
        own = items.get(in_full(said), [])
        links = {url for item in own if item.as_of == said.as_of for url in item.urls}
        is_left = said.undefined or without & {said.written or said.claim, in_full(said)}
        return bool(own) and not is_left and links.issuperset(said.urls)

    return replace(
        draft,
        statements=[*filterfalse(is_finished, statements)],
        asides=[*filterfalse(is_finished, draft.asides)],
    )


def _stands_alone(said: Statement, ruling: Ruling) -> bool:
    """It is the page's own words, or was cited. A judge would take any subject for granted."""
    found = ruling.governing
    if not (found and found.passage) or found.basis is Basis.JUDGED:
        return False
    # A column's name may be cut short. Counted from the right, since a corner is often empty.
    theirs = (found.passage.table_header or "").split("|")[::-1]
    is_the_row = said.claim.count("|") == found.passage.sentence.count("|")
    header = said.place.header[: said.claim.count("|") + 1]  # without a last column of links
    return not is_the_row or all(
        _is_short_for(ours, name) for ours, name in zip(header[:0:-1], theirs, strict=False)
    )


def _is_short_for(ours: str, name: str) -> bool:
    is_part = set(terms(ours)) <= set(terms(name))
    return not name.strip() or (is_part and bool(negations(ours)) == bool(negations(name)))
