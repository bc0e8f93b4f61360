import pytest
from reportlab.platypus import Table

from counterfoil.knowledge.formats import Limits, read_document
from counterfoil.knowledge.formats.clauses import make_clauses
from counterfoil.knowledge.formats.omissions import unplaced_lines
from counterfoil.knowledge.formats.pdf import read_pdf
from tests.support.pdfs import Drawing, flowed

SMALL = ["Stop payment", "placed by phone"]
CAPITALS = ["Stop Payment", "Telephone Request"]
THREE = ["Stop Payment", "Telephone Request", "Business Hours"]
TOP, MIDDLE, BOTTOM = 0, 0.5, 1
each_height = pytest.mark.parametrize("height", [TOP, MIDDLE, BOTTOM])


def printed(labels, height, *, space=0, sign=None):
    """Each price stands at that height in its label."""
    page, y = Drawing(), 120
    page.text(50, 90, "These fees apply to all personal accounts that are held with the bank at any branch.")
    for count, lines in enumerate(labels):
        foot = 842 - y + 8.5 - 11 * len(lines)
        if sign == "rule":
            page.canvas.line(45, foot, 405, foot)
        if sign == "shade" and count % 2:
            page.canvas.setFillGray(0.9)
            page.canvas.rect(45, foot, 360, 11 * len(lines), stroke=0, fill=1)
            page.canvas.setFillGray(0)
        for at, line in enumerate(lines):
            page.text(50 + 10 * (sign == "indent" and at > 0), y + 11 * at, line, bold=sign == "bold" and not at)
        page.text(400, y + 11 * height * (len(lines) - 1), f"${count + 1}", right=True)
        y += 11 * len(lines) + space
    return read_pdf(page.pdf(), Limits()).blocks


def said(blocks):
    return [" | ".join((*one.headings, one.text.replace(" – ", " "))) for one in make_clauses(blocks)[0][1:]]


def among_others(*broken):
    return [["Draft"], ["Money order"], *broken, ["Fax"], ["Notary"]]


def assert_whole(labels, height, **look):
    blocks = printed(labels, height, **look)
    assert said(blocks) == [f"{' '.join(lines)}: ${count}" for count, lines in enumerate(labels, 1)]
    assert not unplaced_lines(blocks)


@each_height
@pytest.mark.parametrize("lines", [SMALL, [*SMALL, "or at a branch"], ["Stop payment", "(per item)"]])
def test_wording_shows_which_lines_are_one_label(lines, height):
    assert_whole(among_others(lines), height)


@each_height
@pytest.mark.parametrize("lines", [CAPITALS, THREE])
@pytest.mark.parametrize("space", [2, 9])
def test_spacing_shows_it(lines, height, space):
    assert_whole(among_others(lines), height, space=space)


@each_height
@pytest.mark.parametrize("lines", [CAPITALS, THREE])
@pytest.mark.parametrize("sign", ["rule", "shade", "indent", "bold"])
def test_rules_shading_indents_and_type_show_it(lines, height, sign):
    assert_whole(among_others(lines), height, sign=sign)


@each_height
def test_a_price_stands_where_another_rows_does(height):
    assert_whole([["Paper statement", "sent by mail"], *among_others(THREE)], height)


@pytest.mark.parametrize(
    ("height", "kept"),
    [
        (TOP, "Stop Payment: $3; Telephone Request; Fax: $4"),
        (BOTTOM, "Money order: $2; Stop Payment; Telephone Request: $3"),
    ],
)
def test_a_line_that_nothing_places_stays_between_both_prices_and_heads_nothing(height, kept):
    blocks = printed(among_others(CAPITALS), height)
    assert kept in said(blocks)
    assert said(blocks)[-1] == "Notary: $5"
    assert "on page 1" in unplaced_lines(blocks)[0]


def listed(*lines):
    page = Drawing()
    page.rows([50, 380], 100, [line.split("|") for line in lines], pitch=11)
    return make_clauses(read_pdf(page.pdf(), Limits()).blocks)[0]


def test_plain_names_that_part_a_list_from_its_top_are_groups():
    found = listed("Wires", "Domestic|$1", "International|$2", "Cards", "Rush|$3", "New|$4")
    assert [(one.headings, one.text) for one in found[1:3]] == [
        (("Wires",), "International: $2"),
        (("Cards",), "Rush: $3"),
    ]


@pytest.mark.parametrize("name", ["CARD FEES", "Cards", "By post:"])
def test_capitals_a_colon_or_a_repeated_word_make_a_group(name):
    found = listed("A copy of any statement|$1", "Draft|$2", name, "Rush card|$3", "New card|$4")
    assert (found[1].text, found[-1].headings) == ("Draft: $2", (name.rstrip(":"),))


def test_a_marked_line_still_keeps_the_rows_under_it_for_staff():
    found = listed("A copy of any statement|$1", "Draft|$2", "Refunds [staff]", "Teller|$3", "Manager|$4")
    assert [one.staff_only for one in found] == [False, False, True, True]


@pytest.mark.parametrize(
    ("lines", "clause"),
    [
        ("Stop payment\nplaced by phone   $30", "Stop payment placed by phone: $30"),
        ("Stop payment      $30\nplaced by phone", "Stop payment placed by phone: $30"),
        ("Stop Payment      $30\n  By Phone", "Stop Payment By Phone: $30"),
        ("Stop Payment      $30\nBy Phone\nCopy              $1", "Stop Payment: $30; By Phone; Copy: $1"),
    ],
)
def test_plain_text_is_read_alike(lines, clause):
    read = read_document("fees.txt", f"Draft             $4\n{lines}\nFax               $3".encode())
    assert [(one.headings, one.text) for one in read.clauses] == [
        ((), text) for text in ("Draft: $4", clause, "Fax: $3")
    ]
    assert len(read.warnings) == (";" in clause)


def tabled(rows, *style, widths=(200, 150)):
    return [one.text for one in make_clauses(read_pdf(flowed([Table(rows, widths, style=style)]), Limits()).blocks)[0]]


@pytest.mark.parametrize("height", ["TOP", "MIDDLE", "BOTTOM"])
def test_a_label_keeps_every_line_of_its_price(height):
    rows = [["Fax", "$6"], ["Overdraft", "$30 each\n$90 a day"], ["Search", "$25 an hour\n$1 a page\n$9 least"]]
    assert tabled([*rows, ["Copy", "$3"]], ("VALIGN", (0, 0), (-1, -1), height)) == [
        "Fax: $6",
        "Overdraft: $30 each; $90 a day",
        "Search: $25 an hour; $1 a page; $9 least",
        "Copy: $3",
    ]


def test_a_description_may_start_above_its_label():
    about = "For each page that we send for you to a\nnumber in this country or abroad, at any\nhour"
    rows = [["Draft", "On paper", "$6"], ["Copy", "Of a check", "$1"], ["Fax", about, "$3"]]
    found = tabled(rows, ("VALIGN", (0, 0), (-1, -1), "MIDDLE"), widths=(80, 240, 50))
    assert found[1:] == ["Copy: Of a check; $1", f"Fax: {' '.join(about.split())}; $3"]


@pytest.mark.parametrize("look", [("ALIGN", "CENTER"), ("LEADING", 19)])
def test_centred_or_roomy_lines_are_still_one_label(look):
    rows = [["Draft", "$1"], ["Copy", "$2"], ["Replacement Card\nRush\nWeekdays Only", "$3"], ["Notary service", "$4"]]
    found = tabled(rows, (look[0], (0, 0), (-1, -1), look[1]), ("VALIGN", (0, 0), (-1, -1), "MIDDLE"))
    assert found[2:] == ["Replacement Card Rush Weekdays Only: $3", "Notary service: $4"]


def test_a_first_label_may_have_many_lines_over_its_price():
    assert_whole([[*SMALL, "or at a branch", "or by post"], ["Fax"], ["Copy"]], BOTTOM, space=6)


def test_a_name_over_indented_rows_is_no_part_of_the_label_above():
    page = Drawing()
    page.rows(
        [50, 380], 100, [["A copy of any statement", "$1"], ["Research", "$2"], ["(an hour at least)"], ["Wires"]]
    )
    page.rows([60, 380], 148, [["In", "$3"], ["Out", "$4"]])
    found = [one.text for one in make_clauses(read_pdf(page.pdf(), Limits()).blocks)[0]]
    assert found[1:3] == ["Research (an hour at least): $2", "Wires – In: $3"]


def test_a_list_under_a_row_of_tiles_is_no_part_of_them():
    page = Drawing()
    page.rows([50, 200, 350], 100, [["Monthly fee", "Withdrawal", "Reload"], ["$5", "$2", "$3"]], pitch=16)
    page.rows([50, 350], 140, [["Balance inquiry", "$1"], ["Paper statement", "$4"]])
    found = [one.text for one in make_clauses(read_pdf(page.pdf(), Limits()).blocks)[0]]
    assert found == ["Monthly fee: $5", "Withdrawal: $2", "Reload: $3", "Balance inquiry: $1", "Paper statement: $4"]


def test_rows_that_disagree_on_where_a_price_stands_settle_nothing():
    found = listed("Stop|$1", "by phone", "Fax|$2", "Copy", "by mail|$3", "Pin|$4", "Card|$5", "Rush Order", "Key|$6")
    assert found[-1].text == "Card: $5; Rush Order; Key: $6"


def test_small_letters_show_nothing_where_every_label_has_them():
    found = listed("a copy of a statement|$1", "notary|$2", "stop payment", "by phone|$3", "fax|$4")
    assert not any("stop payment: $2" in one.text for one in found)


def test_capitals_in_a_spaced_row_make_no_group():
    assert_whole(among_others(["NSF OR ACH", "Returned Item"]), BOTTOM, space=6)


def test_a_first_line_heads_nothing_where_others_are_as_unclear():
    found = listed("Regular", "Savings|$1", "Youth", "Savings|$2", "Money Market|$3")
    assert [(one.headings, one.text) for one in found] == [
        ((), "Regular Savings: $1; Youth; Savings: $2"),
        ((), "Money Market: $3"),
    ]


def test_a_coloured_line_is_a_group():
    page = Drawing()
    page.rows([50, 380], 100, [["Service", "Fee"], ["Fax", "$1"], ["Draft", "$2"], [], ["Outgoing", "$3"]], header=True)
    page.canvas.setFillColorRGB(0.8, 0, 0)
    page.text(50, 136, "Wires")
    found = make_clauses(read_pdf(page.pdf(), Limits()).blocks)[0]
    assert [(one.headings, one.text) for one in found[1:]] == [((), "Draft: $2"), (("Wires",), "Outgoing: $3")]


def test_a_name_with_space_above_is_a_group_wherever_prices_stand():
    page = Drawing()
    page.rows([50, 380], 100, [["Cards"], ["Rush", "$1"], ["Copy"], ["by mail", "$2"], [], ["Wires"]])
    page.rows([50, 380], 172, [["Incoming", "$3"], ["Outgoing", "$4"]])
    last = make_clauses(read_pdf(page.pdf(), Limits()).blocks)[0][-1]
    assert (last.headings, last.text) == (("Wires",), "Outgoing: $4")


def test_a_marked_line_of_plain_text_is_no_half_of_a_label():
    read = read_document("fees.txt", b"Draft        $4\nRefunds [staff]\nby a teller  $30\nManager      $90")
    assert [one.staff_only for one in read.clauses] == [False, True, True]
