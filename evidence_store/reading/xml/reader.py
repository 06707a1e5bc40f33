"""Which kind of XML this is."""

from evidence_store.reading.document import ParsedBody
from evidence_store.reading.xml.prose import is_prose, read_prose
from evidence_store.reading.xml.records import read_records
from evidence_store.reading.xml.trees import name_of, parse_text


def read_xml(source: str) -> ParsedBody:
    root = parse_text(source)
    name = name_of(root)
    is_atom = name == "feed" and ("atom" in str(root.tag).lower() or root.find("entry") is not None)
    if is_atom or (name in ("rss", "RDF") and root.find("{*}channel") is not None):
        from evidence_store.reading.xml.feeds import read_feed

        return read_feed(root)
    return read_prose(root) if is_prose(root) else read_records(root)
