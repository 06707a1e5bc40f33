"""How an erasure treats each table. A test fails for a table that is named nowhere.

Those of `sets.ABOUT_RECORDS` go with the record that they are about.
"""

from dataclasses import dataclass, field

from evidence_store.audit.sets import Sets

CHOSEN_BY = {
    "snapshots": "id IN $snapshots",
    "qualities": "snapshot_id IN $snapshots",
    "readings": "snapshot_id IN $snapshots",
    "effective_dates": "snapshot_id IN $snapshots",
    "texts": "id IN $texts",
    "comparisons": "before_text_id IN $texts OR after_text_id IN $texts",
    "passages": "text_id IN $texts OR snapshot_id IN $snapshots",
    "sightings": "passage_id IN $passages OR text_id IN $texts OR read_text_id IN $texts",
    "echoes": "passage_id IN $passages OR call_id IN $calls OR url IN $urls",
    "quotations": "seq::VARCHAR IN $quotations",
    "claims": "id IN $claims",
    "citations": "id IN $citations",
    "anchors": "citation_id IN $citations OR citation_id IN $moved_citations",
    "answers": "id IN $answers",
    "calls": "id IN $calls",
    "parses": "call_id IN $calls",
    "lead_checks": "call_id IN $calls OR snapshot_id IN $snapshots OR text_id IN $texts",
}
"""A record goes when one of its rows fits. Each `$name` is a set in `Doomed`."""

PARTS = (
    *("dates", "blocks", "changes", "answer_claims", "leads", "lead_texts", "notices", "usage"),
    *("generated_answers", "generated_references", "tool_schemas", "tool_uses", "job_events"),
)
"""Further rows of the records above. A record only ever goes whole."""

STAYING = (
    *("ledger", "format", "holds", "erasures", "erased", "gaps", "lost_bearings", "rechecks"),
    *("authorities", "supersessions", "rate_cards", "rates", "invoices", "invoice_lines"),
)
"""These hold nothing of a page's or a provider's words."""


@dataclass
class Doomed:
    """What an erasure takes, by id."""

    urls: set[str] = field(default_factory=set)
    """Sources that go whole."""
    snapshots: set[str] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)
    passages: set[str] = field(default_factory=set)
    quotations: set[str] = field(default_factory=set)
    """By ledger position, since they have no id."""
    claims: set[str] = field(default_factory=set)
    citations: set[str] = field(default_factory=set)
    moved_citations: set[str] = field(default_factory=set)
    """These stay, and are anchored again in a snapshot that stays."""
    answers: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)

    def sets(self, **more: set[str]) -> Sets:
        return Sets(vars(self) | more)
