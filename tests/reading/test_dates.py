import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from evidence_store.models.dates import DateCandidate, DateRole, Precision
from evidence_store.models.texts import Text
from evidence_store.reading.dates import find_dates
from evidence_store.reading.document import ParsedBody
from tests.support.dates import DAY, FETCHED, URL, candidates, chosen, json_ld
from tests.support.reading import reading


@pytest.mark.parametrize(
    "line",
    [
        "Effective date: March 5, 2025",
        "EFFECTIVE AS OF 5 MARCH 2025",
        "(Effective from Wednesday, 5 March 2025)",
        "Effective March 5, 2025 (view previous versions)",
        "Effective March 5, 2025 View previous versions",
        "Version 2.1 | Effective: 2025-03-05",
        "Terms of Service – effective 5 March 2025",
        "Acme Terms Effective Date: March 5, 2025",
        "Effective date of these Terms: March 5, 2025",
        "Valid from 5 March 2025 until 31 December 2025",
        "These terms take effect on 5 March 2025.",
        "These Terms of Use (the “Terms”) are effective as of March 5, 2025.",
        "Welcome. This version of the Agreement comes into force on 5 March 2025.",
        "The effective date of this Privacy Policy is March 5, 2025.",
        "Effective March 5, 2025, these Terms replace all earlier ones.",
        "These terms apply from 5 March 2025 and replace those of 1 June 2023.",
        "Gültig ab: 05.03.2025",
        "Gültig ab dem 5. März 2025",
        "Diese Nutzungsbedingungen treten am 5. März 2025 in Kraft.",
        "Date d’entrée en vigueur : 5 mars 2025",
        "En vigueur à compter du 5 mars 2025",
        "Les présentes conditions générales de vente prennent effet le 5 mars 2025.",
        "Fecha de entrada en vigor: 5 de marzo de 2025",
        "Estos Términos y Condiciones entran en vigor el 5 de marzo de 2025.",
        "生效日期：2025年3月5日",
        "【生效日期】2025年3月5日",
        "本协议自2025年3月5日起生效。",
    ],
)
@pytest.mark.parametrize("place", ["top", "end"])
def test_an_effective_date_is_read_from_a_label_or_a_sentence(line, place):
    assert chosen(**{place: f"<p>{line}</p>"}) == {"effective": DAY}


@pytest.mark.parametrize(
    "html",
    [
        "<dl><dt>Effective date</dt><dd>5 March 2025</dd></dl>",
        "<h2>Effective date</h2><p>5 March 2025</p>",
        "<div>Gültig ab</div><div>5. März 2025</div>",
        "<table><tr><td>Effective date</td><td>5 March 2025</td></tr></table>",
        "<table><tr><th>Version</th><th>Effective</th></tr>"
        "<tr><td>4</td><td>5 March 2025</td></tr></table>",
    ],
)
def test_the_label_may_stand_in_a_neighbouring_block_or_cell(html):
    assert chosen(html) == {"effective": DAY}


@pytest.mark.parametrize(
    "html",
    [
        "<p>© 5 March 2025 Acme</p>",
        "<p>Effective March 5, 2025, delivery costs five euros.</p>",
        "<p>The new prices take effect on 5 March 2025.</p>",
        "<p>The Garden Furniture Act (effective 5 March 2025) applies.</p>",
        "<p>This Regulation applies from 5 March 2025.</p>",
        "<p>This section of the agreement takes effect on 5 March 2025.</p>",
        "<p>Changes to these terms take effect on 5 March 2025.</p>",
        "<p>Our new terms take effect on 5 March 2025.</p>",
        "<p>These terms do not take effect on 5 March 2025.</p>",
        "<p>These terms are effective until 5 March 2025.</p>",
        "<p>If you joined in Spain, these terms take effect on 5 March 2025.</p>",
        "<p>Write “These terms take effect on 5 March 2025” at the top.</p>",
        "<p>Previous version (effective 5 March 2025)</p>",
        "<p>Data Processing Addendum (effective 5 March 2025)</p>",
        "<p>Price list | Effective date: 5 March 2025</p>",
        "<p><a href='/old'>Effective date: 5 March 2025</a></p>",
        "<p><del>Effective date: 5 March 2025</del></p>",
        "<p hidden>Effective date: 5 March 2025</p>",
        "<script>show('Effective date: 5 March 2025')</script>",
        "<!-- Effective date: 5 March 2025 -->",
        "<blockquote>These terms take effect on 5 March 2025.</blockquote>",
        "<div class='comments'><p>Effective date: 5 March 2025</p></div>",
        "<div><h3><a href='/dpa'>Data terms</a></h3><p>Effective: 5 March 2025</p></div>",
        "<h2>Consumer Privacy Act</h2><p>Effective date: 5 March 2025</p>",
        "<h2>Loyalty scheme</h2><p>Effective date: 5 March 2025</p>",
        "<p>Earlier versions:</p><ul><li>Effective 5 March 2025</li></ul>",
        "<table><tr><th>Fee</th><th>Effective date</th></tr>"
        "<tr><td>Delivery</td><td>5 March 2025</td></tr></table>",
        "<p>Put this in your own terms:</p><pre>Effective date: 5 March 2025</pre>",
        "<p>Das Gesetz tritt am 5. März 2025 in Kraft.</p>",
        "<p>La loi entre en vigueur le 5 mars 2025.</p>",
        "<p>《个人信息保护法》自2025年3月5日起施行。</p>",
    ],
)
@pytest.mark.parametrize("place", ["top", "end"])
def test_no_effective_date_is_invented(html, place):
    assert "effective" not in chosen(**{place: html})


def test_a_news_story_does_not_speak_of_itself():
    line = "<p>This policy takes effect on 5 March 2025.</p>"
    assert chosen(line, title="Council bans leaf blowers") == {}


@pytest.mark.parametrize(
    "html",
    [
        "<p>Effective date: 5 March 2025</p><p>These terms take effect on 1 April 2025.</p>",
        "<p>Effective date: 5 March 2025 for new members, and 1 April 2025 for all others</p>",
        "<p>Effective: 5 March 2025. For members, these terms take effect on 1 April 2025.</p>",
        "<p>Effective: 5 March 2025</p><p>Effective for existing members: 1 April 2025</p>",
    ],
)
def test_of_rival_effective_dates_all_are_kept_and_none_is_chosen(html):
    found = [(d.value, d.chosen) for d in candidates(html) if d.role is DateRole.EFFECTIVE]
    assert found == [(DAY, False), ("2025-04-01", False)]


def test_the_head_of_a_document_outranks_an_older_text_below_it():
    dates = chosen("<p>Effective: 5 March 2025</p>", "<p>Effective: 1 June 2023</p>")
    assert dates == {"effective": DAY}


@pytest.mark.parametrize(
    ("line", "dates"),
    [
        ("Last updated on March 5th, 2025", {"modified": DAY}),
        ("This page was last edited on 5 March 2025, at 10:15.", {"modified": DAY}),
        ("Stand: März 2025", {"modified": "2025-03"}),
        ("Dernière mise à jour le 5 mars 2025", {"modified": DAY}),
        ("Última actualización: 5 de marzo de 2025", {"modified": DAY}),
        ("最后更新时间：2025年3月5日", {"modified": DAY}),
        ("Veröffentlicht am 5. März 2025", {"published": DAY}),
        ("By <a href='/ann'>Ann Lee</a> | 5 March 2025", {"published": DAY}),
        ("Posted 1 May 2024 · Updated 5 March 2025", {"published": "2024-05-01", "modified": DAY}),
        ("Last updated and effective: 5 March 2025", {"modified": DAY, "effective": DAY}),
        (
            "Updated: 1 March 2025 Effective: 5 March 2025",
            {"modified": "2025-03-01", "effective": DAY},
        ),
        ("It cites a study published on 5 March 2025.", {}),
        ("Published: 5 March 2027", {}),
        ("Effective: 5 March 2027", {"effective": "2027-03-05"}),
    ],
)
def test_each_role_has_its_own_labels(line, dates):
    assert chosen(f"<p>{line}</p>") == dates


def test_a_candidate_says_where_it_stands():
    assert candidates("<p>Effective: March 2025</p>") == (
        DateCandidate(
            role=DateRole.EFFECTIVE,
            value="2025-03",
            precision=Precision.MONTH,
            basis="label",
            raw="March 2025",
            place="Effective: March 2025",
            block=1,
            chosen=True,
        ),
    )


@pytest.mark.parametrize(
    ("page", "value"),
    [
        ({}, None),
        ({"lang": "en-CA"}, None),
        ({"lang": "fr-CA"}, None),
        ({"lang": "en-GB"}, "2025-11-03"),
        ({"lang": "fr"}, "2025-11-03"),
        ({"lang": "en-US"}, "2025-03-11"),
        ({"lang": "en-US", "url": "https://shop.example.de/"}, None),
        ({"end": "<p>Orders placed before 25/12/2024 are not covered.</p>"}, "2025-11-03"),
        ({"end": "<p>Orders placed before 12/25/2024 are not.</p>", "lang": "en-GB"}, "2025-03-11"),
        ({"end": "<p>Orders from 25/12/2024 to 12/26/2024 are not.</p>", "lang": "fr"}, None),
        ({"head": '<meta name="dcterms.modified" content="2025-11-03">'}, "2025-11-03"),
    ],
)
def test_day_and_month_are_settled_by_the_page_or_left_unknown(page, value):
    found = candidates("<p>Effective date: 03/11/2025</p>", **page)
    effective = [(d.value, d.chosen) for d in found if d.role is DateRole.EFFECTIVE]
    assert effective == [(value, value is not None)]


def test_a_page_was_not_updated_after_it_was_fetched():
    assert chosen("<p>Updated: 11/05/2026</p>") == {"modified": "2026-05-11"}


@pytest.mark.parametrize(
    ("html", "basis"),
    [
        (json_ld('{"@graph": [{"@type": "Article", "datePublished": "2025-03-05"}]}'), "json_ld"),
        ('<meta property="article:published_time" content="2025-03-05">', "meta"),
        ('<meta name="citation_publication_date" content="2025/03/05">', "meta"),
        ('<time itemprop="datePublished" datetime="2025-03-05">today</time>', "microdata"),
        ('<a href="/page"><time class="published" datetime="2025-03-05">now</time></a>', "markup"),
    ],
)
def test_a_publication_date_is_read_from_metadata(html, basis):
    assert [(d.value, d.basis, d.chosen) for d in candidates(end=html)] == [(DAY, basis, True)]


@pytest.mark.parametrize(
    "html",
    [
        json_ld('{"@type": "Comment", "datePublished": "2025-03-05"}'),
        json_ld('{"@type": "Article", "url": "/other", "datePublished": "2025-03-05"}'),
        json_ld('{"@type": "Article", "datePublished": "1970-01-01T00:00:00Z"}'),
        json_ld('{"@type": [{}], "datePublished": 5, "url": []}'),
        json_ld("[" * 100_000),
        '<time datetime="2025-03-05">the fair</time>',
        '<article><h2><a href="/b">B</a></h2><time class="published">2025-03-05</time></article>',
        '<div itemscope itemtype="https://schema.org/Comment">'
        '<time itemprop="datePublished">2025-03-05</time></div>',
    ],
    ids=lambda html: html[:60],
)
def test_metadata_about_other_things_is_not_chosen(html):
    assert chosen(end=html) == {}


@pytest.mark.parametrize(
    ("content", "value", "precision"),
    [
        ("2025-03-05T09:30:00+01:00", "2025-03-05T08:30:00Z", Precision.INSTANT),
        ("2025-03-05T09:30:00", DAY, Precision.DAY),
        ("2025-03-05T00:00:00+01:00", DAY, Precision.DAY),
        ("20250305", DAY, Precision.DAY),
        ("2025-03", "2025-03", Precision.MONTH),
        ("2025", "2025", Precision.YEAR),
    ],
)
def test_precision_is_not_overstated(content, value, precision):
    (date,) = candidates(head=f'<meta name="dcterms.issued" content="{content}">')
    assert (date.value, date.precision, date.raw) == (value, precision, content)


@pytest.mark.parametrize(
    ("shown", "published"),
    [("6 March 2025", "2025-03-06T02:00:00Z"), ("5 March 2025", DAY), ("1 May 2024", None)],
)
def test_metadata_is_checked_against_the_date_by_the_headline(shown, published):
    head = '<meta property="article:published_time" content="2025-03-06T02:00:00Z">'
    assert chosen(f"<p>{shown}</p>", head=head).get("published") == published


@pytest.mark.parametrize(
    ("fields", "dates"),
    [
        ({"CreationDate": "D:20250305093000+01'00'"}, {"published": "2025-03-05T08:30:00Z"}),
        ({"ModDate": "D:20250305093000"}, {"modified": DAY}),
        (
            {"date": DAY, "effective_date": "2025-04-01"},
            {"published": DAY, "effective": "2025-04-01"},
        ),
    ],
)
def test_pdf_information_and_front_matter_are_read(fields, dates):
    found = find_dates(ParsedBody(Text(blocks=()), metadata=fields), url=URL, fetched_at=None)
    assert {str(date.role): date.value for date in found if date.chosen} == dates


PIECES = [
    *["Effective", "Updated", "Published", "These terms take effect on", "and", "By", "生效日期"],
    *["5 March 2025", "03/11/2025", "May 2024", "2025-03-05T09:30Z", ":", "|", "@", "#", "(", "."],
]
LINES = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(LINES, max_size=5), LINES)
@example(["Effective 5 March 2025:", "03/11/2025"], "")
def test_candidates_are_on_the_page_and_one_of_a_role_is_chosen(lines, field):
    html = f'<title>Terms</title><meta name="pubdate" content="{field}">'
    result = reading(html + "".join(f"<p>{line}</p>" for line in lines), fetched_at=FETCHED)
    found, lines = result.dates, [block.text for block in result.text.blocks]

    roles = [date.role for date in found if date.chosen]
    assert len(roles) == len(set(roles))
    assert all(date.value for date in found if date.chosen)
    assert all(date.raw in (field if date.block is None else lines[date.block]) for date in found)
