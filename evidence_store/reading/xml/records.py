"""XML that holds data, such as a sitemap. It is read as the JSON that it stands for."""

from evidence_store.models.texts import Text
from evidence_store.reading.document import ParsedBody
from evidence_store.reading.json_values import Value, blocks_of
from evidence_store.reading.xml.trees import Element, name_of

_FOR_PARSERS = "{http://www.w3.org/2001/XMLSchema-instance}"


def read_records(root: Element) -> ParsedBody:
    return ParsedBody(Text(blocks=blocks_of({name_of(root): _value(root)})), is_listing=True)


def _value(element: Element) -> Value:
    text = (element.text or "").strip()
    members: dict[str, list[Value]] = {}
    for key, value in sorted(element.items()):
        if not key.startswith(_FOR_PARSERS):
            members.setdefault(key.rpartition("}")[2], []).append(value)
    if not members and not len(element):
        return text
    if text:
        members.setdefault(name_of(element), []).append(text)
    for child in element:
        members.setdefault(name_of(child), []).append(_value(child))
    # A record is a row, also when it is the only one of its kind.
    return {
        name: values[0] if len(values) == 1 and isinstance(values[0], str) else values
        for name, values in members.items()
    }
