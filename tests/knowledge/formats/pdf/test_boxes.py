import pytest

from counterfoil.knowledge.formats import Limits
from counterfoil.knowledge.formats.clauses import make_clauses
from counterfoil.knowledge.formats.pdf import read_pdf
from tests.support.pdfs import Drawing

TOP = 842
AFTER = "Statements are mailed on the first working day of each month."


def said(page):
    clauses = make_clauses(read_pdf(page.pdf(), Limits()).blocks)[0]
    return [" | ".join((*clause.headings, clause.text)) for clause in clauses]


def framed(canvas):
    canvas.grid([50, 400], [TOP - 100, TOP - 160])


def shaded(canvas):
    canvas.setFillGray(0.9)
    canvas.roundRect(50, TOP - 160, 350, 60, 6, stroke=0, fill=1)
    canvas.setFillGray(0)


def boxed(draw, *lines, bold=False):
    page = Drawing()
    page.text(50, 80, "Fees", size=14, bold=True)
    draw(page.canvas)
    for at, line in enumerate(lines):
        page.text(60, 115 + 18 * at, line, bold=bold and not at)
    page.text(50, 190, AFTER)
    return said(page)


@pytest.mark.parametrize("draw", [framed, shaded])
@pytest.mark.parametrize("bold", [True, False])
def test_a_boxs_title_heads_what_it_holds_and_nothing_else(draw, bold):
    found = boxed(draw, "Safe boxes", "A late payment costs $10 for each month.", bold=bold)
    assert found == ["Fees | Safe boxes | A late payment costs $10 for each month.", f"Fees | {AFTER}"]


def test_the_first_line_of_a_boxed_sentence_is_no_title():
    found = boxed(framed, "Every holder of a safe box", "pays $10 when late.")
    assert not any(clause.startswith("Fees | Every holder of a safe box |") for clause in found)


def cards(*contents, bullet=None):
    page = Drawing()
    for x, (title, *lines) in zip((50, 200), contents, strict=True):
        page.canvas.rect(x, TOP - 170, 130, 70)
        page.text(x + 8, 115, title, bold=bool(bullet))
        for at, line in enumerate(lines):
            page.text(x + 20, 135 + 11 * at, line)
            if bullet:
                bullet(page.canvas, x + 12, TOP - 132 - 11 * at)
    return said(page)


def test_plain_titles_head_their_own_cards():
    found = cards(["Student account", "It is free."], ["Senior account", "It costs $3."])
    assert found == ["Student account | It is free.", "Senior account | It costs $3."]


@pytest.mark.parametrize(
    "bullet",
    [
        lambda canvas, x, y: canvas.circle(x, y, 1.5, stroke=0, fill=1),
        lambda canvas, x, y: canvas.circle(x, y, 1.5),
        lambda canvas, x, y: canvas.rect(x - 1.5, y - 1.5, 3, 3, fill=1),
    ],
    ids=["disc", "ring", "square"],
)
def test_items_with_drawn_bullets_stay_apart_in_a_narrow_card(bullet):
    found = cards(["Oak", "Paper statements", "Online bill pay"], ["Elm", "Checks by post", "eBills"], bullet=bullet)
    assert found == ["Oak | Paper statements", "Oak | Online bill pay", "Elm | Checks by post", "Elm | eBills"]


def test_a_dotted_rule_beside_text_is_no_row_of_bullets():
    page = Drawing()
    page.rows([60], 100, [["We may close an account that has been"], ["unused for two years."]])
    for y in range(85, 125, 4):
        page.canvas.circle(52, TOP - y, 1, stroke=0, fill=1)
    assert said(page) == ["We may close an account that has been unused for two years."]


def test_a_bold_item_heads_the_text_indented_under_it():
    page = Drawing()
    page.text(50, 100, "• Stopping a bill", bold=True)
    page.text(58, 118, AFTER)
    assert said(page) == [f"Stopping a bill | {AFTER}"]


def test_a_call_outs_question_ends_with_its_box():
    assert boxed(shaded, "Did you know?", "Students pay nothing.", bold=True)[-1] == f"Fees | {AFTER}"


def test_short_lines_in_a_card_are_not_taken_for_wrapped_ones():
    found = cards(["Oak", "A debit card", "Bill pay", "It is free."], ["Elm", "It costs $3."])
    assert found[:2] == ["Oak | A debit card", "Oak | Bill pay"]


def test_a_card_that_stands_taller_is_one_of_its_row():
    page = Drawing()
    for x, lift, name, price in [(50, 0, "Oak", "$2"), (200, 12, "Elm", "$9"), (350, 0, "Ash", "$25")]:
        page.canvas.rect(x, TOP - 170, 130, 70 + lift)
        page.text(x + 8, 120 + lift, name, size=12, bold=True)
        page.text(x + 8, 145 + lift, f"{price} a month")
    assert said(page) == ["Oak | Oak: $2 a month", "Elm | Elm: $9 a month", "Ash | Ash: $25 a month"]


@pytest.mark.parametrize(
    "bar",
    [
        lambda canvas: canvas.line(50, TOP - 100, 50, TOP - 160),
        lambda canvas: canvas.rect(50, TOP - 160, 5, 60, stroke=0, fill=1),
        lambda canvas: canvas.lines([(50, TOP - 100, 50, TOP - 120), (50, TOP - 120, 50, TOP - 160)]),
    ],
    ids=["thin", "thick", "in pieces"],
)
def test_a_call_outs_title_ends_with_the_bar_on_its_left(bar):
    found = boxed(bar, "Safe boxes", "A late payment costs $10 for each month.", bold=True)
    assert found == ["Fees | Safe boxes | A late payment costs $10 for each month.", f"Fees | {AFTER}"]


def test_a_rule_between_columns_ends_no_section():
    page = Drawing()
    page.rows([50], 100, [[AFTER]] * 12)
    page.canvas.line(325, TOP - 85, 325, TOP - 250)
    page.rows(
        [335], 100, [["Safe boxes"], *[["A late payment costs $10 for each month or part of one."]] * 11], header=True
    )
    page.canvas.showPage()
    page.text(50, 100, "A lost key costs $20.")
    assert said(page)[-1] == "Safe boxes | A lost key costs $20."


def test_text_indented_under_an_item_does_not_lead_in_to_the_next():
    page = Drawing()
    for y, item, under in [(100, "Where cards work", "Shops and fuel pumps"), (150, "Lost cards", AFTER)]:
        page.canvas.circle(52, TOP - y + 3, 1.5, stroke=0, fill=1)
        page.text(60, y, item)
        page.text(80, y + 22, under)
    assert said(page) == ["Where cards work", "Shops and fuel pumps", "Lost cards", AFTER]


def test_a_boxs_title_ends_with_it_though_its_items_have_text_under_them():
    page = Drawing()
    framed(page.canvas)
    page.text(60, 112, "Lost cards", bold=True)
    for x, y, line in [(60, 125, "• Call us."), (70, 138, "Lines open at nine."), (60, 151, "• Write to us.")]:
        page.text(x, y, line)
    page.text(50, 190, "We never ask for your PIN.")
    assert said(page)[-1] == "We never ask for your PIN."


def test_two_products_lists_need_no_frames():
    page = Drawing()
    rows = [["Oak", "Elm"], ["• Bill pay", "• Bill pay"], ["• $1 monthly fee", "• $2 monthly fee"], ["• Checks"] * 2]
    page.rows([50, 200], 100, rows, header=True, pitch=16)
    assert [one for one in said(page) if "$" in one] == ["Oak | $1 monthly fee", "Elm | $2 monthly fee"]
