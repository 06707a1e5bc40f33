"""Sentences that a page prints, but does not stand behind. Word lists: they only raise doubt."""

from collections.abc import Sequence

from evidence_store.anchoring.document import Sentence
from evidence_store.language.patterns import deferred
from evidence_store.models.texts import Block, BlockKind

_LAPSED = r"no\slonger\s(?:appl(?:y|ies)|valid|holds|true|the\scase|in\s(?:effect|force))"
# "Incorrect charges" is an ordinary heading, so a heading must be plainer than a lead-in.
_HEADING = deferred(rf"(?i)\b(?:myths?|misconceptions?|repealed|superseded|{_LAPSED})\b")
_LEAD_IN = deferred(r"(?i)\b(?:false|untrue|incorrect|wrong|myths?|misconceptions?)\b")
_CONDITION = deferred(r"(?i)\b(?:if|when|once|after|unless)\b")
_CORRECTION = deferred(r"(?i)(?:fact|truth|reality):")
_RETORT = deferred(
    rf"""(?ix)
      (?:(?:but|however,?|no,)\ )? th(?:is|at) (?:\ (?:claim|statement|rule|offer))?
      (?:(?:\ is|\ was|['’]s) (?:\ \w+ly|\ just)?)?
      \ (?:{_LAPSED}\b | (?:false|untrue|not\ true|wrong|incorrect|a\ myth)[.!]?$)
    | (?:false|untrue|not\ true|wrong)[.!]$
    """
)
_CROSS = "[✗✘✕✖❌❎☐⛔🚫]"
_CROSSED = deferred(rf"^(?:{_CROSS}|×(?= \D)|\[ \])|{_CROSS}(?=\ufe0f?$)|⟦icon \w+⟧$")


def cross(block: Block) -> str | None:
    """The cross, empty box or unknown icon on an item, or on the item that it stands under."""
    if block.kind is BlockKind.ROW:
        return None
    found = _CROSSED.search(block.text) or _CROSSED.search(block.lead_in or "")
    return found[0] if found else None


def disowning(run: Sequence[Sentence]) -> str | None:
    """The heading, lead-in or next sentence by which the page takes these sentences back."""
    block = run[0].block
    if _CORRECTION.match(block.text):
        return None
    for heading in block.headings[1:][-1:]:  # the page's own title is over its corrections too
        if _HEADING.search(heading):
            return heading
    if block.lead_in and _LEAD_IN.search(block.lead_in) and not _CONDITION.match(block.lead_in):
        return block.lead_in
    return answer.text if (answer := denial(run)) else None


def denial(run: Sequence[Sentence]) -> Sentence | None:
    """A next sentence such as "That is false."."""
    following = run[-1].document.run(run[-1], 2)[1:]
    plain = (sentence for sentence in following if not _CONDITION.search(sentence.text))
    return next((sentence for sentence in plain if _RETORT.match(sentence.text)), None)
