import codecs

import pytest

from evidence_store.models.captures import Quality
from evidence_store.models.texts import Visibility
from evidence_store.reading import compare
from tests.support.reading import blocks, lines, main, pdf, reading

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
        (("api",), None, "beta: false"),
        (("api",), None, "version: 1.10"),
        (("plans",), None, "name: Solo | fee: 5"),
        (("plans", "Solo", "limits"), None, "seats: 1"),
        (("plans", "Solo", "note"), None, "Not for use in firms."),
        (("tags",), None, "a"),
        (("tags",), None, "b"),
    ]


@pytest.mark.parametrize(
    ("before", "after", "same"),
    [
        ('{"a": 1, "b": {"c": 2, "d": {"e": 3}}}', '{"b": {"d": {"e": 3}, "c": 2}, "a": 1}', True),
        (
            '[{"a": 1, "b": "", "c": [{"d": 3, "e": 4}]}]',
            '[{"c": [{"e": 4, "d": 3}], "b": "", "a": 1}]',
            True,
        ),
        ('[{"a": 1, "b": 2}, {"b": 2, "a": 1}]', '[{"b": 2, "a": 1}, {"a": 1, "b": 2}]', True),
        ('[{"a": "x | y", "b": 2}]', '[{"b": 2, "a": "x | y"}]', True),
        ('[{"a": 1, "b": 2}]', '[{"b": 1, "a": 2}]', False),
        ('[{"a": 1, "b": 2}, {"a": 3, "b": 4}]', '[{"a": 3, "b": 4}, {"a": 1, "b": 2}]', False),
        ('{"a": ["x", "y"]}', '{"a": ["y", "x"]}', False),
        ("[[1, 2]]", "[[2, 1]]", False),
    ],
)
def test_the_order_of_keys_makes_no_version_and_that_of_an_array_does(before, after, same):
    one, other = (reading(source, "application/json").text for source in (before, after))
    assert compare(one, other).same is compare(other, one).same is same
