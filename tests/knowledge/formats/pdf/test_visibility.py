"""Text that isn't meant, and marks that carry the meaning."""

import io
import sys

import pytest
from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFStream
from reportlab.platypus import Table

from counterfoil.knowledge.formats import Limits
from counterfoil.knowledge.formats.clauses import make_clauses
from counterfoil.knowledge.formats.pdf import read_pdf
from tests.support.pdfs import Drawing, body, flowed

TOP = 842
BASELINE = TOP - 200


def texts(pdf):
    return [clause.text for clause in make_clauses(read_pdf(pdf, Limits()).blocks)[0]]


def annotate(canvas, kind, area, **entries):
    canvas._addAnnotation(PDFDictionary({"Subtype": PDFName(kind), "Rect": PDFArray(list(area)), **entries}))


STRIKES = {
    "line": lambda canvas, left, right: canvas.line(left, BASELINE + 2.7, right, BASELINE + 2.7),
    "bar": lambda canvas, left, right: canvas.rect(left, BASELINE + 2.2, right - left, 0.7, stroke=0, fill=1),
    "two lines": lambda canvas, left, right: canvas.lines([(left, BASELINE + y, right, BASELINE + y) for y in (2, 4)]),
    "slash": lambda canvas, left, right: canvas.line(left - 1, BASELINE - 1, right + 1, BASELINE + 7),
    "annotation": lambda canvas, left, right: annotate(canvas, "StrikeOut", (left, BASELINE - 2, right, BASELINE + 8)),
}


@pytest.mark.parametrize("strike", STRIKES)
def test_a_struck_price_is_not_read(strike):
    page = Drawing()
    left = page.text(60, 200, "A draft costs ")
    right = page.text(left, 200, "$19.00")
    page.text(right, 200, " $7.00 each.")
    STRIKES[strike](page.canvas, left, right)
    assert texts(page.pdf()) == ["A draft costs $7.00 each."]


def test_an_underline_or_a_rule_through_a_row_strikes_nothing():
    assert texts(flowed([body("A draft costs <u>$7.00</u>.")])) == ["A draft costs $7.00."]
    page = Drawing()
    page.text(60, 200, "A draft costs $7.00.")
    page.canvas.line(40, BASELINE + 3, 550, BASELINE + 3)
    assert texts(page.pdf()) == ["A draft costs $7.00."]


def white_box(canvas, area, opacity=1):
    canvas.saveState()
    canvas.setFillColorRGB(1, 1, 1, opacity)
    canvas.rect(*area, stroke=0, fill=1)
    canvas.restoreState()


def broad_white_line(canvas, area):
    canvas.setStrokeColorRGB(1, 1, 1)
    canvas.setLineWidth(area[3])
    canvas.line(area[0], area[1] + area[3] / 2, area[0] + area[2], area[1] + area[3] / 2)


COVERS = {
    "box": white_box,
    "broad line": broad_white_line,
    "picture": lambda canvas, area: canvas.drawImage(ImageReader(Image.new("RGB", (4, 4), "white")), *area),
}


@pytest.mark.parametrize("cover", COVERS)
def test_text_under_a_patch_gives_way_to_the_text_on_it(cover):
    page = Drawing()
    page.rows([60, 300], 200, [["Draft", "$19.00"], ["Wire", "$25.00"]], pitch=14)
    COVERS[cover](page.canvas, (298, BASELINE - 3, 40, 12))
    page.text(300, 200, "$17.00")
    assert texts(pdf := page.pdf()) == ["Draft: $17.00", "Wire: $25.00"]
    assert "can't see" in read_pdf(pdf, Limits()).warnings[0]


def test_an_amendment_typed_in_an_annotation_replaces_what_it_covers():
    page = Drawing()
    page.rows([60, 300], 200, [["Draft", "$19.00"], ["Wire", "$25.00"]], pitch=14)
    font = PDFDictionary({"Subtype": PDFName("Type1"), "BaseFont": PDFName("Helvetica")})
    resources = PDFDictionary({"Font": PDFDictionary({"F": font})})
    form = PDFDictionary({"Subtype": PDFName("Form"), "BBox": PDFArray([0, 0, 40, 12]), "Resources": resources})
    look = PDFStream(form, "1 g 0 0 40 12 re f 0 g BT /F 9 Tf 2 3 Td ($17.00) Tj ET")
    annotate(page.canvas, "FreeText", (298, BASELINE - 3, 338, BASELINE + 9), AP=PDFDictionary({"N": look}))
    assert texts(page.pdf()) == ["Draft: $17.00", "Wire: $25.00"]


def clip_away(canvas):
    path = canvas.beginPath()
    path.rect(0, 0, 50, 50)
    canvas.clipPath(path, stroke=0)


def on_its_own_colour(canvas):
    canvas.setFillColorRGB(0, 0, 0.5)
    canvas.rect(50, TOP - 310, 300, 30, stroke=0, fill=1)


INKS = {
    "white": lambda canvas: canvas.setFillColorRGB(1, 1, 1),
    "no ink": lambda canvas: canvas.setFillColorCMYK(0, 0, 0, 0),
    "transparent": lambda canvas: canvas.setFillAlpha(0),
    "never drawn": lambda canvas: canvas.addLiteral("3 Tr"),
    "clipped": clip_away,
    "on its own colour": on_its_own_colour,
}


@pytest.mark.parametrize("ink", INKS)
def test_invisible_text_is_not_read(ink):
    page = Drawing()
    page.text(60, 200, "The bonus is $40.")
    INKS[ink](page.canvas)
    page.text(60, 300, "The bonus is $150.")
    assert texts(page.pdf()) == ["The bonus is $40."]


def test_white_on_a_banner_and_text_under_a_tint_or_inside_a_frame_are_read():
    page = Drawing()
    page.text(60, 200, "A draft costs $7.")
    white_box(page.canvas, (50, BASELINE - 5, 200, 20), opacity=0.3)
    frame = page.canvas.beginPath()
    frame.rect(40, BASELINE - 20, 300, 50)
    frame.rect(41, BASELINE - 19, 298, 48)
    page.canvas.drawPath(frame, stroke=0, fill=1)
    on_its_own_colour(page.canvas)
    page.canvas.setFillColorRGB(1, 1, 1)
    page.text(60, 300, "A wire costs $25.")
    assert texts(page.pdf()) == ["A draft costs $7.", "A wire costs $25."]


def test_the_text_that_a_scanner_lays_over_its_picture_is_read():
    page = Drawing()
    page.canvas.drawImage(ImageReader(Image.new("RGB", (4, 4), "white")), 0, 0, 595, 842)
    page.canvas.addLiteral("3 Tr")
    page.text(60, 200, sentence := "A draft costs $7 at any of our branches.")
    assert texts(page.pdf()) == [sentence]


@pytest.mark.parametrize("offsets", [[(0.3, 0)], [(0.6, 0.4)], [(1, 0)], [(0.25, 0), (0, 0.25), (0.25, 0.25)]])
def test_type_that_is_printed_twice_is_read_once_and_as_bold(offsets):
    page = Drawing()
    for x, y in [(0, 0), *offsets]:
        page.text(60 + x, 180 + y, "Illicit bills, 1100")
    page.text(60, 200, "We keep any note that is not genuine, and we give you a receipt for it.")
    (clause,) = make_clauses(read_pdf(page.pdf(), Limits()).blocks)[0]
    assert clause.headings == ("Illicit bills, 1100",)


def test_raised_cents_are_part_of_the_price():
    assert texts(flowed([body("It costs $7<super size=6>95</super> a month.")])) == ["It costs $7.95 a month."]


def lettered(font, yes, no):
    def draw(canvas, x, y, is_yes):
        canvas.setFont(font, 9)
        canvas.drawString(x, y, yes if is_yes else no)

    return draw


def stroked(canvas, x, y, is_yes):
    canvas.lines(
        [(x, y + 3, x + 3, y), (x + 3, y, x + 8, y + 7)] if is_yes else [(x, y, x + 7, y + 7), (x, y + 7, x + 7, y)]
    )


@pytest.mark.parametrize("draw", [lettered("ZapfDingbats", "✔", "✘"), lettered("ZapfDingbats", "✓", "✕"), stroked])
def test_ticks_and_crosses_stay_under_their_columns(draw):
    page = Drawing()
    page.rows([60, 250, 350], 200, [["Feature", "Oak", "Elm"], ["Cheques"], ["Travel cover"]], header=True, pitch=16)
    for x, y, is_yes in [(250, 216, True), (350, 216, False), (250, 232, False), (350, 232, True)]:
        draw(page.canvas, x, TOP - y, is_yes)
    assert texts(page.pdf()) == ["Cheques: Oak ✓; Elm ✗", "Travel cover: Oak ✗; Elm ✓"]


def icon(is_yes, ground, ink, quality, *, has_a_badge):
    image = Image.new("RGBA", (48, 48), ground)
    pen = ImageDraw.Draw(image)
    if has_a_badge:
        pen.ellipse((1, 1, 46, 46), fill="teal")
    for line in [[(13, 25), (21, 33), (35, 14)]] if is_yes else [[(14, 14), (34, 34)], [(34, 14), (14, 34)]]:
        pen.line(line, fill=ink, width=4)
    if not quality:
        return ImageReader(image)
    image.convert("RGB").save(file := io.BytesIO(), "JPEG", quality=quality)
    return ImageReader(io.BytesIO(file.getvalue()))


def pictured_table(*look, has_a_badge):
    page = Drawing()
    page.rows([60, 250, 350], 200, [["Feature", "Oak", "Elm"], ["Cheques"], ["Travel cover"]], header=True, pitch=18)
    for x, y, is_yes in [(250, 221, True), (350, 221, False), (250, 239, False), (350, 239, True)]:
        page.canvas.drawImage(icon(is_yes, *look, has_a_badge=has_a_badge), x, TOP - y, 14, 14, mask="auto")
    return page.pdf()


@pytest.mark.parametrize(
    ("ground", "ink", "jpeg_quality", "has_a_badge"),
    [
        ("white", "green", None, False),
        (0, "black", None, False),
        (0, "white", None, True),
        ("white", "green", 30, False),
        ("white", "white", 60, True),
    ],
)
def test_ticks_and_crosses_that_are_pictures_are_read(ground, ink, jpeg_quality, has_a_badge):
    content = read_pdf(pictured_table(ground, ink, jpeg_quality, has_a_badge=has_a_badge), Limits())
    assert [clause.text for clause in make_clauses(content.blocks)[0]] == [
        "Cheques: Oak ✓; Elm ✗",
        "Travel cover: Oak ✗; Elm ✓",
    ]
    assert content.warnings == []


def test_jpeg_ticks_are_warned_of_where_nothing_can_unpack_them(monkeypatch):
    pdf = pictured_table("white", "green", 75, has_a_badge=False)
    monkeypatch.setitem(sys.modules, "PIL", None)
    assert "Text in pictures is not read: page 1" in read_pdf(pdf, Limits()).warnings[0]


@pytest.mark.parametrize(
    "outline",
    [
        [(8, 8), (40, 24), (8, 40)],
        [(8, 8), (24, 40), (40, 8), (24, 30)],
        [
            (22, 8),
            (26, 8),
            (26, 22),
            (40, 22),
            (40, 26),
            (26, 26),
            (26, 40),
            (22, 40),
            (22, 26),
            (8, 26),
            (8, 22),
            (22, 22),
        ],
    ],
    ids=["arrow", "chevron", "plus"],
)
def test_another_icon_is_no_tick_or_cross(outline):
    image, page = Image.new("RGB", (48, 48), "white"), Drawing()
    ImageDraw.Draw(image).polygon(outline, fill="black")
    page.text(80, 200, "Travel cover is sold apart from the account, at its own price.")
    page.canvas.drawImage(ImageReader(image), 60, BASELINE - 3, 14, 14)
    assert texts(page.pdf()) == ["Travel cover is sold apart from the account, at its own price."]


def test_a_picture_beside_text_is_warned_of_and_a_logo_is_not():
    page, picture = Drawing(), ImageReader(Image.new("RGB", (4, 4), "grey"))
    for has_table in (False, True):
        page.canvas.drawImage(picture, 60, 780, 150, 40)
        page.flowable(60, 100, Table([["Our rates for this month are in the table that follows here."]]))
        if has_table:
            page.canvas.drawImage(picture, 60, 400, 400, 200)
        page.canvas.showPage()
    (warning,) = read_pdf(page.pdf(), Limits()).warnings
    assert warning.startswith("Text in pictures is not read: page 2.")


def test_a_row_whose_price_is_struck_out_is_left_out():
    rows = [["Draft", "$7.00"], ["Telex", body("<strike>$8.00</strike>")], ["Wire", "$25.00"]]
    found = make_clauses(read_pdf(flowed([Table(rows, [200, 80])]), Limits()).blocks)[0]
    assert [(clause.headings, clause.text) for clause in found] == [((), "Draft: $7.00"), ((), "Wire: $25.00")]


def test_a_price_written_over_a_struck_one_takes_its_place():
    page = Drawing()
    page.rows([60, 300], 200, [["Draft", "$19.00"], ["Wire", "$25.00"]], pitch=24)
    STRIKES["line"](page.canvas, 300, 328)
    page.text(300, 190, "$7.00")
    assert texts(page.pdf()) == ["Draft: $7.00", "Wire: $25.00"]


def test_a_sign_in_the_symbol_font_is_read():
    assert texts(flowed([body("Balances ≥ $500 are free.")])) == ["Balances ≥ $500 are free."]
