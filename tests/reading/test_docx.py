import pytest

from evidence_store.language.marks import MARK
from evidence_store.models.texts import BlockKind
from evidence_store.reading import compare
from tests.support.office import docx, paragraph, run
from tests.support.reading import blocks, main, reading, texts

STYLES = """
<w:style w:type="paragraph" w:styleId="Titel"><w:name w:val="Title"/></w:style>
<w:style w:type="paragraph" w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
<w:style w:type="paragraph" w:styleId="Part"><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>
<w:style w:type="paragraph" w:styleId="Subpart"><w:basedOn w:val="Part"/></w:style>
<w:style w:type="paragraph" w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:type="paragraph" w:styleId="Note"><w:basedOn w:val="Secret"/></w:style>
<w:style w:type="character" w:styleId="Gone"><w:rPr><w:strike/></w:rPr></w:style>
<w:style w:type="paragraph" w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>
<w:style w:type="paragraph" w:styleId="Clause">
  <w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>
"""
LEVEL = (
    '<w:lvl w:ilvl="{}"><w:start w:val="1"/><w:numFmt w:val="{}"/><w:lvlText w:val="{}"/></w:lvl>'
)
NUMBERING = f"""
<w:abstractNum w:abstractNumId="1">{LEVEL.format(0, "decimal", "%1.")}
  {LEVEL.format(1, "decimal", "%1.%2")}{LEVEL.format(2, "lowerRoman", "(%3)")}</w:abstractNum>
<w:abstractNum w:abstractNumId="2">{LEVEL.format(0, "bullet", "•")}</w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>
<w:num w:numId="2"><w:abstractNumId w:val="2"/></w:num>
<w:num w:numId="3"><w:abstractNumId w:val="1"/>
  <w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>
"""
RAISED = '<w:vertAlign w:val="superscript"/>'
PICTURE = '<w:r><w:drawing><wp:inline><blip r:embed="image"/></wp:inline></w:drawing></w:r>'


def styled(style, *content):
    return paragraph(*content, layout=f'<w:pStyle w:val="{style}"/>')


def item(text, level=0, series=1, layout=""):
    number = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{series}"/></w:numPr>'
    return paragraph(text, layout=number + layout)


def cell(text, layout=""):
    return f"<w:tc><w:tcPr>{layout}</w:tcPr>{paragraph(text)}</w:tc>"


def row(*cells, layout=""):
    inside = "".join(each if each.startswith("<w:tc") else cell(each) for each in cells)
    return f"<w:tr><w:trPr>{layout}</w:trPr>{inside}</w:tr>"


def step(kind, inside=""):
    return f'<w:r><w:fldChar w:fldCharType="{kind}">{inside}</w:fldChar></w:r>'


def code(text):
    return f"<w:r><w:instrText>{text}</w:instrText></w:r>"


def seen(*body, **parts):
    return [(b.text, b.visibility) for b in blocks(docx(*body, styles=STYLES, **parts))]


def test_headings_come_from_styles_in_any_language():
    clause = "The carrier shall deliver each parcel within ten days of its handing in."
    body = docx(
        *(styled("Titel", "Terms"), styled("berschrift1", "Fees"), styled("Subpart", "Late")),
        *(styled("Part", clause), styled("Loop", "Pay.")),
        styles=STYLES,
    )
    assert [(b.text, b.headings) for b in blocks(body)][-2:] == [
        (clause, ("Terms", "Fees", "Late")),
        ("Pay.", ("Terms", "Fees", "Late")),
    ]


def test_lists_have_their_numbers_and_lead_ins():
    body = docx(
        *(styled("Clause", run("Use", "<w:b/>")), item("You may not:", 1), item("sell it", 2)),
        item("", 2, layout="<w:rPr><w:del/></w:rPr>"),
        *(paragraph(), item("lend it to:", 2), item("firms", series=2), item("Ask us.", 1)),
        *(item("We answer.", series=3), item("Soon.", 1, series=3), paragraph("The end.")),
        styles=STYLES,
        numbering=NUMBERING,
    )
    assert blocks(body)[1].headings == ("1. Use",)
    assert [(b.text, b.lead_in) for b in blocks(body)][1:] == [
        ("1.1 You may not:", None),
        ("(i) sell it", "1.1 You may not:"),
        ("(ii) lend it to:", "1.1 You may not:"),
        ("firms", "1.1 You may not: (ii) lend it to:"),
        ("1.2 Ask us.", None),
        ("7. We answer.", None),
        ("7.1 Soon.", "7. We answer."),
        ("The end.", None),
    ]


def test_a_table_has_its_header_rows_and_merged_cells():
    top, below = '<w:vMerge w:val="restart"/>', "<w:vMerge/>"
    rows = [
        row(cell("Plan", top), cell("Fee", '<w:gridSpan w:val="2"/>'), layout="<w:tblHeader/>"),
        row(cell("", below), "Month", "Year", layout="<w:tblHeader/>"),
        row(cell("Solo", top), "5", "50"),
        f"<w:sdt><w:sdtContent>{row(cell('', below), '6', '60')}</w:sdtContent></w:sdt>",
        row("7", "70", layout='<w:gridBefore w:val="1"/>'),
        row("Old", "1", "10", layout="<w:del/>"),
    ]
    found = blocks(docx("<w:tbl>", *rows, "</w:tbl>"))
    assert [b.text for b in found if b.main][2:] == ["Solo | 5 | 50", "Solo | 6 | 60", " | 7 | 70"]
    assert found[2].table_header == "Plan | Fee Month | Fee Year"
    assert (found[-1].text, found[-1].visibility) == ("Old | 1 | 10", "struck")


@pytest.mark.parametrize(
    ("unseen", "visibility"),
    [
        (run("not ", "<w:vanish/>"), "hidden"),
        (run("not ", "<w:strike/>"), "struck"),
        (run("not ", "<w:dstrike/>"), "struck"),
        (run("not ", '<w:rStyle w:val="Gone"/>'), "struck"),
        ("<w:del><w:r><w:delText>not </w:delText></w:r></w:del>", "struck"),
        (f"<w:moveFrom>{run('not ')}</w:moveFrom>", "struck"),
    ],
)
def test_unseen_words_are_taken_out_of_their_sentence(unseen, visibility):
    words = paragraph("It is ", unseen, f"<w:ins>{run('free.')}</w:ins>")
    assert seen(words) == [("It is free.", "visible"), ("not", visibility)]


@pytest.mark.parametrize(
    ("words", "visibility"),
    [
        (styled("Note", "Pay."), "hidden"),
        (styled("Note", run("Pay.", '<w:vanish w:val="0"/>')), "visible"),
        (paragraph(run("Pay.", '<w:color w:val="FFFFFF"/>')), "uncertain"),
        (paragraph(run("Pay.", '<w:color w:val="FFFFFF"/><w:shd w:fill="003366"/>')), "visible"),
        (paragraph(run("Pay.", '<w:highlight w:val="black"/>')), "uncertain"),
        (paragraph(run("Pay.", '<w:sz w:val="2"/>')), "uncertain"),
        (
            paragraph(run("Pay.", "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>")),
            "visible",
        ),
    ],
)
def test_styles_and_colours_decide_what_is_seen(words, visibility):
    assert seen(words) == [("Pay.", visibility)]


def test_a_deleted_paragraph_mark_joins_two_paragraphs():
    first = paragraph("Refunds are given.", layout="<w:rPr><w:del/></w:rPr>")
    assert texts(docx(first, paragraph(" Never."))) == ["Refunds are given. Never."]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (["10", run("1", RAISED), run("2", RAISED), " m"], "10¹² m"),
        (["10", run("6", '<w:position w:val="8"/>')], "10⁶"),
        (["5 ", run("m", '<w:rFonts w:ascii="Symbol"/>'), "g"], "5 μg"),
        (['<w:r><w:sym w:font="Symbol" w:char="F0A3"/></w:r>', " 5"], "≤ 5"),
        (['<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>', " Fly"], "☑ Fly"),
        (["1", "<w:r><w:tab/></w:r>", "2", "<w:r><w:noBreakHyphen/></w:r>", "3"], "1 2-3"),
        (["See ", f'<w:hyperlink r:id="x">{run("our fees")}</w:hyperlink>', "."], "See our fees."),
        (["By ", f"<w:sdt><w:sdtPr/><w:sdtContent>{run('May')}</w:sdtContent></w:sdt>"], "By May"),
        (["In ", f'<w:fldSimple w:instr="REF a">{run("4.2")}</w:fldSimple>'], "In 4.2"),
        (
            [
                *(step("begin"), code("IF "), step("begin"), code("REF a"), step("separate")),
                *("9", step("end"), step("separate"), "Due", step("end"), " now"),
            ],
            "Due now",
        ),
        *(
            (
                [
                    step("begin", f"<w:ffData><w:checkBox>{state}</w:checkBox></w:ffData>"),
                    *(code("FORMCHECKBOX"), step("end"), " Fly"),
                ],
                f"{box} Fly",
            )
            for state, box in [
                ('<w:default w:val="0"/>', "☐"),
                ('<w:default w:val="0"/><w:checked/>', "☒"),
                ('<w:default w:val="1"/><w:checked w:val="0"/>', "☐"),
            ]
        ),
    ],
)
def test_words_are_read_as_they_are_shown(content, text):
    assert texts(docx(paragraph(*content))) == [text]


def test_what_cannot_be_read_leaves_a_mark_that_changes_with_it():
    def half(layout):
        return f"<m:oMath><m:{layout}><m:r><m:t>1</m:t></m:r><m:r><m:t>2</m:t></m:r></m:{layout}>"

    things = [
        *(f"{half(layout)}</m:oMath>" for layout in ("f", "sSup")),
        *(f'<w:r><w:sym w:font="Webdings" w:char="F0{c}"/></w:r>' for c in (61, 72)),
    ]
    bodies = [docx(paragraph("Pay ", thing, " now.")) for thing in things]
    bodies += [docx(paragraph("Pay ", PICTURE, " now."), image=image) for image in (b"a", b"b")]
    found = [text for body in bodies for text in texts(body)]
    assert len(set(found)) == len(bodies)
    assert {MARK.sub("?", text) for text in found} == {"Pay ? now."}
    assert texts(docx(paragraph(PICTURE), paragraph("Pay."))) == ["Pay."]


def test_a_text_box_is_read_once_and_does_not_split_its_paragraph():
    box = f"<w:drawing><w:txbxContent>{paragraph('No refunds.')}</w:txbxContent></w:drawing>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    anchor = f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"
    assert texts(docx(paragraph("Pay ", anchor, "now."))) == ["Pay now.", "No refunds."]


def test_notes_are_main_text_and_margins_and_comments_are_not():
    def note(id, text):
        return f'<w:footnote w:id="{id}">{paragraph(text)}</w:footnote>'

    cited = '<w:r><w:footnoteReference w:id="{}"/></w:r>'.format
    body = docx(
        styled("berschrift1", "Fees"),
        paragraph("It is free.", cited(5), f"<w:del>{cited(6)}</w:del>"),
        styles=STYLES,
        footnotes=note(4, "Unused.") + note(5, "Not on Sundays.") + note(6, "Dropped."),
        header=paragraph("Acme Ltd") + paragraph("Effective 1 May 2031"),
        comments=f"<w:comment>{paragraph('Is it?')}</w:comment>",
    )
    assert main(body)[1].startswith("It is free.")
    assert main(body)[2:] == ["(1) Not on Sundays.", "Effective 1 May 2031"]
    assert [(b.text, b.visibility) for b in blocks(body) if not b.main][-3:] == [
        ("(2) Dropped.", "struck"),
        ("Acme Ltd", "visible"),
        ("Is it?", "visible"),
    ]
    assert [b.headings for b in blocks(body) if "Sundays" in b.text] == [()]


def test_properties_give_the_title_and_dates_and_make_no_version():
    def saved(day):
        core = f"<title>Fees</title><created>2024-01-02</created><modified>{day}</modified>"
        return reading(docx(paragraph("Pay."), core=core))

    first, second = saved("2025-03-05"), saved("2025-04-06")
    assert first.text.title == "Fees"
    assert [(d.role, d.value) for d in first.dates if d.chosen] == [
        ("published", "2024-01-02"),
        ("modified", "2025-03-05"),
    ]
    assert compare(first.text, second.text).same


def test_a_real_document(data):
    found = blocks((data / "documents/sample.docx").read_bytes())
    rows = [(b.text, b.table_header) for b in found if b.kind is BlockKind.ROW]
    assert rows[1] == ("Leaves | Ash, Elm, Maple | 50", " | Food | Calories per portion")
    assert ("3. Use sun cream", "Also, don’t forget:") in [(b.text, b.lead_in) for b in found]
