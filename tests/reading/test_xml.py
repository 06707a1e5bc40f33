import pytest

from evidence_store.reading import compare
from tests.support.reading import blocks, main, reading, texts

XML = "application/xml"
RSS = """<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"
  xmlns:slash="http://purl.org/rss/1.0/modules/slash/"><channel><title>News</title>
<lastBuildDate>{built}</lastBuildDate><pubDate>{built}</pubDate>
<item><title>Fees rise</title><pubDate>Mon, 05 Jan 2026 10:00:00 GMT</pubDate>
  <slash:comments>{comments}</slash:comments>
  <content:encoded><![CDATA[<p>It is <s>4</s> 5 euros.</p><div hidden>]]></content:encoded></item>
<item><title>AT&T&nbsp;joins</title><description>From &lt;b&gt;May&lt;/b&gt;.</description></item>
</channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><updated>{built}</updated>
<entry><title type="html">Fees &lt;i&gt;rise&lt;/i&gt;</title><updated>2026-01-05</updated>
  <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>It is 5 euros.</p></div>
  </content></entry>
<entry><title>AT&amp;T joins</title><summary>From May.</summary></entry></feed>"""
RDF = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
  xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel><title>News</title><dc:date>{built}</dc:date></channel>
<item><title>Fees rise</title><dc:date>2026-01-05</dc:date>
  <description>It is 5 euros.</description></item>
<item><title>AT&amp;T joins</title><description>From May.</description></item></rdf:RDF>"""


def outlined(source):
    return [(b.text, b.headings, b.lead_in) for b in blocks(source, XML) if b.main]


@pytest.mark.parametrize("feed", [RSS, ATOM, RDF], ids=["RSS", "Atom", "RDF"])
@pytest.mark.parametrize("content_type", ["application/rss+xml", "text/html", "text/plain", None])
def test_a_feed_has_each_item_under_its_title(feed, content_type):
    first, second = (
        reading(feed.format(built=f"2026-02-0{n}T10:00:00Z", comments=n), content_type)
        for n in (1, 2)
    )
    _, _, date, *rest = [(b.text, b.headings) for b in first.text.blocks if b.main]
    assert "2026" in date[0] and date[1] == ("News", "Fees rise")
    assert rest == [
        ("It is 5 euros.", ("News", "Fees rise")),
        ("AT&T joins", ("News",)),
        ("From May.", ("News", "AT&T joins")),
    ]
    assert compare(first.text, second.text).same
    assert first.dates == ()


def test_uslm():
    source = """<uscDoc xmlns="http://xml.house.gov/schemas/uslm/1.0">
    <meta><title>Title 99</title><created>2025-03-05T09:00:00</created></meta><main>
    <section><num value="1">§ 1.</num><heading> Kites</heading>
      <subsection><num>(a)</num><chapeau>No person may—</chapeau>
        <paragraph><num>(1)</num><content>fly a kite under <ref href="/x">section 2</ref>, or<note
          type="footnote"><num>1</num> So in original.</note> a balloon;</content></paragraph>
        <paragraph><num>(2)</num><heading>Sale</heading><content>sell one.</content></paragraph>
      </subsection><sourceCredit>(Added by the Kite Act.)</sourceCredit></section>
    <section status="repealed"><num>§ 2.</num><content>Kites are free.</content></section>
    </main></uscDoc>"""
    under, lead_in = ("§ 1. Kites",), "(a) No person may—"
    assert outlined(source)[:7] == [
        ("§ 1. Kites", (), None),
        (lead_in, under, None),
        ("(1) fly a kite under section 2, or a balloon;", under, lead_in),
        ("1 So in original.", under, lead_in),
        ("(2) Sale", under, lead_in),
        ("sell one.", (*under, "(2) Sale"), lead_in),
        ("(Added by the Kite Act.)", under, None),
    ]
    assert {b.text: b.visibility for b in blocks(source, XML)}["Kites are free."] == "uncertain"
    assert compare(*(reading(source.replace("T09", t), XML).text for t in ("T09", "T10"))).same


def test_a_title_may_be_a_division_or_stand_among_paragraphs():
    source = """<doc><title><num>Title 9</num><heading>Air</heading><section><SECTNO>§ 9.1</SECTNO>
    <SUBJECT>Kites.</SUBJECT><P>Fly.</P><HD>Fees</HD><P>Pay.</P></section></title></doc>"""
    assert outlined(source)[-1] == ("Pay.", ("Title 9 Air", "§ 9.1 Kites.", "Fees"), None)


def test_akoma_ntoso():
    source = """<akomaNtoso><act><body><chapter><num>Chapter I</num><heading>Fees</heading>
    <article><num>Article 1</num><paragraph><num>1.</num><list><intro><p>It excludes:</p></intro>
    <point><num>(a)</num><content><p>10<sup>6</sup> <del>old</del><ins>new</ins> <i>kite</i>s</p>
    </content></point></list></paragraph></article></chapter></body></act></akomaNtoso>"""
    assert outlined(source)[-1] == (
        "(a) 10⁶ new kites",
        ("Chapter I Fees", "Article 1"),
        "1. It excludes:",
    )


def test_legislation_gov_uk():
    source = """<Legislation><Primary><Body><P1group><Title>Kites</Title><P1><Pnumber>1</Pnumber>
    <P1para><P2><Pnumber><CommentaryRef Ref="c1"/>2</Pnumber><P2para>
    <Text>30 days are <Addition>not </Addition><Term>enough</Term> for—</Text>
    <P3><Pnumber>a</Pnumber><P3para><Text>a licence.</Text></P3para></P3>
    </P2para></P2></P1para></P1></P1group></Body></Primary></Legislation>"""
    clause, (item, headings, lead_in) = outlined(source)[-2:]
    assert clause[0] == "(2) 30 days are not enough for—"
    assert (item, headings[0]) == ("(a) a licence.", "Kites") and lead_in.endswith(clause[0])


def test_gesetze_im_internet():
    source = """<?xml version="1.0" encoding="ISO-8859-1"?>
    <!DOCTYPE dokumente SYSTEM "gii-norm.dtd"><dokumente builddate="20250305"><norm>
    <metadaten><jurabk>DraG</jurabk><enbez>§ 3</enbez><titel>Gebühren</titel></metadaten>
    <textdaten><text><Content><P>(1) Verboten ist<DL><DT>1.</DT><DD><LA>der Verkauf,</LA></DD>
    <DT>2.</DT><DD><LA>der Verleih.</LA></DD></DL></P><P><table><tgroup>
    <colspec colname="a"/><colspec colname="b"/><colspec colname="c"/>
    <thead><row><entry>Art</entry><entry namest="b" nameend="c">Euro</entry></row></thead>
    <tbody><row><entry>Klein</entry><entry>5</entry><entry>6</entry></row></tbody>
    </tgroup></table></P></Content></text></textdaten></norm></dokumente>""".encode("latin-1")
    assert ("2. der Verleih.", ("§ 3 Gebühren",), "(1) Verboten ist") in outlined(source)
    last = blocks(source, XML)[-2]
    assert (last.text, last.table_header) == ("Klein | 5 | 6", "Art | Euro | Euro")


def test_unknown_elements_are_inline_among_words_and_blocks_elsewhere():
    source = """<memo><satz>Pay <wer>the clerk</wer> by <a>10</a><b2>5</b2>.</satz><box><fee>1</fee
    ><fine>2</fine></box></memo>"""
    assert main(source, XML) == ["Pay the clerk by 10 5.", "fee: 1", "fine: 2"]


def test_a_document_is_known_by_its_sentences():
    source = """<policy><part name="Tickets"><intro>You may not:</intro><item>Sell a ticket.</item>
    <item>Lend it to anybody else.</item><fine currency="EUR" id="f1">50</fine></part></policy>"""
    assert outlined(source)[-2:] == [
        ("Lend it to anybody else.", ("Tickets",), "You may not:"),
        ("fine: 50 (currency: EUR)", ("Tickets",), None),
    ]


def test_data_is_rows_of_named_values():
    source = """<rates day="2025-03-05"><rate currency="USD" value="1.10"/>
    <rate currency="JPY"><value>160</value><note>Not for use in firms.</note></rate></rates>"""
    assert [(text, path) for text, path, _ in outlined(source)] == [
        ("day: 2025-03-05", ("rates",)),
        ("currency: USD | value: 1.10", ("rates", "rate")),
        ("currency: JPY | value: 160", ("rates", "rate")),
        ("Not for use in firms.", ("rates", "rate", "note")),
    ]


@pytest.mark.parametrize(
    ("source", "content_type", "read_as"),
    [
        ('<?xml version="1.0"?><!-- a --><html><body><p>Pay.</p></body></html>', XML, "text/html"),
        ("<div>Pay.<br></div>", "text/xml", "text/html"),
        ('<?xml version="1.0"?><nav><a href="/">Pay.</a></nav>', "text/html", "text/html"),
        ('<?xml version="1.0"?><act><p>Pay.</p></act>', "application/octet-stream", XML),
        ('<act xmlns="urn:x"><body><p>Pay.</p></body></act>', "text/html", XML),
        ("<act><p>Pay.</p></act>".encode("utf-16"), "text/xml", XML),
    ],
)
def test_the_first_element_tells_xml_from_html(source, content_type, read_as):
    assert reading(source, content_type).media_type == read_as


def test_nothing_outside_the_body_is_loaded(tmp_path):
    (secret := tmp_path / "secret").write_text("Swordfish")
    (rules := tmp_path / "rules.dtd").write_text('<!ENTITY a "Swordfish">')
    for declaration in (
        f'[<!ENTITY a SYSTEM "{secret.as_uri()}">]',
        f'SYSTEM "{rules.as_uri()}"',
        f'[<!ENTITY % b SYSTEM "{rules.as_uri()}"> %b;]',
    ):
        result = reading(f"<!DOCTYPE act {declaration}><act><p>Pay &a;.</p></act>", XML)
        assert "Swordfish" not in result.model_dump_json()
        assert not (result.reason or "").startswith("reading failed")


def test_entities_expand_within_a_bound():
    def nested(depth):
        levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(depth))
        return f'<!DOCTYPE a [<!ENTITY e0 "ha">{levels}]><a><p>&e{depth};</p></a>'

    assert main(nested(1), XML) == ["ha" * 10]
    assert reading(nested(9), XML).reason == "past the limit on the expansion of XML entities"


def test_damaged_xml_is_refused_whole():
    result = reading("<act>\n<p>You may</p>\n<p>no", XML)
    assert result.quality == "error" and result.reason.startswith("the XML is damaged at line 3")


@pytest.mark.parametrize("depth", [101, 5000])
def test_nesting_is_limited(depth):
    assert main("<a>" * 99 + "<p>Pay.</p>" + "</a>" * 99, XML) == ["Pay."]
    reason = reading("<a>" * depth + "</a>" * depth, XML).reason
    assert reason == "past the limit of 100 nested XML elements"


def test_raised_figures_and_values_in_attributes():
    body = '<RULE><P>It is 10<SU>6</SU> or 10<E T="51">3</E>, at <fee value="5"/> each.</P></RULE>'
    assert texts(body, "text/xml") == ["It is 10⁶ or 10³, at 5 each."]


def test_a_script_that_a_proxy_adds_to_a_feed():
    feed = "<rss><channel><title>News</title></channel></rss>\n<script defer>a < b</script>"
    assert texts(feed, "text/xml") == ["News"]
