"""Which kind of office file this is, and why the others are not read."""

from evidence_store.models.texts import Text
from evidence_store.reading.decoding import COMPOUND_FILE, MediaType
from evidence_store.reading.document import ParsedBody
from evidence_store.reading.limits import Unreadable, Unsupported
from evidence_store.reading.office.package import Package
from evidence_store.reading.outline import first_heading
from evidence_store.reading.xml.trees import name_of

# By the names of their streams.
_OLD_FORMATS = {
    "WordDocument": "an old binary Word file (.doc); save it as .docx",
    "Workbook": "an old binary Excel file (.xls); save it as .xlsx",
    "Book": "an old binary Excel file (.xls); save it as .xlsx",
    "PowerPoint Document": "an old binary PowerPoint file (.ppt); save it as PDF",
}
_OTHER_ZIPS = {
    "ppt/presentation.xml": "a PowerPoint file (.pptx); save it as PDF",
    "xl/workbook.bin": "a binary Excel file (.xlsb); save it as .xlsx",
    "content.xml": "an OpenDocument file (.odt, .ods or .odp); save it as .docx, .xlsx or PDF",
    "META-INF/container.xml": "an EPUB book",
    "Index/Document.iwa": "a Pages, Numbers or Keynote file; export it as .docx, .xlsx or PDF",
}


def read_office(body: bytes) -> tuple[MediaType, ParsedBody]:
    if body.startswith(COMPOUND_FILE):
        if _has_stream(body, "EncryptedPackage"):
            raise Unreadable("the office file needs a password")
        kinds = (kind for stream, kind in _OLD_FORMATS.items() if _has_stream(body, stream))
        raise Unsupported(next(kinds, "an old binary office file"))
    package = Package(body)
    other = next((kind for name, kind in _OTHER_ZIPS.items() if name in package), None)
    names = [] if other else package.targets("", "officeDocument")
    root = package.part(names[0]) if names else None
    if root is not None and name_of(root) == "document":
        from evidence_store.reading.office.word import word_blocks

        form, blocks = MediaType.DOCX, word_blocks(package, names[0], root)
    elif root is not None and name_of(root) == "workbook":
        from evidence_store.reading.office.workbook import workbook_blocks

        form, blocks = MediaType.XLSX, workbook_blocks(package, names[0], root)
    else:
        raise Unsupported(other or "a zip file that is no DOCX or XLSX; unpack it")
    properties = package.properties()
    title = properties.get("title") or first_heading(blocks)
    text = Text(blocks=blocks, title=title, language=properties.get("language"))
    return form, ParsedBody(text, metadata=properties)


def _has_stream(body: bytes, name: str) -> bool:
    return f"{name}\0".encode("utf-16-le") in body
