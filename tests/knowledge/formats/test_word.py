import io

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

from counterfoil.base.errors import TooLarge
from counterfoil.knowledge.formats import Limits, read_document
from counterfoil.knowledge.formats.clauses import make_clauses
from counterfoil.knowledge.formats.word import read_word

W = nsdecls("w")


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def read(document):
    return make_clauses(read_word(saved(document), Limits()).blocks)[0]


def test_headings_lists_and_merged_tables():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Running head"
    document.add_heading("Tariff", 0)
    document.add_heading("Wires", 1)
    table = document.add_table(3, 3)
    for row, cells in zip(
        table.rows, [("Service", "Basic", "Gold"), ("Out", "$25", "$5"), ("In", "Free")], strict=True
    ):
        for cell, text in zip(row.cells, cells, strict=False):
            cell.text = text
    table.cell(2, 1).merge(table.cell(2, 2))
    document.add_paragraph("Notary\t$4")
    document.add_paragraph().add_run("Waivers [staff]").bold = True
    document.add_paragraph("Waive it if:")
    document.add_paragraph("we erred", "List Bullet")
    found = read_document("tariff.docx", saved(document))
    assert found.title == "Tariff"
    assert [(clause.headings[1:], clause.text, clause.staff_only) for clause in found.clauses] == [
        (("Wires",), "Out: Basic $25; Gold $5", False),
        (("Wires",), "In: Basic Free; Gold Free", False),
        (("Wires",), "Notary: $4", False),
        (("Wires", "Waivers"), "Waive it if: we erred", True),
    ]


def test_automatic_numbers_are_counted():
    document = docx.Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:numFmt w:val="decimal"/><w:lvlText w:val="{pattern}"/></w:lvl>'
        for depth, pattern in enumerate(["%1.", "%1.%2"])
    )
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {W} w:abstractNumId="70">{levels}</w:abstractNum>'))
    numbering.append(parse_xml(f'<w:num {W} w:numId="70"><w:abstractNumId w:val="70"/></w:num>'))
    for depth, text in [(0, "Opening"), (1, "Be 18."), (1, "Live here."), (0, "Closing"), (1, "Write to us.")]:
        paragraph = document.add_paragraph(text, None if depth else "Heading 1")
        counted = f'<w:numPr {W}><w:ilvl w:val="{depth}"/><w:numId w:val="70"/></w:numPr>'
        paragraph._p.get_or_add_pPr().append(parse_xml(counted))
    assert [(clause.headings, clause.number) for clause in read(document)] == [
        (("1. Opening",), "1.1"),
        (("1. Opening",), "1.2"),
        (("2. Closing",), "2.1"),
    ]


def test_footnotes_travel_and_deleted_or_hidden_text_does_not():
    document = docx.Document()
    paragraph = document.add_paragraph("The fee is ")
    paragraph._p.append(parse_xml(f"<w:del {W}><w:r><w:delText>$90</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {W}><w:r><w:t>$100</w:t></w:r></w:ins>"))
    paragraph._p.append(parse_xml(f'<w:r {W}><w:footnoteReference w:id="2"/></w:r>'))
    paragraph.add_run("3").font.superscript = True
    paragraph.add_run(" or less if they argue").font.hidden = True
    notes = f'<w:footnotes {W}><w:footnote w:id="2"><w:p><w:r><w:t>Yearly.</w:t></w:r></w:p></w:footnote></w:footnotes>'
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"
    part = Part(PackURI("/word/footnotes.xml"), kind, notes.encode(), document.part.package)
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    assert [(clause.text, clause.notes) for clause in read(document)] == [("The fee is $100", ("Yearly.",))]


def texts(document):
    return [clause.text for clause in read(document)]


def add_run(paragraph, content, properties=""):
    paragraph._p.append(parse_xml(f"<w:r {W}><w:rPr>{properties}</w:rPr>{content}</w:r>"))


@pytest.mark.parametrize(
    "look",
    ["<w:strike/>", "<w:dstrike/>", '<w:color w:val="ffffff"/>', '<w:color w:val="003366"/><w:shd w:fill="003366"/>'],
)
def test_a_price_that_is_struck_out_or_invisible_is_not_read(look):
    document = docx.Document()
    add_run(paragraph := document.add_paragraph("A draft costs "), "<w:t>$9</w:t>", look)
    paragraph.add_run(" $7.")
    assert texts(document) == ["A draft costs $7."]


def test_white_text_on_a_shaded_cell_or_in_a_styled_table_is_read():
    document = docx.Document()
    shaded, styled = document.add_table(1, 1).cell(0, 0), document.add_table(1, 1, "Dark List").cell(0, 0)
    shaded._tc.get_or_add_tcPr().append(parse_xml(f'<w:shd {W} w:fill="003366"/>'))
    for cell in (shaded, styled):
        add_run(cell.paragraphs[0], "<w:t>Drafts cost $7.</w:t>", '<w:color w:val="FFFFFF"/>')
    assert texts(document) == ["Drafts cost $7."] * 2


def test_signs_in_symbol_fonts_and_raised_cents_are_read():
    document = docx.Document()
    table = document.add_table(2, 3)
    for cell, text in zip(table._cells, ["Feature", "Oak", "Elm", "Cheques"], strict=False):
        cell.text = text
    add_run(table.cell(1, 1).paragraphs[0], '<w:sym w:font="Wingdings" w:char="F0FC"/>')
    add_run(table.cell(1, 2).paragraphs[0], "<w:t>O</w:t>", '<w:rFonts w:ascii="Wingdings 2"/>')
    add_run(paragraph := document.add_paragraph("Balances "), '<w:sym w:font="Symbol" w:char="F0B3"/>')
    paragraph.add_run(" $500 pay $7")
    paragraph.add_run("95").font.superscript = True
    assert texts(document) == ["Cheques: Oak ✓; Elm ✗", "Balances ≥ $500 pay $7.95"]


def test_broken_sentences_stacked_tiers_and_tabbed_addresses_are_whole():
    document = docx.Document()
    for text in ["We waive the fee with deposits of", "$500 a month.", "Leeds\tYork", "4 Mill Road\t18 Abbey Street"]:
        document.add_paragraph(text)
    document.add_paragraph("0113 496 0100\t01904 496 200")
    tiers = ["Balance", "APY", "$0 - $999\n$1,000 and over", "0.10%\n0.50%"]
    for cell, text in zip(document.add_table(2, 2)._cells, tiers, strict=True):
        cell.text = text
    assert texts(document) == [
        "We waive the fee with deposits of $500 a month.",
        "Leeds, 4 Mill Road, 0113 496 0100",
        "York, 18 Abbey Street, 01904 496 200",
        "Balance $0 - $999: APY 0.10%",
        "Balance $1,000 and over: APY 0.50%",
    ]


def test_a_picture_is_warned_of():
    document = docx.Document()
    Image.new("RGB", (400, 200)).save(picture := io.BytesIO(), "PNG")
    document.add_picture(picture)
    assert "Text in pictures is not read" in read_word(saved(document), Limits()).warnings[0]


def test_too_many_cells_or_levels_are_refused():
    document = docx.Document()
    document.add_table(2, 2).cell(0, 0).add_table(1, 1)
    with pytest.raises(TooLarge, match="4 cells"):
        read_word(saved(document), Limits(cells=4))
    with pytest.raises(TooLarge, match="nested"):
        read_word(saved(document), Limits(nesting=1))


def test_cents_that_are_only_smaller_are_not_read_as_hundreds():
    document = docx.Document()
    add_run(document.add_paragraph("It costs $7"), "<w:t>95</w:t>", '<w:sz w:val="14"/>')
    assert texts(document) == ["It costs $7.95"]


def test_where_every_line_is_a_paragraph_a_name_may_run_over_two():
    document = docx.Document()
    lines = [
        "We tell you of each change by a message that we leave in Online",
        "Banking, unless you have asked us to write to your home and have",
        "paid the postage. You may then close the account with no fee",
        "within thirty days.",
    ]
    for line in lines:
        document.add_paragraph(line)
    assert texts(document) == [" ".join(lines)]


def test_prices_that_start_a_line_down_go_with_the_labels_beside_them():
    document = docx.Document()
    cells = [["Penalties", "Late payment", "Returned payment"], ["", "Up to $30", "Up to $25"]]
    for cell, (first, *others) in zip(document.add_table(1, 2)._cells, cells, strict=True):
        cell.text = first
        for line in others:
            cell.add_paragraph(line)
    late, returned = texts(document)
    assert (late.endswith("Late payment: Up to $30"), returned.endswith("Returned payment: Up to $25")) == (True, True)
