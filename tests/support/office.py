"""Made-up office files."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import xlsxwriter

_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" '
    f'xmlns:m="{_OFFICE}/math" xmlns:r="{_OFFICE}/relationships"'
)


def zipped(files, compression=ZIP_DEFLATED):
    with ZipFile(buffer := BytesIO(), "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def unzipped(body):
    with ZipFile(BytesIO(body)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _links(targets):
    links = (
        f'<Relationship Id="{kind}" Type="{_OFFICE}/relationships/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f"<Relationships>{''.join(links)}</Relationships>"


def docx(*body, image=b"", core="", **parts):
    """`parts` are such as `styles` and `footnotes`, by the name of their relationship."""
    parts["document"] = f"<w:body>{''.join(body)}</w:body>"
    files = {f"word/{n}.xml": f"<w:{n} {_NAMESPACES}>{xml}</w:{n}>" for n, xml in parts.items()}
    links = {name: f"{name}.xml" for name in parts} | {"image": "image.png"}
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": _links(
                {"officeDocument": "word/document.xml", "core-properties": "core.xml"}
            ),
            "core.xml": f"<core>{core}</core>",
            "word/_rels/document.xml.rels": _links(links),
            "word/image.png": image,
            **files,
        }
    )


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*content, layout=""):
    inside = "".join(each if each.startswith("<") else run(each) for each in content)
    return f"<w:p><w:pPr>{layout}</w:pPr>{inside}</w:p>"


def xlsx(*rows, edit=None):
    """A cell is a value, or a value and its format. `edit` gets the workbook and the sheet."""
    with xlsxwriter.Workbook(buffer := BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Fees")
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                content, look = cell if isinstance(cell, tuple) else (cell, None)
                sheet.write(down, across, content, look and book.add_format(look))
        if edit:
            edit(book, sheet)
    return buffer.getvalue()
