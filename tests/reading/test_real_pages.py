import pytest

from benchmarks.reading import OURS, histories, pages
from evidence_store.models.captures import Quality
from evidence_store.models.texts import BlockKind
from tests.support.reading import reading


def test_histories(data):
    figures = histories(data, OURS)
    assert figures["changes missed"].count == 0
    assert figures["false changes"].rate <= 0.02
    assert figures["failed captures recognised"].rate >= 0.9
    assert figures["content refused"].count == 0


def test_pages(data):
    figures = pages(data, OURS)
    assert figures["pages refused"].count == 0
    assert figures["must_have in the text"].rate >= 0.99
    assert figures["must_have in the main text"].rate >= 0.96
    assert figures["must_not_have in the main text"].rate <= 1 / 3


@pytest.mark.parametrize("name", ["rfc7231.html", "rfc9110.html"])
def test_the_requirements_of_an_rfc_are_main_text_under_headings(data, name):
    result = reading((data / "conformance" / "rfc" / name).read_bytes())
    rules = [b for b in result.text.blocks if "MUST" in b.text and b.kind is BlockKind.PARAGRAPH]
    assert result.quality is Quality.CONTENT
    assert len(rules) > 50
    assert all(block.main and block.headings for block in rules)
