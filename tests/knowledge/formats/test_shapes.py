import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl import Workbook
from openpyxl.chart import BarChart

from counterfoil.knowledge.formats.excel import read_excel
from counterfoil.knowledge.formats.limits import Limits
from counterfoil.knowledge.formats.word import read_word

WHITE = '<a:solidFill><a:srgbClr val="FFFFFF"/></a:solidFill>'
RED = WHITE.replace("FFFFFF", "CC0000")
SEE_THROUGH = '<a:solidFill><a:srgbClr val="FFFFFF"><a:alpha val="30000"/></a:srgbClr></a:solidFill>'
IN_WORD = (
    f'<w:drawing {nsdecls("w", "wp", "a")} xmlns:s="urn:shape"><wp:anchor behindDoc="0">'
    '<wp:positionH relativeFrom="column"><wp:posOffset>{left}</wp:posOffset></wp:positionH>'
    '<wp:positionV relativeFrom="paragraph"><wp:posOffset>{top}</wp:posOffset></wp:positionV>'
    '<wp:extent cx="900000" cy="200000"/><wp:wrapNone/><s:wsp><s:spPr>{fill}</s:spPr></s:wsp></wp:anchor></w:drawing>'
)
IN_OLD_WORD = (
    f'<w:pict {nsdecls("w")} xmlns:v="urn:schemas-microsoft-com:vml"><v:rect style="position:absolute;{{}}"/></w:pict>'
)
IN_EXCEL = (
    f'<wsDr xmlns="http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing" {nsdecls("a")}>'
    "<{0}>{1}<sp><spPr>{2}</spPr></sp><clientData/></{0}></wsDr>"
)
# From the foot of row 2 to just inside row 4.
FROM = "<from><col>0</col><colOff>9000</colOff><row>1</row><rowOff>180000</rowOff></from>"
TO = "<to><col>2</col><colOff>9000</colOff><row>3</row><rowOff>9000</rowOff></to>"


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("fill", "left", "top", "is_read"),
    [(WHITE, 0, -20000, False), (SEE_THROUGH, 0, 0, True), (WHITE, 0, 900000, True), (WHITE, -950000, 0, True)],
)
def test_a_paragraph_under_a_white_box_is_left_out(fill, left, top, is_read):
    document = docx.Document()
    document.add_paragraph("Get $200.").add_run().element.append(
        parse_xml(IN_WORD.format(fill=fill, left=left, top=top))
    )
    document.add_paragraph("A check costs $4.")
    content = read_word(saved(document), Limits())
    assert ("$200" in str(content.blocks), "$4" in str(content.blocks)) == (is_read, True)
    assert any("filled shape" in warning for warning in content.warnings) != is_read


def floating(top, height=14, start="paragraph", fill=RED):
    shape = IN_WORD.format(fill=fill, left=0, top=top * 12700).replace('cy="200000"', f'cy="{height * 12700}"')
    return shape.replace('"paragraph"', f'"{start}"')


@pytest.mark.parametrize(
    ("shape", "lost", "kept"),
    [
        (floating(0), [5], [4, 6]),
        (floating(50), [7], [5, 9]),
        (floating(-50), [3], [1, 5]),
        (floating(0, start="margin"), [1], [3, 9]),
        (floating(0, 60, start="page"), [], range(1, 10)),
        (floating(0, 1), [], range(1, 10)),
        (IN_OLD_WORD.format("margin-top:50pt;height:14pt;z-index:5"), [7], [5, 9]),
        (IN_OLD_WORD.format("z-index:5"), range(1, 10), []),
        (IN_OLD_WORD.format("z-index:-5"), [], range(1, 10)),
    ],
)
def test_a_filled_shape_in_word_costs_the_text_that_it_could_reach(shape, lost, kept):
    document = docx.Document()
    lines = [document.add_paragraph(f"Item {n} costs ${n}.") for n in range(1, 10)]
    lines[4].add_run().element.append(parse_xml(shape))
    document.add_page_break()
    document.add_paragraph("Keys are free.")
    content = read_word(saved(document), Limits())
    text = str(content.blocks)
    assert [n for n in (*lost, *kept) if f"${n}" in text] == list(kept)
    assert ("Keys" in text, bool(content.warnings)) == (True, bool(lost))


def test_a_shape_over_a_word_table_costs_its_row():
    document = docx.Document()
    document.add_heading("Offers", 1)
    table = document.add_table(3, 2)
    for cell, text in zip(table._cells, ("Check", "$4", "Bonus", "$200", "Wire", "$21"), strict=True):
        cell.text = text
    table.cell(1, 1).paragraphs[0].add_run().element.append(parse_xml(floating(0, 12)))
    content = read_word(saved(document), Limits())
    assert [fee in str(content.blocks) for fee in ("$4", "$200", "$21")] == [True, False, True]
    assert 'under "Offers" was left out' in content.warnings[0]


@pytest.mark.parametrize(
    ("drawing", "is_read"),
    [
        (IN_EXCEL.format("twoCellAnchor", FROM + TO, WHITE), False),
        (IN_EXCEL.format("twoCellAnchor", FROM + TO, SEE_THROUGH), True),
        (IN_EXCEL.format("twoCellAnchor", FROM + TO, "<a:noFill/>"), True),
        (IN_EXCEL.format("oneCellAnchor", FROM + '<ext cx="1800000" cy="200000"/>', WHITE), False),
        (IN_EXCEL.format("absoluteAnchor", '<pos x="1400000" y="381000"/><ext cx="300000" cy="190000"/>', RED), False),
    ],
)
def test_cells_under_a_filled_shape_are_left_out(drawing, is_read):
    book = Workbook()
    for row in (("Service", "Fee"), ("Check", "$4"), ("Ended offer", "$200"), ("Wire", "$21")):
        book.active.append(row)
    book.active.add_chart(BarChart(), "H9")  # for its drawing, which the shape replaces
    with zipfile.ZipFile(io.BytesIO(saved(book))) as plain, zipfile.ZipFile(file := io.BytesIO(), "w") as drawn:
        for name in plain.namelist():
            drawn.writestr(name, drawing if name == "xl/drawings/drawing1.xml" else plain.read(name))
    content = read_excel(file.getvalue(), Limits())
    assert [fee in str(content.blocks) for fee in ("$4", "$200", "$21")] == [True, is_read, True]
    assert any("can't see" in warning for warning in content.warnings) != is_read


def test_a_covered_item_keeps_its_number_from_the_next():
    document = docx.Document()
    first, _ = (document.add_paragraph(text, "List Number") for text in ("Get $200.", "A check costs $4."))
    plain = read_word(saved(document), Limits()).blocks
    first.add_run().element.append(parse_xml(IN_WORD.format(fill=WHITE, left=0, top=0)))
    assert read_word(saved(document), Limits()).blocks == plain[1:]
