from concurrent.futures import ThreadPoolExecutor

from evidence_store.models.captures import Quality
from evidence_store.models.texts import BlockKind
from tests.support.pdfs import document
from tests.support.reading import lines, pdf, reading, texts

CONTRACT = pdf(
    lines(760, "Acme carriage terms", size=8)
    + lines(700, "Refunds", font="B", size=16)
    + lines(
        670,
        "We refund the price of every ticket that a member has bought at one of our own sta-",
        "tions or on board, and we do so within a week of being asked, provided it is not a non-",
        "refundable one.",
    )
    + lines(
        610, "Members who travel with a bicycle or with a dog may board any train that is run by us"
    )
    + lines(40, "Page 1 of 2", size=8),
    lines(760, "Acme carriage terms", size=8)
    + lines(700, "Except on Sundays.")
    + lines(670, "You may not:", "a\\) smoke", "b\\) sing")
    + "BT /R 10 Tf 72 600 Td (The fine is 10) Tj "
    + "/R 6 Tf 4 Ts (3) Tj /R 10 Tf 0 Ts ( euros.) Tj ET\n"
    + lines(40, "Page 2 of 2", size=8),
    info="/Title(Carriage)",
)


def test_pdf_lines_become_paragraphs_with_pages():
    text = reading(CONTRACT, "application/pdf").text
    assert text.title == "Carriage"
    assert [(b.page, b.text, b.lead_in) for b in text.blocks if b.main] == [
        (1, "Refunds", None),
        (
            1,
            "We refund the price of every ticket that a member has bought at one of our own "
            "stations or on board, and we do so within a week of being asked, provided it is not "
            "a non-refundable one.",
            None,
        ),
        (
            1,
            "Members who travel with a bicycle or with a dog may board any train that is run by "
            "us Except on Sundays.",
            None,
        ),
        (2, "You may not:", None),
        (2, "a) smoke", "You may not:"),
        (2, "b) sing", "You may not:"),
        (2, "The fine is 10³ euros.", None),
    ]
    assert text.blocks[0].kind is BlockKind.HEADING
    assert {b.text for b in text.blocks if not b.main} == {
        "Acme carriage terms",
        "Page 1 of 2",
        "Page 2 of 2",
    }


def test_a_scan_is_empty_and_says_so():
    image = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
    result = reading(pdf(image + "\n" + lines(20, "Scanned")), "application/pdf")
    assert result.quality is Quality.EMPTY
    assert result.reason == "a scan: 1 of 1 pages are images without a text layer"


def test_a_damaged_pdf_is_an_error():
    result = reading(CONTRACT[:60], "application/pdf")
    assert (result.quality, result.reason) == (Quality.ERROR, "the PDF is damaged")


def test_pdfs_can_be_read_from_many_threads():
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: texts(CONTRACT, "application/pdf"), range(40)))
    assert results == [texts(CONTRACT, "application/pdf")] * 40


def test_a_table_in_a_pdf_is_rows_under_their_header():
    rows = [("Plan", "Price", "Seats"), ("Solo", "5", "1"), ("Team", "50", "10")]
    page = "".join(
        f"BT /R 10 Tf {x} {700 - 15 * index} Td ({cell}) Tj ET\n"
        for index, row in enumerate(rows)
        for x, cell in zip((72, 200, 300), row, strict=True)
    )
    assert [
        (b.text, b.table_header) for b in reading(pdf(page), "application/pdf").text.blocks
    ] == [
        ("Plan | Price | Seats", None),
        ("Solo | 5 | 1", "Plan | Price | Seats"),
        ("Team | 50 | 10", "Plan | Price | Seats"),
    ]


def test_a_date_in_a_running_header_is_main_text_once():
    header = lines(760, "Effective 1 May 2031")
    body = pdf(header + lines(700, "Pay."), header + lines(700, "Ask."))
    assert reading(body, "application/pdf").text.main == "Pay.\nEffective 1 May 2031\nAsk."


def test_a_locked_pdf_says_so():
    lock = f"<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>"
    body = document(lines(700, "Pay."), objects=[lock], trailer="/Encrypt 3 0 R/ID[(a)(a)]")
    result = reading(body, "application/pdf")
    assert (result.quality, result.reason) == (Quality.ERROR, "the PDF needs a password")
