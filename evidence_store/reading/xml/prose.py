"""XML that holds a document, such as a statute, as the HTML that it stands for.

Schemas differ, but name the same things alike. An element that is not known by its name is inline
where it stands among words, and a block anywhere else.
"""

import re
from collections.abc import Iterator
from html import escape
from itertools import islice

from evidence_store.language.marks import mark
from evidence_store.models.texts import Text, Visibility
from evidence_store.reading.converted import drafts_in, wrapped
from evidence_store.reading.document import ParsedBody
from evidence_store.reading.outline import first_heading, outline
from evidence_store.reading.typography import ends_sentence, has_figures, marker, tidy
from evidence_store.reading.xml import tags
from evidence_store.reading.xml.trees import Element, attribute, has_own_words, name_of, words_in

_LONGEST_TITLE = 300
_LONGEST_NUMBER = 30
_FOR_PROGRAMS = re.compile(r"^[{]|^col|(?:id|identifier|ref|ur[il]|class|style|width)$", re.I)
_DIVISION = re.compile(r"§|[^\W\d]{3,}\.?\s+\w")


def is_prose(root: Element) -> bool:
    """Whether it has paragraphs, markup among words, or most of its words in sentences."""
    balance = 0
    for element in root.iter():
        is_mixed = len(element) > 0 and has_own_words(element)
        if is_mixed or _name(element) in ("p", "para") or _is_provision(element):
            return True
        words = (element.text or "").strip()
        balance += len(words) if _is_clause(words) else -len(words)
        balance -= sum(map(len, element.values()))
    return balance > 0


def read_prose(root: Element) -> ParsedBody:
    about = [part for part in root if _name(part) in tags.METADATA]
    fields = {
        name_of(e): words for part in about for e in part.iter() if (words := tidy(e.text or ""))
    }
    # These change whenever the file is made again.
    margins = drafts_in("".join(_block(part) for part in about))
    for draft in margins:
        draft.main = False
    for part in about:
        part.clear(keep_tail=True)
    drafts = drafts_in(_block(root))
    for draft in drafts:
        draft.depth += 1  # Titles are marked up, so no short numbered clause may pass for one.
    blocks = outline([*drafts, *margins])
    title = fields.get("title") or first_heading(blocks)
    text = Text(blocks=blocks, title=title, language=attribute(root, "lang") or None)
    return ParsedBody(text, metadata=fields)


def _name(element: Element) -> str:
    return name_of(element).lower()


def _is_clause(words: str) -> bool:
    return ends_sentence(words) or words.endswith((":", ";", ",", "—", " and", " or"))


def _is_provision(element: Element) -> bool:
    """Whether it is the text under a number or a heading."""
    above = element.getprevious()
    is_headed = above is not None and _name(above) in ("num", "enum", "heading", "header")
    return _name(element) == "pnumber" or (is_headed and _name(element) in tags.PARAGRAPHS)


def _block(element: Element, number: str = "") -> str:
    """`number` is that of the division around it, and opens its first words."""
    name = _name(element)
    if _is_table(element):
        return f"<p>{number}</p>{_table(element)}"
    if name in tags.PICTURES or name == "math":
        return f"<p>{number} {_inline(element, [])}</p>"
    if _is_title(element):  # One that does not open its division.
        notes: list[str] = []
        return f"<h3>{number} {_shown(element, _line(element, notes))}</h3>{''.join(notes)}"
    is_text = has_own_words(element) or any(_name(child) in tags.STYLES for child in element)
    if is_text or not len(element) or (name in tags.PARAGRAPHS and all(map(_is_inline, element))):
        markup = _running_text(element, number)
    else:
        markup = _division(element, number)
    return f"<ul>{markup}</ul>" if name in tags.LISTS and not markup.startswith("<ul>") else markup


def _division(element: Element, number: str) -> str:
    """An element that holds only blocks, perhaps under a number and a title."""
    children = [
        child
        for child in element
        if len(child) or child.text or _name(child) in tags.PICTURES or _holds_figures(child)
    ]
    own, title = (_take(element, children, names) for names in (tags.NUMBERS, tags.TITLES))
    if not str(element.tag).startswith("{"):  # Standards use these for their own purposes.
        title = title or escape(element.get("title") or element.get("name") or "")
    if not (own or title):
        return _blocks(children, number)
    children.sort(key=_is_facts)  # The rest of that box must not lead into the text.
    own = _as_number(own, element)
    opening = f"<p>{number}</p>" if number else ""
    if title or _DIVISION.match(own):
        inside = f"<h2>{own} {title}</h2>{_blocks(children, '')}"
        # A heading ends where its box does. In a list, it keeps the words that lead into it.
        tag = "ul" if marker(f"{own} ").endswith(")") else "div"
        return f"{opening}<{tag}><blockquote>{inside}</blockquote></{tag}>"
    return f"{opening}<ul><li>{_blocks(children, own)}</li></ul>"


def _blocks(children: list[Element], number: str) -> str:
    parts = []
    for index, child in enumerate(children):
        if _name(child) == "dt" and index + 1 < len(children):
            number = _line(child, [])
        elif _name(child) == "dd":
            parts.append(f"<ul><li>{_block(child, number)}</li></ul>")
            number = ""
        else:
            parts.append(_block(child, number))
            number = ""
    return "".join(parts) + number


def _take(element: Element, children: list[Element], names: frozenset[str]) -> str:
    """Remove the division's number or title from its children, and return it."""
    longest = _LONGEST_NUMBER if names is tags.NUMBERS else _LONGEST_TITLE
    # Some schemas keep both in a box of facts that opens the division.
    boxes = [child for child in children[:1] if _is_facts(child)]
    for found in (*children[:3], *(e for box in boxes for e in box.iter())):
        fits = _name(found) in names and 0 < len(words_in(found).strip()) <= longest
        fits &= names is tags.NUMBERS or _is_title(found)
        if fits and _name(element) != "dl" and not _is_facts(element):
            notes: list[str] = []
            words = _shown(found, _line(found, notes))
            if not notes:
                found.clear(keep_tail=True)
                children[:] = [child for child in children if child is not found]
                return words
    return ""


def _is_title(element: Element) -> bool:
    """In the United States Code, a title is also the largest division."""
    is_division = any(_name(child) in tags.NUMBERS | tags.TITLES for child in element)
    is_short = _name(element) in tags.TITLES and 0 < len(words_in(element)) <= _LONGEST_TITLE
    return is_short and not is_division


def _is_facts(element: Element) -> bool:
    return _name(element).startswith("meta") or _name(element) == "info"


def _as_number(number: str, division: Element) -> str:
    """A style sheet adds the marks without which "2" would run into the words after it."""
    if not number.isalnum():
        return number
    is_inner = any(_name(e) in tags.NUMBERS for a in division.iterancestors() for e in islice(a, 2))
    return f"({number})" if is_inner or not number[0].isdigit() else f"{number}."


def _running_text(element: Element, number: str) -> str:
    notes: list[str] = []
    words = _line(element, notes)
    is_named = _name(element) in tags.BLOCKS | tags.TITLES | tags.NUMBERS or len(element)
    if not is_named and not _is_clause(words_in(element).strip()):
        # A bare value says nothing without its name and unit.
        details = escape(", ".join(f"{key}: {value}" for key, value in _details(element)))
        words = f"{escape(name_of(element))}: {words}" + (details and f" ({details})")
    return f"<div>{number} {_shown(element, words)}</div>{''.join(notes)}"


def _details(element: Element) -> list[tuple[str, str]]:
    return sorted(item for item in element.items() if not _FOR_PROGRAMS.search(item[0]))


def _holds_figures(element: Element) -> bool:
    """Whether an empty element has values in its attributes."""
    return any(has_figures(value) for _, value in _details(element))


def _line(element: Element, notes: list[str]) -> str:
    """Notes are set aside, so that the sentence around them stays whole."""
    parts = [_words(element.text, element)]
    for child in element:
        previous = child.getprevious()
        touches = previous is not None and not previous.tail
        if touches and not {_name(child), _name(previous)} & tags.STYLES.keys():  # type: ignore[arg-type]
            parts.append(" ")
        parts += (_inline(child, notes), _words(child.tail, element))
    return (
        "".join(parts).strip() if _name(element) in tags.NUMBERS | tags.TITLES else "".join(parts)
    )


def _words(text: str | None, element: Element) -> str:
    if not text:
        return ""
    is_doubtful = any(map(_is_not_in_force, (element, *element.iterancestors())))
    return wrapped(escape(text), Visibility.UNCERTAIN if is_doubtful else Visibility.VISIBLE)


def _is_not_in_force(element: Element) -> bool:
    states = (element.get(name) for name in ("status", "Status", "changed"))
    return any(state and state.lower() in tags.NOT_IN_FORCE for state in states)


def _shown(element: Element, markup: str) -> str:
    is_struck = any(_name(e) in tags.STRUCK for e in (element, *element.iterancestors()))
    return wrapped(markup, Visibility.STRUCK) if is_struck else markup


def _inline(element: Element, notes: list[str]) -> str:
    name = _name(element)
    if name in tags.BREAKS:
        return tags.BREAKS[name]
    if name in tags.PICTURES or name == "math":
        drawn = " ".join(f"{name_of(e)} {e.values()} {e.text}" for e in element.iter())
        return mark("formula" if name == "math" else "picture", drawn)
    if name in tags.NOTES:
        notes.append(f"<blockquote>{_block(element)}</blockquote>")
        return ""
    if not _is_inline(element):
        return _block(element)
    style = tags.TYPEFACES.get(element.get("T", "")) or tags.STYLES.get(name, "span")
    is_reference = "footnote" in element.get("class", "").lower()
    tag = "del" if name in tags.STRUCK else "sup" if is_reference else style
    space = " " if name in tags.NUMBERS | tags.TITLES else ""
    inside = _line(element, notes) or escape(element.get("value", ""))
    return inside + space if tag == "span" else f"<{tag}>{inside}</{tag}>{space}"


def _is_inline(element: Element) -> bool:
    if _name(element) in tags.NOTES:
        return True
    return _name(element) not in tags.BLOCKS and all(map(_is_inline, element))


def _is_table(element: Element) -> bool:
    parts = [tags.TABLE_PARTS.get(_name(child)) for child in element]
    return tags.TABLE_PARTS.get(_name(element)) == "table" and bool({"tr", "tbody"} & set(parts))


def _table(table: Element) -> str:
    """In HTML's own terms or in those of CALS, which names the columns that a cell spans."""
    specs = table.findall("{*}colspec")
    columns = {spec.get("colname"): index for index, spec in enumerate(specs)}
    loose = [child for child in table if _name(child) not in tags.TABLE_PARTS]
    inside = "".join(part for child in table for part in _table_part(child, columns))
    return f"{_blocks(loose, '')}<table>{inside}</table>"


def _table_part(element: Element, columns: dict[str | None, int]) -> Iterator[str]:
    tag = tags.TABLE_PARTS.get(_name(element))
    if tag in ("td", "th", "caption"):
        first, last = (columns.get(element.get(end, ""), 0) for end in ("namest", "nameend"))
        more = element.get("morerows", "")
        width = element.get("colspan") or str(last - first + 1)
        height = element.get("rowspan") or str(int(more[:5]) + 1 if more.isdecimal() else 1)
        notes: list[str] = []
        words = _shown(element, _line(element, notes)) + "".join(notes)
        yield f'<{tag} colspan="{escape(width)}" rowspan="{escape(height)}">{words}</{tag}>'
    elif tag:
        yield f"<{tag}>"
        for child in element:
            is_part = _name(child) in tags.TABLE_PARTS
            yield from _table_part(child, columns) if is_part else (_block(child),)
        yield f"</{tag}>"
