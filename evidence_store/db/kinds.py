"""Each kind of record, declared once.

Erasure, retraction, review, bundles and the resolver's extracts all work from this table.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

Keys = tuple[str, ...] | None
"""Columns such as `claims.id`, or a query's own keys such as `$sources`. None means every row."""


@dataclass(frozen=True)
class Kind:
    tables: tuple[str, ...]
    """The first has the record's own row. A record is only ever written and erased whole."""
    prefix: str | None = None
    """Of its ids, if it has any."""
    erased_if: str | None = None
    """A condition on its own row, over the sets of an erasure. None if it holds no page's words."""
    bundled_if: str | None = None
    """The same, over the sets of a bundle."""
    follows_target: bool = False
    """It is erased and bundled with the record that its `target_id` names."""
    keeps_id: bool = False
    """Its id outlives an erasure, so that commands can say what became of it."""
    retractable: bool = False
    reviewable: bool = False
    resolver_reads: Mapping[str, Keys] = field(default_factory=dict)
    """The resolver's joins: for a column of ours, where the values that matter come from.

    A row that is missed here could be a contradiction, so tests compare the answers on an extract
    with those on the whole record.
    """


_STATEMENTS = ("$statements", "restatements.statement", "restatements.plain")
_SOURCES = ("$sources", "citations.url", "quotations.url", "judgements.url")
_PASSAGES = ("anchors.passage_id", "quotations.passage_id", "judgements.passage_id")

KINDS = {
    "format": Kind(("format",), bundled_if="true"),
    # Pages
    "snapshot": Kind(
        ("snapshots",),
        "snap",
        erased_if="id IN $snapshots",
        bundled_if="id IN $snapshots",
        keeps_id=True,
        retractable=True,
        resolver_reads={
            "snapshots.url": _SOURCES,
            "snapshots.final_url": (*_SOURCES, "snapshots.final_url"),
        },
    ),
    "quality": Kind(
        ("qualities",),
        "qual",
        erased_if="snapshot_id IN $snapshots",
        bundled_if="snapshot_id IN $snapshots",
        retractable=True,
        resolver_reads={"qualities.snapshot_id": ("snapshots.id",)},
    ),
    "reading": Kind(
        ("readings", "dates"),
        erased_if="snapshot_id IN $snapshots",
        bundled_if="snapshot_id IN $snapshots",
        resolver_reads={"readings.snapshot_id": ("snapshots.id",)},
    ),
    "text": Kind(("texts", "blocks"), "text", erased_if="id IN $texts", bundled_if="id IN $texts"),
    "comparison": Kind(
        ("comparisons", "changes"),
        erased_if="before_text_id IN $texts OR after_text_id IN $texts",
        resolver_reads={"comparisons.after_text_id": ("readings.text_id",)},
    ),
    # Provider calls
    "call": Kind(
        ("calls",),
        "call",
        erased_if="id IN $calls",
        bundled_if="id IN $calls",
        keeps_id=True,
        retractable=True,
        resolver_reads={"calls.id": ("parses.call_id",), "calls.attempt_id": ("parses.call_id",)},
    ),
    "parse": Kind(
        (
            *("parses", "leads", "lead_texts", "notices", "usage", "job_events"),
            *("generated_answers", "generated_references", "tool_schemas", "tool_uses"),
        ),
        erased_if="call_id IN $calls",
        bundled_if="call_id IN $calls",
        resolver_reads={"parses.seq": ("$entries",), "parses.call_id": ("parses.call_id",)},
    ),
    "lead_check": Kind(
        ("lead_checks",),
        erased_if="call_id IN $calls OR snapshot_id IN $snapshots OR text_id IN $texts",
    ),
    "rate_card": Kind(("rate_cards", "rates"), "rates", retractable=True),
    "invoice": Kind(("invoices", "invoice_lines"), "inv", retractable=True),
    # Claims and their evidence
    "claim": Kind(
        ("claims",),
        "claim",
        erased_if="id IN $claims",
        bundled_if="statement IN $statements",
        keeps_id=True,
        resolver_reads={"claims.statement": _STATEMENTS},
    ),
    "restatement": Kind(
        ("restatements",),
        bundled_if="statement IN $statements",
        resolver_reads={
            "restatements.statement": ("$statements",),
            "restatements.plain": ("$statements", "restatements.plain"),
        },
    ),
    "citation": Kind(
        ("citations",),
        "cite",
        erased_if="id IN $citations",
        bundled_if="id IN $citations",
        keeps_id=True,
        retractable=True,
        reviewable=True,
        resolver_reads={"citations.claim_id": ("claims.id",)},
    ),
    "anchor": Kind(
        ("anchors",),
        erased_if="citation_id IN $citations OR citation_id IN $moved_citations",
        bundled_if="citation_id IN $citations",
        resolver_reads={"anchors.citation_id": ("citations.id",)},
    ),
    "quotation": Kind(
        ("quotations",),
        erased_if="seq::VARCHAR IN $found",
        bundled_if="statement IN $statements",
        resolver_reads={"quotations.statement": _STATEMENTS},
    ),
    "judgement": Kind(
        ("judgements",),
        "judg",
        erased_if="seq::VARCHAR IN $found OR claim_id IN $claims OR text_id IN $texts"
        " OR url IN $urls OR citation_id IN $citations OR citation_id IN $moved_citations",
        bundled_if="statement IN $statements",
        keeps_id=True,
        retractable=True,
        reviewable=True,
        resolver_reads={"judgements.statement": _STATEMENTS},
    ),
    "examination": Kind(
        ("examinations",),
        erased_if="claim_id IN $claims OR text_id IN $texts OR url IN $urls",
        bundled_if="statement IN $statements",
        resolver_reads={"examinations.statement": _STATEMENTS},
    ),
    "absence": Kind(
        ("absences",),
        "abs",
        erased_if="claim_id IN $claims OR snapshot_id IN $snapshots OR url IN $urls",
        bundled_if="statement IN $statements",
        retractable=True,
        reviewable=True,
        resolver_reads={"absences.statement": _STATEMENTS},
    ),
    "opinion": Kind(("opinions",), erased_if="claim_id IN $claims OR text_id IN $texts"),
    "passage": Kind(
        ("passages",),
        "pass",
        erased_if="text_id IN $texts OR snapshot_id IN $snapshots",
        bundled_if="id IN $passages",
    ),
    "sighting": Kind(
        ("sightings",),
        erased_if="passage_id IN $passages OR text_id IN $texts OR read_text_id IN $texts",
        bundled_if="passage_id IN $passages AND text_id IN $base_texts",
        resolver_reads={"sightings.passage_id": _PASSAGES},
    ),
    "echo": Kind(
        ("echoes",),
        erased_if="passage_id IN $passages OR call_id IN $calls OR url IN $urls",
        resolver_reads={"echoes.passage_id": _PASSAGES},
    ),
    "answer": Kind(
        ("answers", "answer_claims"),
        "ans",
        erased_if="id IN $answers",
        bundled_if="id IN $answers",
        keeps_id=True,
        retractable=True,
        reviewable=True,
    ),
    # Watching
    "watch": Kind(("watches",), "watch", erased_if="url IN $urls", retractable=True),
    "ignore_rule": Kind(("ignore_rules",), "ign", erased_if="id IN $rules", retractable=True),
    "recheck_start": Kind(("recheck_starts",)),
    "recheck": Kind(("rechecks",)),
    "notification": Kind(("notifications",)),
    # What people say
    "authority": Kind(
        ("authorities",),
        "auth",
        bundled_if="""id IN (
            SELECT id FROM record.authorities JOIN unnest($urls::JSON::VARCHAR[]) AS served(url)
                ON resolver.covers(prefix, url)
        )""",
        retractable=True,
        resolver_reads={"authorities.id": None},
    ),
    "effective_date": Kind(
        ("effective_dates",),
        "eff",
        erased_if="snapshot_id IN $snapshots",
        bundled_if="snapshot_id IN $snapshots",
        retractable=True,
        resolver_reads={"effective_dates.snapshot_id": ("snapshots.id",)},
    ),
    "supersession": Kind(
        ("supersessions",),
        "sup",
        bundled_if="old_url IN $urls",
        retractable=True,
        resolver_reads={"supersessions.id": None},
    ),
    "signoff": Kind(
        ("signoffs",),
        "sign",
        follows_target=True,
        retractable=True,
        resolver_reads={"signoffs.target_id": ("citations.id", "judgements.id", "absences.id")},
    ),
    "seen": Kind(("seen",), "seen", follows_target=True, retractable=True),
    # Every extract has the retractions of its rows.
    "retraction": Kind(("retractions",), "retr", follows_target=True, retractable=True),
    "hold": Kind(("holds",), "hold", retractable=True),
    "erasure": Kind(
        ("erasures", "erased", "gaps", "lost_bearings"),
        "erase",
        resolver_reads={"gaps.source_key": _SOURCES, "lost_bearings.statement": _STATEMENTS},
    ),
}


def conditions(purpose: str) -> dict[str, str]:
    """For `erased_if` or `bundled_if`: each table with its condition."""
    return {k.tables[0]: found for k in KINDS.values() if (found := getattr(k, purpose))}


def named(trait: str) -> tuple[str, ...]:
    """The kinds that have a trait, such as `retractable`."""
    return tuple(name for name, kind in KINDS.items() if getattr(kind, trait))
