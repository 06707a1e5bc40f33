"""A claim and its passages, read once for all the rules."""

from evidence_store.anchoring.document import Document, extent
from evidence_store.anchoring.locating import Parts
from evidence_store.judging.rules.amounts import amounts, implied
from evidence_store.judging.rules.tables import header_amounts, row_amounts
from evidence_store.language.markdown import spellings
from evidence_store.models.texts import BlockKind


class Cited:
    def __init__(self, claim: str, page: Document, parts: Parts) -> None:
        self.claim, self.page, self.parts = spellings(claim)[-1], page, parts
        self.runs = [page.around(part) for part in parts]
        self.sentences = list({s.start: s for run in self.runs for s in run}.values())
        self.rows = [s for s in self.sentences if s.block.kind is BlockKind.ROW]
        self.said = " ".join(page.cut(extent(run)) for run in self.runs)
        """The whole sentences or rows that the passages lie in."""
        self.context = "\n".join(map(page.context, parts))
        """The same, with the title, headings, lead-ins and table headers over them."""

        self.claimed = amounts(self.claim)
        self.stated = [
            amount
            for each in self.sentences
            for amount in (row_amounts(each) if each in self.rows else amounts(each.text))
        ]
        blocks = [sentence.block for sentence in self.sentences]
        over = [line for b in blocks for line in (*b.headings, b.lead_in, b.table_header)]
        lines = filter(None, dict.fromkeys([page.text.title, *over]))
        self.around = [*(a for line in lines for a in header_amounts(line)), *implied(self.context)]
        """The amounts that can back a claim without being stated in the passages."""
