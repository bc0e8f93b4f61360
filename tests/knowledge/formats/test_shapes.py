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
SEE_THROUGH = '<a:solidFill><a:srgbClr val="FFFFFF"><a:alpha val="30000"/></a:srgbClr></a:solidFill>'
IN_WORD = (
    f'<w:drawing {nsdecls("w", "wp", "a")} xmlns:s="urn:shape"><wp:anchor behindDoc="0">'
    '<wp:positionH relativeFrom="column"><wp:posOffset>{left}</wp:posOffset></wp:positionH>'
    '<wp:positionV relativeFrom="paragraph"><wp:posOffset>{top}</wp:posOffset></wp:positionV>'
    '<wp:extent cx="900000" cy="200000"/><wp:wrapNone/><s:wsp><s:spPr>{fill}</s:spPr></s:wsp></wp:anchor></w:drawing>'
)
# From the foot of row 2 to just inside row 4.
IN_EXCEL = (
    f'<wsDr xmlns="http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing" {nsdecls("a")}><twoCellAnchor>'
    "<from><col>0</col><colOff>9000</colOff><row>1</row><rowOff>180000</rowOff></from>"
    "<to><col>2</col><colOff>9000</colOff><row>3</row><rowOff>9000</rowOff></to>"
    "<sp><spPr>{}</spPr></sp><clientData/></twoCellAnchor></wsDr>"
)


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
    assert any("can't see" in warning for warning in content.warnings) != is_read


@pytest.mark.parametrize(("fill", "is_read"), [(WHITE, False), (SEE_THROUGH, True), ("<a:noFill/>", True)])
def test_cells_under_a_filled_shape_are_left_out(fill, is_read):
    book = Workbook()
    for row in (("Service", "Fee"), ("Check", "$4"), ("Ended offer", "$200"), ("Wire", "$21")):
        book.active.append(row)
    book.active.add_chart(BarChart(), "H9")  # for its drawing, which the shape replaces
    with zipfile.ZipFile(io.BytesIO(saved(book))) as plain, zipfile.ZipFile(file := io.BytesIO(), "w") as drawn:
        for name in plain.namelist():
            drawn.writestr(name, IN_EXCEL.format(fill) if name == "xl/drawings/drawing1.xml" else plain.read(name))
    content = read_excel(file.getvalue(), Limits())
    assert [fee in str(content.blocks) for fee in ("$4", "$200", "$21")] == [True, is_read, True]
    assert any("can't see" in warning for warning in content.warnings) != is_read


def test_a_covered_item_keeps_its_number_from_the_next():
    document = docx.Document()
    first, _ = (document.add_paragraph(text, "List Number") for text in ("Get $200.", "A check costs $4."))
    plain = read_word(saved(document), Limits()).blocks
    first.add_run().element.append(parse_xml(IN_WORD.format(fill=WHITE, left=0, top=0)))
    assert read_word(saved(document), Limits()).blocks == plain[1:]
