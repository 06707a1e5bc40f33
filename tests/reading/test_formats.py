import codecs
from concurrent.futures import ThreadPoolExecutor

import pytest

from evidence_store.models.captures import Quality
from evidence_store.models.texts import BlockKind, Visibility
from tests.support.reading import blocks, lines, main, pdf, reading, texts

GERMAN = "Für größere Pakete fällt eine Gebühr von 5 € an."
RUSSIAN = "Возврат средств возможен в течение тридцати дней после покупки товара."
JAPANESE = "返金は購入から三十日以内に限り受け付けます。詳しくはお問い合わせください。"


@pytest.mark.parametrize(
    ("words", "head", "codec", "charset", "expected"),
    [
        (GERMAN, "\ufeff<meta charset=gbk>", "utf-8", "koi8-r", ("utf-8", "bom")),
        (GERMAN, "\ufeff", "utf-16-le", "", ("utf-16le", "bom")),
        (GERMAN, "<meta charset=utf-8>", "cp1252", "latin1", ("windows-1252", "header")),
        (RUSSIAN, "<meta charset='koi8-r'>", "koi8-r", "nonsense", ("koi8-r", "meta")),
        (GERMAN, "<meta charset=utf-16>", "utf-8", "", ("utf-8", "meta")),
        (GERMAN, "<!-- <meta charset=koi8-r> -->", "utf-8", "", ("utf-8", "detected")),
        (GERMAN, "", "cp1252", "", ("windows-1252", "detected")),
        (RUSSIAN, "", "cp1251", "", ("windows-1251", "detected")),
        (JAPANESE, "", "shift_jis", "", ("shift_jis", "detected")),
        ("退款𠀀。", "<meta charset=gb2312>", "gb18030", "", ("gbk", "meta")),
    ],
)
def test_decoding(words, head, codec, charset, expected):
    result = reading(f"{head}<p>{words}</p>".encode(codec), f"text/html; charset={charset}")
    assert (result.text.whole, result.encoding, result.encoding_basis) == (words, *expected)


@pytest.mark.parametrize(
    ("body", "content_type", "filename", "expected"),
    [
        ("<p>Pay.</p>", None, None, "text/html"),
        ("<!DOCTYPE html><p>Pay.</p>", "application/pdf", None, "text/html"),
        ("Use <b> for bold.", "text/plain", None, "text/plain"),
        ("# Fees\n\nPay.", "text/plain", "README.md", "text/markdown"),
        ('{"fee": 5}', None, None, "application/json"),
        (codecs.BOM_UTF8 + b'{"fee": 5}', "application/ld+json", None, "application/json"),
        ("[1] See below.", None, None, "text/plain"),
        (pdf(lines(700, "Pay.")), "text/html", None, "application/pdf"),
    ],
)
def test_the_format_is_recognised(body, content_type, filename, expected):
    result = reading(body, content_type, filename=filename)
    assert (result.media_type, result.quality) == (expected, Quality.CONTENT)


def test_binary_data_is_empty():
    result = reading(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", None)
    assert (result.quality, result.reason) == (Quality.EMPTY, "not a text format (binary data)")


def test_hard_wrapped_text():
    source = (
        "Terms\r\n=====\r\n\r\n1. Refunds\r\n\r\n"
        "We refund the price of any ticket that was bought directly from Acme\r\n"
        "Travel, unless the ticket was marked at the time of sale as a non-\r\n"
        "refundable one. You may not:\r\n\r\n"
        "  - sell a ticket to somebody else, whether for money or for any other\r\n"
        "    kind of reward\r\n  - copy it\r\n    - by hand\r\n  - lend it\r\n"
    )
    assert [(b.text[-36:], b.lead_in) for b in blocks(source, "text/plain")][2:] == [
        ("s a non-refundable one. You may not:"[-36:], None),
        ("oney or for any other kind of reward", "You may not:"),
        ("- copy it", "You may not:"),
        ("- by hand", "You may not: - copy it"),
        ("- lend it", "You may not:"),
    ]
    assert blocks(source, "text/plain")[-1].headings == ("Terms", "1. Refunds")


def test_a_sentence_goes_on_across_a_form_feed():
    source = (
        "Memo 12\n\nA sender may repeat a request whenever it has had no answer for a full\n\n"
        "Acme   [Page 1]\n\f"
        "Memo 12\n\nminute, unless the request was a payment.\n\nAcme   [Page 2]\n"
    )
    assert main(source, "text/plain") == [
        "A sender may repeat a request whenever it has had no answer for a full minute, "
        "unless the request was a payment."
    ]


def test_markdown():
    source = (
        "---\ntitle: 'Fees'\nupdated: 2031-05-03\n---\n"
        "# Prices\n\nIt is ~~free~~ **not**\nfree:\n\n"
        "| Plan | Fee |\n|---|---|\n| Solo | 5 |\n\n```\npay --now\n```\n"
    )
    result = reading(source, "text/markdown")
    assert result.text.title == "Fees"
    assert result.text.main == "Prices\nIt is not free:\nPlan | Fee\nSolo | 5\npay --now"
    assert result.text.blocks[2].visibility is Visibility.STRUCK
    assert result.text.blocks[4].lead_in == "It is not free:"
    assert [date.value for date in result.dates] == ["2031-05-03"]


def test_json_values_keep_their_path_and_their_spelling():
    source = """{"api": {"version": 1.10, "beta": false}, "tags": ["a", "b"], "plans": [
        {"name": "Solo", "fee": 5, "limits": {"seats": 1}, "note": "Not for use in firms."}]}"""
    assert [(b.headings, b.lead_in, b.text) for b in blocks(source, "application/json")] == [
        (("api",), None, "version: 1.10"),
        (("api",), None, "beta: false"),
        (("tags",), None, "a"),
        (("tags",), None, "b"),
        (("plans",), None, "name: Solo | fee: 5"),
        (("plans", "Solo", "limits"), None, "seats: 1"),
        (("plans", "Solo", "note"), None, "Not for use in firms."),
    ]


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
