"""Made-up date lines, in the styles of real terms."""

import pytest

from evidence_store.models.dates import DateRole
from tests.support.reading import prose, reading

TITLES = {
    "en": "Terms of Service",
    "de": "Nutzungsbedingungen",
    "fr": "Conditions d'utilisation",
    "es": "Términos y condiciones",
    "zh": "用户服务协议",
    "it": "Termini di servizio",
    "pt": "Termos de uso",
    "nl": "Algemene voorwaarden",
    "ja": "利用規約",
}


def chosen(role, top="", end="", language="en"):
    page = f"<html lang={language}><h1>{TITLES[language]}</h1><p>{top}</p>{prose('fees')}{end}"
    return next((d.value for d in reading(page).dates if d.chosen and d.role is role), None)


@pytest.mark.parametrize(
    ("language", "effective", "modified"),
    [
        ("en", "Effective on and from 5 March 2025", "Page last updated: 5 March 2025"),
        ("en", "Terms effective March 5, 2025", "Current as of March 5, 2025"),
        ("en", "Effective Date of Current Terms: March 5, 2025", "Version date: 5 March 2025"),
        ("de", "Mit Wirkung zum 5. März 2025", "Fassung vom 05.03.2025"),
        ("fr", "Prend effet le 5 mars 2025", "Version du 5 mars 2025"),
        ("es", "Entra en vigor el 5 de marzo de 2025", "Actualizado el 05/03/2025"),
        ("zh", "自2025年3月5日起施行", "最后更新于 2025-03-05"),
        ("it", "In vigore dal 5 marzo 2025", "Ultimo aggiornamento: 5 marzo 2025"),
        ("pt", "Em vigor a partir de 5 de março de 2025", "Atualizado em 5 de março de 2025"),
        ("nl", "Geldig vanaf 5 maart 2025", "Laatst bijgewerkt op 5 maart 2025"),
        ("ja", "発効日: 2025年3月5日", "最終更新日：2025年3月5日"),
    ],
)
def test_a_date_line_is_read(language, effective, modified):
    assert chosen(DateRole.EFFECTIVE, effective, language=language) == "2025-03-05"
    assert chosen(DateRole.MODIFIED, modified, language=language) == "2025-03-05"


@pytest.mark.parametrize(
    "top",
    [
        "We are changing these terms. Effective March 5, 2027.",
        "<h2>Version history</h2><p>Effective March 5, 2024",
        "<h2>Data Processing Addendum</h2><p>Effective March 5, 2024",
        "This Addendum is effective as of March 5, 2024.",
        "These terms are effective on March 5, 2025 for new users.",
        "These terms replace the terms effective March 5, 2020.",
        "These terms take effect on March 5, 2025, the minister said.",
        "This Agreement is effective on March 5, 2025 or when you accept it, whichever is later.",
        "Effective March 5, 2025. Cheques are no longer accepted, and fees rise.",
    ],
)
def test_the_date_of_something_else_does_not_date_the_terms(top):
    assert chosen(DateRole.EFFECTIVE, top) is None


@pytest.mark.parametrize(
    "end",
    [
        "<h2>Annex B</h2><p>This Agreement is effective as of March 5, 2020.</p>",
        f"<h2>Fees</h2><p>They rise.</p><p>Effective March 5, 2020</p><h2>Law</h2>{prose('law')}",
    ],
)
def test_the_date_of_a_later_part_does_not_date_the_terms(end):
    assert chosen(DateRole.EFFECTIVE, end=end) is None
