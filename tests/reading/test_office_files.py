from zipfile import ZIP_BZIP2

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evidence_store.reading.decoding import COMPOUND_FILE
from evidence_store.reading.office import package
from tests.support.office import docx, paragraph, unzipped, xlsx, zipped
from tests.support.reading import reading

WORD, EXCEL = docx(paragraph("Pay.")), xlsx(["Plan", "Fee"], ["Solo", (5, {"num_format": "0%"})])


def compound(stream):
    return COMPOUND_FILE + bytes(500) + f"{stream}\0".encode("utf-16-le")


def with_password(body):
    flags = body.index(b"PK\x01\x02") + 8
    return body[:flags] + b"\1" + body[flags + 1 :]


@pytest.mark.parametrize("content_type", [None, "application/zip", "text/html", "application/pdf"])
def test_they_are_known_by_their_bytes(content_type):
    assert reading(WORD, content_type).media_type.endswith("wordprocessingml.document")
    assert reading(EXCEL, content_type).media_type.endswith("spreadsheetml.sheet")


@pytest.mark.parametrize(
    ("body", "quality", "cause"),
    [
        (compound("EncryptedPackage"), "error", "needs a password"),
        (with_password(WORD), "error", "needs a password"),
        (compound("WordDocument"), "empty", "(.doc); save it as .docx"),
        (compound("Workbook"), "empty", "(.xls); save it as .xlsx"),
        (zipped({"ppt/presentation.xml": ""}), "empty", "PowerPoint"),
        (zipped({"content.xml": ""}), "empty", "OpenDocument"),
        (zipped({"a.txt": "Pay."}), "empty", "a zip file that is no DOCX or XLSX"),
        (WORD[:-40], "error", "damaged or cut short"),
        (docx("<w:p>"), "error", "the part word/document.xml is damaged"),
        (zipped({"_rels/.rels": unzipped(WORD)["_rels/.rels"]}), "error", "lacks its part"),
        (zipped(unzipped(WORD), ZIP_BZIP2), "error", "compression"),
        (docx(), "empty", "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_not_read_has_its_cause(body, quality, cause):
    result = reading(body, "application/octet-stream")
    assert result.quality == quality and cause in result.reason


@pytest.mark.parametrize(
    ("limit", "unit"),
    [
        ("MAX_ZIP_ENTRIES", "files in a zip"),
        ("MAX_BODY_BYTES", "bytes in one part of a zip, unpacked"),
        ("MAX_UNPACKED_BYTES", "bytes in a zip, unpacked"),
    ],
)
def test_a_zip_is_measured_before_it_is_unpacked(monkeypatch, limit, unit):
    monkeypatch.setattr(package, limit, 2)
    assert reading(WORD).reason == f"past the limit of 2 {unit}"


def test_a_part_cannot_unpack_past_the_size_that_it_declares():
    body = bytearray(docx(paragraph("Pay. " * 10_000)))
    size = body.rindex(b"PK\x01\x02") + 24
    body[size : size + 4] = (100).to_bytes(4, "little")
    assert reading(bytes(body)).reason == "the zip file is damaged or cut short"


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.sampled_from([WORD, EXCEL]), st.floats(0, 1), st.binary(min_size=1, max_size=4))
def test_any_damage_has_a_reason(body, share, damage):
    at = int(share * len(body))
    result = reading(body[:at] + damage + body[at + len(damage) :])
    assert not (result.reason or "").startswith("reading failed")
