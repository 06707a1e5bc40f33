"""Formats that are read through the HTML that they stand for."""

from evidence_store.models.texts import Visibility
from evidence_store.reading.drafts import RawBlock
from evidence_store.reading.html.flow import flow
from evidence_store.reading.html.page import parse, spell_out

# HTML has no tag for "we cannot tell", so this stands in the text. Unicode keeps it for such use.
_DOUBT = "\ufdd0"


def wrapped(markup: str, visibility: Visibility, tag: str = "span") -> str:
    """Markup that the HTML reader gives this visibility. Doubt covers a whole block."""
    if visibility is Visibility.VISIBLE or not markup:
        return markup
    if visibility is Visibility.UNCERTAIN:
        return (markup + _DOUBT).replace("<br>", f"{_DOUBT}<br>") if markup.strip() else markup
    return f"<{tag}{attributes(visibility)}>{markup}</{tag}>"


def attributes(visibility: Visibility) -> str:
    if visibility is Visibility.STRUCK:
        return ' style="text-decoration: line-through"'
    return " hidden" if visibility is Visibility.HIDDEN else ""


def drafts_in(markup: str) -> list[RawBlock]:
    """The blocks of a piece of HTML that has no site around it."""
    tree = parse(markup)
    drafts: list[RawBlock] = [*flow(tree, spell_out(tree))]
    for draft in drafts if _DOUBT in markup else ():
        if _DOUBT in draft.text and draft.visibility is Visibility.VISIBLE:
            draft.visibility = Visibility.UNCERTAIN
        draft.text = draft.text.replace(_DOUBT, "").strip()
        draft.table_header = draft.table_header and draft.table_header.replace(_DOUBT, "")
    return [draft for draft in drafts if draft.text]
